/* Damage to a file gets past its checksum only if that is repaired. */
#ifndef TOOLS_FUZZ_SEAL_H
#define TOOLS_FUZZ_SEAL_H

#include "common/base/envelope.h"

/* Makes the length and the checksum fit, those of a snapshot's image too. */
void seal_file(uint8_t *bytes, size_t size);

/* A file taken apart, so that a section can be changed, added or removed. */
struct sections {
    struct reader at[SECTION_NUMBERS];
};

/* False if the frame is not sound. The readers point into `bytes`. */
bool sections_split(struct sections *sections, enum file_kind kind, const uint8_t *bytes,
                    size_t size);

/* Every section is written as a required one. */
void sections_join(const struct sections *sections, enum file_kind kind, struct writer *out);

#endif
