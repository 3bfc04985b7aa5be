/* What gpssexp's command line asks for, and the line with which gpssvm repeats one of its runs. It
 * relies on common/cli, whose options.def has the rows. */
#ifndef TOOLS_GPSSEXP_OPTIONS_H
#define TOOLS_GPSSEXP_OPTIONS_H

#include "common/base/memory.h"
#include "common/cli/shared_options.h"
#include "vm/gpssvm_experiment.h"

enum { MOST_JOBS = 1024 };

/* The strings point into argv. */
struct options {
    const char *reply; /* to --help or --version, which is then all there is to do */
    struct gpssvm_plan plan;
    const char *image;
    char **shards; /* to merge, instead */
    size_t shard_count;
    unsigned jobs;
    struct shared_options shared;
};

/* Plans the experiment too, unless shards are to be merged. Complains about what it refuses. */
enum exit_status options_parse(struct options *options, int argc, char **argv,
                               struct gpssvm_experiment *experiment);

/* Complains, before any work, of outputs that cannot be written or would destroy an input. */
enum exit_status options_check_paths(const struct options *options);
/* Rows make CSV the default format. Complains if the one chosen cannot hold them. */
enum exit_status options_settle_format(struct options *options, bool wants_rows);

/* A line of shell, which belongs to `memory`. */
char *options_rerun(const struct options *options, const struct gpssvm_experiment *experiment,
                    const struct gpssvm_trouble *run, struct memory *memory);

#endif
