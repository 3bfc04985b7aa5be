#include "vm/cli/debug/backward.h"

#include "common/cli/progress.h"
#include "common/cli/signals.h"
#include "vm/cli/debug/where.h"

/* The count of block entries does not tell where a run is, as refused attempts leave it alone. */
struct spot {
    uint64_t entries;
    uint64_t attempt; /* about to be made since then, from 1; or 0 for just after the entry */
};

struct scout {
    const struct gpssvm *vm;
    struct spot spot;  /* the last one seen */
    uint64_t stops_at; /* an attempt, or 0 */
};

static bool note_attempt(void *context, int64_t transaction, uint32_t block)
{
    struct scout *scout = context;
    uint64_t entries = gpssvm_block_entries(scout->vm);

    (void)transaction, (void)block;
    scout->spot =
        (struct spot){ entries, entries == scout->spot.entries ? scout->spot.attempt + 1 : 1 };
    return scout->spot.attempt == scout->stops_at;
}

static bool restore(struct debugger *debugger, size_t index)
{
    const struct moment *moment = &debugger->timeline.moments[index];

    if (!debugger_restore(debugger, "cannot go back", moment->snapshot, moment->size))
        return false;
    trace_rewind(&debugger->invocation->trace, moment->trace);
    timeline_cut(&debugger->timeline, index + 1);
    return true;
}

static void watch(struct debugger *debugger, struct scout *scout)
{
    struct gpssvm_watch watch = trace_watch(&debugger->invocation->trace);

    watch.pauses = scout ? note_attempt : NULL;
    watch.debugger = scout;
    gpssvm_watch(debugger_vm(debugger), &watch);
}

static enum gpssvm_status run_to(struct debugger *debugger, uint64_t entries, bool lays_moments)
{
    struct gpssvm *vm = debugger_vm(debugger);
    enum gpssvm_status status = GPSSVM_PAUSED;

    for (uint64_t slice = 1; status == GPSSVM_PAUSED && !signals_stop_request();) {
        uint64_t done = gpssvm_block_entries(vm);
        double before = stopwatch_now();

        if (done >= entries)
            break;
        status = gpssvm_run(vm, slice < entries - done ? slice : entries - done, INFINITY);

        double seconds = stopwatch_now() - before;
        slice = next_slice(slice, seconds);
        if (lays_moments && status == GPSSVM_PAUSED && gpssvm_block_entries(vm) < entries)
            debugger_pass_time(debugger, seconds);
    }
    debugger_note_status(debugger, status);
    return status;
}

/* Replays from the last moment, to find the last attempt made with no more block entries than
 * these. If there is none, it is that moment. The VM is then past it. */
static bool find_last_attempt(struct debugger *debugger, uint64_t entries, struct spot *spot)
{
    if (!restore(debugger, debugger->timeline.count - 1))
        return false;

    struct scout scout = { debugger_vm(debugger),
                           { gpssvm_block_entries(debugger_vm(debugger)), 0 },
                           0 };
    watch(debugger, &scout);
    run_to(debugger, entries + 1, false);
    watch(debugger, NULL);
    *spot = scout.spot;
    return true;
}

static bool go_to(struct debugger *debugger, struct spot spot)
{
    if (!restore(debugger, timeline_find(&debugger->timeline, &spot.entries)))
        return false;

    struct scout scout = { debugger_vm(debugger), { spot.entries, 0 }, spot.attempt };
    enum gpssvm_status status = GPSSVM_PAUSED;
    watch(debugger, NULL);
    run_to(debugger, spot.entries, true);
    watch(debugger, &scout);
    while (scout.spot.attempt < spot.attempt && status == GPSSVM_PAUSED && !signals_stop_request())
        status = gpssvm_run(debugger_vm(debugger), 1, INFINITY);
    watch(debugger, NULL);
    debugger_note_status(debugger, status);
    return true;
}

static bool undo_error_stop(struct debugger *debugger)
{
    struct spot spot = { .entries = gpssvm_block_entries(debugger_vm(debugger)) };

    /* Looking for the very attempt would enter an endless procedure again. */
    return (debugger->is_given_up || find_last_attempt(debugger, spot.entries, &spot)) &&
           go_to(debugger, spot);
}

static bool undo_entries(struct debugger *debugger, uint64_t count)
{
    uint64_t now = gpssvm_block_entries(debugger_vm(debugger));
    struct spot spot = { .entries = count < now ? now - count : 0 };

    timeline_find(&debugger->timeline, &spot.entries);
    if (!go_to(debugger, spot))
        return false;
    if (gpssvm_block_entries(debugger_vm(debugger)) <= spot.entries)
        return true;

    /* A block that lets waiters in makes several entries at once, and the goal was among them. */
    return find_last_attempt(debugger, spot.entries, &spot) &&
           go_to(debugger, (struct spot){ .entries = spot.entries });
}

void backward_run(struct debugger *debugger, uint64_t entries)
{
    if (!debugger->timeline.count) {
        debugger_complain(debugger, "there is no earlier state to go back to");
        return;
    }

    uint64_t now = gpssvm_block_entries(debugger_vm(debugger));
    uint64_t undone = entries - debugger->has_error_stop;
    bool falls_short = undone > now - debugger->timeline.moments[0].entries;

    debugger->invocation->is_replaying = true;
    bool is_done = (!debugger->has_error_stop || undo_error_stop(debugger)) &&
                   (!undone || undo_entries(debugger, undone));
    debugger->invocation->is_replaying = false;
    debugger->shown = gpssvm_news(debugger_vm(debugger));
    if (is_done && falls_short)
        puts("This is as far back as the debugger can go.");
    where_print(debugger, signals_take_interrupt() ? "Interrupted" : NULL);
}
