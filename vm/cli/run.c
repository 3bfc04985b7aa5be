#include "vm/cli/run.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/envelope.h"
#include "common/base/file.h"
#include "common/cli/progress.h"
#include "common/cli/signals.h"
#include "vm/cli/checkpoint.h"
#include "vm/cli/debug/session.h"
#include "vm/cli/debug/timeline.h"

enum exit_status output_check_paths(const struct options *options)
{
    struct outputs threats = options->shared.outputs;

    /* A run may save over the snapshot from which it goes on. */
    if (options->resumes)
        threats.checkpoint = NULL;
    if (check_files_folder(options->shared.files) != EXIT_DONE ||
        outputs_check_input(threats, options->input) != EXIT_DONE)
        return EXIT_REFUSED;
    if (options->debug && outputs_threat(options->shared.outputs, "-"))
        return tool_refuse("an output would overwrite the debugger's script");
    return outputs_check(options->shared.outputs, options->shared.format == GPSSVM_FORMAT_TEXT);
}

enum exit_status output_results(struct gpssvm *vm, const struct options *options)
{
    struct output output;
    int error = output_open(&output, options->shared.outputs.results);

    if (error)
        return tool_check_write(options->shared.outputs.results, error);
    if (gpssvm_write(vm, options->shared.format, output.stream) != GPSSVM_OK) {
        output_discard(&output);
        return tool_refuse("cannot write the results: %s", gpssvm_message(vm));
    }
    return tool_check_write(options->shared.outputs.results, output_commit(&output));
}

static const char *advice_on(enum file_kind kind, bool resumes)
{
    if (kind == FILE_IMAGE && resumes)
        return "; to run an image, leave out --resume";
    if (kind == FILE_SNAPSHOT && !resumes)
        return "; to go on from a snapshot, put --resume before it";
    return "";
}

static enum exit_status load(struct gpssvm *vm, const struct options *options,
                             struct model_file *model)
{
    enum exit_status status = EXIT_DONE;

    if ((options->resumes ? gpssvm_restore(vm, model->bytes, model->size)
                          : gpssvm_load(vm, model->bytes, model->size, &options->run)) != GPSSVM_OK)
        status = tool_refuse("%s: %s%s", tool_input_name(options->input), gpssvm_message(vm),
                             advice_on(envelope_kind(model->bytes, model->size), options->resumes));
    free(model->bytes);
    model->bytes = NULL;
    return status;
}

static enum exit_status refuse_change(const char *option)
{
    return tool_refuse("%s cannot change on resuming, as the run so far was made with the other "
                       "choice; leave it out, or start again from the image",
                       option);
}

/* Repeating an option that the snapshot has already, its seed included, changes nothing. */
static enum exit_status branch(struct gpssvm *vm, const struct options *options)
{
    struct gpssvm_options past = gpssvm_options(vm), wanted = options->run;

    if (options->has_rng && wanted.rng != past.rng)
        return refuse_change("--rng");
    if (options->has_ties && wanted.ties != past.ties)
        return refuse_change("--ties");
    if (wanted.replication && wanted.replication != past.replication)
        return refuse_change("--replication");
    if (options->has_warmup && wanted.warmup != past.warmup)
        return refuse_change("--warmup");
    if (!wanted.seeded || (past.seeded && past.seed == wanted.seed) ||
        gpssvm_reseed(vm, wanted.seed) == GPSSVM_OK)
        return EXIT_DONE;
    return tool_refuse("%s", gpssvm_message(vm));
}

/* --set and --start act on the model's own commands, so they go before --do. */
static enum gpssvm_status adjust(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    struct gpssvm *vm = invocation->vm;
    enum gpssvm_status status = GPSSVM_OK;

    for (size_t i = 0; status == GPSSVM_OK && i < options->setting_count; i++)
        status = gpssvm_set(vm, options->settings[i].name, options->settings[i].value);
    if (status == GPSSVM_OK && options->start)
        status = gpssvm_start(vm, options->start);
    for (size_t i = 0; status == GPSSVM_OK && i < options->command_count; i++)
        status = gpssvm_do(vm, options->commands[i]);

    if (status != GPSSVM_OK || options->resumes || gpssvm_has_start(vm))
        return status;
    invocation_remark(invocation,
                      "the model has no START; running START 1 (--start N gives another count)");
    return gpssvm_start(vm, 1);
}

enum gpssvm_status prepare_results(struct invocation *invocation)
{
    const struct options *options = invocation->options;
    enum gpssvm_status status = GPSSVM_OK;

    if (options->run.chains != GPSSVM_CHAINS_FIRST_1000)
        gpssvm_list_chains(invocation->vm, options->run.chains);
    /* A snapshot has series whatever the format, as the resumed run may be asked for a page. */
    if (options->shared.format == GPSSVM_FORMAT_HTML || options->shared.outputs.checkpoint ||
        options->debug)
        status = gpssvm_keep_series(invocation->vm);
    else if (options->plot_count)
        invocation_remark(invocation, "only --format html shows a --plot");
    for (size_t i = 0; status == GPSSVM_OK && i < options->plot_count; i++)
        status = gpssvm_plot(invocation->vm, options->plots[i]);
    return status;
}

enum exit_status prepare_model(struct invocation *invocation)
{
    enum exit_status status = load(invocation->vm, invocation->options, &invocation->model);

    if (status == EXIT_DONE && invocation->options->resumes)
        status = branch(invocation->vm, invocation->options);
    if (status == EXIT_DONE &&
        (adjust(invocation) != GPSSVM_OK || prepare_results(invocation) != GPSSVM_OK))
        status = tool_refuse("%s", gpssvm_message(invocation->vm));
    return status;
}

static enum gpssvm_status simulate(struct invocation *invocation, struct checkpoint *checkpoint)
{
    uint64_t left = invocation->options->stop_after;
    double before = stopwatch_now();
    struct gpssvm_watch watch = trace_watch(&invocation->trace);

    gpssvm_watch(invocation->vm, &watch);
    invocation_start_progress(invocation);
    for (uint64_t slice = 1;;) {
        slice = slice < left ? slice : left;

        uint64_t entries = gpssvm_block_entries(invocation->vm);
        enum gpssvm_status status = gpssvm_run(invocation->vm, slice, invocation->options->stop_at);
        entries = gpssvm_block_entries(invocation->vm) - entries;
        left -= entries < left ? entries : left;
        if (status != GPSSVM_PAUSED || !left || signals_stop_request())
            return status;

        double now = stopwatch_now();
        slice = next_slice(slice, now - before);
        before = now;
        invocation_show_progress(invocation, now);
        checkpoint_update(checkpoint, now);
    }
}

static enum exit_status report_so_far(struct invocation *invocation, enum exit_status status)
{
    if (gpssvm_report_early(invocation->vm) == GPSSVM_OK)
        return status;
    return tool_refuse("cannot make the report so far: %s", gpssvm_message(invocation->vm));
}

/* The state is saved first, so that the report so far is no part of it. */
static enum exit_status stop_early(struct invocation *invocation, struct checkpoint *checkpoint)
{
    int signal = signals_stop_request();
    enum exit_status saved = checkpoint_finish(checkpoint);
    struct gpssvm_progress progress = gpssvm_progress(invocation->vm);
    bool can_resume = saved == EXIT_DONE && checkpoint->is_periodic;

    if ((saved != EXIT_DONE || !checkpoint->path) &&
        gpssvm_set_streams_aside(invocation->vm) != GPSSVM_OK)
        saved = tool_refuse("%s", gpssvm_message(invocation->vm));
    if (can_resume || !invocation->options->debug)
        invocation_remark(invocation, "stopped at clock %.15g, after %" PRIu64 " block entries%s%s",
                          progress.clock, progress.block_entries,
                          can_resume ? "; to go on, use --resume " : "",
                          can_resume ? checkpoint->path : "");
    return report_so_far(invocation, saved == EXIT_DONE && signal
                                         ? (enum exit_status)(EXIT_SIGNALLED + signal)
                                         : saved);
}

/* A run that the model itself has halted gets a report too. */
static enum exit_status finish(struct invocation *invocation, struct checkpoint *checkpoint)
{
    enum exit_status saved = checkpoint_finish(checkpoint);

    return gpssvm_progress(invocation->vm).is_halted ? report_so_far(invocation, saved) : saved;
}

static enum exit_status conclude(struct invocation *invocation, struct checkpoint *checkpoint,
                                 enum gpssvm_status status)
{
    meter_clear(&invocation->meter);
    switch (status) {
    case GPSSVM_OK:
        return finish(invocation, checkpoint);
    case GPSSVM_PAUSED:
    case GPSSVM_AT_TIME:
        return stop_early(invocation, checkpoint);
    case GPSSVM_ERROR_STOP:
    case GPSSVM_GIVEN_UP:
        if (!invocation->options->debug)
            invocation_say(invocation, "%s", gpssvm_message(invocation->vm));
        checkpoint_abandon(checkpoint);
        return status == GPSSVM_GIVEN_UP && signals_stop_request()
                   ? (enum exit_status)(EXIT_SIGNALLED + signals_stop_request())
                   : EXIT_WRONG_MODEL;
    default:
        return tool_refuse("%s", gpssvm_message(invocation->vm));
    }
}

static enum exit_status debug(const struct gpssvm_host *host, struct checkpoint *checkpoint)
{
    struct session_end end = session_run(host, checkpoint);
    enum exit_status status = conclude(host->context, checkpoint, end.run);

    if (status == EXIT_DONE && signals_stop_request())
        return (enum exit_status)(EXIT_SIGNALLED + signals_stop_request());
    return status == EXIT_DONE && end.has_failed ? EXIT_REFUSED : status;
}

static enum exit_status run_prepared(const struct gpssvm_host *host)
{
    struct invocation *invocation = host->context;
    const struct options *options = invocation->options;
    struct checkpoint checkpoint;

    if (trace_open(&invocation->trace, options) != EXIT_DONE)
        return EXIT_REFUSED;
    checkpoint_start(&checkpoint, invocation, stopwatch_now());
    invocation->includer = INCLUDED_BY_RUN;
    signals_catch_stops();

    enum exit_status simulated =
        options->debug ? debug(host, &checkpoint)
                       : conclude(invocation, &checkpoint, simulate(invocation, &checkpoint));
    checkpoint_end(&checkpoint);
    if (invocation->spares_files) {
        trace_discard(&invocation->trace);
        return tool_refuse("nothing is written, as one of the outputs is also an input; give it "
                           "another name");
    }

    enum exit_status traced = trace_close(&invocation->trace);
    enum exit_status written =
        options->writes_results ? output_results(invocation->vm, options) : EXIT_DONE;
    return written != EXIT_DONE || traced != EXIT_DONE ? EXIT_REFUSED : simulated;
}

static void amend_snapshots(void *context, const struct gpssvm_file *file)
{
    struct invocation *invocation = context;

    if (invocation->checkpoint)
        checkpoint_amend(invocation->checkpoint, file);
    if (invocation->timeline)
        timeline_amend(invocation->timeline, file);
}

static enum gpssvm_urge urge(void *context)
{
    (void)context;
    return !signals_stop_request()     ? GPSSVM_GO_ON
           : signals_stop_is_overdue() ? GPSSVM_GIVE_UP
                                       : GPSSVM_PAUSE;
}

enum exit_status run_model(struct gpssvm_host *host)
{
    struct invocation *invocation = host->context;
    struct model_file *model = &invocation->model;
    enum exit_status status = output_check_paths(invocation->options);

    if (status == EXIT_DONE)
        status = checkpoint_check_path(invocation->options);
    if (status == EXIT_DONE)
        status =
            invocation->options->resumes ? model_file_open_snapshot(model) : model_file_open(model);
    if (status != EXIT_DONE)
        return status;
    host->reserved_files = model->reserved_files;
    host->output_files = model->output_files;
    host->before_first_write = amend_snapshots;
    host->urge = urge;
    invocation->vm = gpssvm_create(host);
    if (!invocation->vm)
        return tool_refuse("out of memory");
    status = prepare_model(invocation);
    if (status == EXIT_DONE)
        status = run_prepared(host);
    gpssvm_destroy(invocation->vm);
    return status;
}
