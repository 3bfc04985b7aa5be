/* The models in warmup/ give their warm-up in a comment, and state their results. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "tests/snapshot/resumption.h"
#include "tests/support/expectation.h"

static const char *const models[] = {
    "tests/snapshot/warmup/clock.gps",
    "tests/snapshot/warmup/counts.gps",
    "tests/snapshot/warmup/h.gps",
    "tests/snapshot/warmup/simulate.gps",
};

static struct simulation *load_with_warmup(const char *path)
{
    struct simulation *simulation = simulation_load(path, NULL, NULL);
    struct gpssvm *vm = fresh_vm(simulation);
    struct directive warmup = { 0 };

    cr_assert(simulation_next_directive(simulation, "warmup", &warmup));
    cr_assert_eq(gpssvm_load(vm, simulation->image, simulation->image_size,
                             &(struct gpssvm_options){ .warmup = strtod(warmup.text, NULL) }),
                 GPSSVM_OK);
    gpssvm_destroy(simulation->vm);
    simulation->vm = vm;
    return simulation;
}

Test(warmup, restarts_the_report_while_counts_and_clocks_run_on)
{
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        struct simulation *whole = load_with_warmup(models[i]);
        struct simulation *resumed = load_with_warmup(models[i]);

        while (gpssvm_run(resumed->vm, 3, INFINITY) == GPSSVM_PAUSED)
            resume(resumed);
        simulation_finish(whole);
        simulation_finish(resumed);
        assert_same_outcome(whole, resumed);
        expect_as_stated(whole);
        simulation_free(resumed);
    }
}
