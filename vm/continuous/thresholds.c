#include "vm/continuous/thresholds.h"

#include "vm/continuous/fehlberg.h"
#include "vm/continuous/integrals.h"
#include "vm/core/chains/agenda.h"
#include "vm/core/evaluator/term.h"

static unsigned level_operand(unsigned threshold)
{
    return INTEGRAL_THRESHOLDS + 2 * threshold;
}

/* The gaps of a threshold that is not given are all 0, so it is never crossed. */
bool thresholds_sample(struct vm *vm, enum sample sample)
{
    bool found = false;

    FOR_EACH_ON (integral, vm) {
        for (unsigned i = 0; i < THRESHOLDS; i++) {
            double *gap = &integral->gaps[i][sample];

            *gap = 0;
            if (term_is_given(&integral->terms[level_operand(i)])) {
                double level = integral_operand(vm, integral, level_operand(i));

                *gap = integral_value(vm, integral) - level;
                found = true;
            }
        }
    }
    return found;
}

static void sample_at(struct vm *vm, enum sample sample, double from, double time)
{
    fehlberg_step(vm, from, time);
    thresholds_sample(vm, sample);
}

/* Whether the gap is too straight to turn round, or too wide to close by bending. */
static bool is_plain(const struct integral *integral, const double gaps[SAMPLE_COUNT])
{
    double bend = 0, narrowest = INFINITY;

    for (unsigned i = 0; i < SAMPLE_COUNT; i++)
        narrowest = fmin(narrowest, fabs(gaps[i]));
    for (unsigned i = 1; i + 1 < SAMPLE_COUNT; i++)
        bend = fmax(bend, fabs(gaps[i - 1] - 2 * gaps[i] + gaps[i + 1]));
    /* A parabola turns round only if it bends by 2/9 of its rise. */
    return bend <= fabs(gaps[SAMPLE_END] - gaps[SAMPLE_START]) / 9 || bend <= narrowest / 4 ||
           bend <= tolerance_at(integral, integral->start) / 1000;
}

bool thresholds_survey(struct vm *vm, double from, double to)
{
    double third = (to - from) / 3;
    bool all_are_plain = true;

    sample_at(vm, SAMPLE_EARLY, from, from + third);
    sample_at(vm, SAMPLE_LATE, from, to - third);
    sample_at(vm, SAMPLE_END, from, to);
    FOR_EACH_ON (integral, vm) {
        for (unsigned i = 0; i < THRESHOLDS; i++)
            all_are_plain &= is_plain(integral, integral->gaps[i]);
    }
    return all_are_plain;
}

static bool has_crossed(const double gaps[SAMPLE_COUNT])
{
    return (gaps[SAMPLE_START] < 0 && gaps[SAMPLE_END] >= 0) ||
           (gaps[SAMPLE_START] > 0 && gaps[SAMPLE_END] <= 0);
}

static bool any_has_crossed(const struct vm *vm)
{
    FOR_EACH_ON (integral, vm) {
        for (unsigned i = 0; i < THRESHOLDS; i++) {
            if (has_crossed(integral->gaps[i]))
                return true;
        }
    }
    return false;
}

/* Bisects down to the resolution of the clock, by real steps, so the time is as accurate as the
 * integration itself. */
void thresholds_locate(struct vm *vm, double from, double to)
{
    if (!any_has_crossed(vm))
        return;
    for (double before = from;;) {
        double middle = before + (to - before) / 2;

        if (middle <= before || middle >= to)
            break;
        sample_at(vm, SAMPLE_END, from, middle);
        if (any_has_crossed(vm))
            to = middle;
        else
            before = middle;
    }
    sample_at(vm, SAMPLE_END, from, to);
}

static void fire(struct vm *vm, struct integral *integral, unsigned threshold)
{
    double level = integral_operand(vm, integral, level_operand(threshold));
    const struct block *block = term_block(vm, &integral->terms[level_operand(threshold) + 1]);

    if (block->verb == BLOCK_GENERATE)
        fault(vm, "a threshold of %s cannot send its transaction to %s",
              program_name(&vm->program, integral->name), block_phrase(vm, block->number).text);
    /* If it stayed a hair beyond, a variable that is now sent back would cross again at once. */
    if (fabs(integral_value(vm, integral) - level) <= tolerance_at(integral, level))
        integral_store(vm, integral, level);

    struct xact *xact = xact_create(vm, 0, block->number).at;
    xact->mark = vm->clock;
    agenda_ready(vm, xact);
}

void thresholds_fire(struct vm *vm)
{
    FOR_EACH_ON (integral, vm) {
        for (unsigned i = 0; i < THRESHOLDS; i++) {
            if (has_crossed(integral->gaps[i]))
                fire(vm, integral, i);
        }
    }
}
