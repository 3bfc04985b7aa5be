/* A list of text lines, indexed from 0. All zeros is an empty one. It relies on memory.h, and on
 * text.h to decode a file.
 *
 * The bytes share one buffer, and the index to them is a gap buffer: any line is found at once,
 * and an insertion costs only its distance from the one before. A call that runs out of memory
 * leaves the lines as they were. */
#ifndef COMMON_BASE_LINES_H
#define COMMON_BASE_LINES_H

#include "common/base/folder.h"

struct line {
    const char *bytes; /* no NUL follows them */
    size_t length;
};

struct line_text {
    uint8_t *bytes;
    size_t size, capacity;
};

struct lines {
    struct line_text text;
    size_t unused_text; /* bytes of lines that were replaced */
    struct extent *index;
    size_t count, capacity;
    size_t gap; /* the number of lines before the index's spare room */
    bool has_byte_order_mark;
};

/* Fills an empty list from a file's bytes, and takes over their allocation. UTF-16 becomes UTF-8.
 * Returns null, or why they are no text. */
const char *lines_parse(struct memory *memory, struct lines *lines, struct contents contents);
/* As a file, with CR LF after each line. */
struct contents lines_join(struct memory *memory, const struct lines *lines);

/* Valid until the list changes. */
struct line lines_get(const struct lines *lines, size_t at);
/* `at` is at most the count. */
void lines_insert(struct memory *memory, struct lines *lines, size_t at, struct line line);
/* Past the end, empty lines fill the space before it. */
void lines_replace(struct memory *memory, struct lines *lines, uint64_t at, struct line line);

void lines_free(struct memory *memory, struct lines *lines);

#endif
