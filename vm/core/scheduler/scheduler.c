#include "vm/core/scheduler/scheduler.h"

#include <float.h>
#include <math.h>

#include "vm/continuous/continuous.h"
#include "vm/core/chains/agenda.h"
#include "vm/core/chains/retry.h"
#include "vm/core/evaluator/term.h"
#include "vm/core/fault.h"
#include "vm/core/scheduler/burst.h"
#include "vm/core/scheduler/diagnosis.h"
#include "vm/core/scheduler/observe.h"
#include "vm/core/scheduler/scan.h"
#include "vm/core/scheduler/stall.h"
#include "vm/core/scheduler/ties.h"
#include "vm/core/scheduler/warmup.h"
#include "vm/series/series.h"

/* At fixed counts of block entries, so that where a run is paused makes no difference. */
static void look_around(struct vm *vm)
{
    uint64_t interval = vm->host.max_stall < LONGEST_BURST ? vm->host.max_stall : LONGEST_BURST;

    if (vm_block_entries(vm) < vm->stall.next_check)
        return;
    stall_count(vm, vm->stall.next_check ? interval : 0); /* nothing precedes the first look */
    vm->stall.next_check = vm_block_entries(vm) + interval;
    agenda_keep_orders_small(vm);
}

static void set_horizon(struct vm *vm, double pause_time)
{
    double horizon = fmin(fmin(DBL_MAX, fmin(warmup_due(vm), series_due(vm))),
                          fmin(vm_time_limit(vm), pause_time));

    horizon = fmin(horizon, fmin(observe_horizon(vm), vm->routes_until));
    vm->horizon = vm->clock_entity->has_sleepers || vm->continuous.on_count ? -1 : horizon;
}

static void idle_until(struct vm *vm, double time)
{
    vm->clock = fmax(vm->clock, vm->traits->integer_clock ? floor(time) : time);
    series_catch_up(vm, vm->clock);
}

/* Readies the next transactions. Returns false, with the reason, if the run stops first. */
static bool move_clock(struct vm *vm, struct pause pause, enum gpssvm_status *status)
{
    double time = ties_next_time(vm), limit = vm_time_limit(vm);
    bool ends_warmup = warmup_due(vm) < fmin(time, limit) && isfinite(fmin(time, limit));
    double until = ends_warmup ? warmup_due(vm) : fmin(time, limit);

    if (vm->continuous.on_count && isfinite(until)) {
        *status = continuous_advance(vm, until, pause);
        if (*status != GPSSVM_OK)
            return false;
        if (vm->clock < until || (ends_warmup && vm->current.first)) { /* a threshold came first */
            entity_changed(vm, vm->clock_entity);
            return true;
        }
    }
    if (ends_warmup && until < pause.time) {
        warmup_end(vm);
        return move_clock(vm, pause, status);
    }
    if (time > limit && limit <= pause.time) {
        idle_until(vm, limit);
        vm_note(vm, "SIMULATE %.15g ended the run", vm->run.time_limit);
        *status = GPSSVM_OK;
        return false;
    }
    if (isinf(fmin(time, limit)))
        diagnose_empty_chains(vm);
    if (time > pause.time) {
        idle_until(vm, pause.time);
        *status = GPSSVM_AT_TIME;
        return false;
    }
    if (time > vm->routes_until)
        terms_unsettle_all(vm);
    vm->horizon = time;
    ties_move_clock(vm);
    if (UNLIKELY(series_is_on(vm)))
        series_catch_up(vm, vm->clock);
    scan_restart(vm);
    entity_changed(vm, vm->clock_entity);
    return true;
}

static void refuel(struct vm *vm, uint64_t until)
{
    uint64_t done = vm_block_entries(vm);

    vm->entries_at_empty = until < vm->stall.next_check ? until : vm->stall.next_check;
    vm->fuel = (int64_t)(vm->entries_at_empty - done);
}

static bool run_is_over(const struct vm *vm)
{
    if (vm->run.state == RUN_STEPPING)
        return vm_block_entries(vm) >= vm->run.step_until;
    return vm->run.state == RUN_NONE || vm->run.termination_count <= 0;
}

enum gpssvm_status scheduler_run(struct vm *vm, struct pause pause)
{
    enum gpssvm_status status;

    vm->is_held_up = false;
    vm->run.is_cold = isfinite(warmup_due(vm));
    for (;;) {
        vm->block = NULL;
        if (agenda_is_outranked(vm))
            burst_yield(vm);
        if (run_is_over(vm))
            return GPSSVM_OK;
        look_around(vm);
        if (vm_block_entries(vm) >= pause.block_entries || vm->is_held_up)
            return GPSSVM_PAUSED;
        if (!agenda_has_ready(vm) && !move_clock(vm, pause, &status))
            return status;

        refuel(vm, vm->run.state == RUN_STEPPING && vm->run.step_until < pause.block_entries
                       ? vm->run.step_until
                       : pause.block_entries);
        set_horizon(vm, pause.time);
        if (!observe_is_needed(vm) && !vm->host.unspecialised)
            burst_run(vm);
        else
            do
                burst_step(vm);
            while (vm->fuel > 0 && agenda_has_ready(vm));
    }
}
