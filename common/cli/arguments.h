/* The values of options. Each parser reads getopt's `optarg`; if that will not do, it complains
 * and sets *failed. */
#ifndef COMMON_CLI_ARGUMENTS_H
#define COMMON_CLI_ARGUMENTS_H

#include <stdbool.h>

#include "common/cli/tool.h"

#define ARGUMENT_FAIL(failed, ...) (tool_refuse(__VA_ARGS__), (void)(*(failed) = true))

/* Choices are words between bars, as in "text|json"; letter case does not matter. Each of these
 * gives the word's place among them. The first gives -1 if it is none of them. */
int choice_index(const char *choices, const char *word, size_t length);
unsigned argument_choice(bool *failed, const char *option, const char *choices);
/* 0 if the path's extension is none of them. */
unsigned choice_by_extension(const char *path, const char *choices);

uint64_t argument_number(bool *failed, const char *option, uint64_t least, uint64_t most);
/* `what` says in words what is allowed. */
double argument_real(bool *failed, const char *option, const char *what, double least);
/* "2%" or "0.02", strictly between 0 and 1. */
double argument_share(bool *failed, const char *option);
/* Bytes, as "64M". */
size_t argument_size(bool *failed, const char *option);
/* Of the model's clock. */
double argument_time(bool *failed, const char *option);

/* Options that shape a run, which gpssvm and gpssexp each keep in their own way. The last two give
 * an enum gpssvm_rng and an enum gpssvm_ties. */
int64_t argument_start(bool *failed);
uint64_t argument_seed(bool *failed);
unsigned argument_rng(bool *failed);
unsigned argument_ties(bool *failed);

struct setting {
    const char *name, *value;
};

/* Splits NAME=VALUE in place. `form` is how a complaint shows the right side. */
struct setting argument_setting(bool *failed, const char *option, const char *form);

/* Complains unless the folder of --files is one, or null. */
enum exit_status check_files_folder(const char *path);

#endif
