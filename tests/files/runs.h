/* Shorthand for tests that run a model with the programs, in a scratch folder. */
#ifndef TESTS_FILES_RUNS_H
#define TESTS_FILES_RUNS_H

#include <criterion/criterion.h>

#include "common/base/compiler.h"
#include "tests/support/process.h"

/* Makes m.gbc, in which one transaction passes these blocks. They may go to Failed, which counts
 * in the savevalue Failures. Procedures and commands may stand among them. */
void model_of(const char *format, ...) PRINTF_LIKE(1, 2);

/* Runs a line of shell, which must end with the status given. */
struct process shell(int status, const char *format, ...) PRINTF_LIKE(2, 3);

/* What SHOW gives for an expression after a run of m.gbc with `--files .` and these options. */
const char *shown(const char *expression, const char *options);

#define assert_file(path, text) cr_assert_str_eq(scratch_read(path), text)

#endif
