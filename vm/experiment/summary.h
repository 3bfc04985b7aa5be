/* A tally as results: the estimates in the order in which they are shown, and what the reader
 * should be warned of. summary.c makes it, for_programs.c writes it as JSON and CSV, and
 * for_people.c as text and HTML. Relies on the tally, and on common/render. */
#ifndef VM_EXPERIMENT_SUMMARY_H
#define VM_EXPERIMENT_SUMMARY_H

#include "vm/experiment/tally.h"

struct summary {
    struct gpssvm_summary shown; /* to the host */
    const struct plan *plan;
    const struct tally *tally;
    struct memory *memory;
    const struct metric *metrics;
    bool has_gaps;        /* some estimate has fewer observations than there are replications */
    uint64_t least_equal; /* the fewest observations of any estimate without spread, or 0 */
    const char *caveat;   /* see upgrade.h */
    double *rows;         /* by run, then by column; null unless they are wanted */
    size_t row_length;
};

/* All of it belongs to `memory`. */
struct summary summary_of(struct tally *tally, const struct words *words, struct memory *memory);

/* A warning, if a metric or the precision seems out of reach; else "". */
char *summary_doubt(const struct tally *tally, const struct words *words, struct memory *memory);

static inline bool estimate_is_flat(struct gpssvm_estimate estimate)
{
    return estimate.std_dev == 0;
}

/* `metric` is an index into the summary's. */
struct gpssvm_estimate summary_value(const struct summary *summary, uint32_t cell, uint32_t metric);
bool summary_has_difference(const struct summary *summary, uint32_t cell);
struct gpssvm_estimate summary_difference(const struct summary *summary, uint32_t cell,
                                          uint32_t metric);
/* The replication counts from 1. NaN if it has no value. */
double summary_row_value(const struct summary *summary, uint32_t cell, uint64_t replication,
                         uint32_t metric);

/* The formats. The caller checks `out` for errors. */
void summary_write_text(const struct summary *summary, FILE *out);
void summary_write_json(const struct summary *summary, FILE *out);
void summary_write_csv(const struct summary *summary, FILE *out);
void summary_write_html(const struct summary *summary, FILE *out);

#endif
