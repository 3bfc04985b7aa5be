#include <stdlib.h>

#include "common/base/envelope.h"
#include "common/base/file.h"
#include "tests/cli/commands.h"
#include "tests/cli/long_runs.h"

TestSuite(resume, .init = scratch_enter, .fini = scratch_leave);

Test(resume, the_output_is_the_unbroken_runs_wherever_it_was_stopped)
{
    static const char *const stops[] = { "after 0",      "after 1", "after 99", "after 777",
                                         "after 999999", "at 0",    "at 40",    "at 1234.5" };
    static const char *const formats[] = { "text", "json" };

    assemble(WORKSHOP " START 20\n SHOW X$Seen\n RESET\n START 200\n");
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        const char *whole = expect(0, line_of("gpssvm m.gbc --seed 5 --format %s", formats[f])).out;

        for (size_t i = 0; i < COUNT_OF(stops); i++) {
            expect(0, line_of("rm -f s; gpssvm m.gbc --seed 5 --checkpoint s --stop-%s", stops[i]));
            cr_assert_str_eq(expect(0, line_of("gpssvm --resume s --format %s", formats[f])).out,
                             whole, "%s", stops[i]);
        }
    }
}

Test(resume, a_run_in_many_legs_ends_in_the_same_state)
{
    assemble(WORKSHOP " START 100\n");
    expect(0, "gpssvm m.gbc --checkpoint whole -o whole.txt");
    expect(0, "gpssvm m.gbc --checkpoint s --stop-after 50 && rm m.gbc m.gps");
    expect(0,
           "for leg in 1 2 3 4; do gpssvm --resume s --checkpoint s --stop-after 61 || exit; done");
    assert_contains(expect(0, "gpssdis s").out, "block entries:     294\n");
    cr_assert_str_eq(expect(0, "gpssvm --resume - --checkpoint s < s").out,
                     scratch_read("whole.txt"));
    expect(0, "cmp s whole");
}

Test(resume, a_snapshot_can_go_through_a_pipe)
{
    assemble(WORKSHOP " START 100\n");
    cr_assert_str_eq(expect(0, "gpssvm m.gbc --stop-after 300 --checkpoint - --checkpoint-every "
                               "0.000001 -o part.txt | gpssvm --resume -")
                         .out,
                     expect(0, "gpssvm m.gbc").out);
}

Test(resume, a_stop_is_exact_and_its_report_is_marked)
{
    assemble(CLOCKWORK FOR_EVER);

    struct process run = expect(0, "gpssvm m.gbc --stop-after 200001");
    assert_contains(run.out, STOPPED_EARLY);
    assert_contains(run.err, "stopped at clock 1000010, after 200001 block entries\n");
    assert_contains(expect(0, "gpssvm m.gbc --stop-at 30").err, "clock 30, after 6 block entries");
    assert_contains(expect(0, "gpssvm m.gbc --stop-at 35 --checkpoint s").err, "use --resume s");
    assert_contains(expect(0, "gpssvm --resume s --stop-at 5").err, "clock 35, after 6 block");
    expect_end("gpssvm m.gbc --stop-at 35 --stop-after 7 --format json", "35.0}");

    run = expect(0, "gpssvm m.gbc --stop-after 3 --format json --quiet");
    assert_contains(run.out, "\"status\": \"stopped_early\"");
    cr_assert_str_empty(run.err);
}

Test(resume, a_warm_up_serves_many_branches)
{
    assemble(CLOCKWORK " START 5\n");
    expect(0, "gpssvm m.gbc --stop-at 25 --checkpoint s && cp s before");
    expect_end("gpssvm --resume s --format json --do 'START 2'", "70.0}");
    /* The third arrival is planned already. */
    expect_end("gpssvm --resume s --format json --set Gap=1", "32.0}");
    expect(0, "cmp s before");

    expect(0, "gpssvm m.gbc --checkpoint done");
    expect_end("gpssvm --resume done --format json", "50.0}");
    expect_end("gpssvm --resume done --format json --do RESET --do 'START 1'", "60.0}");
}

Test(resume, only_another_seed_makes_a_branch)
{
    assemble(WORKSHOP " START 100\n");
    expect(0, "gpssvm m.gbc --seed 1 --stop-after 50 --checkpoint s");
    cr_assert_str_eq(expect(0, "gpssvm --resume s --seed 1 --rng modern --ties shuffle").out,
                     expect(0, "gpssvm m.gbc --seed 1").out);
    cr_assert_str_eq(expect(0, "gpssvm --resume s --seed 2").out,
                     expect(0, "gpssvm --resume s --seed 2").out);
    cr_assert_str_neq(expect(0, "gpssvm --resume s --seed 2 | grep LATHE").out,
                      expect(0, "gpssvm --resume s | grep LATHE").out);
}

Test(resume, the_options_are_kept_and_the_chains_can_be_chosen_anew)
{
    assemble(WORKSHOP " START 100\n");

    const char *whole = expect(0, "gpssvm m.gbc --rng classic --ties fifo --no-chains").out;
    expect(0, "gpssvm m.gbc --rng classic --ties fifo --no-chains --stop-after 50 --checkpoint s");
    cr_assert_str_eq(expect(0, "gpssvm --resume s").out, whole);
    assert_contains(expect(0, "gpssvm --resume s --full-chains").out, "FEC");
    expect(0, "rm s; gpssvm m.gbc --rng classic --ties fifo --stop-after 50 --checkpoint s");
    cr_assert_str_eq(expect(0, "gpssvm --resume s --no-chains").out, whole);
}

Test(resume, the_implied_start_is_not_added_again)
{
    assemble(CLOCKWORK);
    expect(0, "gpssvm m.gbc --checkpoint s");
    cr_assert_str_empty(expect(0, "gpssvm --resume s").err);
    expect_end("gpssvm --resume s --format json", "10.0}");
}

Test(resume, bad_usage_names_its_cause)
{
    static const char *const cases[][2] = {
        { "gpssvm --resume s --rng modern", "--rng cannot change" },
        { "gpssvm --resume s --ties fifo", "--ties cannot change" },
        { "gpssvm --resume s --seed 1", "RMULT" },
        { "gpssvm --resume s --start 9", "--start" },
        { "gpssvm --resume s m.gbc", "leave out 'm.gbc'" },
        { "gpssvm --resume s --resume t", "one snapshot at a time" },
        { "gpssvm --resume m.gbc", "leave out --resume" },
        { "gpssvm s", "put --resume before it" },
        { "gpssvm --resume missing", "cannot read missing" },
        { "gpssvm m.gbc --checkpoint-every 5", "needs --checkpoint" },
        { "gpssvm m.gbc --checkpoint t --checkpoint-every 0", "above 0, not '0'" },
        { "gpssvm m.gbc --checkpoint t --checkpoint-every 1m", "not '1m'" },
        { "gpssvm m.gbc --stop-after -1", "not '-1'" },
        { "gpssvm m.gbc --stop-at nan", "not 'nan'" },
        { "gpssvm m.gbc --stop-at -1", "not '-1'" },
        { "gpssvm m.gbc --stop-at ''", "not ''" },
        { "gpssvm m.gbc --max-memory 0", "such as 64M" },
        { "gpssvm m.gbc --max-memory 64X", "not '64X'" },
        { "gpssvm m.gbc --max-memory 1e30G", "not '1e30G'" },
        { "gpssvm m.gbc --max-stall many", "not 'many'" },
    };

    assemble(CLOCKWORK " START 5\n");
    expect(0, "gpssvm m.gbc --rng classic --stop-after 3 --checkpoint s");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], cases[i][1]);
}

/* Copies s to bad, with one byte changed. */
static void alter_snapshot(size_t offset, bool seal)
{
    uint8_t *bytes;
    size_t size;

    cr_assert_eq(file_read("s", 1 << 20, &bytes, &size), 0);
    bytes[offset]++;
    if (seal)
        envelope_seal(bytes, size);
    cr_assert_eq(file_write("bad", bytes, size), 0);
    free(bytes);
}

static void expect_distrust(const char *cause)
{
    expect_refusal("gpssvm --resume bad", cause);
    expect_refusal("gpssdis bad", cause);
}

Test(resume, a_file_that_cannot_be_trusted_is_refused)
{
    enum { VERSION_AT = 24 };

    assemble(WORKSHOP " START 100\n");
    expect(0, "gpssvm m.gbc --stop-after 50 --checkpoint s && head -c 200 s > bad");
    expect_distrust("truncated snapshot");
    alter_snapshot(200, false);
    expect_distrust("damaged snapshot");
    alter_snapshot(VERSION_AT, true);
    expect_distrust("newer snapshot");
    expect(0, "head -c 100 /dev/zero > bad");
    expect_distrust("foreign file");
    expect_refusal("gpssvm --resume -", "the file is empty");
}
