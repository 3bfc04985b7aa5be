/* Continuous integration, as the rest of the VM sees it. */
#ifndef VM_ENGINE_CONTINUOUS_H
#define VM_ENGINE_CONTINUOUS_H

#include <math.h>

#include "vm/engine/scheduler.h"
#include "vm/state/vm.h"

void integrate_variable(struct vm *vm, const struct statement *command, struct term *terms);

/* Moves the clock and the variables on to a finite time, or until a transaction is ready to move
 * (GPSSVM_OK). A pause comes between two steps, and never changes where they end.
 * Errors: a variable has no value; the tolerance cannot be met; any of an operand's. */
enum gpssvm_status continuous_advance(struct vm *vm, double until, struct pause pause);

/* The equations: defining them, switching them, and evaluating their operands. */

/* Declares `integral`, a pointer to each equation that is on. */
#define FOR_EACH_ON(integral, vm)                    \
    FOR_EACH (integral, &(vm)->continuous.integrals) \
        if (integral->is_on)

/* Gives a name the equation of an INTEGRATE command, in place of any earlier, and turns it on. */
struct integral *integral_define(struct vm *vm, uint32_t command);
void integral_switch(struct vm *vm, struct integral *integral, bool is_on);

/* Whether evaluating their operands plainly changes nothing, and draws no random number. */
bool integrals_are_pure(const struct vm *vm);

/* Makes error stops point at the equation's line. */
static inline void integral_blame(struct vm *vm, const struct integral *integral)
{
    vm->run.command = integral->command;
}

/* Errors: the variable has no value. */
double integral_value(struct vm *vm, const struct integral *integral);
/* Errors: the value is not finite. */
void integral_store(struct vm *vm, const struct integral *integral, double value);
/* The derivative or a threshold, at the clock and for the values stored. */
double integral_operand(struct vm *vm, struct integral *integral, unsigned operand);

/* One Runge-Kutta-Fehlberg 4(5) step of all the equations that are on. */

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

/* Finding where variables cross their thresholds. A variable crosses by reaching a threshold
 * from either side. Leaving it is no crossing, and neither is a jump between two steps. */

/* Notes how far each variable now is from its thresholds. False if there are none. */
bool thresholds_sample(struct vm *vm, enum sample sample);

/* Samples the rest of a step, and leaves the state at its end. False if a variable may have
 * crossed and come back, which only a shorter step can tell. */
bool thresholds_survey(struct vm *vm, double from, double to);

/* Follows the uses. Cuts the step short at the first crossing, if there is one. */
void thresholds_locate(struct vm *vm, double from, double to);

/* Starts a transaction for each threshold that the step has crossed.
 * Errors: its block does not exist, or is a GENERATE. */
void thresholds_fire(struct vm *vm);

#endif
