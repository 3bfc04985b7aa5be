/* The samples: their values, and that taking them changes nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/report/pages.h"
#include "tests/snapshot/resumption.h"
#include "tests/support/model_list.h"
#include "tests/support/random_model.h"
#include "vm/state/vm.h"

static const struct history *history_of(struct simulation *simulation, uint32_t report)
{
    const struct vm *vm = (const struct vm *)simulation->vm;

    gpssvm_run(simulation->vm, UINT64_MAX, INFINITY);
    cr_assert_lt(report, vm->results.reports.count, "%s", gpssvm_message(simulation->vm));
    return &vm->results.reports.at[report].history;
}

/* One joins the queue at 10, 20, ..., and none leaves. */
#define STAIRS " GENERATE 10\n QUEUE Line\n TERMINATE 1\n"

Test(series, a_stretch_has_the_exact_mean_of_its_content)
{
    struct simulation *simulation = sampled(STAIRS " START 101\n", NULL);
    const struct history *history = history_of(simulation, 0);

    /* 8 is the least power of two of which 200 cover 1010. */
    cr_assert(history->step == 8 && history->count == 128 && history->curves.count == 1);
    cr_assert(history_mean(history, history->curves.at, 0, 1) == 0);
    cr_assert(history_mean(history, history->curves.at, 1, 2) == 6.0 / 8);
    cr_assert(history_mean(history, history->curves.at, 2, 3) == (4 * 1 + 4 * 2) / 8.0);
    cr_assert(history_mean(history, history->curves.at, 126, 127) == 100);
    simulation_free(simulation);
}

Test(series, a_plot_shows_the_state_after_the_events_of_its_time)
{
    struct simulation *simulation = sampled(STAIRS " START 101\n", "1000#Q$Line+AC1");
    const struct history *history = history_of(simulation, 0);

    for (uint32_t i = 0; i < history->count; i++) {
        double time = history_time(history, i);
        cr_assert(history->curves.at->values[i] == 1000 * floor(time / 10) + time, "at %g", time);
    }
    simulation_free(simulation);
}

Test(series, each_report_has_its_own_period)
{
    struct simulation *simulation =
        sampled(STAIRS " START 10\n RESET\n START 10\n CLEAR\n START 5\n", "Q$Line");
    const double starts[] = { 0, 100, 0 }, ends[] = { 100, 200, 50 };

    for (uint32_t report = 0; report < COUNT_OF(starts); report++) {
        const struct history *history = history_of(simulation, report);

        cr_assert(history->start == starts[report] && history->end == ends[report]);
        cr_assert(history->curves.at[0].values[0] == starts[report] / 10);
        cr_assert(history_mean(history, &history->curves.at[1], 0, 1) == starts[report] / 10);
    }
    simulation_free(simulation);
}

Test(series, an_integrated_variable_is_followed_between_the_steps)
{
    struct simulation *simulation = sampled(
        "Mass EQU 1\nMass INTEGRATE (-Mass)\n GENERATE 5\n TERMINATE 1\n START 1\n", "Mass");
    const struct history *history = history_of(simulation, 0);

    for (uint32_t i = 0; i < history->count; i++)
        cr_assert_float_eq(history->curves.at->values[i], exp(-history_time(history, i)), 1e-3);
    simulation_free(simulation);
}

Test(series, a_plot_reads_what_it_safely_can_and_has_a_gap_otherwise)
{
    static const char model[] =
        "Twice VARIABLE 2#Q$Line\nLong BVARIABLE Q$Line>2\n"
        "Dice VARIABLE RN1\nRing VARIABLE V$Ring\nLimit EQU 7\n"
        "Steps FUNCTION Q$Line,D2\n1,10/9,20\nLuck FUNCTION RN1,D2\n.5,1/1,2\n"
        "Grid MATRIX ,2,2\n INITIAL MX$Grid(2,1),4\n" STAIRS " START 3\n";
    const struct {
        const char *plot;
        double last;
    } cases[] = {
        { "V$Twice", 6 },        { "BV$Long", 1 },  { "FN$Steps", 20 },     { "MX$Grid(2,1)", 4 },
        { "Grid[2,1]", 4 },      { "Limit", 7 },    { "Sqr(Q$Line+6)", 3 }, { "N2", 3 },
        { "Q$Absent", 0 },       { "X77", 0 },      { "FV9", 1 },           { "V$Dice", NAN },
        { "FN$Luck", NAN },      { "V$Ring", NAN }, { "1/Q5", NAN },        { "S$Absent", NAN },
        { "MX$Grid(3,1)", NAN }, { "N99", NAN },    { "Absent", NAN },
    };
    struct simulation *plain = simulation_load("model.gps", model, NULL);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct simulation *simulation = sampled(model, cases[i].plot);
        const struct history *history = history_of(simulation, 0);
        double last = history->curves.at->values[history->count - 1];

        cr_assert(isnan(cases[i].last) ? isnan(last) : last == cases[i].last, "%s gives %g",
                  cases[i].plot, last);
        cr_assert_str_eq(output_of(simulation, GPSSVM_FORMAT_JSON),
                         output_of(plain, GPSSVM_FORMAT_JSON));
        simulation_free(simulation);
    }
    simulation_free(plain);
}

Test(series, a_plot_is_in_the_models_dialect)
{
    struct simulation *simulation =
        sampled("  SIMULATE\n  INTEGER &N\n  GENERATE 10\n  QUEUE LINE\n"
                "  BLET &N=&N+3\n  TERMINATE 1\n  START 5\n  END\n",
                "&N / Q(LINE) + 100");
    const struct history *history = history_of(simulation, 0);

    cr_assert(history->curves.at->values[history->count - 1] == 103);
    simulation_free(simulation);
}

Test(series, a_plot_that_could_change_the_run_is_refused)
{
    static const char *const cases[][2] = {
        { "RN1", "draws random" },       { "Normal(1,0,1)", "draws random" },
        { "Mine(1)", "PLUS procedure" }, { "ANOVA(1,1,1)", "not mathematical" },
        { "P1", "active transaction" },  { "1\n CLEAR", "not one expression" },
    };
    struct simulation *simulation = sampled(STAIRS " START 1\n", NULL);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_eq(gpssvm_plot(simulation->vm, cases[i][0]), GPSSVM_REFUSED, "%s", cases[i][0]);
        assert_contains(gpssvm_message(simulation->vm), cases[i][1]);
    }
    simulation_free(simulation);
}

Test(series, memory_is_bounded_however_many_queues_and_reports)
{
    struct simulation *simulation =
        sampled(" GENERATE 1\n QUEUE XN1\n TERMINATE 1\n START 3000\n START 1\n START 1\n", NULL);

    cr_assert_eq(history_of(simulation, 2)->curves.count, MOST_FOLLOWED);
    cr_assert_eq(history_of(simulation, 0)->curves.count, 0);
    assert_contains(page_of(simulation), "Not drawn: 1,002 that came into use after");
    simulation_free(simulation);
}

Test(series, a_plot_added_on_resuming_starts_there)
{
    struct simulation *simulation = sampled(STAIRS " START 100\n", NULL);

    cr_assert_eq(gpssvm_run(simulation->vm, UINT64_MAX, 500), GPSSVM_AT_TIME);
    resume(simulation);
    cr_assert_eq(gpssvm_plot(simulation->vm, "C1"), GPSSVM_OK);
    cr_assert_eq(gpssvm_plot(simulation->vm, "C1"), GPSSVM_OK);

    const struct history *history = history_of(simulation, 0);
    cr_assert_eq(history->curves.count, 2);
    cr_assert(isnan(history->curves.at->values[62]) && history->curves.at->values[63] == 504);
    simulation_free(simulation);
}

static struct simulation *with_plot(const char *path, const char *source)
{
    struct simulation *simulation = simulation_load(path, source, NULL);

    cr_assert_eq(gpssvm_plot(simulation->vm, "W1+QA1+X1/(1+FR1)"), GPSSVM_OK, "%s: %s", path,
                 gpssvm_message(simulation->vm));
    return simulation;
}

static void check_sampling(const char *path, const char *source)
{
    struct simulation *plain = simulation_load(path, source, NULL);
    struct simulation *unbroken = with_plot(path, source), *broken = with_plot(path, source);

    for (uint64_t pause = 1; pause <= 6; pause++) {
        double clock = gpssvm_progress(broken->vm).clock;
        enum gpssvm_status status =
            gpssvm_run(broken->vm, pause * pause * pause, pause % 2 ? INFINITY : 1.5 * clock + 0.7);

        if (status != GPSSVM_PAUSED && status != GPSSVM_AT_TIME)
            break;
        resume(broken);
    }
    simulation_finish(plain);
    simulation_finish(unbroken);
    assert_same_outcome(plain, unbroken);
    cr_assert(strcmp(page_of(broken), page_of(unbroken)) == 0, "%s: the pages differ", path);
    simulation_free(plain);
    simulation_free(unbroken);
    simulation_free(broken);
}

ParameterizedTestParameters(series, change_no_result_and_ignore_pauses)
{
    return model_list();
}

ParameterizedTest(struct model_file *model, series, change_no_result_and_ignore_pauses)
{
    check_sampling(model->path, NULL);
}

Test(series, nor_in_random_models)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        char *source = random_model(seed);

        check_sampling("random.gps", source);
        free(source);
    }
}
