#include <inttypes.h>
#include <stdlib.h>

#include "common/base/text.h"
#include "common/render/csv.h"
#include "tools/gpssexp/summary.h"
#include "tools/gpssexp/upgrade.h"

/* A column that says how the experiment was made. It is the same in every row, so that a row keeps
 * its meaning when tables are joined. */
struct constant {
    const char *heading;
    struct plain_value value;
};

struct sheet {
    const struct summary *summary;
    struct csv csv;
    VECTOR(struct constant) constants;
};

static void add_constant(struct sheet *sheet, const char *heading, struct plain_value value)
{
    vector_push(sheet->summary->memory, &sheet->constants, (struct constant){ heading, value });
}

#define ADD_TEXT(heading, ...) \
    add_constant(sheet, heading, (struct plain_value){ memory_format(memory, __VA_ARGS__), false })

/* Only those that differ from the defaults. */
static void gather_constants(struct sheet *sheet)
{
    const struct summary *summary = sheet->summary;
    const struct plan *plan = summary->plan;
    struct memory *memory = summary->memory;

    FOR_EACH (setting, &plan->settings.items) {
        if (!summary_is_overridden(summary, setting))
            add_constant(sheet, setting->name, plain_value_of(setting->values.items.at[0], memory));
    }
    if (plan->start)
        ADD_TEXT("start", "%" PRIu64, plan->start);
    for (uint32_t i = 0; i < plan->commands.items.count; i++)
        ADD_TEXT(memory_format(memory, "command_%" PRIu32, i + 1), "%s",
                 plan->commands.items.at[i]);
    if (plan->run.seeded)
        ADD_TEXT("seed", "%" PRIu64, plan->run.seed);
    if (plan->run.ties == GPSSVM_TIES_FIFO)
        ADD_TEXT("ties", "fifo");
    if (plan->run.warmup > 0)
        ADD_TEXT("warmup", "%s", printable_real(plan->run.warmup).text);
    if (plan->confidence != DEFAULT_CONFIDENCE)
        ADD_TEXT("confidence", "%s", printable_real(plan->confidence).text);
    if (plan->precision > 0) {
        ADD_TEXT("precision", "%s", printable_real(plan->precision).text);
        ADD_TEXT("precision_reached", "%s", tally_is_precise(summary->tally) ? "true" : "false");
    }
    if (upgrade_caveat(plan))
        ADD_TEXT("note", "%s", upgrade_caveat(plan));
}

static void write_plain(struct plain_value plain, struct csv *csv)
{
    if (plain.is_number)
        csv_real(csv, strtod(plain.text, NULL));
    else
        csv_text(csv, plain.text);
}

static void begin_headings(struct sheet *sheet)
{
    FOR_EACH (sweep, &sheet->summary->plan->sweeps.items)
        csv_text(&sheet->csv, sweep->name);
}

static void end_headings(struct sheet *sheet)
{
    FOR_EACH (constant, &sheet->constants)
        csv_text(&sheet->csv, constant->heading);
    csv_end_row(&sheet->csv);
}

static void begin_row(struct sheet *sheet, uint32_t cell)
{
    const struct summary *summary = sheet->summary;

    for (uint32_t sweep = 0; sweep < summary->plan->sweeps.items.count; sweep++) {
        struct plain_value plain =
            plain_value_of(plan_value(summary->plan, cell, sweep), summary->memory);

        write_plain(plain, &sheet->csv);
        memory_free(summary->memory, plain.text);
    }
}

static void end_row(struct sheet *sheet)
{
    FOR_EACH (constant, &sheet->constants)
        write_plain(constant->value, &sheet->csv);
    csv_end_row(&sheet->csv);
}

static void write_estimate(struct estimate estimate, struct csv *csv)
{
    csv_real(csv, estimate.mean);
    csv_real(csv, estimate.std_dev);
    csv_real(csv, estimate.half_width);
}

static void write_metric(struct sheet *sheet, uint32_t cell, uint32_t metric)
{
    const struct summary *summary = sheet->summary;
    struct csv *csv = &sheet->csv;
    struct estimate value = summary_value(summary, cell, metric), difference = { 0, NAN, NAN, NAN };

    if (summary_has_difference(summary, cell))
        difference = summary_difference(summary, cell, metric);
    begin_row(sheet, cell);
    csv_text(csv, summary->metrics[metric].key);
    csv_integer(csv, (int64_t)summary->replications);
    write_estimate(value, csv);
    if (tally_has_differences(summary->tally))
        write_estimate(difference, csv);
    csv_integer(csv, (int64_t)value.observations);
    if (summary_has_difference(summary, cell))
        csv_integer(csv, (int64_t)difference.observations);
    else if (tally_has_differences(summary->tally))
        csv_empty(csv);
    end_row(sheet);
}

static void write_estimates(struct sheet *sheet)
{
    static const struct {
        const char *text;
        bool is_of_difference;
    } headings[] = {
        { "key", false },
        { "replications", false },
        { "mean", false },
        { "std_dev", false },
        { "half_width", false },
        { "difference_mean", true },
        { "difference_std_dev", true },
        { "difference_half_width", true },
        { "observations", false },
        { "difference_observations", true },
    };
    const struct summary *summary = sheet->summary;

    begin_headings(sheet);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (!headings[i].is_of_difference || tally_has_differences(summary->tally))
            csv_text(&sheet->csv, headings[i].text);
    }
    end_headings(sheet);
    for (uint32_t cell = 0; cell < summary->cell_count; cell++) {
        for (uint32_t metric = 0; metric < summary->metric_count; metric++)
            write_metric(sheet, cell, metric);
    }
}

static void write_rows(struct sheet *sheet)
{
    const struct summary *summary = sheet->summary;
    struct csv *csv = &sheet->csv;

    begin_headings(sheet);
    csv_text(csv, "replication");
    for (uint32_t metric = 0; metric < summary->metric_count; metric++)
        csv_text(csv, summary->metrics[metric].key);
    end_headings(sheet);
    for (uint32_t cell = 0; cell < summary->cell_count; cell++) {
        for (uint64_t number = 1; number <= summary->replications; number++) {
            begin_row(sheet, cell);
            csv_integer(csv, (int64_t)number);
            for (uint32_t metric = 0; metric < summary->metric_count; metric++)
                csv_real(csv, summary_row_value(summary, cell, number, metric));
            end_row(sheet);
        }
    }
}

void summary_write_csv(const struct summary *summary, FILE *out)
{
    struct sheet sheet = { .summary = summary, .csv.out = out };

    gather_constants(&sheet);
    (summary->rows ? write_rows : write_estimates)(&sheet);
}
