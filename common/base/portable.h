/* What GNU's C library has and others lack, written in ISO C, on which alone it relies.
 *
 * For strchrnul, add strcspn to the text; for mempcpy and stpcpy, add the length. A stream that
 * writes to memory is a `struct capture`, of common/system/files.h. */
#ifndef COMMON_BASE_PORTABLE_H
#define COMMON_BASE_PORTABLE_H

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include "common/base/compiler.h"

/* As asprintf and strndup. The results come from malloc, and are null if that fails. */
char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *string_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
char *string_copy(const char *text, size_t most);

/* As getline, but false at the end of the input or on any failure. */
bool string_read_line(char **line, size_t *capacity, FILE *in);
/* As strsep, with one separator. */
char *string_split(char **rest, char separator);

/* As memmem and strcasestr. */
const char *bytes_find(const char *bytes, size_t size, const char *sought, size_t sought_size);
const char *string_find_any_case(const char *text, const char *sought);

/* As fnmatch with FNM_CASEFOLD: the pattern has *, ?, [sets] and \ as a shell's has. */
bool string_matches(const char *pattern, const char *text);
/* The same for one step of a path: nothing matches a slash, and only a dot a leading dot. */
bool step_matches(const char *pattern, const char *step);

/* As qsort_r, of numbers that stand for what is compared. */
void sort_numbers(uint32_t *numbers, size_t count,
                  int (*compare)(const void *context, uint32_t left, uint32_t right),
                  const void *context);

#endif
