/* Measurement periods: what RESET, CLEAR and the warm-up do to the state. Relies on the entities'
 * statistics, and on the series, which start afresh with them. */
#ifndef VM_ENGINE_PERIOD_H
#define VM_ENGINE_PERIOD_H

#include <math.h>

#include "vm/state/vm.h"

/* What becomes of C1 and the counting SNAs. */
enum counts { COUNTS_RESTART, COUNTS_RUN_ON };

/* Starts the statistics afresh from the present contents. */
void period_begin(struct vm *vm, enum counts counts);

/* Removes all transactions and zeroes the clock, and with `values_too` all stored values. */
void period_clear(struct vm *vm, bool values_too);

/* The warm-up: the statistics start afresh as the clock passes a time that the options give, and
 * again after each CLEAR.
 *
 * The model did not ask for that, so C1 and the SNAs that count run on, as its savevalues do. Each
 * such count keeps what the warm-up took off it in an `earlier` field, which only the SNA adds. */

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
