#include "vm/cli/debug/forward.h"

#include "common/cli/progress.h"
#include "common/cli/signals.h"
#include "vm/cli/debug/where.h"

struct lookout {
    const struct stops *stops;
    struct stop passes; /* once, as the run stands just before it */
    bool has_stopped;
};

static bool meets_stop(void *context, int64_t transaction, uint32_t block)
{
    struct lookout *lookout = context;
    bool passes = lookout->passes.transaction == transaction && lookout->passes.block == block;

    lookout->passes = (struct stop){ 0 };
    lookout->has_stopped =
        !passes && stops_match(lookout->stops, (struct stop){ transaction, block });
    return lookout->has_stopped;
}

/* False, after saying why, if the run has gone wrong. */
static bool take_stock(struct debugger *debugger, enum gpssvm_status status)
{
    struct gpssvm *vm = debugger_vm(debugger);

    debugger_show_news(debugger);
    debugger_note_status(debugger, status);
    if (debugger->has_error_stop) {
        invocation_say(debugger->invocation, "%s", gpssvm_message(vm));
        return false;
    }
    return status != GPSSVM_REFUSED || debugger_complain(debugger, "%s", gpssvm_message(vm));
}

static bool has_arrived(struct gpssvm *vm, struct goal goal)
{
    return !goal.entries || (goal.ends_with_run && !gpssvm_is_running(vm));
}

static enum gpssvm_status run_slices(struct debugger *debugger, struct goal goal,
                                     const struct lookout *lookout)
{
    struct gpssvm *vm = debugger_vm(debugger);

    for (uint64_t slice = 1;;) {
        double before = stopwatch_now();
        uint64_t entries = gpssvm_block_entries(vm);
        enum gpssvm_status status =
            gpssvm_run(vm, slice < goal.entries ? slice : goal.entries, goal.time);

        entries = gpssvm_block_entries(vm) - entries;
        goal.entries -= entries < goal.entries ? entries : goal.entries;
        if (status != GPSSVM_PAUSED || lookout->has_stopped || has_arrived(vm, goal) ||
            signals_stop_request())
            return status;

        double now = stopwatch_now();
        slice = next_slice(slice, now - before);
        debugger_show_news(debugger);
        debugger_pass_time(debugger, now - before);
        invocation_show_progress(debugger->invocation, now);
        checkpoint_update(debugger->checkpoint, now);
    }
}

bool forward_run(struct debugger *debugger, struct goal goal)
{
    struct gpssvm *vm = debugger_vm(debugger);
    struct gpssvm_place place = gpssvm_place(vm);
    struct lookout lookout = { .stops = &debugger->stops };
    struct gpssvm_watch watch = trace_watch(&debugger->invocation->trace);

    if (place.is_active)
        lookout.passes = (struct stop){ place.transaction, place.block };
    watch.pauses = debugger->stops.count ? meets_stop : NULL;
    watch.debugger = &lookout;
    watch.pauses_after_run = goal.ends_with_run;
    gpssvm_watch(vm, &watch);
    invocation_start_progress(debugger->invocation);

    enum gpssvm_status status = run_slices(debugger, goal, &lookout);
    gpssvm_watch(vm, &(struct gpssvm_watch){ 0 });
    meter_clear(&debugger->invocation->meter);

    bool is_interrupted = signals_take_interrupt() || signals_stop_request();
    bool is_well = take_stock(debugger, status);
    where_print(debugger, lookout.has_stopped ? "Stopped" : is_interrupted ? "Interrupted" : NULL);
    return is_well && !lookout.has_stopped && !is_interrupted;
}

static bool pauses_always(void *context, int64_t transaction, uint32_t block)
{
    (void)context, (void)transaction, (void)block;
    return true;
}

void forward_begin(struct debugger *debugger)
{
    struct gpssvm *vm = debugger_vm(debugger);
    double clock = gpssvm_progress(vm).clock;
    enum gpssvm_status status = gpssvm_run(vm, 0, INFINITY);

    /* A DoCommand or a jump back counts as a block entry. Those are let through, but no others. */
    gpssvm_watch(vm, &(struct gpssvm_watch){ .pauses = pauses_always });
    while (status == GPSSVM_PAUSED && !gpssvm_is_running(vm) && !signals_stop_request())
        status = gpssvm_run(vm, 1, clock);
    gpssvm_watch(vm, &(struct gpssvm_watch){ 0 });
    signals_take_interrupt();
    if (take_stock(debugger, status))
        debugger_branch(debugger, 0);
}
