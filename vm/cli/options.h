/* What gpssvm's command line asks for. It relies on common/cli, whose options.def has the rows. */
#ifndef VM_CLI_OPTIONS_H
#define VM_CLI_OPTIONS_H

#include "common/cli/shared_options.h"
#include "vm/gpssvm_debug.h"

/* The strings point into argv. */
struct options {
    const char *reply; /* to --help or --version, which is then all there is to do */
    const char *input; /* the image, or the snapshot if it resumes */
    struct shared_options shared;
    struct gpssvm_options run;
    int64_t start; /* 0 if not given */
    bool resumes, has_rng, has_ties, has_warmup;

    bool debug, writes_results;
    const char *trace_transactions;
    double trace_from, trace_until;

    uint64_t stop_after; /* block entries; UINT64_MAX for never */
    double stop_at;      /* model time; INFINITY for never */

    const char **commands, **plots;
    struct setting *settings;
    size_t command_count, plot_count, setting_count;
};

/* Complains about what it refuses. Call options_free either way. */
enum exit_status options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

#endif
