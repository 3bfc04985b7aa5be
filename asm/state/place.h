/* From a span to the lines and columns of the file as it was written, which is what an editor
 * has. It relies on the sources in assembler.h, and on the origins that GPSS/H's front end
 * keeps. */
#ifndef ASM_STATE_PLACE_H
#define ASM_STATE_PLACE_H

#include "asm/state/assembler.h"

/* Bytes of the text as it was read. */
struct extent {
    uint32_t source, start, end;
    bool is_verbatim; /* no macro or continued line has put the span together */
};

/* From where the span's first byte was written, to its last. They may be in either order. */
struct extent extent_of(const struct assembler *assembler, struct span span);
/* As much of that as was written in one piece. */
struct extent first_piece_of(const struct assembler *assembler, struct span span);

/* A place in the text. Each move costs its distance, so places are best visited in order. It starts
 * as zeros but for the assembler. */
struct cursor {
    const struct assembler *assembler;
    const char *text;
    uint32_t offset;
    unsigned line, column;
};

struct gpssasm_range range_of(struct cursor *cursor, struct extent extent);
/* All of a line but its indent. */
struct gpssasm_range range_of_line(struct cursor *cursor, uint32_t source, unsigned line);

#endif
