#include "vm/cli/debug/debugger.h"

#include <math.h>

#include "common/cli/progress.h"

/* Between two moments, so a step back replays about this much; unless saving would then take more
 * than its share of the time. */
static const double REPLAY_SECONDS = 0.02, SAVING_SHARE = 0.1;

bool debugger_complain(struct debugger *debugger, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    invocation_vsay(debugger->invocation, "error: ", format, arguments);
    va_end(arguments);
    debugger->has_mistake = true;
    return false;
}

bool debugger_require_life(struct debugger *debugger)
{
    return !debugger->has_error_stop ||
           debugger_complain(debugger, "an error stop has ended the run%s",
                             debugger->timeline.count ? "; 'back' undoes it" : "");
}

bool debugger_has_ended(const struct debugger *debugger)
{
    struct gpssvm_progress progress = gpssvm_progress(debugger_vm(debugger));

    if (!progress.is_finished || progress.is_halted || debugger->has_error_stop)
        return false;
    puts("The model has no commands left; START N runs it further.");
    return true;
}

void debugger_note_status(struct debugger *debugger, enum gpssvm_status status)
{
    debugger->is_given_up |= status == GPSSVM_GIVEN_UP;
    debugger->has_error_stop |= status == GPSSVM_ERROR_STOP || status == GPSSVM_GIVEN_UP;
}

void debugger_show_news(struct debugger *debugger)
{
    struct gpssvm_news news = gpssvm_news(debugger_vm(debugger));

    if (news.lines == debugger->shown.lines && news.reports == debugger->shown.reports)
        return;
    meter_clear(&debugger->invocation->meter);
    gpssvm_write_news(debugger_vm(debugger), debugger->shown, stdout);
    fflush(stdout);
    debugger->shown = news;
}

void debugger_adopt(struct debugger *debugger, struct gpssvm *vm)
{
    gpssvm_destroy(debugger_vm(debugger));
    debugger->invocation->vm = vm;
    debugger->shown = gpssvm_news(vm);
    debugger->has_error_stop = debugger->is_given_up = false;
}

bool debugger_restore(struct debugger *debugger, const char *name, const void *snapshot,
                      size_t size)
{
    struct gpssvm_host host = *debugger->host;

    host.undoes_own_lines = debugger->invocation->is_replaying;

    struct gpssvm *vm = gpssvm_create(&host);

    if (vm && gpssvm_restore(vm, snapshot, size) == GPSSVM_OK) {
        debugger_adopt(debugger, vm);
        debugger->unsaved_seconds = 0;
        return true;
    }
    debugger_complain(debugger, "%s: %s", name, vm ? gpssvm_message(vm) : "out of memory");
    gpssvm_destroy(vm);
    return false;
}

static bool remember(struct debugger *debugger, struct moment moment)
{
    double start = stopwatch_now();

    moment.trace = trace_tell(&debugger->invocation->trace);

    bool is_added = timeline_add(&debugger->timeline, debugger_vm(debugger), moment);
    debugger->saving_seconds = stopwatch_now() - start;
    debugger->unsaved_seconds = 0;
    return is_added;
}

void debugger_branch(struct debugger *debugger, uint64_t entries_before)
{
    trace_branch(&debugger->invocation->trace);
    /* Without this moment, the earlier ones would replay a run that never was. */
    if (!remember(debugger, (struct moment){ .is_branch = true, .entries_before = entries_before }))
        timeline_cut(&debugger->timeline, 0);
}

void debugger_pass_time(struct debugger *debugger, double seconds)
{
    const struct timeline *timeline = &debugger->timeline;

    debugger->unsaved_seconds += seconds;
    if (debugger->unsaved_seconds < fmax(REPLAY_SECONDS, debugger->saving_seconds / SAVING_SHARE))
        return;
    /* Integration moves the clock without entering blocks; that must not replace a moment. */
    if (!timeline->count || timeline->moments[timeline->count - 1].entries <
                                gpssvm_block_entries(debugger_vm(debugger)))
        remember(debugger, (struct moment){ 0 });
}
