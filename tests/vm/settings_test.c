/* What gpssvm_set refuses, and how results tell of what it accepted. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "tests/support/expectation.h"

#define TICK " GENERATE 10\n TERMINATE 1\n START 1\n"
#define PC "; dialect: pc\n"
#define GPSSH(lines) " SIMULATE\n" lines TICK " END\n"

struct trial {
    const char *model, *value;
    const char *culprit; /* null if the value is accepted */
};

Test(settings, a_value_that_would_be_truncated_is_refused)
{
    static const struct trial trials[] = {
        { "Size STORAGE 3\n" TICK, "3.5", "STORAGE at model.gps:1" },
        { "Size STORAGE 3\n" TICK, "7/2", "fraction of 3.5" },
        { "Size STORAGE 3\n" TICK, "8/2", NULL },
        { "Size STORAGE 3\n" TICK, "4.0", NULL },
        { "Size EQU 3\nPool STORAGE Size\n" TICK, "3.5", "STORAGE at model.gps:2" },
        { "Size EQU 4\nHalf EQU Size/2\nPool STORAGE Half\n" TICK, "5", "fraction of 2.5" },
        { "Size EQU 4\nTwice EQU Size#2\nPool STORAGE Twice\n" TICK, "2.5", NULL },
        { "Size EQU 4\nWhole EQU Int(Size)\nPool STORAGE Whole\n" TICK, "2.5", NULL },
        { "Size EQU 3\nHalf EQU Size/2\nPool STORAGE Half\n" TICK, "5", NULL },
        { "Size EQU 3\nGrid MATRIX ,2,Size\n" TICK, "3.5", "MATRIX" },
        { "Size EQU 3\n GENERATE 1\n TERMINATE 1\n START Size\n", "3.5", "START" },
        { "Size EQU 3\n GENERATE ,,,Size\n TERMINATE\n" TICK, "3.5", "GENERATE" },
        { " INITIAL X$Size,3\nCount_ VARIABLE X$Size+1\n GENERATE 1\n SPLIT V$Count_\n"
          " TERMINATE\n" TICK,
          "3.5", "SPLIT" },
        { "Size EQU 3\n GENERATE (DUniform(1,1,Size))\n TERMINATE\n" TICK, "3.5", "GENERATE" },
        { "Size EQU 3\n GENERATE Size\n ASSIGN Size,Size\n TERMINATE\n" TICK, "3.5", NULL },
        { PC "Size EQU 3\n GENERATE Size\n TERMINATE\n" TICK, "3.5", "GENERATE" },
        { PC " INITIAL X$Size,3\n" TICK, "3.5", "INITIAL" },
        { PC "Size EQU 3\nFactor FUNCTION RN1,D1\n1,2\n GENERATE Size,FN$Factor\n TERMINATE\n" TICK,
          "3.5", NULL },
        { GPSSH(" INTEGER &SIZE\n LET &SIZE=3\n"), "3.5", "LET" },
        { GPSSH(" REAL &SIZE\n LET &SIZE=3\n"), "3.5", NULL },
        { GPSSH(" INITIAL XH$SIZE,3\n"), "3.5", "INITIAL" },
        { GPSSH(" INITIAL XL$SIZE,3\n"), "3.5", NULL },
    };

    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct simulation *simulation = simulation_load("model.gps", trials[i].model, NULL);
        const char *culprit = trials[i].culprit;
        enum gpssvm_status status = gpssvm_set(simulation->vm, "Size", trials[i].value);
        const char *message = gpssvm_message(simulation->vm);

        cr_expect_eq(status, culprit ? GPSSVM_REFUSED : GPSSVM_OK, "trial %zu: %s", i, message);
        cr_expect(!culprit || strstr(message, culprit), "trial %zu: %s", i, message);
        simulation_finish(simulation);
        cr_expect_eq(simulation->status, GPSSVM_OK, "trial %zu: %s", i, simulation->message);
        cr_expect_eq(!simulation_find(simulation, "settings/SIZE") &&
                         !simulation_find(simulation, "settings/&SIZE"),
                     culprit != NULL, "trial %zu", i);
        simulation_free(simulation);
    }
}

Test(settings, a_probability_set_to_1_is_certain)
{
    expect_as_stated(simulation_run("Share EQU 0.5\n GENERATE 1\n TRANSFER Share,,Other\n"
                                    " TERMINATE 1\nOther TERMINATE 1\n START 50\n"
                                    "; options --set Share=1\n"
                                    "; expect blocks/OTHER/entries = 50\n"));
}

Test(settings, results_record_the_last_of_each_name)
{
    expect_as_stated(simulation_run(
        "Gap EQU 1\nRate EQU 1\nWord_ EQU 1\nSum EQU 1\n" TICK
        "; options --set gap=2 --set Rate=-0.5 --set Word_=\"a\" --set Sum=Gap+1 --set Gap=3\n"
        "; expect settings = {\"GAP\": 3, \"RATE\": -0.5, \"WORD_\": \"a\", \"SUM\": \"Gap+1\"}\n"
        "; expect text            Setting:   GAP=3\n"
        "; expect text            Setting:   RATE=-0.5\n"));
}

Test(settings, a_capacity_follows_a_savevalue_that_is_set_in_mid_run)
{
    struct simulation *simulation = simulation_load(
        "model.gps",
        GPSSH(" INTEGER &SIZE\n LET &SIZE=4\n STORAGE S(POOL),&SIZE\n"
              " GENERATE ,,,1\n ENTER POOL,2\n TERMINATE\n") "; expect storages/POOL: capacity = "
                                                             "6, utilization = 0.4\n",
        NULL);

    cr_assert_eq(gpssvm_run(simulation->vm, UINT64_MAX, 5), GPSSVM_AT_TIME);
    cr_assert_eq(gpssvm_set(simulation->vm, "Size", "6"), GPSSVM_OK);
    simulation_finish(simulation);
    expect_as_stated(simulation);
}
