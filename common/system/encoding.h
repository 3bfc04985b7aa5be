/* The system's encodings and locale. It relies on ISO C alone. */
#ifndef COMMON_SYSTEM_ENCODING_H
#define COMMON_SYSTEM_ENCODING_H

#include <stddef.h>

/* Turns text of one encoding into UTF-8. */
struct decoder;

/* Names are iconv's: UTF-16, KOI8-R, MACINTOSH, CP1251 and so on. Null if there is no such one. */
struct decoder *decoder_open(const char *encoding);
/* Decodes up to the end, or to a byte that does not fit the encoding or the room. Moves *in and
 * *out on, and lowers *left. Nothing is held back for a later call. */
void decoder_run(struct decoder *decoder, const char **in, size_t *left, char **out, size_t room);
void decoder_close(struct decoder *decoder);

/* Between these two, this thread reads and writes numbers, and folds letter case, as in the "C"
 * locale, whatever the host has set. The second takes what the first has returned. */
void *plain_locale_enter(void);
void plain_locale_leave(void *outer);

#endif
