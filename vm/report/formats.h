/* The writers. They see the results and how the run was made, but nothing of the VM. */
#ifndef VM_REPORT_FORMATS_H
#define VM_REPORT_FORMATS_H

#include "common/dialect.h"
#include "vm/gpssvm.h"
#include "vm/report/results.h"
#include "vm/series/types.h"

struct run_description {
    const char *model; /* the source file's name */
    enum dialect dialect;
    struct gpssvm_options options;
    const struct program *program;
    const struct plot *plots;
};

static inline const char *run_generator(const struct run_description *run)
{
    return run->options.rng == GPSSVM_RNG_CLASSIC ? "classic" : "modern";
}

static inline const char *run_ties(const struct run_description *run)
{
    return run->options.ties == GPSSVM_TIES_FIFO ? "fifo" : "shuffle";
}

void results_write_text(const struct results *results, const struct run_description *run,
                        FILE *out);
void results_write_text_since(const struct results *results, const struct run_description *run,
                              struct gpssvm_news since, FILE *out);
/* Under their section's heading. */
void report_write_text_rows(const struct report *report, enum report_section section,
                            struct rows rows, FILE *out);
void results_write_csv(const struct results *results, const struct run_description *run, FILE *out);
void results_write_json(const struct results *results, const struct run_description *run,
                        FILE *out);
/* False if memory ran out. */
bool results_write_html(const struct results *results, const struct run_description *run,
                        FILE *out);

#endif
