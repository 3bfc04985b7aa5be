/* Error stops and refusals as data, and the words in which the library names a remedy. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/process.h"
#include "tests/support/simulation.h"

TestSuite(failure, .init = scratch_enter, .fini = scratch_leave);

static struct simulation *run_with(struct gpssvm_host host, const char *source)
{
    struct simulation *simulation = simulation_load("m.gps", source, &host);

    simulation_finish(simulation);
    return simulation;
}

static void expect_json_error(const struct simulation *simulation, const char *text)
{
    json_t *expected = json_loads(text, 0, NULL);

    cr_expect(json_equal(simulation_find(simulation, "error"), expected), "%s", simulation->json);
    json_decref(expected);
}

Test(failure, an_error_stop_has_its_place_and_outlasts_later_refusals)
{
    struct simulation *simulation =
        run_with((struct gpssvm_host){ 0 }, " GENERATE 4\n\n ADVANCE -2\n START 1\n");
    struct gpssvm_failure stop = gpssvm_failure(simulation->vm);

    cr_expect_eq(stop.kind, GPSSVM_FAILURE_MODEL);
    cr_expect_str_eq(stop.message, "the time increment -2 is negative");
    cr_expect_str_eq(stop.file, "m.gps");
    cr_expect(stop.line == 3 && stop.block == 2 && stop.transaction == 1 && stop.clock == 4);
    cr_expect_null(stop.procedure);
    expect_json_error(simulation, "{\"message\": \"the time increment -2 is negative\", \"file\": "
                                  "\"m.gps\", \"line\": 3, \"block\": 2, \"transaction\": 1, "
                                  "\"clock\": 4.0}");

    cr_assert_eq(gpssvm_start(simulation->vm, 0), GPSSVM_REFUSED);

    struct gpssvm_failure refusal = gpssvm_failure(simulation->vm);
    cr_expect_eq(refusal.kind, GPSSVM_FAILURE_REQUEST);
    cr_expect_str_eq(refusal.message, gpssvm_message(simulation->vm));
    cr_expect(!refusal.file && !refusal.line && !refusal.block && isnan(refusal.clock));
    cr_expect_eq(gpssvm_error_stop(simulation->vm).line, 3);
    simulation_free(simulation);
}

Test(failure, a_command_has_no_block_and_a_procedure_has_a_line_of_its_own)
{
    struct simulation *simulation =
        run_with((struct gpssvm_host){ 0 },
                 "PROCEDURE Half(Whole) BEGIN\n RETURN 1/Whole;\nEND;\n SHOW Half(0)\n");
    struct gpssvm_failure stop = gpssvm_error_stop(simulation->vm);

    cr_expect(stop.line == 4 && stop.procedure_line == 2);
    cr_expect_str_eq(stop.procedure, "HALF");
    cr_expect_str_eq(stop.procedure_file, "m.gps");
    cr_expect(json_is_null(simulation_find(simulation, "error/block")));
    cr_expect(json_is_null(simulation_find(simulation, "error/transaction")));
    simulation_free(simulation);
}

Test(failure, a_run_that_succeeds_has_none)
{
    struct simulation *simulation = simulation_run(" GENERATE 1\n TERMINATE 1\n START 1\n");

    cr_expect_eq(gpssvm_error_stop(simulation->vm).kind, GPSSVM_FAILURE_NONE);
    cr_expect_null(simulation_find(simulation, "error"));
    simulation_free(simulation);
}

static enum gpssvm_urge give_up(void *context)
{
    (void)context;
    return GPSSVM_GIVE_UP;
}

#define ENDLESS "PROCEDURE Spin() WHILE (1) DO Turn = 1;\n SHOW Spin()\n"
#define OPENING(name) " GENERATE 1\n OPEN \"" name "\"\n TERMINATE 1\n START 1\n"

Test(failure, each_cause_has_its_kind)
{
    static const struct {
        enum gpssvm_failure_kind kind;
        const char *source;
        struct gpssvm_host host;
    } cases[] = {
        { GPSSVM_FAILURE_MEMORY,
          " GENERATE 1\n LINK 1,FIFO\n START 1\n",
          { .max_memory = 1 << 20 } },
        { GPSSVM_FAILURE_MEMORY, OPENING("large.txt"), { .max_memory = 1 << 20 } },
        { GPSSVM_FAILURE_STALL, ENDLESS, { .max_stall = 100 } },
        { GPSSVM_FAILURE_GIVEN_UP, ENDLESS, { .urge = give_up } },
        { GPSSVM_FAILURE_EMPTY_CHAINS, " GENERATE ,,,1\n TERMINATE 1\n START 2\n", { 0 } },
        { GPSSVM_FAILURE_FILE_REFUSED, OPENING("../out of memory"), { 0 } },
        { GPSSVM_FAILURE_FILE, OPENING("missing.txt"), { 0 } },
    };

    process_run("yes | head -c 2000000 >large.txt");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct simulation *simulation = run_with(cases[i].host, cases[i].source);

        cr_expect_eq(gpssvm_error_stop(simulation->vm).kind, cases[i].kind, "%s",
                     simulation->message);
        assert_contains(simulation->message, gpssvm_error_stop(simulation->vm).message);
        simulation_free(simulation);
    }
}

/* Loads the model again, for a host of its own. */
static struct gpssvm *reload(const char *source, struct gpssvm_host host, size_t bytes_cut,
                             struct gpssvm_options options)
{
    struct simulation *simulation = simulation_load("m.gps", source, NULL);
    struct gpssvm *vm = gpssvm_create(&host);

    gpssvm_load(vm, simulation->image, simulation->image_size - bytes_cut, &options);
    simulation_free(simulation);
    return vm;
}

Test(failure, loading_tells_damage_from_a_lack_of_memory)
{
    struct gpssvm *damaged =
        reload(ENDLESS, (struct gpssvm_host){ 0 }, 1, (struct gpssvm_options){ 0 });
    struct gpssvm *cramped =
        reload(ENDLESS, (struct gpssvm_host){ .max_memory = 100 }, 0, (struct gpssvm_options){ 0 });

    cr_expect_eq(gpssvm_failure(damaged).kind, GPSSVM_FAILURE_DAMAGED);
    cr_expect_eq(gpssvm_failure(cramped).kind, GPSSVM_FAILURE_MEMORY);
    gpssvm_destroy(damaged);
    gpssvm_destroy(cramped);
}

Test(failure, a_remedy_is_in_the_words_of_the_host_or_else_in_neutral_ones)
{
    static const char *const words[][2] = { { NULL, "longer, or the warm-up shorter" },
                                            { "Settling time", "or Settling time shorter" } };

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        struct gpssvm *vm = reload(" GENERATE 1\n TERMINATE 1\n START 1\n",
                                   (struct gpssvm_host){ .words.warmup = words[i][0] }, 0,
                                   (struct gpssvm_options){ .warmup = 9 });

        cr_expect_eq(gpssvm_run(vm, UINT64_MAX, INFINITY), GPSSVM_ERROR_STOP);
        cr_expect_eq(gpssvm_failure(vm).kind, GPSSVM_FAILURE_WARMUP);
        assert_contains(gpssvm_failure(vm).message, words[i][1]);
        gpssvm_destroy(vm);
    }
}

Test(failure, no_library_holds_the_name_of_an_option)
{
    process_run("for program in gpssasm gpssvm gpssexp gpssdis; do $program --help; done |"
                "grep -oE -e '--[a-z][a-z-]+' | sort -u >options");
    assert_contains(process_run("grep -aoF -f options \"$GPSS_BIN/gpssvm\"").out, "--max-stall");

    struct process found = process_run("grep -aoF -f options \"$GPSS_BIN\"/libgpss*.a");
    cr_expect_eq(found.status, 1, "%s%s", found.out, found.err);
}
