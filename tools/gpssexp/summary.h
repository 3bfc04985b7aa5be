/* A complete tally, as the writers of the formats see it. */
#ifndef TOOLS_GPSSEXP_SUMMARY_H
#define TOOLS_GPSSEXP_SUMMARY_H

#include "common/render/page.h"
#include "tools/gpssexp/number.h"
#include "tools/gpssexp/tally.h"

struct summary {
    const struct plan *plan;
    const struct tally *tally;
    struct memory *memory;
    const struct metric *metrics;
    uint32_t metric_count, cell_count;
    uint64_t replications;
    bool has_gaps; /* some estimate has fewer observations than that */
    uint64_t
        least_equal; /* the fewest observations of any estimate whose values are all equal, or 0 */
    const char **labels; /* by cell */
    double *rows;        /* by run, then by column; null unless they are wanted */
};

struct summary summary_of(struct tally *tally);

static inline bool estimate_is_flat(struct estimate estimate)
{
    return estimate.std_dev == 0;
}

/* `metric` is an index into the summary's. */
struct estimate summary_value(const struct summary *summary, uint32_t cell, uint32_t metric);
bool summary_has_difference(const struct summary *summary, uint32_t cell);
struct estimate summary_difference(const struct summary *summary, uint32_t cell, uint32_t metric);
/* The replication counts from 1. NaN if it has no value. */
double summary_row_value(const struct summary *summary, uint32_t cell, uint64_t replication,
                         uint32_t metric);

/* A swept or set value, for programs: a number in JSON's notation, a string without its quotes, or
 * else the expression. */
struct plain_value {
    char *text;
    bool is_number;
};

struct plain_value plain_value_of(const char *value, struct memory *memory);

/* Whether a later --set of the same name replaces it. */
bool summary_is_overridden(const struct summary *summary, const struct factor *setting);

/* How the experiment was made, for people. */
struct facts {
    VECTOR(struct html_fact) items;
};

struct facts summary_facts(const struct summary *summary);

/* What the tables' figures do not say by themselves. */
struct texts summary_footnotes(const struct summary *summary);

/* For people, too: one table of all the metrics; or with a sweep, a table of cells for each. */
enum { MOST_FIGURES = 7 };

struct line {
    const char *label;
    struct number figures[MOST_FIGURES];
};

uint32_t summary_table_count(const struct summary *summary);
uint32_t summary_line_count(const struct summary *summary); /* with the headings */
unsigned summary_figure_count(const struct summary *summary);
/* Line 0 has the headings. */
struct line summary_line(const struct summary *summary, uint32_t table, uint32_t line);

/* The formats. The caller checks `out` for errors. */
void summary_write_text(const struct summary *summary, FILE *out);
void summary_write_json(const struct summary *summary, FILE *out);
void summary_write_csv(const struct summary *summary, FILE *out);
void summary_write_html(const struct summary *summary, FILE *out);

#endif
