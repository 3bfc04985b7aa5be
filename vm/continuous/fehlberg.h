/* One Runge-Kutta-Fehlberg 4(5) step of all the equations that are on. */
#ifndef VM_CONTINUOUS_FEHLBERG_H
#define VM_CONTINUOUS_FEHLBERG_H

#include <math.h>

#include "vm/core/vm.h"

#define TOLERANCE 1e-6

/* A variable that has reached this size is taken to be in units that suit it. */
#define ORDINARY_SIZE 1e-3
/* Below this, a variable may be no more than the rounding errors of others. */
#define LEAST_SIZE 1e-12

static inline bool integral_is_small(const struct integral *integral)
{
    return integral->peak < ORDINARY_SIZE;
}

/* One that leaves 0 in this step has no size yet, so its slope tells. */
static inline bool integral_sets_off_briskly(const struct integral *integral)
{
    for (unsigned stage = 0; integral->peak == 0 && stage < FEHLBERG_STAGES; stage++) {
        if (fabs(integral->slopes[stage]) >= ORDINARY_SIZE)
            return true;
    }
    return false;
}

/* The local error allowed: relative for large values, and absolute for those near 0. What is near
 * goes by 1, or by the size of a variable that has always been small. */
static inline double tolerance_at(const struct integral *integral, double value)
{
    double size = fmax(integral->peak, fabs(value));
    bool is_small = size < ORDINARY_SIZE && !integral_sets_off_briskly(integral);

    return TOLERANCE * fmax(size, is_small ? LEAST_SIZE : 1);
}

struct step_error {
    double ratio; /* to what is allowed */
    struct integral *worst;
};

/* Makes the present values the start of a step. */
void fehlberg_begin(struct vm *vm);

/* Sets the clock and the variables to where one step from the start, at time `from`, takes them.
 * It may be called again, for any other end. */
struct step_error fehlberg_step(struct vm *vm, double from, double to);

/* Sets them back to the start. */
void fehlberg_undo(struct vm *vm, double from);

#endif
