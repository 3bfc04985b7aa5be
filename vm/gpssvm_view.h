/* Looking at a simulation of gpssvm.h: its tables, chains, journal, reports and curves, as data.
 *
 * A view may be taken at any pause, and after an error stop. It changes no result and no snapshot,
 * and costs only what it shows, or at most a pass over the transactions. It relies on gpssvm.h. */
#ifndef GPSSVM_VIEW_H
#define GPSSVM_VIEW_H

#include "gpssvm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* docs/embedding.md gives the columns of each. */
enum gpssvm_list {
    GPSSVM_LIST_NAMES,
    GPSSVM_LIST_BLOCKS,
    GPSSVM_LIST_FACILITIES,
    GPSSVM_LIST_QUEUES,
    GPSSVM_LIST_STORAGES,
    GPSSVM_LIST_TABLES,
    GPSSVM_LIST_USER_CHAINS,
    GPSSVM_LIST_GROUPS,
    GPSSVM_LIST_NUMERIC_GROUPS,
    GPSSVM_LIST_SWITCHES,
    GPSSVM_LIST_SAVEVALUES,
    GPSSVM_LIST_MATRICES,
    GPSSVM_LIST_FUNCTIONS,
    GPSSVM_LIST_VARIABLES,
    GPSSVM_LIST_BVARIABLES,
    GPSSVM_LIST_TRANSACTIONS,
    GPSSVM_LIST_CURRENT_CHAIN,
    GPSSVM_LIST_FUTURE_CHAIN,
    GPSSVM_LIST_CHAINS, /* the event chains, and every other chain or group that holds anything */
    /* These four are not for gpssvm_list. */
    GPSSVM_LIST_CLOCK,
    GPSSVM_LIST_JOURNAL,
    GPSSVM_LIST_REPORTS,
    GPSSVM_LIST_SERIES, /* none, without gpssvm_keep_series or gpssvm_plot */
};

struct gpssvm_subject {
    enum gpssvm_list list;
    /* The name or number of the one row that is wanted, or a plot's expression; null for all. */
    const char *name;
    /* Transactions of any one chain, lines of the journal, or curves. With 0 they are only
     * counted. */
    size_t most;
    uint32_t report;     /* from 1, for a list as that report has it; 0 for the present */
    uint32_t lines_seen; /* of the journal, which are left out */
};

struct gpssvm_view;

/* Makes a copy, which owes nothing to the VM afterwards. It may take `max_memory` besides what the
 * VM has. A name that stands for nothing now is refused, and *view is then null. */
enum gpssvm_status gpssvm_view(struct gpssvm *handle, struct gpssvm_subject subject,
                               struct gpssvm_view **view);
void gpssvm_view_free(struct gpssvm_view *view);

/* Tables, and the strings in their cells, last as long as their view. */
struct gpssvm_table {
    const char *const *keys; /* of the columns, up to a null */
    uint32_t row_count;
    uint64_t omitted; /* rows after those; in a table within a cell, always 0 */

    /* For gpssvm_cell. */
    const struct gpssvm_view *view;
    uint32_t section, first_row;
};

struct gpssvm_table gpssvm_view_rows(const struct gpssvm_view *view);
/* Of a block or an entity that was asked for by name, as rows of GPSSVM_LIST_CHAINS. */
struct gpssvm_table gpssvm_view_chains(const struct gpssvm_view *view);

enum gpssvm_cell_kind {
    GPSSVM_CELL_NONE, /* no name, no limit, or an unspecified value */
    GPSSVM_CELL_INTEGER,
    GPSSVM_CELL_REAL,
    GPSSVM_CELL_TEXT,
    GPSSVM_CELL_TABLE,
};

/* The members that do not go with its kind are 0, null or without rows. */
struct gpssvm_cell {
    enum gpssvm_cell_kind kind;
    int64_t integer;
    double real;      /* of an integer too */
    const char *text; /* a model's string need not be UTF-8 */
    struct gpssvm_table table;
};

/* Rows count from 0. GPSSVM_CELL_NONE if there is no such row or key. */
struct gpssvm_cell gpssvm_cell(struct gpssvm_table table, uint32_t row, const char *key);

/* As {"rows": [...], "omitted": N, "chains": [...]}, with rows as the JSON results write them.
 * The caller checks `out` for errors. */
void gpssvm_view_write_json(const struct gpssvm_view *view, FILE *out);

/* Writes the same as text, for a person. */
enum gpssvm_status gpssvm_list(struct gpssvm *handle, struct gpssvm_subject subject, FILE *out);

#ifdef __cplusplus
}
#endif

#endif
