/* Text in other encodings, as UTF-8; and text that is the same in any locale. */
#ifndef COMMON_ENCODING_H
#define COMMON_ENCODING_H

#include "common/memory.h"

/* Replaces the bytes, which are in an encoding as iconv names it, with a new allocation of UTF-8
 * that is followed by a NUL. Returns null; or why it cannot, and then changes nothing. */
const char *decode_text(struct memory *memory, const char *encoding, const uint8_t **bytes,
                        size_t *size);

/* Whether the bytes begin with UTF-16's byte-order mark, in either order. */
bool has_utf16_mark(const uint8_t *bytes, size_t size);

/* As decode_text, for bytes that have that mark, which is dropped. Others stay as they are. */
const char *decode_marked_text(struct memory *memory, const uint8_t **bytes, size_t *size);

/* Between these two, this thread reads and writes numbers, and folds letter case, as in the "C"
 * locale, whatever the host has set. The second takes what the first has returned. */
void *plain_locale_enter(void);
void plain_locale_leave(void *outer);

#endif
