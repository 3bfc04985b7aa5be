/* Shorthand for tests that call the programs. */
#ifndef TESTS_CLI_COMMANDS_H
#define TESTS_CLI_COMMANDS_H

#include <criterion/criterion.h>

#include "common/base/compiler.h"
#include "tests/support/process.h"

/* Makes m.gps and m.gbc. */
void assemble(const char *source);

/* Runs a line of shell, which must end with the status given. */
struct process expect(int status, const char *command);

/* It must end with status 2, print nothing on standard output, and name the cause. */
void expect_refusal(const char *command, const char *cause);

/* It must succeed, and the clock of its last JSON report must start with `end`. */
void expect_end(const char *command, const char *end);

/* A formatted line, which lasts until the next call. */
const char *line_of(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
