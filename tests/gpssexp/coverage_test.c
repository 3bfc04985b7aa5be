/* The rule of --precision: its intervals must cover the truth as often as they claim. */
#include <math.h>

#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"
#include "vm/experiment/estimate.h"

TestSuite(coverage, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

enum { EXPERIMENTS = 2000, POOL_SIZE = 20000 };

/* M/M/1 at a load of one half, where the mean wait is 1. The table gets the waits of customers 51
 * to 150, who no longer feel the empty start. */
#define QUEUE                                                                   \
    "Waits QTABLE Line,0,1,2\n GENERATE (Exponential(1,0,2))\n QUEUE Line\n"    \
    " SEIZE Desk\n DEPART Line\n ADVANCE (Exponential(2,0,1))\n RELEASE Desk\n" \
    " TERMINATE 1\n START 50,NP\n RESET\n START 100\n"
#define WAIT "tables/WAITS/mean"

/* Where replications come from. */
struct source {
    double (*draw)(struct source *);
    double truth;
    uint64_t state;
    const double *pool;
};

static double uniform(struct source *source)
{
    source->state = source->state * 6364136223846793005U + 1442695040888963407U;
    return ((double)(source->state >> 12) + 0.5) * 0x1p-52;
}

/* Returns the estimate on which the rule stops. */
static struct gpssvm_estimate experiment(struct estimator *estimator, struct source *source)
{
    struct moments moments = { 0 };

    do
        moments_add(&moments, moments.replications + 1, source->draw(source), 0);
    while (estimate_judge(estimator, moments, true) != VERDICT_PRECISE ||
           estimate_judge(estimator, moments, false) != VERDICT_PRECISE);
    return estimate_of(estimator, moments);
}

/* Three standard errors below the level: at 95%, that is 93.5%. Intervals that always cover would
 * be of no use either. */
static void expect_coverage(struct source source, double confidence, double precision)
{
    double least = confidence - 3 * sqrt(confidence * (1 - confidence) / EXPERIMENTS);
    struct estimator estimator;
    double covered = 0;

    estimator_init(&estimator, confidence, precision);
    source.state = 1;
    for (unsigned i = 0; i < EXPERIMENTS; i++) {
        struct gpssvm_estimate estimate = experiment(&estimator, &source);

        covered += fabs(estimate.mean - source.truth) <= estimate.half_width;
    }
    covered /= EXPERIMENTS;
    cr_log_info("confidence %g, precision %g: %.4f", confidence, precision, covered);
    cr_expect(covered >= least && 1 - covered >= (1 - confidence) / 10,
              "confidence %g, precision %g: %.4f", confidence, precision, covered);
}

static void expect_coverage_at_each_level(struct source source)
{
    static const double precisions[] = { 0.05, 0.1, 0.2, 0.5 };

    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        expect_coverage(source, 0.95, precisions[i]);
        if (precisions[i] < 0.2) /* for the sake of time */
            continue;
        expect_coverage(source, 0.8, precisions[i]);
        expect_coverage(source, 0.99, precisions[i]);
    }
}

static double any_of_the_pool(struct source *source)
{
    return source->pool[(size_t)(uniform(source) * POOL_SIZE)];
}

static double next_of_the_pool(struct source *source)
{
    cr_assert_lt(source->state, POOL_SIZE);
    return source->pool[source->state++];
}

static const double *simulate_waits(size_t count)
{
    static double pool[POOL_SIZE];

    assemble(QUEUE);

    json_t *metric =
        metric_of(cells_of(line_of("--replications %zu --rows --metric " WAIT, count)), 0, WAIT);
    for (size_t i = 0; i < count; i++)
        pool[i] = json_number_value(json_array_get(json_object_get(metric, "values"), i));
    return pool;
}

Test(coverage, of_the_mean_wait_in_a_queue)
{
    expect_coverage_at_each_level(
        (struct source){ any_of_the_pool, .truth = 1, .pool = simulate_waits(POOL_SIZE) });
}

Test(coverage, the_program_stops_where_the_rule_does)
{
    struct source source = { next_of_the_pool, .pool = simulate_waits(1000) };
    struct estimator estimator;

    estimator_init(&estimator, 0.9, 0.08);

    struct gpssvm_estimate estimate = experiment(&estimator, &source);
    json_t *metric = metric_of(
        cells_of("--replications 1000 --precision 8% --confidence 90% --metric " WAIT), 0, WAIT);
    cr_expect_eq(field(metric, "observations"), (double)estimate.observations);
    cr_expect_eq(field(metric, "half_width"), estimate.half_width);
}

/* One replication in ten has losses, and then two on average. */
static double rare_losses(struct source *source)
{
    double chance = uniform(source);

    return chance < 0.1 ? ceil(-log2(chance / 0.1)) : 0;
}

Test(coverage, of_a_rare_event)
{
    expect_coverage_at_each_level((struct source){ rare_losses, .truth = 0.2 });
}

static double very_rare_event(struct source *source)
{
    return uniform(source) < 0.005;
}

Test(coverage, of_an_event_that_most_early_samples_lack)
{
    expect_coverage((struct source){ very_rare_event, .truth = 0.005 }, 0.95, 0.5);
}

static double nearly_constant(struct source *source)
{
    return 100 + 0.01 * (uniform(source) - 0.5) + (uniform(source) < 0.08 ? 50 : 0);
}

Test(coverage, of_values_that_are_nearly_constant)
{
    expect_coverage((struct source){ nearly_constant, .truth = 104 }, 0.95, 0.05);
}

Test(coverage, replications_that_lack_a_statistic_weigh_as_if_they_had_been_added)
{
    static const double values[] = { 1, 1, 7, 1, 1, 1, -2.5, 3, 1, 1 };
    struct moments each = { 0 }, sparse = { 0 };
    double cubes = 0;

    for (size_t i = 0; i < COUNT_OF(values); i++) {
        moments_add(&each, i + 1, values[i], 1);
        if (values[i] != 1)
            moments_add(&sparse, i + 1, values[i], 1);
        cubes += pow(values[i] - 1.45, 3);
    }
    sparse = moments_padded(sparse, COUNT_OF(values), 1);
    cr_expect_float_eq(sparse.mean, 1.45, 1e-12);
    cr_expect_float_eq(sparse.squares, each.squares, 1e-9);
    cr_expect_float_eq(sparse.cubes, cubes, 1e-9);
    cr_expect_float_eq(each.cubes, cubes, 1e-9);
}

#define SOMETIMES \
    "Chance EQU 0\nBase EQU 0\n" ONCE(" SAVEVALUE Seen,(Base+(Uniform(1,0,1)<Chance))\n")
#define SEEN "savevalues/SEEN/value"

Test(coverage, values_that_are_all_zero_are_never_precise)
{
    assemble(SOMETIMES);

    struct process zeros =
        expect(0, "gpssexp m.gbc --replications 3000 --precision 50% --metric " SEEN);
    assert_contains(zeros.out, "Replications  3000\n");
    assert_contains(zeros.out, "50%, not reached");
    assert_contains(zeros.err, SEEN " was always 0");

    json_t *rare = metric_of(
        cells_of("--replications 100000 --precision 20% --set Chance=0.01 --metric " SEEN), 0,
        SEEN);
    cr_expect_float_eq(field(rare, "mean"), 0.01, 0.003);
}

Test(coverage, other_equal_values_are_precise_by_the_rule_of_three)
{
    static const struct {
        const char *options;
        double count;
    } rows[] = { { "5%", 60 }, { "1%", 300 }, { "50%", 50 }, { "1% --confidence 99%", 461 } };

    assemble(SOMETIMES);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *cells =
            cells_of(line_of("--replications 1000 --set Base=0.1 --metric " SEEN " --precision %s",
                             rows[i].options));

        cr_expect_eq(field(json_array_get(cells, 0), "replications"), rows[i].count);
    }
}

Test(coverage, a_fixed_number_of_zeros_claims_no_certainty)
{
#define FIXED "gpssexp m.gbc --replications 100 --metric " SEEN
    assemble(SOMETIMES);
    cr_expect_float_eq(field(metric_of(cells_of("--replications 100"), 0, SEEN), "could_differ"),
                       1 - pow(0.05, 0.01), 1e-12);
    assert_contains(expect(0, FIXED).out, "Up to 2.95% of further ones could");
    assert_contains(expect(0, FIXED " --format html").out, "Up to 2.95% of further ones could");
    assert_contains(expect(0, FIXED " --set Chance=0.04").err, "a few replications decide " SEEN);
    cr_expect_str_empty(expect(0, FIXED " --set Chance=0.5").err);
}
