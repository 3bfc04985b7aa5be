#include "vm/cli/debug/session.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "common/cli/progress.h"
#include "vm/cli/debug/commands.h"
#include "vm/cli/debug/forward.h"
#include "vm/cli/debug/prompt.h"
#include "vm/cli/debug/where.h"

static const size_t TIMELINE_BYTES = (size_t)256 << 20;

/* --stop-after and --stop-at say where the first prompt comes. */
static void begin(struct debugger *debugger)
{
    const struct options *options = debugger->invocation->options;
    struct goal goal = { .entries = options->stop_after, .time = options->stop_at };

    forward_begin(debugger);
    if (!debugger->has_error_stop && (goal.entries < UINT64_MAX || isfinite(goal.time)))
        forward_run(debugger, goal);
    else
        where_print(debugger, NULL);
}

static enum gpssvm_status state_of(const struct debugger *debugger)
{
    if (debugger->has_error_stop)
        return debugger->is_given_up ? GPSSVM_GIVEN_UP : GPSSVM_ERROR_STOP;
    return gpssvm_progress(debugger_vm(debugger)).is_finished ? GPSSVM_OK : GPSSVM_PAUSED;
}

struct session_end session_run(const struct gpssvm_host *host, struct checkpoint *checkpoint)
{
    struct invocation *invocation = host->context;
    struct prompt prompt = prompt_open();
    struct debugger debugger = {
        .invocation = invocation,
        .host = host,
        .checkpoint = checkpoint,
        .timeline.budget = host->max_memory < TIMELINE_BYTES ? host->max_memory : TIMELINE_BYTES,
        .shown = gpssvm_news(invocation->vm),
    };

    if (prompt.is_interactive)
        fputs("Type 'help' for the commands, and 'quit' to leave.\n", stderr);
    invocation->timeline = &debugger.timeline;
    begin(&debugger);
    for (char *command; !debugger.is_leaving && (command = prompt_read(&prompt)); free(command)) {
        commands_interpret(&debugger, command);
        if (!debugger.has_error_stop)
            checkpoint_update(checkpoint, stopwatch_now());
    }

    struct session_end end = { state_of(&debugger),
                               debugger.has_mistake && !prompt.is_interactive };
    if (fflush(stdout) != 0 || ferror(stdout))
        end.has_failed = tool_check_write("-", errno ? errno : EIO) != EXIT_DONE;
    prompt_close(&prompt);
    invocation->timeline = NULL;
    timeline_cut(&debugger.timeline, 0);
    free(debugger.stops.at);
    return end;
}
