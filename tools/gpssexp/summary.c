#include "tools/gpssexp/summary.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "tools/gpssexp/upgrade.h"

static double *collect_rows(struct tally *tally)
{
    struct catalog *catalog = &tally->catalog;
    double *rows =
        memory_zeroed(tally->memory, tally->samples.count, catalog->selected.count * sizeof *rows);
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

static void notice(struct summary *summary, struct estimate estimate)
{
    summary->has_gaps |= estimate.observations < summary->replications;
    if (estimate_is_flat(estimate) &&
        (!summary->least_equal || estimate.observations < summary->least_equal))
        summary->least_equal = estimate.observations;
}

struct summary summary_of(struct tally *tally)
{
    const char **labels = memory_zeroed(tally->memory, tally->cell_count, sizeof *labels);

    for (uint32_t cell = 0; cell < tally->cell_count; cell++)
        labels[cell] = plan_cell_label(tally->plan, cell, tally->memory);

    struct summary summary = {
        .plan = tally->plan,
        .tally = tally,
        .memory = tally->memory,
        .cell_count = tally->cell_count,
        .replications = tally->replications,
        .labels = labels,
        .rows = tally->plan->wants_rows ? collect_rows(tally) : NULL,
    };
    summary.metrics = catalog_selection(&tally->catalog, &summary.metric_count);
    for (uint32_t cell = 0; cell < summary.cell_count; cell++) {
        for (uint32_t metric = 0; metric < summary.metric_count; metric++) {
            notice(&summary, summary_value(&summary, cell, metric));
            if (summary_has_difference(&summary, cell))
                notice(&summary, summary_difference(&summary, cell, metric));
        }
    }
    return summary;
}

struct estimate summary_value(const struct summary *summary, uint32_t cell, uint32_t metric)
{
    return estimate_of(summary->tally->estimator,
                       tally_values(summary->tally, cell, summary->metrics[metric].column));
}

bool summary_has_difference(const struct summary *summary, uint32_t cell)
{
    return cell && tally_has_differences(summary->tally);
}

struct estimate summary_difference(const struct summary *summary, uint32_t cell, uint32_t metric)
{
    return estimate_of(summary->tally->estimator,
                       tally_differences(summary->tally, cell, summary->metrics[metric].column));
}

double summary_row_value(const struct summary *summary, uint32_t cell, uint64_t replication,
                         uint32_t metric)
{
    uint64_t run = (replication - 1) * summary->cell_count + cell;

    return summary
        ->rows[run * summary->tally->catalog.selected.count + summary->metrics[metric].column];
}

struct plain_value plain_value_of(const char *value, struct memory *memory)
{
    size_t length = strlen(value);
    char *end;
    double real = strtod(value, &end);
    json_t *json = json_loads(value, JSON_DECODE_ANY, NULL);
    bool is_json_number = json_is_number(json);

    json_decref(json);
    if (is_json_number)
        return (struct plain_value){ memory_copy(memory, value, length), true };
    if (length && !*end && isfinite(real) && !strpbrk(value, "xX")) /* as .5 or 007 */
        return (struct plain_value){ memory_format(memory, "%s", printable_real(real).text), true };
    if (*value == '"' && strchr(value + 1, '"') == value + length - 1)
        return (struct plain_value){ memory_copy(memory, value + 1, length - 2), false };
    return (struct plain_value){ memory_copy(memory, value, length), false };
}

bool summary_is_overridden(const struct summary *summary, const struct factor *setting)
{
    FOR_EACH (other, &summary->plan->settings.items) {
        if (other > setting && strcmp(other->name, setting->name) == 0)
            return true;
    }
    return false;
}

#define ADD_FACT(name, ...)           \
    vector_push(memory, &facts.items, \
                (struct html_fact){ name, memory_format(memory, __VA_ARGS__) })

struct facts summary_facts(const struct summary *summary)
{
    const struct plan *plan = summary->plan;
    struct memory *memory = summary->memory;
    struct facts facts = { 0 };

    ADD_FACT("Replications", "%" PRIu64 "%s", summary->replications,
             summary->cell_count > 1 ? " of each cell" : "");
    ADD_FACT("Confidence", "%.10g%%", 100 * plan->confidence);
    if (plan->precision > 0)
        ADD_FACT("Precision", "%.10g%%, %s", 100 * plan->precision,
                 tally_is_precise(summary->tally) ? "reached" : "not reached");
    if (plan->run.warmup > 0)
        ADD_FACT("Warm-up", "%s", printable_real(plan->run.warmup).text);
    if (plan->run.seeded)
        ADD_FACT("Seed", "%" PRIu64, plan->run.seed);
    if (plan->run.ties == GPSSVM_TIES_FIFO)
        ADD_FACT("Ties", "fifo");
    FOR_EACH (setting, &plan->settings.items)
        ADD_FACT("Set", "%s=%s", setting->name, setting->values.items.at[0]);
    if (plan->start)
        ADD_FACT("Start", "%" PRIu64, plan->start);
    FOR_EACH (command, &plan->commands.items)
        ADD_FACT("Command", "%s", *command);
    if (tally_has_differences(summary->tally))
        ADD_FACT("Differences", "paired, from %s", summary->labels[0]);
    if (upgrade_caveat(plan))
        ADD_FACT("Note", "%s", upgrade_caveat(plan));
    return facts;
}

struct texts summary_footnotes(const struct summary *summary)
{
    struct memory *memory = summary->memory;
    struct texts notes = { 0 };

    if (summary->has_gaps)
        vector_push(
            memory, &notes.items,
            "Observations are the replications that had a value; a mean of nothing has none.");
    if (summary->has_gaps && tally_has_differences(summary->tally))
        vector_push(
            memory, &notes.items,
            "A difference is over the pairs that had both, so it need not be that of the means.");
    if (summary->least_equal) {
        double share = estimate_unseen_share(summary->tally->estimator, summary->least_equal);

        vector_push(
            memory, &notes.items,
            memory_format(
                memory,
                "+/- 0 says only that no replication differed. Up to %.3g%% of further ones could.",
                100 * share));
    }
    return notes;
}

static bool is_by_metric(const struct summary *summary)
{
    return summary->plan->sweeps.items.count;
}

uint32_t summary_table_count(const struct summary *summary)
{
    return is_by_metric(summary) ? summary->metric_count : 1;
}

uint32_t summary_line_count(const struct summary *summary)
{
    return 1 + (is_by_metric(summary) ? summary->cell_count : summary->metric_count);
}

unsigned summary_figure_count(const struct summary *summary)
{
    unsigned counts = summary->has_gaps;

    return 3 + counts + (tally_has_differences(summary->tally) ? 2 + counts : 0);
}

static struct number count_of(struct estimate estimate)
{
    return number_rounded((double)estimate.observations, 0);
}

/* Takes a line with every figure. Counts are shown only where some fall short. */
static struct line trimmed(const struct summary *summary, struct line line)
{
    if (!summary->has_gaps) {
        line.figures[3] = line.figures[4];
        line.figures[4] = line.figures[5];
    }
    return line;
}

static struct line line_of(const struct summary *summary, const char *label, uint32_t cell,
                           uint32_t metric)
{
    struct estimate value = summary_value(summary, cell, metric);
    struct line line = { label,
                         { number_rounded(value.mean, value.half_width),
                           number_rounded(value.half_width, value.half_width),
                           number_rounded(value.std_dev, value.half_width), count_of(value) } };

    if (summary_has_difference(summary, cell)) {
        struct estimate difference = summary_difference(summary, cell, metric);

        line.figures[4] = number_rounded(difference.mean, difference.half_width);
        line.figures[5] = number_rounded(difference.half_width, difference.half_width);
        line.figures[6] = count_of(difference);
    }
    return trimmed(summary, line);
}

struct line summary_line(const struct summary *summary, uint32_t table, uint32_t line)
{
    struct line headings = { is_by_metric(summary) ? "Cell" : "Statistic",
                             { { "Mean" },
                               { "+/-" },
                               { "Std. dev." },
                               { "Observations" },
                               { "Difference" },
                               { "+/-" },
                               { "Pairs" } } };

    if (!line)
        return trimmed(summary, headings);
    if (is_by_metric(summary))
        return line_of(summary, summary->labels[line - 1], line - 1, table);
    return line_of(summary, summary->metrics[line - 1].key, 0, line - 1);
}
