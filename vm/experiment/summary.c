#include "vm/experiment/summary.h"

#include <inttypes.h>

#include "vm/experiment/upgrade.h"

/* Estimates */

struct gpssvm_estimate summary_value(const struct summary *summary, uint32_t cell, uint32_t metric)
{
    return estimate_of(summary->tally->estimator,
                       tally_values(summary->tally, cell, summary->metrics[metric].column));
}

bool summary_has_difference(const struct summary *summary, uint32_t cell)
{
    return cell && summary->shown.has_differences;
}

struct gpssvm_estimate summary_difference(const struct summary *summary, uint32_t cell,
                                          uint32_t metric)
{
    return estimate_of(summary->tally->estimator,
                       tally_differences(summary->tally, cell, summary->metrics[metric].column));
}

double summary_row_value(const struct summary *summary, uint32_t cell, uint64_t replication,
                         uint32_t metric)
{
    uint64_t run = (replication - 1) * summary->shown.cell_count + cell;

    return summary->rows[run * summary->row_length + summary->metrics[metric].column];
}

/* Warnings */

/* "queues/LINE/max with TELLERS=3" */
static const char *name_of(const struct summary *summary, uint32_t cell, uint32_t column)
{
    return memory_format(summary->memory, "%s%s%s", summary->tally->catalog.selected.at[column].key,
                         *summary->shown.labels[cell] ? " with " : "", summary->shown.labels[cell]);
}

static const char *shortfall_warning(const struct summary *summary, const struct words *words)
{
    static const char *const causes[] = {
        [VERDICT_ALL_ZERO] = "was always 0, which may be a rare event's doing",
        [VERDICT_TOO_WIDE] = "is not that tight yet",
        [VERDICT_TOO_SKEWED] = "is too skewed yet for its interval to be trusted",
    };
    const struct tally *tally = summary->tally;
    struct shortfall shortfall = tally_shortfall(tally);

    if (shortfall.verdict == VERDICT_PRECISE)
        return NULL;

    const char *cause = shortfall.verdict == VERDICT_TOO_FEW
                            ? memory_format(summary->memory, "needs at least %.0f observations",
                                            tally->estimator->least_count)
                            : causes[shortfall.verdict];
    return memory_format(
        summary->memory,
        "warning: %" PRIu64 " replications did not reach a precision of %.10g%%: %s %s; "
        "raise %s",
        tally->replications, 100 * tally->plan->precision,
        name_of(summary, shortfall.cell, shortfall.column), cause, words->own.replications);
}

/* Among ten values or so, chance alone often gives the skewness at which a precision is not met. */
static const char *skewness_warning(const struct summary *summary, const struct words *words)
{
    enum { LEAST_TO_TELL = 30 };

    for (uint32_t metric = 0; metric < summary->shown.metric_count; metric++) {
        for (uint32_t cell = 0; cell < summary->shown.cell_count; cell++) {
            uint32_t column = summary->metrics[metric].column;
            struct moments moments = tally_values(summary->tally, cell, column);

            if (moments.count < LEAST_TO_TELL || !estimate_is_too_skewed(moments))
                continue;
            return memory_format(
                summary->memory,
                "warning: a few replications decide %s, so its interval may be too "
                "narrow; run more, or use %s",
                name_of(summary, cell, column), words->own.precision);
        }
    }
    return NULL;
}

static const char *const *remarks_on(const struct summary *summary, const struct words *words)
{
    enum { MOST_REMARKS = 3 };
    const struct plan *plan = summary->plan;
    struct memory *memory = summary->memory;
    const char **remarks = memory_zeroed(memory, MOST_REMARKS + 1, sizeof *remarks),
               **next = remarks;

    if (!tally_is_complete(summary->tally))
        return remarks;
    if (plan->rules == FIRST_RULES)
        *next++ = memory_format(
            memory,
            "note: the shards are from gpssexp %s, which kept no record of data files; "
            "means of no observations are left out, and all else is as it ran",
            plan->version);
    if (summary->caveat)
        *next++ = memory_format(
            memory, "warning: they were %s; if the model relies on either, run them again",
            summary->caveat);
    if (plan->precision > 0)
        *next = shortfall_warning(summary, words);
    else if (plan->metrics.items.count)
        *next = skewness_warning(summary, words);
    return remarks;
}

/* A later replication may still have the statistic, but a slip should not cost hours. */
char *summary_doubt(const struct tally *tally, const struct words *words, struct memory *memory)
{
    const char *pattern = catalog_unmatched(&tally->catalog);

    if (pattern)
        return memory_format(memory,
                             "warning: so far no statistic fits %s '%s'; if none ever does, the "
                             "experiment will fail",
                             words->own.metric, pattern);
    if (!(tally->plan->precision > 0))
        return memory_copy(memory, "", 0);

    struct shortfall shortfall = tally_shortfall(tally);
    if (shortfall.verdict != VERDICT_ALL_ZERO)
        return memory_copy(memory, "", 0);
    return memory_format(memory,
                         "warning: so far %s has always been 0; while it is, %s cannot be reached",
                         tally->catalog.selected.at[shortfall.column].key, words->own.precision);
}

/* Making it */

static double *collect_rows(struct tally *tally, struct memory *memory)
{
    struct catalog *catalog = &tally->catalog;
    double *rows =
        memory_zeroed(memory, tally->samples.count, catalog->selected.count * sizeof *rows);
    struct problem problem;
    struct reader in = reader_of(&tally->samples.bytes, &problem);
    struct sample sample = { 0 };

    for (double *row = rows; reader_left(&in); row += catalog->selected.count) {
        FOR_EACH (metric, &catalog->selected)
            row[metric->column] = metric->when_absent;
        sample_read(&in, &sample);
        catalog_take_layout(catalog, sample.layout);
        FOR_EACH (column, &catalog->columns) {
            double value = sample_read_value(&sample.values);

            if (*column != UNSELECTED)
                row[*column] = value;
        }
    }
    return rows;
}

static void notice(struct summary *summary, struct gpssvm_estimate estimate)
{
    summary->has_gaps |= estimate.observations < summary->shown.replications;
    if (estimate_is_flat(estimate) &&
        (!summary->least_equal || estimate.observations < summary->least_equal))
        summary->least_equal = estimate.observations;
}

struct summary summary_of(struct tally *tally, const struct words *words, struct memory *memory)
{
    const struct plan *plan = tally->plan;
    const char **labels = memory_zeroed(memory, tally->cell_count, sizeof *labels);
    struct summary summary = {
        .shown = { .replications = tally->replications,
                   .cell_count = tally->cell_count,
                   .labels = labels,
                   .has_differences = tally_has_differences(tally),
                   .is_precise = tally_is_precise(tally) },
        .plan = plan,
        .tally = tally,
        .memory = memory,
        .caveat = upgrade_caveat(plan, words, memory),
        .rows = plan->wants_rows ? collect_rows(tally, memory) : NULL,
        .row_length = tally->catalog.selected.count,
    };

    summary.metrics = catalog_selection(&tally->catalog, &summary.shown.metric_count, memory);

    const char **keys = memory_zeroed(memory, summary.shown.metric_count, sizeof *keys);
    for (uint32_t metric = 0; metric < summary.shown.metric_count; metric++)
        keys[metric] = summary.metrics[metric].key;
    summary.shown.keys = keys;
    for (uint32_t cell = 0; cell < summary.shown.cell_count; cell++) {
        labels[cell] = plan_cell_label(plan, cell, memory);
        for (uint32_t metric = 0; metric < summary.shown.metric_count; metric++) {
            notice(&summary, summary_value(&summary, cell, metric));
            if (summary_has_difference(&summary, cell))
                notice(&summary, summary_difference(&summary, cell, metric));
        }
    }
    summary.shown.remarks = remarks_on(&summary, words);
    return summary;
}
