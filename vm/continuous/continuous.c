/* The choice of steps. */
#include "vm/continuous/continuous.h"

#include <float.h>
#include <inttypes.h>

#include "vm/continuous/fehlberg.h"
#include "vm/continuous/integrals.h"
#include "vm/continuous/thresholds.h"
#include "vm/core/chains/retry.h"
#include "vm/core/fault.h"
#include "vm/series/series.h"

#define FIRST_STEP 0x1p-10
#define MOST_GROWTH 5.0
#define MOST_SHRINKAGE 0.2
/* The longest step, as a share of the clock, for equations that read the clock. Where they stand
 * still, no estimate of the error could tell that a longer step had passed over a pulse. */
#define LONGEST_TIMED_STEP 0x1p-13

enum { ATTEMPTS_PER_SLICE = 1 << 14 };

struct attempt {
    struct vm *vm;
    double from, to;
    bool is_shortest, has_thresholds;

    bool succeeded;
    struct step_error error;
    double growth; /* what the next length should be, over this one */
};

static double shortest_step(double time)
{
    return 8 * DBL_EPSILON * fmax(time, DBL_EPSILON);
}

/* A fourth root, as square roots round alike on every machine. */
static double growth_after(struct step_error error)
{
    return fmax(MOST_SHRINKAGE, fmin(0.85 / sqrt(sqrt(fmax(error.ratio, DBL_MIN))), MOST_GROWTH));
}

/* A derivative that keeps changing sign can be too much for the tolerance of a small variable. */
static void stop_crawling(const struct attempt *attempt)
{
    enum { MOST_STRICT_ATTEMPTS = 1 << 20 };
    struct vm *vm = attempt->vm;
    struct step_error error = attempt->error;

    if (vm->continuous.attempts < MOST_STRICT_ATTEMPTS || growth_after(error) == MOST_GROWTH ||
        !integral_is_small(error.worst))
        return;
    error.worst->peak = 1;
    vm_note(vm,
            "warning: %s is small, and following it closely takes too many steps; from clock "
            "%.15g on, each step may be off by %g",
            program_name(&vm->program, error.worst->name), attempt->from, TOLERANCE);
}

static void try_step(void *context)
{
    struct attempt *attempt = context;
    struct vm *vm = attempt->vm;
    struct step_error error = fehlberg_step(vm, attempt->from, attempt->to);

    attempt->error = error;
    if (error.ratio > 1) {
        integral_blame(vm, error.worst);
        if (attempt->is_shortest && integral_is_small(error.worst))
            error.worst->peak = 1; /* its derivative jumps by more than its size allows for */
        else if (attempt->is_shortest)
            fault(vm,
                  "the integration of %s cannot meet its tolerance of %g, however short the "
                  "step; does it grow without bound?",
                  program_name(&vm->program, error.worst->name), TOLERANCE);
        attempt->growth = growth_after(error);
        return;
    }
    if (attempt->has_thresholds) {
        if (!thresholds_survey(vm, attempt->from, attempt->to) && !attempt->is_shortest)
            return;
        thresholds_locate(vm, attempt->from, attempt->to);
    }
    attempt->growth = growth_after(error);
    attempt->succeeded = true;
}

/* A step that is too long can try values that the solution never takes, such as a negative one
 * under a root. So an error stop counts only if even the shortest step meets it. */
static void try_step_forgivingly(struct attempt *attempt)
{
    struct vm *vm = attempt->vm;
    uint32_t values = vm->stack.count, frames = vm->frames.count, nesting = vm->nesting;
    enum guard_result result = memory_guard(&vm->memory, try_step, attempt);

    if (result == GUARD_DONE)
        return;
    if (result == GUARD_OUT_OF_MEMORY)
        memory_exhausted(&vm->memory);
    if (attempt->is_shortest || vm->run.is_exiting || vm->run.is_given_up ||
        vm->stall.work >= vm->host.max_stall)
        fault_raise(vm);
    vm->stack.count = values;
    vm->frames.count = frames;
    vm->nesting = nesting;
    vm->message[0] = '\0';
}

/* Moves on, to `to` or to a crossing before it; or else only shortens the step. False, with nothing
 * changed, if that would take the clock past `latest`. */
static bool attempt_step(struct vm *vm, double to, double latest)
{
    struct continuous *continuous = &vm->continuous;
    double length = to - vm->clock;
    struct attempt attempt = {
        .vm = vm,
        .from = vm->clock,
        .to = to,
        .is_shortest = to <= vm->clock + shortest_step(vm->clock),
        .growth = MOST_SHRINKAGE,
    };

    retry_forget(vm);
    vm->recording = true;
    fehlberg_begin(vm);
    attempt.has_thresholds = thresholds_sample(vm, SAMPLE_START);
    vm->recording = false;

    bool reads_clock = vm->clock_entity->is_consulted;
    try_step_forgivingly(&attempt);
    if (attempt.succeeded && vm->clock > latest) {
        fehlberg_undo(vm, attempt.from);
        return false;
    }
    stop_crawling(&attempt);
    FOR_EACH_ON (integral, vm) {
        if (attempt.succeeded && integral_sets_off_briskly(integral))
            integral->peak = 1;
    }
    if (attempt.succeeded)
        series_catch_up(vm, attempt.from);
    else
        fehlberg_undo(vm, attempt.from);
    if (attempt.succeeded && attempt.has_thresholds)
        thresholds_fire(vm);

    /* A step that an event cut short is no reason to shorten the next. */
    double next = fmax(DBL_MIN, fmin(length * attempt.growth, DBL_MAX));
    continuous->step = attempt.growth < 1 ? next : fmax(next, continuous->step);
    if (reads_clock)
        continuous->step = fmin(continuous->step, fmax(FIRST_STEP, vm->clock * LONGEST_TIMED_STEP));
    return true;
}

static double end_of_step(const struct vm *vm, double until)
{
    double length = vm->continuous.step > 0 ? vm->continuous.step : FIRST_STEP;

    return fmin(vm->clock + fmax(length, shortest_step(vm->clock)), until);
}

enum gpssvm_status continuous_advance(struct vm *vm, double until, struct pause pause)
{
    const uint32_t command = vm->run.command;

    for (uint64_t slice = 0; vm->clock < until && !vm->current.first; slice++) {
        double to = end_of_step(vm, until);

        /* A longer step may still end in time, at a threshold; but it may have to be taken back. */
        if (to > pause.time && !integrals_are_pure(vm))
            return GPSSVM_AT_TIME;
        if (slice >= ATTEMPTS_PER_SLICE && pause.block_entries != UINT64_MAX)
            return GPSSVM_PAUSED;
        if (vm->continuous.attempts >= vm->host.max_stall)
            fault(vm,
                  "integration has taken %" PRIu64 " steps without reaching the next event; if "
                  "the equations are right, raise --max-stall",
                  vm->host.max_stall);

        bool is_in_time = attempt_step(vm, to, pause.time);
        vm->run.command = command;
        if (!is_in_time)
            return GPSSVM_AT_TIME;
        vm->continuous.attempts++;
    }
    vm->continuous.attempts = 0;
    return GPSSVM_OK;
}
