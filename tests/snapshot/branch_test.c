/* One saved state, several futures. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/snapshot/resumption.h"
#include "tests/support/expectation.h"
#include "tests/support/time_limit.h"
#include "vm/state/entity.h"

TestSuite(branch, .timeout = TIME_LIMIT);

/* Arrivals at 10, 20 ... 100; each stays for Stay. */
static const char shop[] = "Stay EQU 1\n"
                           "Pool STORAGE 9\n"
                           "     INITIAL X$Fee,1\n"
                           "     GENERATE 10\n"
                           "     ENTER Pool\n"
                           "     ADVANCE Stay\n"
                           "     LEAVE Pool\n"
                           "     SAVEVALUE Takings+,X$Fee\n"
                           "     SAVEVALUE Luck+,RN1\n"
                           "     TERMINATE 1\n";

/* The shop with more lines, resumed at that time. */
static struct simulation *shop_at(double time, const char *more)
{
    char source[1024];

    snprintf(source, sizeof source, "%s%s\n", shop, more);

    struct simulation *simulation = simulation_load("shop.gps", source, NULL);
    cr_assert_neq(gpssvm_run(simulation->vm, UINT64_MAX, time), GPSSVM_ERROR_STOP);
    resume(simulation);
    return simulation;
}

/* The change must itself survive a snapshot. */
static void expect_after(struct simulation *simulation, enum gpssvm_status change)
{
    cr_assert_eq(change, GPSSVM_OK, "%s", gpssvm_message(simulation->vm));
    resume(simulation);
    simulation_finish(simulation);
    expect_as_stated(simulation);
}

Test(branch, commands_follow_those_that_are_left)
{
    struct simulation *simulation =
        shop_at(55, "START 10\n; expect clock: start = 101, end = 131\n; expect journal 13");

    expect_after(simulation, gpssvm_do(simulation->vm, "RESET\nSTART 3\nSHOW X$Takings"));
}

Test(branch, a_finished_run_can_go_on)
{
    struct simulation *simulation = shop_at(INFINITY, "START 10\n; expect clock/end = 121");

    cr_assert(gpssvm_progress(simulation->vm).is_finished);
    expect_after(simulation, gpssvm_do(simulation->vm, "START 2"));
}

/* Five stay for 1 and five for 4, which is 25 in 104. */
Test(branch, a_new_equ_takes_effect_at_once)
{
    struct simulation *simulation = shop_at(
        55, "START 10\n; expect clock/end = 104, storages/POOL/average_content = 0.2404 +- 0.0001");

    expect_after(simulation, gpssvm_set(simulation->vm, "Stay", "4"));
}

Test(branch, so_does_what_was_defined_by_it_and_not_since_otherwise)
{
    struct simulation *simulation = shop_at(
        55, "Twice EQU 2#Stay\nPool STORAGE (Twice+3)\n INITIAL X$Kept,Twice\n INITIAL X$Kept,7\n"
            "START 10\n; expect storages/POOL/capacity = 11, savevalues/KEPT = 7");

    expect_after(simulation, gpssvm_set(simulation->vm, "Stay", "4"));
}

Test(branch, a_new_initial_takes_effect_at_once)
{
    struct simulation *simulation = shop_at(55, "START 10\n; expect savevalues/TAKINGS = 505");

    expect_after(simulation, gpssvm_set(simulation->vm, "Fee", "100"));
}

Test(branch, a_larger_storage_admits_those_who_wait_at_once)
{
    /* The first holds the only unit from 10 to 110. The second enters at 25, and leaves at 125. */
    struct simulation *simulation =
        shop_at(25, "START 2\n; options --set Pool=1 --set Stay=100\n"
                    "; expect clock/end = 125, storages/POOL/capacity = 50");

    expect_after(simulation, gpssvm_set(simulation->vm, "Pool", "50"));
}

Test(branch, a_start_is_added_or_changed_only_before_it_has_begun)
{
    struct simulation *idle = shop_at(INFINITY, "; expect clock/end = 31");
    struct simulation *running = shop_at(55, "START 10\n; expect clock/end = 101");

    expect_after(idle, gpssvm_start(idle->vm, 3));
    cr_assert_eq(gpssvm_start(running->vm, 3), GPSSVM_REFUSED);
    expect_after(running, GPSSVM_OK);
}

Test(branch, a_refused_change_leaves_a_state_that_resumes)
{
    struct simulation *simulation = shop_at(55, "START 10\n; expect clock/end = 101");

    cr_assert_eq(gpssvm_set(simulation->vm, "Nothing", "1"), GPSSVM_REFUSED);
    cr_assert_eq(gpssvm_set(simulation->vm, "Stay", "Unknown"), GPSSVM_REFUSED);
    expect_after(simulation, GPSSVM_OK);
}

static double luck_with_seed(uint64_t seed, bool resumes_again)
{
    struct simulation *simulation = shop_at(55, "START 10");

    if (seed)
        cr_assert_eq(gpssvm_reseed(simulation->vm, seed), GPSSVM_OK);
    if (resumes_again)
        resume(simulation);
    simulation_finish(simulation);

    double luck = simulation_number(simulation, "savevalues/LUCK");
    simulation_free(simulation);
    return luck;
}

Test(branch, each_seed_has_its_own_future)
{
    cr_assert_eq(luck_with_seed(1, false), luck_with_seed(1, true));
    cr_assert_neq(luck_with_seed(1, false), luck_with_seed(2, false));
    cr_assert_neq(luck_with_seed(1, false), luck_with_seed(0, false));
}

Test(branch, the_classic_generator_takes_no_seed)
{
    struct simulation *simulation = shop_at(55, "START 10\n; options --rng classic");
    struct snapshot before = take_snapshot(simulation);

    cr_assert_eq(gpssvm_reseed(simulation->vm, 1), GPSSVM_REFUSED);
    assert_state(simulation, before, "after a refusal");
    simulation_free(simulation);
}

Test(branch, an_error_stop_cannot_be_saved)
{
    struct simulation *simulation = simulation_run(" GENERATE 1\n RELEASE 1\n START 1\n");

    cr_assert_eq(simulation->status, GPSSVM_ERROR_STOP);
    cr_assert_eq(gpssvm_save(simulation->vm, stdout), GPSSVM_REFUSED);
    simulation_free(simulation);
}

Test(branch, counts_beyond_32_bits_survive)
{
    const int64_t head_start = INT64_C(1000000000000);
    struct simulation *simulation =
        simulation_load("model.gps",
                        "Pool EQU 1\nPool STORAGE 90000000000\n"
                        " GENERATE 10\n SEIZE 5000000000\n RELEASE 5000000000\n"
                        " QUEUE 1,5000000000\n ENTER 1,5000000000\n SAVEVALUE 1,XN1\n"
                        " TERMINATE 5000000000\n START 50000000000\n"
                        "; expect clock/end = 100, savevalues/1 = 1000000000010\n"
                        "; expect blocks/1/entries = 1000000000010\n"
                        "; expect facilities/5000000000/entries = 1000000000010\n"
                        "; expect queues/1/max = 50000000000, storages/1/max = 50000000000\n",
                        NULL);
    struct vm *vm = (struct vm *)simulation->vm;

    cr_assert_eq(gpssvm_run(simulation->vm, UINT64_MAX, 55), GPSSVM_AT_TIME);
    vm->xacts.last_number += head_start;
    vm->blocks[1].entries += head_start;
    vm->entries_at_empty += (uint64_t)head_start;
    ((struct facility *)entity_lookup(vm, ROLE_FACILITY, 5000000000))->entries += head_start;
    resume(simulation);
    cr_assert_eq(gpssvm_progress(simulation->vm).block_entries, (uint64_t)head_start + 35);
    expect_after(simulation, GPSSVM_OK);
}
