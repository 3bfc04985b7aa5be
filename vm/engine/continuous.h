/* Continuous integration: the equations of INTEGRATE, and moving the clock while any is on. Relies
 * on the terms for derivatives and thresholds, and on the series, which it keeps up to date. */
#ifndef VM_ENGINE_CONTINUOUS_H
#define VM_ENGINE_CONTINUOUS_H

#include "vm/engine/scheduler.h"
#include "vm/state/vm.h"

void integrate_variable(struct vm *vm, const struct statement *command, struct term *terms);

/* Moves the clock and the variables on to a finite time, or until a transaction is ready to move
 * (GPSSVM_OK). A pause comes between two steps, and never changes where they end.
 * Errors: a variable has no value; the tolerance cannot be met; any of an operand's. */
enum gpssvm_status continuous_advance(struct vm *vm, double until, struct pause pause);

/* Gives a name the equation of an INTEGRATE command, in place of any earlier, and turns it on. */
struct integral *integral_define(struct vm *vm, uint32_t command);
void integral_switch(struct vm *vm, struct integral *integral, bool is_on);

/* A variable that has reached this size is taken to be in units that suit it. */
#define ORDINARY_SIZE 1e-3

static inline bool integral_is_small(const struct integral *integral)
{
    return integral->peak < ORDINARY_SIZE;
}

#endif
