/* What gpssexp's command line asks for. It relies on common/cli, whose options.def has the rows. */
#ifndef TOOLS_GPSSEXP_OPTIONS_H
#define TOOLS_GPSSEXP_OPTIONS_H

#include "common/cli/shared_options.h"
#include "tools/gpssexp/plan.h"

enum { MOST_JOBS = 1024 };

struct options {
    const char *reply; /* to --help or --version, which is then all there is to do */
    struct plan plan;  /* but for what the image says */
    const char *image;
    struct texts shards; /* to merge, instead */
    struct shard shard;
    unsigned jobs;
    struct shared_options shared;
};

/* Complains about what it refuses. The strings point into argv, or belong to `memory`. */
enum exit_status options_parse(struct options *options, int argc, char **argv,
                               struct memory *memory);

/* Rows make CSV the default format. Complains if the one chosen cannot hold them. */
enum exit_status options_settle_format(struct options *options);

#endif
