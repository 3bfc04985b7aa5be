#include <math.h>

#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"

TestSuite(estimates, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

#define DRAW ONCE(" SAVEVALUE Draw,(Uniform(1,0,1))\n")
#define WAIT "queues/LINE/average_time"

/* At a load of one half the utilisation is 0.5, and the mean wait is one service time. The count
 * that covers is binomial, with a mean of 285 and a deviation of 3.8. */
Test(estimates, about_95_percent_of_the_intervals_cover_theory)
{
    static const struct {
        const char *key;
        double truth;
    } facts[] = { { "storages/TELLERS/utilization", 0.5 }, { WAIT, 1 } };
    unsigned covered[COUNT_OF(facts)] = { 0 };

    assemble(BANK);
    for (unsigned seed = 1; seed <= 300; seed++) {
        json_t *cells = cells_of(line_of("--replications 8 --start 1500 --warmup 100 --seed %u "
                                         "--metric '*/utilization' --metric " WAIT,
                                         seed));

        for (size_t i = 0; i < COUNT_OF(facts); i++) {
            json_t *metric = metric_of(cells, 0, facts[i].key);

            covered[i] +=
                fabs(field(metric, "mean") - facts[i].truth) <= field(metric, "half_width");
        }
    }
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        cr_expect(covered[i] >= 273 && covered[i] <= 296, "%s: %u of 300", facts[i].key,
                  covered[i]);
}

Test(estimates, the_half_width_has_the_t_of_the_tables)
{
    static const struct {
        unsigned count;
        const char *confidence;
        double t;
    } rows[] = {
        { 2, "95%", 12.706 }, { 6, "0.9", 2.015 }, { 11, "99%", 3.169 }, { 121, "0.95", 1.980 }
    };

    assemble(DRAW);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *metric = metric_of(cells_of(line_of("--replications %u --confidence %s",
                                                    rows[i].count, rows[i].confidence)),
                                   0, "savevalues/DRAW/value");

        cr_expect_float_eq(field(metric, "half_width") * sqrt(rows[i].count) /
                               field(metric, "std_dev"),
                           rows[i].t, 0.0005);
    }
}

Test(estimates, one_replication_has_no_spread)
{
    assemble(DRAW);

    json_t *metric = metric_of(cells_of("--replications 1"), 0, "blocks/2/entries");
    cr_expect_eq(field(metric, "mean"), 1);
    cr_expect(json_is_null(json_object_get(metric, "std_dev")));
    cr_expect(json_is_null(json_object_get(metric, "half_width")));
    assert_contains(expect(0, "gpssexp m.gbc --replications 1 --format csv").out,
                    "blocks/2/entries,1,1,,,1\n");
}

Test(estimates, a_large_mean_does_not_swamp_the_spread)
{
    assemble(ONCE(
        " ASSIGN 1,(Uniform(1,0,1))\n SAVEVALUE Small,P1\n SAVEVALUE Large,(P1+1000000000)\n"));

    json_t *cells = cells_of("--replications 1000");
    cr_expect_float_eq(field(metric_of(cells, 0, "savevalues/LARGE/value"), "std_dev"),
                       field(metric_of(cells, 0, "savevalues/SMALL/value"), "std_dev"), 1e-6);
}

Test(estimates, gpssvm_repeats_each_replication)
{
    assemble(BANK);

    json_t *metric = metric_of(cells_of("--replications 4 --rows --seed 9 --warmup 7.5 --sweep "
                                        "Tellers=1,2 --set Service=3 --start 80"),
                               1, WAIT);
    for (size_t i = 0; i < 4; i++) {
        json_t *alone = json_from(line_of("gpssvm m.gbc --format json --replication %zu --seed 9 "
                                          "--warmup 7.5 --set Tellers=2 --set Service=3 --start 80",
                                          i + 1));
        json_t *report = json_array_get(json_object_get(alone, "reports"), 0);

        cr_expect_eq(field(json_array_get(json_object_get(report, "queues"), 0), "average_time"),
                     row_value(metric, i));
    }
}

Test(estimates, streams_depend_on_the_seed_and_the_number_alone)
{
    const char *key = "savevalues/DRAW/value";

    assemble("Unused EQU 1\n RMULT 77\n" DRAW);

    json_t *few = metric_of(cells_of("--replications 3 --rows"), 0, key);
    json_t *swept = metric_of(cells_of("--replications 9 --rows --sweep Unused=1..3"), 2, key);
    json_t *seeded = metric_of(cells_of("--replications 3 --rows --seed 1"), 0, key);
    for (size_t i = 0; i < 3; i++) {
        cr_expect_eq(row_value(few, i), row_value(swept, i));
        cr_expect_neq(row_value(few, i), row_value(few, (i + 1) % 3), "RMULT made them alike");
        cr_expect_neq(row_value(few, i), row_value(seeded, i));
    }
}

/* Whichever name comes first gets the number 10000. */
#define EITHER_WAY                                                          \
    "Share EQU 0.5\n GENERATE ,,,1\n TEST L (Uniform(1,0,1)),Share,Other\n" \
    " SAVEVALUE Heads,6\n TERMINATE 1\nOther SAVEVALUE Tails,2\n TERMINATE 1\n START 1\n"

Test(estimates, an_entity_goes_by_its_name_and_counts_as_zero_where_it_is_missing)
{
    enum { COUNT = 40 };
    double heads[COUNT], tails[COUNT];

    assemble(EITHER_WAY);

    json_t *tosses = metric_of(cells_of("--replications 40 --rows"), 0, "blocks/3/entries");
    for (size_t i = 0; i < COUNT; i++) {
        heads[i] = 6 * row_value(tosses, i);
        tails[i] = 2 * (1 - row_value(tosses, i));
    }

    json_t *cells = cells_of("--replications 40");
    expect_moments(metric_of(cells, 0, "savevalues/HEADS/value"), heads, COUNT);
    expect_moments(metric_of(cells, 0, "savevalues/TAILS/value"), tails, COUNT);
}

Test(estimates, entities_that_share_a_name_are_kept_apart)
{
    assemble("Desk EQU 1\n GENERATE 1\n SEIZE Desk\n RELEASE Desk\n TERMINATE 1\n START 5\nDesk "
             "EQU 2\n START 3\n");

    json_t *cells = cells_of("--replications 4");
    cr_expect_eq(field(metric_of(cells, 0, "facilities/DESK/entries"), "mean"), 5);
    cr_expect_eq(field(metric_of(cells, 0, "facilities/DESK/entries"), "observations"), 4);
    cr_expect_eq(field(metric_of(cells, 0, "facilities/DESK#2/entries"), "mean"), 3);
}

Test(estimates, differences_are_paired_with_the_first_cell)
{
    enum { COUNT = 30 };
    const char *key = "savevalues/HEADS/value";
    double differences[COUNT];

    assemble(EITHER_WAY);

    json_t *cells =
        cells_of("--replications 30 --rows --sweep Share=0.5,0.8,0.2,0 --metric '*heads/value'");
    cr_expect_null(json_object_get(metric_of(cells, 0, key), "difference"));
    cr_expect_null(find_metric(cells, 0, "clock/end"));
    for (size_t cell = 1; cell < 4; cell++) {
        for (size_t i = 0; i < COUNT; i++)
            differences[i] =
                row_value(metric_of(cells, cell, key), i) - row_value(metric_of(cells, 0, key), i);
        expect_moments(json_object_get(metric_of(cells, cell, key), "difference"), differences,
                       COUNT);
    }
}

Test(estimates, every_kind_of_statistic_has_a_key)
{
    assemble("Grid MATRIX ,2,3\nTimes TABLE 4,0,1,3\n" ONCE(
        "Desk SEIZE 7\n LOGIC S Lamp\n MSAVEVALUE Grid,2,1,-1.5\n TABULATE Times\n"
        " SAVEVALUE Motto,\"text\"\n JOIN Club,5\n ADVANCE 3\n RELEASE 7\n"));

    json_t *cells = cells_of("--replications 2");
    static const struct {
        const char *key;
        double mean;
    } present[] = { { "clock/end", 3 },
                    { "blocks/DESK/entries", 1 },
                    { "facilities/7/utilization", 1 },
                    { "logic_switches/LAMP/value", 1 },
                    { "matrices/GRID/2,1", -1.5 },
                    { "tables/TIMES/mean", 4 },
                    { "numeric_groups/CLUB/size", 1 } };
    static const char *const absent[] = { "blocks/1/line",      "facilities/7/number",
                                          "facilities/7/owner", "savevalues/MOTTO/value",
                                          "names/LAMP/value",   "tables/TIMES/classes" };
    for (size_t i = 0; i < COUNT_OF(present); i++)
        cr_expect_eq(field(metric_of(cells, 0, present[i].key), "mean"), present[i].mean);
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        cr_expect_null(find_metric(cells, 0, absent[i]), "%s", absent[i]);
}

Test(estimates, the_last_run_counts_whether_or_not_it_prints_a_report)
{
    static const struct {
        const char *commands;
        double end;
    } rows[] = { { "", 10 },
                 { " START 2,NP\n", 20 },
                 { " START 1\n START 2,NP\n", 30 },
                 { " START 1\n START 3\n CLEAR\n", 40 },
                 { " START 1\n STEP 3\n", 30 } };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assemble(line_of(" GENERATE 10\n TERMINATE 1\n%s", rows[i].commands));
        cr_expect_eq(field(metric_of(cells_of("--replications 2"), 0, "clock/end"), "mean"),
                     rows[i].end, "%s", rows[i].commands);
    }
}

static bool is_within(const json_t *cells, double share)
{
    bool holds = true;

    for (size_t cell = 0; cell < json_array_size(cells); cell++) {
        json_t *metric = metric_of(cells, cell, WAIT);

        holds &= field(metric, "half_width") <= share * field(metric, "mean");
    }
    return holds;
}

Test(estimates, precision_stops_as_soon_as_every_cell_has_it)
{
#define TWO_CELLS "--sweep Service=1,1.2 --metric " WAIT
    assemble(BANK);

    json_t *cells = cells_of("--replications 100000 --precision 10% " TWO_CELLS);
    double count = field(json_array_get(cells, 0), "replications");
    cr_expect(is_within(cells, 0.1));
    cr_expect_not(is_within(
        cells_of(line_of("--replications %.0f --precision 10%% " TWO_CELLS, count - 1)), 0.1));

    json_t *stopped = metric_of(cells, 1, WAIT);
    json_t *fixed = metric_of(cells_of(line_of("--replications %.0f " TWO_CELLS, count)), 1, WAIT);
    cr_expect_eq(field(stopped, "mean"), field(fixed, "mean"));
    cr_expect_gt(field(stopped, "half_width"), field(fixed, "half_width"));
    cr_expect_lt(field(stopped, "half_width"), 1.2 * field(fixed, "half_width"));

    struct process capped = expect(0, "gpssexp m.gbc --replications 12 --precision 1% " TWO_CELLS);
    assert_contains(capped.err, "12 replications did not reach a precision of 1%: " WAIT
                                " with SERVICE=1 needs at least 300 observations");
    assert_contains(capped.out, "1%, not reached");
}
