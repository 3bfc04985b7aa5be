/* Damaging images and snapshots, for the fuzz targets and the tests. Damage gets past the
 * checksum only if that is repaired. Relies on common/base/envelope. */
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

/* mutate.c, which needs libFuzzer: mostly changes one section and frames it afresh, as a change
 * of size breaks the frame. */
size_t fuzz_mutate(enum file_kind kind, uint8_t *data, size_t size, size_t most, unsigned seed);

#endif
