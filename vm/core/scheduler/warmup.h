/* The warm-up: the statistics start afresh as the clock passes a time that the options give, and
 * again after each CLEAR.
 *
 * The model did not ask for that, so C1 and the SNAs that count run on, as its savevalues do. Each
 * such count keeps what the warm-up took off it in an `earlier` field, which only the SNA adds. */
#ifndef VM_CORE_SCHEDULER_WARMUP_H
#define VM_CORE_SCHEDULER_WARMUP_H

#include <math.h>

#include "vm/core/vm.h"

static inline double warmup_length(const struct vm *vm)
{
    return vm->traits->integer_clock ? floor(vm->options.warmup) : vm->options.warmup;
}

/* When it ends, or INFINITY if it has. */
static inline double warmup_due(const struct vm *vm)
{
    return vm->period_start < warmup_length(vm) ? warmup_length(vm) : INFINITY;
}

/* Moves the clock to that time, before which nothing is left to do, and resets the statistics. */
void warmup_end(struct vm *vm);

/* Errors: the last run ended before its warm-up did. */
void warmup_require_end(struct vm *vm);

#endif
