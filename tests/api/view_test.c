/* The live state as data. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/model_list.h"
#include "tests/support/process.h"
#include "tests/support/simulation.h"
#include "vm/gpssvm_view.h"

static struct simulation *simulation;
static struct gpssvm_view *view;

static void finish(void)
{
    gpssvm_view_free(view);
    if (simulation)
        simulation_free(simulation);
}

TestSuite(view, .fini = finish);

/* At 10.5, the first customer is being served, and nine wait. */
static const char shop[] = "Twice VARIABLE 2#Q$Line\n"
                           "Grid MATRIX ,2,3\n"
                           " GENERATE 1\n"
                           " ASSIGN Kind,\"tall\"\n"
                           " MSAVEVALUE Grid,2,1,XN1\n"
                           " JOIN Ages,XN1\n"
                           " QUEUE Line\n"
                           " SEIZE Desk\n"
                           " ADVANCE 20\n"
                           " RELEASE Desk\n"
                           " DEPART Line\n"
                           " TERMINATE 1\n"
                           " START 1\n SHOW 1\n SHOW 2\n SHOW 3\n START 1\n";

static void begin(const char *source, struct gpssvm_host host, double time)
{
    simulation = simulation_load("m.gps", source, &host);
    cr_assert_eq(gpssvm_plot(simulation->vm, "AC1#2"), GPSSVM_OK);
    gpssvm_run(simulation->vm, UINT64_MAX, time);
}

static struct gpssvm_table look(struct gpssvm_subject subject)
{
    gpssvm_view_free(view);
    cr_assert_eq(gpssvm_view(simulation->vm, subject, &view), GPSSVM_OK, "%s",
                 gpssvm_message(simulation->vm));
    return gpssvm_view_rows(view);
}

#define LOOK(list, ...) look((struct gpssvm_subject){ GPSSVM_LIST_##list, __VA_ARGS__ })

static void expect_refusal(struct gpssvm_subject subject, const char *why)
{
    gpssvm_view_free(view);
    cr_assert_eq(gpssvm_view(simulation->vm, subject, &view), GPSSVM_REFUSED);
    cr_expect_null(view);
    assert_contains(gpssvm_message(simulation->vm), why);
}

Test(view, a_section_has_typed_cells_and_outlives_the_vm)
{
    begin(shop, (struct gpssvm_host){ 0 }, 10.5);

    struct gpssvm_table queues = LOOK(QUEUES, .most = 0);
    simulation_free(simulation);
    simulation = NULL;
    cr_assert_eq(queues.row_count, 1);
    cr_expect_str_eq(queues.keys[1], "name");
    cr_expect_str_eq(gpssvm_cell(queues, 0, "name").text, "LINE");

    struct gpssvm_cell content = gpssvm_cell(queues, 0, "content");
    cr_expect(content.kind == GPSSVM_CELL_INTEGER && content.integer == 10 && content.real == 10);
    cr_expect_eq(gpssvm_cell(queues, 0, "average_content").kind, GPSSVM_CELL_REAL);
    cr_expect_eq(gpssvm_cell(queues, 0, "colour").kind, GPSSVM_CELL_NONE);
    cr_expect_eq(gpssvm_cell(queues, 1, "name").kind, GPSSVM_CELL_NONE);
    cr_expect_eq(gpssvm_cell(content.table, 0, "name").kind, GPSSVM_CELL_NONE);
}

Test(view, one_row_comes_with_its_chains_cut_short)
{
    begin(shop, (struct gpssvm_host){ 0 }, 10.5);
    cr_expect_eq(gpssvm_cell(LOOK(FACILITIES, .name = "desk", .most = 2), 0, "delay").integer, 9);

    struct gpssvm_table chains = gpssvm_view_chains(view);
    struct gpssvm_table waiting = gpssvm_cell(chains, 0, "transactions").table;
    cr_expect_str_eq(gpssvm_cell(chains, 0, "kind").text, "delay");
    cr_expect(chains.row_count == 1 && gpssvm_cell(chains, 0, "size").integer == 9);
    cr_expect(waiting.row_count == 2 && gpssvm_cell(waiting, 1, "number").integer == 3);
    cr_expect_str_eq(gpssvm_cell(waiting, 1, "entity_name").text, "DESK");
    cr_expect_str_eq(gpssvm_cell(gpssvm_cell(waiting, 1, "parameters").table, 0, "value").text,
                     "tall");

    cr_expect_str_eq(gpssvm_cell(LOOK(BLOCKS, .name = "5"), 0, "type").text, "QUEUE");
    cr_expect_eq(gpssvm_cell(gpssvm_view_chains(view), 0, "size").integer, 9);
    LOOK(NUMERIC_GROUPS, .name = "Ages", .most = 3);
    cr_expect_eq(
        gpssvm_cell(gpssvm_cell(gpssvm_view_chains(view), 0, "numbers").table, 2, "value").real, 3);
    cr_expect_eq(gpssvm_cell(LOOK(VARIABLES, .name = "twice"), 0, "line").integer, 1);
}

Test(view, a_transaction_has_its_place_and_relations)
{
    begin(shop, (struct gpssvm_host){ 0 }, 10.5);

    struct gpssvm_table first = LOOK(TRANSACTIONS, .name = "1");
    struct gpssvm_table relations = gpssvm_cell(first, 0, "relations").table;
    cr_expect_str_eq(gpssvm_cell(first, 0, "place").text, "future");
    cr_expect(gpssvm_cell(first, 0, "time").real == 21 && gpssvm_cell(first, 0, "mark").real == 1);
    cr_expect_str_eq(gpssvm_cell(relations, 0, "relation").text, "owns");
    cr_expect_str_eq(gpssvm_cell(relations, 1, "entity_class").text, "queue");

    struct gpssvm_table future = LOOK(FUTURE_CHAIN, .most = 1);
    cr_expect(future.row_count == 1 && future.omitted == 1);
    cr_expect_eq(gpssvm_cell(future, 0, "number").integer, 11);
}

Test(view, the_first_transactions_by_number_are_found_wherever_they_are_kept)
{
    begin(" GENERATE 1\n ADVANCE 200,200\n TERMINATE 1\n START 9999\n", (struct gpssvm_host){ 0 },
          2000);

    struct gpssvm_table all = LOOK(TRANSACTIONS, .most = SIZE_MAX);
    int64_t numbers[7];
    for (uint32_t row = 0; row < COUNT_OF(numbers); row++)
        numbers[row] = gpssvm_cell(all, row, "number").integer;

    struct gpssvm_table few = LOOK(TRANSACTIONS, .most = COUNT_OF(numbers));
    cr_assert_eq(all.row_count, gpssvm_transaction_count(simulation->vm));
    cr_assert(few.row_count == COUNT_OF(numbers) && few.omitted == all.row_count - few.row_count);
    for (uint32_t row = 0; row < few.row_count; row++)
        cr_expect_eq(gpssvm_cell(few, row, "number").integer, numbers[row]);
}

Test(view, the_journal_and_earlier_reports_stay_at_hand)
{
    begin(shop, (struct gpssvm_host){ 0 }, INFINITY);

    struct gpssvm_table lines = LOOK(JOURNAL, .most = 1, .lines_seen = 1);
    cr_expect(lines.row_count == 1 && lines.omitted == 1);
    cr_expect_eq(gpssvm_cell(lines, 0, "number").integer, 2);
    assert_contains(gpssvm_cell(lines, 0, "text").text, "2");
    cr_expect_eq(LOOK(JOURNAL, .most = 9, .lines_seen = 7).omitted, 0);

    struct gpssvm_table reports = LOOK(REPORTS, .most = 0);
    cr_expect(reports.row_count == 2 && gpssvm_cell(reports, 1, "lines_before").integer == 3);
    cr_expect_eq(gpssvm_cell(LOOK(CLOCK, .report = 1), 0, "end").real, 21);
    cr_expect_eq(gpssvm_cell(LOOK(CLOCK, .report = 0), 0, "end").real, 41);

    struct gpssvm_table grid = gpssvm_cell(LOOK(MATRICES, "Grid", .report = 1), 0, "values").table;
    cr_expect_eq(gpssvm_cell(grid, 0, "offset").integer, 3);
    cr_expect_geq(gpssvm_cell(grid, 0, "value").real, 20);

    struct gpssvm_table future = LOOK(FUTURE_CHAIN, .most = 0, .report = 1);
    cr_expect(future.row_count == 0 && future.omitted == 1);
}

Test(view, curves_reach_the_present)
{
    begin(shop, (struct gpssvm_host){ 0 }, 30.5);

    struct gpssvm_table curves = LOOK(SERIES, .most = 1);
    struct gpssvm_table samples = gpssvm_cell(curves, 0, "samples").table;
    cr_expect(curves.row_count == 1 && curves.omitted == 1);
    cr_expect_str_eq(gpssvm_cell(curves, 0, "name").text, "AC1#2");
    cr_expect_eq(gpssvm_cell(samples, samples.row_count - 1, "value").real,
                 2 * gpssvm_progress(simulation->vm).clock);

    samples = gpssvm_cell(LOOK(SERIES, "Line", 1, .report = 1), 0, "samples").table;
    cr_expect_eq(gpssvm_cell(samples, samples.row_count - 1, "time").real, 21);
    cr_expect_eq(gpssvm_cell(samples, samples.row_count - 1, "value").kind, GPSSVM_CELL_NONE);
    cr_expect_eq(gpssvm_cell(samples, samples.row_count - 2, "value").real, 20);
}

Test(view, what_stands_for_nothing_is_refused)
{
    begin(shop, (struct gpssvm_host){ 0 }, 30.5);
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_QUEUES, .name = "Row" },
                   "no queue Row now");
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_QUEUES, "7", .report = 1 },
                   "in that report");
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_SERIES, .name = "X1" }, "no curve of X1");
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_QUEUES, .report = 2 }, "no report 2");
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_CHAINS, .report = 1 }, "does not have");
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_SERIES + 1, .most = 0 }, "no such list");
    cr_expect_eq(gpssvm_list(simulation->vm,
                             (struct gpssvm_subject){ GPSSVM_LIST_CLOCK, .most = 0 }, stdout),
                 GPSSVM_REFUSED);
}

Test(view, a_run_that_has_used_up_its_memory_can_be_looked_at_in_parts)
{
    begin(" GENERATE 1\n LINK 1,FIFO\n START 1\n", (struct gpssvm_host){ .max_memory = 1 << 20 },
          INFINITY);
    cr_assert_eq(gpssvm_error_stop(simulation->vm).kind, GPSSVM_FAILURE_MEMORY);
    expect_refusal((struct gpssvm_subject){ GPSSVM_LIST_TRANSACTIONS, .most = SIZE_MAX }, "memory");
    cr_expect_eq(gpssvm_failure(simulation->vm).kind, GPSSVM_FAILURE_MEMORY);
    cr_expect_gt(gpssvm_cell(LOOK(BLOCKS, .most = 0), 1, "current").integer, 1000);
    cr_expect_eq(LOOK(TRANSACTIONS, .most = 50).row_count, 50);
    cr_expect_eq(LOOK(SERIES, .most = 50).row_count, 1);
}

static json_t *json_of_view(void)
{
    FILE *file = tmpfile();

    gpssvm_view_write_json(view, file);
    rewind(file);

    json_t *json = json_loadf(file, 0, NULL);
    fclose(file);
    cr_assert(json);
    return json;
}

Test(view, its_json_has_the_rows_of_the_results)
{
    static const char *const keys[] = {
        [GPSSVM_LIST_NAMES] = "names",           [GPSSVM_LIST_BLOCKS] = "blocks",
        [GPSSVM_LIST_FACILITIES] = "facilities", [GPSSVM_LIST_QUEUES] = "queues",
        [GPSSVM_LIST_MATRICES] = "matrices",
    };

    begin(shop, (struct gpssvm_host){ 0 }, 0);
    simulation_finish(simulation);
    for (enum gpssvm_list list = 0; list < COUNT_OF(keys); list++) {
        for (uint32_t report = 0; keys[list] && report <= 2; report += 2) {
            look((struct gpssvm_subject){ list, .report = report });

            json_t *json = json_of_view();
            cr_expect(
                json_equal(json_object_get(json, "rows"), simulation_find(simulation, keys[list])),
                "%s", keys[list]);
            json_decref(json);
        }
    }
}

/* From malloc. Empty if the run has failed. */
static char *snapshot_of(struct gpssvm *vm, size_t *size)
{
    char *bytes;
    FILE *out = open_memstream(&bytes, size);

    gpssvm_save(vm, out);
    fclose(out);
    return bytes;
}

static void assert_same_state(struct gpssvm *a, struct gpssvm *b, const char *path)
{
    size_t a_size, b_size;
    char *a_bytes = snapshot_of(a, &a_size), *b_bytes = snapshot_of(b, &b_size);

    cr_assert(a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0, "%s", path);
    free(a_bytes);
    free(b_bytes);
}

ParameterizedTestParameters(view, looking_changes_no_snapshot)
{
    return model_list();
}

ParameterizedTest(struct model_file *model, view, looking_changes_no_snapshot)
{
    struct simulation *unseen = simulation_load(model->path, NULL, NULL);

    simulation = simulation_load(model->path, NULL, NULL);
    gpssvm_keep_series(unseen->vm);
    gpssvm_keep_series(simulation->vm);
    for (uint64_t entries = 1; entries < 3000; entries *= 3) {
        cr_assert_eq(gpssvm_run(simulation->vm, entries, INFINITY),
                     gpssvm_run(unseen->vm, entries, INFINITY));
        for (enum gpssvm_list list = 0; list <= GPSSVM_LIST_SERIES; list++)
            look((struct gpssvm_subject){ list, .most = 5 });
        assert_same_state(simulation->vm, unseen->vm, model->path);
    }
    simulation_free(unseen);
}
