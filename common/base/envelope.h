/* The frame of images, snapshots and the files of gpssexp: a header, then tagged sections.
 * docs/image-format.md describes the bytes. It relies on codec.h. */
#ifndef COMMON_BASE_ENVELOPE_H
#define COMMON_BASE_ENVELOPE_H

#include "common/base/codec.h"

enum { MAX_IMAGE_BYTES = 1 << 30 };

enum file_kind {
    FILE_IMAGE,
    FILE_SNAPSHOT,
    FILE_SHARD,
    FILE_EXPERIMENT, /* gpssexp's checkpoint */
    FILE_SOURCE,     /* any text, or a model that GPSS World saved */
    FILE_FOREIGN,
};

/* Goes by the first bytes, so a damaged file keeps its kind. */
enum file_kind envelope_kind(const uint8_t *bytes, size_t size);
/* The format version of a file that has a whole header. */
unsigned envelope_version(const uint8_t *bytes);

/* A tag is a section's number, plus SECTION_OPTIONAL if a reader may skip what it does not know. */
enum { SECTION_NUMBERS = 0x80, SECTION_OPTIONAL = 0x80 };

/* Each `begin` returns the mark that its `end` takes. Sections go in order of number; an empty
 * one is left out. A whole envelope may stand inside a section of another. */
size_t envelope_begin(struct writer *out, enum file_kind kind);
void envelope_end(struct writer *out, size_t mark);
size_t section_begin(struct writer *out, uint8_t tag);
void section_end(struct writer *out, size_t mark);

/* The sections of a file, which can be written more than once. */
struct file_sections {
    enum file_kind kind;
    unsigned count;
    void (*write)(void *context, unsigned section, struct writer *out); /* in order, from 0 */
    void *context;
};

/* Writes a whole file to an outlet, in no more memory than that allows for. As sizes and checksum
 * come first, larger contents are written three times, and `scratch` is released in between.
 * False if they were not the same each time, which leaves a damaged file. */
bool envelope_write(struct file_sections contents, struct memory *scratch, struct outlet outlet);

/* Makes the length and the checksum of a modified file fit its contents. */
void envelope_seal(uint8_t *bytes, size_t size);

/* Checks the frame of `file`, and gives a reader for each section numbered below `count`; an
 * absent one is empty. A refusal says "truncated", "damaged", "foreign" or "newer". */
void envelope_open(struct reader file, enum file_kind kind, struct reader *sections,
                   unsigned count);
/* Refuses the file unless each section has been read to its end. */
void envelope_close(struct reader *sections, unsigned count);

#endif
