/* Streamed a metric to a line. */
#include <inttypes.h>

#include "common/render/json.h"
#include "tools/gpssexp/summary.h"
#include "tools/gpssexp/upgrade.h"

static void write_real_or_null(const char *before, double real, FILE *out)
{
    fputs(before, out);
    json_write_number(real, out);
}

static void write_estimate(const struct summary *summary, struct estimate estimate, FILE *out)
{
    write_real_or_null("\"mean\": ", estimate.mean, out);
    write_real_or_null(", \"std_dev\": ", estimate.std_dev, out);
    write_real_or_null(", \"half_width\": ", estimate.half_width, out);
    fprintf(out, ", \"observations\": %" PRIu64, estimate.observations);
    if (estimate_is_flat(estimate))
        write_real_or_null(", \"could_differ\": ",
                           estimate_unseen_share(summary->tally->estimator, estimate.observations),
                           out);
}

static void write_metric(const struct summary *summary, uint32_t cell, uint32_t metric, FILE *out)
{
    fputs("        {\"key\": ", out);
    json_write_text(summary->metrics[metric].key, out);
    fputs(", ", out);
    write_estimate(summary, summary_value(summary, cell, metric), out);
    if (summary_has_difference(summary, cell)) {
        fputs(", \"difference\": {", out);
        write_estimate(summary, summary_difference(summary, cell, metric), out);
        fputc('}', out);
    }
    for (uint64_t number = 1; summary->rows && number <= summary->replications; number++)
        write_real_or_null(number == 1 ? ", \"values\": [" : ", ",
                           summary_row_value(summary, cell, number, metric), out);
    fputs(summary->rows ? "]}" : "}", out);
}

static void write_setting(const struct summary *summary, const char *name, const char *value,
                          FILE *out)
{
    struct plain_value plain = plain_value_of(value, summary->memory);

    json_write_text(name, out);
    fputs(": ", out);
    if (plain.is_number)
        fputs(plain.text, out);
    else
        json_write_text(plain.text, out);
    memory_free(summary->memory, plain.text);
}

static void write_cell(const struct summary *summary, uint32_t cell, FILE *out)
{
    const struct plan *plan = summary->plan;

    fputs("    {\n      \"settings\": {", out);
    for (uint32_t sweep = 0; sweep < plan->sweeps.items.count; sweep++) {
        fputs(sweep ? ", " : "", out);
        write_setting(summary, plan->sweeps.items.at[sweep].name, plan_value(plan, cell, sweep),
                      out);
    }
    fprintf(out, "},\n      \"replications\": %" PRIu64 ",\n      \"metrics\": [\n",
            summary->replications);
    for (uint32_t metric = 0; metric < summary->metric_count; metric++) {
        write_metric(summary, cell, metric, out);
        fputs(metric + 1 < summary->metric_count ? ",\n" : "\n", out);
    }
    fputs("      ]\n    }", out);
}

static void write_changes(const struct summary *summary, FILE *out)
{
    const struct plan *plan = summary->plan;
    const char *comma = "";

    fputs(",\n  \"settings\": {", out);
    FOR_EACH (setting, &plan->settings.items) {
        if (summary_is_overridden(summary, setting))
            continue;
        fputs(comma, out);
        write_setting(summary, setting->name, setting->values.items.at[0], out);
        comma = ", ";
    }
    fputc('}', out);
    if (plan->start)
        fprintf(out, ",\n  \"start\": %" PRIu64, plan->start);
    FOR_EACH (command, &plan->commands.items) {
        fputs(command == plan->commands.items.at ? ",\n  \"commands\": [" : ", ", out);
        json_write_text(*command, out);
    }
    fputs(plan->commands.items.count ? "]" : "", out);
}

void summary_write_json(const struct summary *summary, FILE *out)
{
    const struct plan *plan = summary->plan;

    fputs("{\n  \"model\": ", out);
    json_write_text(plan->model, out);
    fprintf(out, ",\n  \"ties\": \"%s\",\n  \"seed\": ",
            plan->run.ties == GPSSVM_TIES_FIFO ? "fifo" : "shuffle");
    if (plan->run.seeded)
        json_write_seed(plan->run.seed, out);
    else
        fputs("null", out);
    write_changes(summary, out);
    write_real_or_null(",\n  \"warmup\": ", plan->run.warmup, out);
    write_real_or_null(",\n  \"confidence\": ", plan->confidence, out);
    if (plan->precision > 0) {
        write_real_or_null(",\n  \"precision\": ", plan->precision, out);
        fprintf(out, ",\n  \"precision_reached\": %s",
                tally_is_precise(summary->tally) ? "true" : "false");
    }
    if (upgrade_caveat(plan)) {
        fputs(",\n  \"note\": ", out);
        json_write_text(upgrade_caveat(plan), out);
    }
    fputs(",\n  \"cells\": [\n", out);
    for (uint32_t cell = 0; cell < summary->cell_count; cell++) {
        write_cell(summary, cell, out);
        fputs(cell + 1 < summary->cell_count ? ",\n" : "\n", out);
    }
    fputs("  ]\n}\n", out);
}
