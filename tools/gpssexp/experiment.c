#include "tools/gpssexp/experiment.h"

#include <inttypes.h>
#include <string.h>

#include "common/cli/progress.h"
#include "common/cli/signals.h"
#include "tools/gpssexp/guard.h"
#include "tools/gpssexp/pool.h"
#include "tools/gpssexp/rerun.h"
#include "tools/gpssexp/store.h"

static const double LOOK_SECONDS = 0.02, DOUBT_SECONDS = 2;

struct experiment {
    const struct options *options;
    struct model *model;
    struct console *console;
    struct backlog backlog;
    struct pool pool;
    struct stretch runs; /* all that are planned */

    uint64_t finished; /* when last counted */
    double doubt_time; /* from which a --metric that fits nothing is warned of */
    struct autosave autosave;
    struct stamp stamp; /* of the checkpoint */

    /* The tally's memory is the threads' while they run. */
    struct memory scratch;
    struct writer checkpoint;
};

static void count_finished(void *context)
{
    struct experiment *experiment = context;

    experiment->finished =
        experiment->backlog.tally->left.first - experiment->runs.first + experiment->backlog.runs;
}

static struct meter_reading reading_of(const struct experiment *experiment)
{
    uint64_t planned = experiment->runs.end - experiment->runs.first;
    bool may_stop_early = experiment->options->plan.precision > 0;
    struct meter_reading reading = {
        .share = may_stop_early ? -1 : (double)experiment->finished / (double)planned,
        .count = experiment->finished,
        .unit = "replications",
    };

    snprintf(reading.place, sizeof reading.place, "%" PRIu64 " of %s%" PRIu64, experiment->finished,
             may_stop_early ? "at most " : "", planned);
    return reading;
}

/* Checkpoints */

static void encode(void *context)
{
    struct experiment *experiment = context;

    experiment->checkpoint = (struct writer){ .memory = &experiment->scratch };
    store_write_checkpoint(&experiment->backlog, &experiment->checkpoint);
    count_finished(experiment);
}

/* Leaves it empty if the tally's share of the memory has no room for it. */
static void encode_guarded(void *context)
{
    struct experiment *experiment = context;
    const struct memory *memory = experiment->backlog.tally->memory;

    experiment->scratch.limit = memory->limit > memory->used ? memory->limit - memory->used : 1;
    if (memory_guard(&experiment->scratch, encode, context) != GUARD_DONE)
        experiment->checkpoint.size = 0;
}

/* Returns why it failed, or null. */
static const char *save(struct experiment *experiment)
{
    const char *why = TABLES_ARE_FULL;

    pool_inspect(&experiment->pool, encode_guarded, experiment);
    if (experiment->checkpoint.size)
        why = store_save_checkpoint(experiment->options->shared.outputs.checkpoint,
                                    &experiment->checkpoint, &experiment->stamp);
    memory_release(&experiment->scratch);
    return why;
}

static void save_if_due(struct experiment *experiment, double now)
{
    const struct options *options = experiment->options;
    bool is_requested = signals_take_save_request();

    if (is_requested && !options->shared.outputs.checkpoint)
        console_remark(experiment->console,
                       "note: SIGUSR1 saves nothing, as no --checkpoint names a file");
    if (!options->shared.outputs.checkpoint ||
        !(is_requested || autosave_is_due(&experiment->autosave, now)))
        return;

    const char *why = save(experiment);
    bool is_news = autosave_record(&experiment->autosave, now, why);
    if (why && (is_news || is_requested))
        console_say(experiment->console,
                    "gpssexp: warning: cannot write the checkpoint %s: %s; the experiment goes on",
                    options->shared.outputs.checkpoint, why);
    if (!why && is_requested)
        console_remark(experiment->console, "note: saved %s, with %" PRIu64 " replications",
                       options->shared.outputs.checkpoint, experiment->finished);
}

/* Watching */

static void doubt_precision(const struct tally *tally, struct console *console)
{
    struct shortfall shortfall = tally_shortfall(tally);

    if (shortfall.verdict == VERDICT_ALL_ZERO)
        console_remark(
            console,
            "warning: so far %s has always been 0; while it is, --precision cannot be reached",
            tally->catalog.selected.at[shortfall.column].key);
}

/* A later replication may still have the statistic, but a slip should not cost hours. */
static void doubt_metrics(void *context)
{
    struct experiment *experiment = context;
    const struct tally *tally = experiment->backlog.tally;
    const char *pattern = catalog_unmatched(&tally->catalog);

    if (!tally->replications)
        return;
    if (pattern)
        console_remark(experiment->console,
                       "warning: so far no statistic fits --metric '%s'; if none ever does, the "
                       "experiment will fail",
                       pattern);
    else if (tally->plan->precision > 0)
        doubt_precision(tally, experiment->console);
    experiment->doubt_time = INFINITY;
}

static void watch(struct experiment *experiment)
{
    struct pool *pool = &experiment->pool;

    while (!pool_wait(pool, LOOK_SECONDS)) {
        double now = stopwatch_now();

        if (signals_stop_request())
            pool_interrupt(pool);
        if (now > experiment->doubt_time)
            pool_inspect(pool, doubt_metrics, experiment);
        pool_inspect(pool, count_finished, experiment);
        console_update_meter(experiment->console, reading_of(experiment), now);
        save_if_due(experiment, now);
    }
    pool_finish(pool);
    count_finished(experiment);
}

/* A run that the precision turned out not to need has not failed. */
static bool has_failed(const struct experiment *experiment)
{
    return experiment->pool.failure.run == experiment->backlog.tally->left.first &&
           !tally_is_complete(experiment->backlog.tally);
}

/* The jobs share the memory evenly. If a run needs more, there are fewer jobs from then on, so that
 * whether an experiment succeeds does not depend on --jobs. */
static int do_runs(struct experiment *experiment)
{
    const struct options *options = experiment->options;
    uint64_t left = experiment->runs.end - experiment->backlog.tally->left.first;

    for (unsigned jobs = left && left < options->jobs ? (unsigned)left : options->jobs;;
         jobs /= 2) {
        experiment->model->max_memory = (options->shared.max_memory - 1) / jobs + 1;

        int error = pool_start(&experiment->pool, experiment->model, &experiment->backlog, jobs);
        if (error)
            return error;
        watch(experiment);
        if (jobs == 1 || !has_failed(experiment) || signals_stop_request() ||
            !strstr(experiment->pool.failure.message, GPSSVM_OUT_OF_MEMORY))
            return 0;
        console_remark(experiment->console,
                       "note: a replication needs more than its share of --max-memory; going on "
                       "with --jobs %u",
                       jobs / 2);
    }
}

/* Ending */

static enum exit_status report_failure(const struct experiment *experiment)
{
    const struct failure *failure = &experiment->pool.failure;
    const struct tally *tally = experiment->backlog.tally;
    const char *label =
        plan_cell_label(tally->plan, (uint32_t)(failure->run % tally->cell_count), tally->memory);

    if (failure->kind == FAILURE_CHANGED_DATA)
        return tool_refuse("%s during the experiment, so there are no results", failure->message);
    console_say(experiment->console, "%s", failure->message);
    tool_refuse("replication %" PRIu64
                "%s%s failed, so there are no results; this repeats it%s:\n    %s",
                failure->run / tally->cell_count + 1, *label ? " with " : "", label,
                experiment->options->shared.files
                    ? " (give it a copy of the folder, as gpssvm writes in that itself)"
                    : "",
                rerun_command(experiment->options, failure->run, tally->memory));
    return failure->kind == FAILURE_ERROR_STOP ? EXIT_WRONG_MODEL : EXIT_REFUSED;
}

static enum exit_status report_interruption(const struct experiment *experiment, bool is_saved)
{
    console_remark(experiment->console, "note: stopped after %s replications; %s",
                   reading_of(experiment).place,
                   is_saved ? "the same command goes on from the checkpoint"
                            : "with --checkpoint, finished ones are kept");
    return (enum exit_status)(EXIT_SIGNALLED + signals_stop_request());
}

static enum exit_status conclude(struct experiment *experiment)
{
    const char *path = experiment->options->shared.outputs.checkpoint;
    const char *why = path ? save(experiment) : NULL;

    console_clear_meter(experiment->console);

    enum exit_status saved =
        why ? tool_refuse("cannot write the checkpoint %s: %s", path, why) : EXIT_DONE;
    if (has_failed(experiment))
        return report_failure(experiment);
    return why || tally_is_complete(experiment->backlog.tally)
               ? saved
               : report_interruption(experiment, path != NULL);
}

static enum exit_status resume(struct experiment *experiment, const char *path)
{
    if (store_read_checkpoint(path, &experiment->backlog, experiment->console,
                              &experiment->stamp) != EXIT_DONE)
        return EXIT_REFUSED;

    struct change change =
        model_review_inputs(experiment->model, &experiment->backlog.tally->inputs);
    if (!change.path)
        return EXIT_DONE;
    return tool_refuse("%s: it is the checkpoint of other data: %s %s; undo that, or to start "
                       "afresh, remove the checkpoint or name another",
                       path, change.path, change.what);
}

enum exit_status experiment_run(struct model *model, struct tally *tally, bool *has_results)
{
    const struct options *options = model->options;
    double now = stopwatch_now();
    struct experiment experiment = {
        .options = options,
        .model = model,
        .console = model->console,
        .backlog.tally = tally,
        .runs = tally->left,
        .autosave = autosave_start(options->shared.checkpoint_every, now),
        .doubt_time = now + DOUBT_SECONDS,
    };

    if (options->shared.outputs.checkpoint &&
        resume(&experiment, options->shared.outputs.checkpoint) != EXIT_DONE)
        return EXIT_REFUSED;
    count_finished(&experiment);
    if (experiment.finished)
        console_remark(experiment.console, "note: going on from %s, after %s replications",
                       options->shared.outputs.checkpoint, reading_of(&experiment).place);
    signals_catch_stops();
    console_start_meter(experiment.console, reading_of(&experiment), now);
    tally->memory->limit = memory_share(options->shared.max_memory, SHARE_OF_TALLY);

    int error = do_runs(&experiment);
    tally->memory->limit = memory_share(options->shared.max_memory, SHARE_WHEN_IDLE);
    *has_results = !error && tally_is_complete(tally);
    return error ? tool_refuse("cannot start a thread: %s", strerror(error))
                 : conclude(&experiment);
}
