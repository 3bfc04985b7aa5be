#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"

TestSuite(warmup, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

/* Busy from 10 to 14, from 20 to 24, and so on. */
#define CLOCKWORK " GENERATE 10\n SEIZE Desk\n ADVANCE 4\n RELEASE Desk\n TERMINATE 1\n"

static double mean_of(const char *options, const char *key)
{
    return field(metric_of(cells_of(options), 0, key), "mean");
}

Test(warmup, statistics_start_exactly_at_its_time)
{
    assemble(CLOCKWORK " START 4\n");
    cr_expect_eq(mean_of("--replications 2 --warmup 21.5", "clock/start"), 21.5);
    cr_expect_float_eq(mean_of("--replications 2 --warmup 21.5", "facilities/DESK/utilization"),
                       (2.5 + 4 + 4) / (44 - 21.5), 1e-12);
    /* What happens at that very time comes before it. */
    cr_expect_eq(mean_of("--replications 2 --warmup 20", "blocks/1/entries"), 2);
}

Test(warmup, it_comes_again_after_clear_but_not_after_reset)
{
    assemble(CLOCKWORK " START 4\n CLEAR\n START 3\n");
    cr_expect_eq(mean_of("--replications 2 --warmup 15", "clock/start"), 15);
    assemble(CLOCKWORK " START 4\n RESET\n START 3\n");
    cr_expect_eq(mean_of("--replications 2 --warmup 15", "clock/start"), 44);
    assemble(CLOCKWORK " START 1,NP\n RESET\n START 3\n");
    cr_expect_eq(mean_of("--replications 2 --warmup 15", "clock/start"), 15);
}

Test(warmup, integration_is_brought_up_to_it_and_goes_on)
{
    assemble("Level EQU 0\nLevel INTEGRATE 2\n GENERATE 10\n SAVEVALUE Seen,Level\n SAVEVALUE "
             "Since,C1\n TERMINATE 1\n START 1\n");
    cr_expect_float_eq(mean_of("--replications 2 --warmup 3.25", "savevalues/SEEN/value"), 20,
                       1e-9);
    cr_expect_eq(mean_of("--replications 2 --warmup 3.25", "savevalues/SINCE/value"), 10);
}

Test(warmup, a_run_that_ends_before_it_is_an_error)
{
    static const char *const commands[] = { " START 2\n", " START 2\n CLEAR\n",
                                            " START 9\n CLEAR\n START 2,NP\n" };

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assemble(line_of(CLOCKWORK "%s", commands[i]));
        assert_contains(expect(1, "gpssexp m.gbc --replications 2 --warmup 24").err,
                        "ended before the clock passed the warm-up time of 24");
        assert_contains(expect(1, "gpssvm m.gbc --warmup 24").err, "warm-up");
    }
    assemble(CLOCKWORK " STEP 3\n");
    assert_contains(expect(1, "gpssexp m.gbc --replications 2 --warmup 24").err, "warm-up");
}

Test(warmup, a_snapshot_keeps_it)
{
    static const char *const stops[] = { "--stop-at 5", "--stop-at 30", "--stop-at 31",
                                         "--stop-after 40" };

    assemble(BANK);

    const char *whole = expect(0, "gpssvm m.gbc --warmup 30 --replication 3").out;
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        expect(0, line_of("rm -f s; gpssvm m.gbc --warmup 30 --replication 3 --checkpoint s %s",
                          stops[i]));
        cr_expect_str_eq(expect(0, "gpssvm --resume s").out, whole, "%s", stops[i]);
    }
    assert_contains(expect(0, "gpssdis s").out, "--replication 3 --warmup 30");
    expect_refusal("gpssvm --resume s --warmup 31", "--warmup cannot change");
    expect_refusal("gpssvm --resume s --warmup 0", "--warmup cannot change");
    expect_refusal("gpssvm --resume s --replication 4", "--replication cannot change");
}

Test(warmup, is_stated_with_the_replication)
{
    static const char *const formats[][2] = {
        { "text", "Streams:   of replication 3\n           Warm-up:   2.5\n" },
        { "json", "\"replication\": 3,\n  \"warmup\": 2.5,\n" },
        { "csv", ",run,,replication,3\n,run,,warmup,2.5\n" },
    };

    assemble(" GENERATE 1\n TERMINATE 1\n START 9\n");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *line =
            line_of("gpssvm m.gbc --warmup 2.5 --replication 3 --format %s", formats[i][0]);

        assert_contains(expect(0, line).out, formats[i][1]);
    }
}
