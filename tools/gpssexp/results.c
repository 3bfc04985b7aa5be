#include "tools/gpssexp/results.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "asm/cli/model_file.h"
#include "common/base/file.h"
#include "tools/gpssexp/store.h"
#include "tools/gpssexp/summary.h"
#include "tools/gpssexp/upgrade.h"

enum exit_status results_check_paths(const struct options *options)
{
    struct outputs outputs = options->shared.outputs;

    outputs.stored_as = options->shard.count ? "gsh" : NULL;
    if (check_files_folder(options->shared.files) != EXIT_DONE)
        return EXIT_REFUSED;
    if (outputs.checkpoint && strcmp(outputs.checkpoint, "-") == 0)
        return tool_refuse("--checkpoint takes a file, which is both read and written");
    if (options->image && outputs_check_input(outputs, options->image) != EXIT_DONE)
        return EXIT_REFUSED;
    FOR_EACH (shard, &options->shards.items) {
        const char *threat = outputs_threat(outputs, *shard);

        if (threat)
            return tool_refuse("%s would overwrite the shard %s", threat, tool_input_name(*shard));
    }
    if (options->shard.count && strcmp(outputs.results, "-") == 0 && isatty(STDOUT_FILENO))
        return tool_refuse("a shard is not text; name a file for it with -o");
    if (!options->image && model_file_spare_others(outputs) != EXIT_DONE)
        return EXIT_REFUSED;
    return outputs_check(outputs, false);
}

static enum exit_status write_shard(const struct options *options, const struct tally *tally)
{
    struct writer shard = { .memory = tally->memory };

    store_write_shard(tally, &shard);
    return tool_check_write(options->shared.outputs.results,
                            file_write(options->shared.outputs.results, shard.bytes, shard.size));
}

struct writing {
    struct summary summary;
    enum gpssvm_format format;
    struct output output;
};

static void write_summary(void *context)
{
    static void (*const writers[])(const struct summary *, FILE *) = {
        [GPSSVM_FORMAT_TEXT] = summary_write_text,
        [GPSSVM_FORMAT_JSON] = summary_write_json,
        [GPSSVM_FORMAT_CSV] = summary_write_csv,
        [GPSSVM_FORMAT_HTML] = summary_write_html,
    };
    struct writing *writing = context;

    writers[writing->format](&writing->summary, writing->output.stream);
}

/* Warnings */

/* "queues/LINE/max with TELLERS=3" */
static const char *name_of(const struct summary *summary, uint32_t cell, uint32_t column)
{
    return memory_format(summary->memory, "%s%s%s", summary->tally->catalog.selected.at[column].key,
                         *summary->labels[cell] ? " with " : "", summary->labels[cell]);
}

static void warn_of_shortfall(const struct summary *summary, struct console *console)
{
    static const char *const causes[] = {
        [VERDICT_ALL_ZERO] = "was always 0, which may be a rare event's doing",
        [VERDICT_TOO_WIDE] = "is not that tight yet",
        [VERDICT_TOO_SKEWED] = "is too skewed yet for its interval to be trusted",
    };
    const struct tally *tally = summary->tally;
    struct shortfall shortfall = tally_shortfall(tally);

    if (shortfall.verdict == VERDICT_PRECISE)
        return;

    const char *cause = shortfall.verdict == VERDICT_TOO_FEW
                            ? memory_format(summary->memory, "needs at least %.0f observations",
                                            tally->estimator->least_count)
                            : causes[shortfall.verdict];
    console_remark(console,
                   "warning: %" PRIu64 " replications did not reach a precision of %.10g%%: %s %s; "
                   "raise --replications",
                   tally->replications, 100 * tally->plan->precision,
                   name_of(summary, shortfall.cell, shortfall.column), cause);
}

/* Among ten values or so, chance alone often gives the skewness at which --precision would go on.
 */
static void warn_of_skewness(const struct summary *summary, struct console *console)
{
    enum { LEAST_TO_TELL = 30 };

    for (uint32_t metric = 0; metric < summary->metric_count; metric++) {
        for (uint32_t cell = 0; cell < summary->cell_count; cell++) {
            uint32_t column = summary->metrics[metric].column;
            struct moments moments = tally_values(summary->tally, cell, column);

            if (moments.count < LEAST_TO_TELL || !estimate_is_too_skewed(moments))
                continue;
            console_remark(console,
                           "warning: a few replications decide %s, so its interval may be too "
                           "narrow; run more, or use --precision",
                           name_of(summary, cell, column));
            return;
        }
    }
}

static void warn(const struct summary *summary, struct console *console)
{
    const struct plan *plan = summary->plan;

    if (plan->rules == FIRST_RULES)
        console_remark(console,
                       "note: the shards are from gpssexp %s, which kept no record of data files; "
                       "means of no observations are left out, and all else is as it ran",
                       plan->version);
    if (upgrade_caveat(plan))
        console_remark(console,
                       "warning: they were %s; if the model relies on either, run them again",
                       upgrade_caveat(plan));
    if (plan->precision > 0)
        warn_of_shortfall(summary, console);
    else if (plan->metrics.items.count)
        warn_of_skewness(summary, console);
}

enum exit_status results_write(const struct options *options, struct tally *tally,
                               struct console *console)
{
    if (tally->shard.count)
        return write_shard(options, tally);

    const char *unmatched = catalog_unmatched(&tally->catalog);
    if (unmatched)
        return tool_refuse("%s", catalog_complaint(&tally->catalog, unmatched, tally->memory));

    struct writing writing = { .summary = summary_of(tally), .format = options->shared.format };
    warn(&writing.summary, console);

    int error = output_open(&writing.output, options->shared.outputs.results);
    if (error)
        return tool_check_write(options->shared.outputs.results, error);
    if (memory_guard(tally->memory, write_summary, &writing) != GUARD_DONE) {
        output_discard(&writing.output);
        memory_exhausted(tally->memory);
    }
    return tool_check_write(options->shared.outputs.results, output_commit(&writing.output));
}
