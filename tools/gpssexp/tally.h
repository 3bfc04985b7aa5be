/* What the runs so far add up to. Samples come in the order of their runs, however they were made,
 * and that is why jobs, shards and interruptions change no digit. */
#ifndef TOOLS_GPSSEXP_TALLY_H
#define TOOLS_GPSSEXP_TALLY_H

#include "common/base/statistics.h"
#include "tools/gpssexp/catalog.h"
#include "tools/gpssexp/inputs.h"
#include "tools/gpssexp/samples.h"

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
    struct shard shard;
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

void tally_init(struct tally *tally, const struct plan *plan, struct shard shard,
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

/* The first statistic that keeps --precision from being met, unless the verdict is that none does.
 */
struct shortfall {
    enum verdict verdict;
    uint32_t cell, column;
};

struct shortfall tally_shortfall(const struct tally *tally);
/* Whether --precision has been met. */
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

#endif
