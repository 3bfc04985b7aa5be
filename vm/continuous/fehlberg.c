#include "vm/continuous/fehlberg.h"

#include "vm/continuous/integrals.h"

static const double stage_times[FEHLBERG_STAGES] = { 0, 1.0 / 4, 3.0 / 8, 12.0 / 13, 1, 1.0 / 2 };

/* By stage, the weights of the slopes before it. The last row gives the fifth-order result. */
static const double weights[FEHLBERG_STAGES + 1][FEHLBERG_STAGES] = {
    { 0 },
    { 1.0 / 4 },
    { 3.0 / 32, 9.0 / 32 },
    { 1932.0 / 2197, -7200.0 / 2197, 7296.0 / 2197 },
    { 439.0 / 216, -8, 3680.0 / 513, -845.0 / 4104 },
    { -8.0 / 27, 2, -3544.0 / 2565, 1859.0 / 4104, -11.0 / 40 },
    { 16.0 / 135, 0, 6656.0 / 12825, 28561.0 / 56430, -9.0 / 50, 2.0 / 55 },
};

/* The fifth-order result less the fourth-order one. */
static const double error_weights[FEHLBERG_STAGES] = {
    1.0 / 360, 0, -128.0 / 4275, -2197.0 / 75240, 1.0 / 50, 2.0 / 55,
};

/* Weighs how the first `count` slopes differ from the first. The first slope's own share is left
 * to the caller, so a constant derivative is integrated without rounding in the weights. */
static double weighted_changes(const struct integral *integral, const double *row, unsigned count)
{
    double sum = 0;

    for (unsigned stage = 1; stage < count; stage++)
        sum += row[stage] * (integral->slopes[stage] - integral->slopes[0]);
    return sum;
}

static void store_values(struct vm *vm, unsigned stage, double share, double length)
{
    FOR_EACH_ON (integral, vm) {
        double slope =
            share * integral->slopes[0] + weighted_changes(integral, weights[stage], stage);

        integral_store(vm, integral, integral->start + length * slope);
    }
}

static void find_slopes(struct vm *vm, unsigned stage)
{
    FOR_EACH_ON (integral, vm)
        integral->slopes[stage] = integral_operand(vm, integral, INTEGRAL_DERIVATIVE);
}

void fehlberg_begin(struct vm *vm)
{
    /* Checks first, so that a missing initial value is blamed on its own equation. */
    FOR_EACH_ON (integral, vm)
        integral_value(vm, integral);
    find_slopes(vm, 0);
    FOR_EACH_ON (integral, vm) {
        integral->start = integral_value(vm, integral);
        integral->peak = fmax(integral->peak, fabs(integral->start));
        if (!integral_is_small(integral))
            integral->peak = 1;
    }
}

static struct step_error estimate_error(struct vm *vm, double length)
{
    struct step_error error = { 0 };

    FOR_EACH_ON (integral, vm) {
        double size = fmax(fabs(integral->start), fabs(integral_value(vm, integral)));
        double ratio = fabs(length * weighted_changes(integral, error_weights, FEHLBERG_STAGES)) /
                       tolerance_at(integral, size);

        if (ratio >= error.ratio)
            error = (struct step_error){ ratio, integral };
    }
    return error;
}

struct step_error fehlberg_step(struct vm *vm, double from, double to)
{
    double length = to - from;

    for (unsigned stage = 1; stage < FEHLBERG_STAGES; stage++) {
        vm->clock = fmin(from + stage_times[stage] * length, to);
        store_values(vm, stage, stage_times[stage], length);
        find_slopes(vm, stage);
    }
    vm->clock = to;
    store_values(vm, FEHLBERG_STAGES, 1, length);

    struct step_error error = estimate_error(vm, length);
    /* A derivative's procedure may keep its variable within bounds by assigning it. */
    if (vm->program.procedures.count) {
        FOR_EACH_ON (integral, vm)
            integral_operand(vm, integral, INTEGRAL_DERIVATIVE);
    }
    return error;
}

void fehlberg_undo(struct vm *vm, double from)
{
    vm->clock = from;
    FOR_EACH_ON (integral, vm)
        integral_store(vm, integral, integral->start);
}
