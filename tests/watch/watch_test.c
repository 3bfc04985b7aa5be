/* Every model, watched through the public header. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tests/support/model_list.h"
#include "tests/support/simulation.h"

static void count_entry(void *count, double clock, int64_t transaction,
                        const struct gpssvm_block *block)
{
    (void)clock, (void)transaction;
    *(uint64_t *)count += block->type != NULL;
}

static bool pauses_at_every_other(void *attempts, int64_t transaction, uint32_t block)
{
    (void)transaction, (void)block;
    return ++*(uint64_t *)attempts % 2;
}

static void list_everything(struct gpssvm *vm, FILE *out)
{
    for (enum gpssvm_list list = 0; list <= GPSSVM_LIST_CHAINS; list++)
        cr_assert_eq(gpssvm_list(vm, (struct gpssvm_subject){ list, .most = 5 }, out), GPSSVM_OK);
}

ParameterizedTestParameters(watch, changes_no_result)
{
    return model_list();
}

ParameterizedTest(struct model_file *model, watch, changes_no_result)
{
    enum { PAUSES = 300 };
    struct simulation *plain = simulation_load(model->path, NULL, NULL);
    struct simulation *watched = simulation_load(model->path, NULL, NULL);
    uint64_t entries = 0, attempts = 0;
    struct gpssvm_watch watch = { .entered = count_entry,
                                  .tracer = &entries,
                                  .until = 1000,
                                  .pauses = pauses_at_every_other,
                                  .debugger = &attempts,
                                  .pauses_after_run = true };
    FILE *nowhere = fopen("/dev/null", "we");

    gpssvm_watch(watched->vm, &watch);
    for (int i = 0; i < PAUSES && gpssvm_run(watched->vm, 100, INFINITY) == GPSSVM_PAUSED; i++) {
        if (i % 10 == 0)
            list_everything(watched->vm, nowhere);
    }
    watch.pauses = NULL;
    watch.pauses_after_run = false;
    gpssvm_watch(watched->vm, &watch);
    simulation_finish(plain);
    simulation_finish(watched);
    assert_same_outcome(plain, watched);
    cr_assert_leq(entries, gpssvm_block_entries(watched->vm));
    if (gpssvm_progress(plain->vm).clock <= watch.until &&
        json_integer_value(simulation_find(plain, "blocks/#1/entries")))
        cr_assert_gt(entries, 0, "%s", model->path);
    fclose(nowhere);
    simulation_free(plain);
    simulation_free(watched);
}

enum { TRACE_SIZE = 200 };

static void spell_entry(void *trace, double clock, int64_t transaction,
                        const struct gpssvm_block *block)
{
    size_t used = strlen(trace);

    snprintf((char *)trace + used, TRACE_SIZE - used, "%g %" PRId64 " %s, ", clock, transaction,
             block->type);
}

Test(watch, tells_of_every_entry_in_its_time_and_no_other)
{
    struct simulation *simulation = simulation_load(
        "model.gps", " GENERATE 2\n SEIZE 1\n ADVANCE 3\n RELEASE 1\n TERMINATE 1\n START 9\n",
        NULL);
    char trace[TRACE_SIZE] = "";

    gpssvm_watch(
        simulation->vm,
        &(struct gpssvm_watch){ .entered = spell_entry, .tracer = trace, .from = 4, .until = 6 });
    simulation_finish(simulation);
    cr_assert_str_eq(trace, "4 2 GENERATE, 5 1 RELEASE, 5 2 SEIZE, 5 1 TERMINATE, 5 2 ADVANCE, "
                            "6 3 GENERATE, ");
    simulation_free(simulation);
}
