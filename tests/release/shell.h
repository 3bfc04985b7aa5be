/* Lines of shell that must succeed, and their output as lines. */
#ifndef TESTS_RELEASE_SHELL_H
#define TESTS_RELEASE_SHELL_H

#include "common/base/memory.h"
#include "tests/support/process.h"

/* In place of scratch_leave. What the functions below return lasts until then. */
void shell_leave(void);

const char *text_of(const char *format, ...) PRINTF_LIKE(1, 2);

/* Returns the standard output. Any status but 0 fails the test. */
const char *shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* Takes the first line off the text, and returns it without its end; null if none is left. */
const char *next_line(const char **text);

#endif
