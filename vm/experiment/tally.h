/* What the runs so far add up to. Samples join the tally in the order of their runs, however they
 * were made, and that is why workers, shards and interruptions change no digit. Those that come
 * early wait in a backlog. Relies on the catalog for columns, and on estimate.h for their sums. */
#ifndef VM_EXPERIMENT_TALLY_H
#define VM_EXPERIMENT_TALLY_H

#include "vm/experiment/catalog.h"
#include "vm/experiment/estimate.h"
#include "vm/experiment/model.h"
#include "vm/experiment/samples.h"

/* By column. Those past the end have been absent from every run. */
struct columns {
    VECTOR(struct moments) moments;
};

static inline struct moments columns_at(const struct columns *columns, uint32_t column)
{
    return column < columns->moments.count ? columns->moments.at[column] : (struct moments){ 0 };
}

struct cell {
    struct columns values;
    struct columns differences; /* from the first cell, in the same replication */
};

struct reading {
    uint32_t column;
    double value;
};

/* Must not move. */
struct tally {
    const struct plan *plan;
    struct gpssvm_shard shard;
    struct memory *memory;
    struct stretch left; /* the runs that are still to be added */

    /* A shard only keeps its samples. So does a whole experiment too, if rows are wanted. */
    struct samples samples;

    struct inputs inputs; /* of every finished run, even one that has not been added yet */

    struct catalog catalog;
    struct cell *cells;
    uint32_t cell_count, next_cell;
    uint64_t replications;             /* that every cell has had */
    VECTOR(struct reading) first_cell; /* in the present replication, if differences are wanted */
    VECTOR(double) first_values;       /* the same by column, with what absent ones are between */
    struct estimator *estimator;
};

void tally_init(struct tally *tally, const struct plan *plan, struct gpssvm_shard shard,
                struct memory *memory);

/* Adds the samples of the next runs. It ignores any that are not needed. */
void tally_add(struct tally *tally, struct reader samples);

static inline bool tally_is_complete(const struct tally *tally)
{
    return tally->left.first >= tally->left.end;
}

/* Whether the cells after the first have them. */
static inline bool tally_has_differences(const struct tally *tally)
{
    return tally->plan->metrics.items.count && tally->cell_count > 1;
}

/* One more than the tally's, for the cells that the present replication has reached. */
static inline uint64_t tally_replications_of(const struct tally *tally, uint32_t cell)
{
    return tally->replications + (cell < tally->next_cell);
}

/* Over all the cell's replications. */
struct moments tally_values(const struct tally *tally, uint32_t cell, uint32_t column);
struct moments tally_differences(const struct tally *tally, uint32_t cell, uint32_t column);

/* The first statistic that keeps the precision from being met, unless the verdict is that none
 * does. */
struct shortfall {
    enum verdict verdict;
    uint32_t cell, column;
};

struct shortfall tally_shortfall(const struct tally *tally);
/* Whether a precision is wanted, and has been met. */
bool tally_is_precise(const struct tally *tally);

/* For checkpoints, which hold the samples if the tally keeps them, and else the sums. */
static inline bool tally_keeps_samples(const struct tally *tally)
{
    return tally->shard.count || tally->plan->wants_rows;
}

void tally_write(const struct tally *tally, struct writer *out);
/* Takes a new tally of the same experiment. */
void tally_read_sums(struct tally *tally, struct reader *in, uint32_t rules);
/* Sets the first cell's value in the present replication. */
void tally_keep_first(struct tally *tally, struct reading reading);

/* The backlog */

struct batch {
    struct batch *next;
    struct stretch runs;
    size_t size;
    uint8_t samples[];
};

/* All zeros but the tally, whose memory it uses, is empty. */
struct backlog {
    struct tally *tally;
    struct batch *first; /* in order of run */
    uint64_t batches, runs;
    size_t size; /* of their samples */
    struct problem problem;
};

/* Takes the samples of some runs, and passes on to the tally all that it is ready for. */
void backlog_add(struct backlog *backlog, struct stretch runs, struct reader samples);

/* The first runs from `from` on that are in neither the tally nor the backlog; at most `most`. */
struct stretch backlog_gap(const struct backlog *backlog, uint64_t from, uint64_t most);

void backlog_write(const struct backlog *backlog, struct writer *out);
/* Gives the runs and the samples of the next batch that was written. */
struct stretch backlog_read_batch(struct reader *in, uint64_t least_run, struct reader *samples);

#endif
