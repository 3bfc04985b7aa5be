/* A snapshot takes no more room than the state that it holds. */
#include <criterion/criterion.h>
#include <math.h>

#include "tests/snapshot/resumption.h"
#include "tests/support/expectation.h"

Test(sharing, a_string_is_saved_and_restored_once)
{
    struct simulation *simulation =
        simulation_load("model.gps",
                        "Grid MATRIX ,10,10\n"
                        "Long EQU Copies(\"ab\",5000)\n"
                        " INITIAL Grid,Long\n"
                        " INITIAL X$Empty,\"\"\n"
                        " GENERATE 1,,,100\n"
                        " ASSIGN 1,Long\n"
                        " SAVEVALUE XN1,P1\n"
                        " ADVANCE 500\n"
                        " SAVEVALUE Letters+,(Length(P1)+Length(MX$Grid(9,9))+Length(X$Empty))\n"
                        " TERMINATE 1\n"
                        " START 1\n"
                        " START 99,NP\n"
                        " SHOW X$Letters\n"
                        "; expect journal 2000000\n",
                        &(struct gpssvm_host){ .max_memory = 500000 });

    cr_assert_eq(gpssvm_run(simulation->vm, UINT64_MAX, 520), GPSSVM_AT_TIME);
    cr_expect_lt(resume(simulation).size, 35000);
    simulation_finish(simulation);
    cr_expect_eq(json_string_length(simulation_find(simulation, "savevalues/77")), 10000);
    expect_as_stated(simulation);
}

Test(sharing, short_strings_are_restored_as_one_too)
{
    struct simulation *simulation =
        simulation_load("model.gps",
                        "Grid MATRIX ,200,200\n INITIAL Grid,\"idle\"\n"
                        " GENERATE 1\n TERMINATE 1\n START 5,NP\n SHOW MX$Grid(200,200)\n"
                        "; expect journal \"idle\"\n",
                        &(struct gpssvm_host){ .max_memory = 1 << 20 });

    cr_assert_eq(gpssvm_run(simulation->vm, 4, INFINITY), GPSSVM_PAUSED);
    resume(simulation);
    simulation_finish(simulation);
    expect_as_stated(simulation);
}

Test(sharing, a_snapshot_too_large_to_buffer_has_the_same_bytes)
{
    const char *model = " GENERATE 1\n ASSIGN 1,(Copies(String(XN1@500),60))\n ADVANCE 1E6,1E5\n"
                        " TERMINATE 1\n START 1\n";
    struct simulation *roomy = simulation_load("model.gps", model, NULL);
    struct simulation *tight =
        simulation_load("model.gps", model, &(struct gpssvm_host){ .max_memory = 1 << 19 });

    cr_assert_eq(gpssvm_run(roomy->vm, UINT64_MAX, 700), GPSSVM_AT_TIME);
    cr_assert_eq(gpssvm_run(tight->vm, UINT64_MAX, 700), GPSSVM_AT_TIME);

    struct snapshot whole = take_snapshot(roomy);
    cr_assert_gt(whole.size, (1 << 19) / 6);
    assert_state(tight, whole, "in pieces");
    simulation_free(roomy);
    simulation_free(tight);
}
