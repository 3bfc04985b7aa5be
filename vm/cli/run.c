#include "vm/cli/run.h"

#include <inttypes.h>

#include "common/cli/signals.h"
#include "common/cli/slice.h"
#include "common/cli/stopwatch.h"
#include "vm/cli/checkpoint.h"
#include "vm/cli/debug/session.h"
#include "vm/cli/debug/timeline.h"
#include "vm/cli/output.h"
#include "vm/cli/prepare.h"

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
