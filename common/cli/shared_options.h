/* The options that gpssvm and gpssexp share, and that change nothing in a run.
 *
 * A program lists its other options once, as rows of OPTION(code, name, argument), and makes both
 * its enum and getopt's table from them. */
#ifndef COMMON_CLI_SHARED_OPTIONS_H
#define COMMON_CLI_SHARED_OPTIONS_H

#include <getopt.h>

#include "common/cli/outputs.h"

#define OPTION_CODE(code, name, argument) OPTION_##code,
#define OPTION_ROW(code, name, argument) { name, argument##_argument, NULL, OPTION_##code },

#define SHARED_LONG_OPTIONS(OPTION)                        \
    OPTION(CHECKPOINT, "checkpoint", required)             \
    OPTION(CHECKPOINT_EVERY, "checkpoint-every", required) \
    OPTION(FILES, "files", required)                       \
    OPTION(DIALECT, "dialect", required)                   \
    OPTION(ENCODING, "encoding", required)                 \
    OPTION(MAX_MEMORY, "max-memory", required)             \
    OPTION(MAX_STALL, "max-stall", required)               \
    OPTION(FORMAT, "format", required)                     \
    OPTION(QUIET, "quiet", no)                             \
    OPTION(VERSION, "version", no)

#define SHARED_SHORT_OPTIONS "ho:"

#define SHARED_OPTION_ROWS                 \
    SHARED_LONG_OPTIONS(OPTION_ROW)        \
    OPTION_ROW(OUTPUT, "output", required) \
    OPTION_ROW(HELP, "help", no)

enum {
    OPTION_HELP = 'h',
    OPTION_OUTPUT = 'o',
    LAST_SHORT_OPTION = 255,
    SHARED_LONG_OPTIONS(OPTION_CODE) SHARED_OPTIONS_END
};

/* The strings point into argv. */
struct shared_options {
    struct outputs outputs;
    const char *files;
    const char *dialect, *encoding; /* of a model that is source text */
    unsigned format;                /* an enum gpssvm_format */
    double checkpoint_every;        /* seconds */
    size_t max_memory;              /* of all the runs that are under way */
    uint64_t max_stall;             /* as in struct gpssvm_host */
    bool quiet;
    bool has_output, has_format, has_interval;
};

struct shared_options shared_options_default(void);

/* Takes what getopt_long has returned, unless it is the program's own, --help or --version. If it
 * will not do, this complains and sets *failed. */
void shared_options_take(struct shared_options *options, int option, bool *failed);
/* After the last option: the same for those that go together, and the default of --format. */
void shared_options_finish(struct shared_options *options, bool *failed);

#endif
