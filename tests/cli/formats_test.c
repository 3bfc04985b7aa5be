/* The writers, on results that are hard to come by from the command line. */
#include "vm/report/write.h"

#include <criterion/criterion.h>
#include <math.h>

#include "common/cli/shared_options.h"
#include "tests/support/process.h"

static struct memory memory;
static struct results results;
static const struct run_description run = { .model = "m.gps",
                                            .dialect = DIALECT_PC,
                                            .words = VM_OPTION_WORDS };

static void finish(void)
{
    memory_release(&memory);
}

TestSuite(formats, .fini = finish);

static const char *written_as(enum gpssvm_format format)
{
    enum { SIZE = 4096 };
    char *text = memory_zeroed(&memory, SIZE, 1);
    FILE *out = fmemopen(text, SIZE - 1, "w");

    if (format == GPSSVM_FORMAT_JSON)
        results_write_json(&results, &run, out);
    else
        results_write_text(&results, &run, out);
    fclose(out);
    return text;
}

static void add_report(enum report_cause cause, double end)
{
    struct report report = { .cause = cause };
    struct report_table *clock = &report.sections[SECTION_CLOCK];

    vector_push(&memory, &clock->cells, (struct cell){ .kind = CELL_REAL, .real = -0.0 });
    vector_push(&memory, &clock->cells, (struct cell){ .kind = CELL_REAL, .real = end });
    vector_push(&memory, &results.reports, report);
}

Test(formats, no_results_are_still_valid_json)
{
    assert_contains(written_as(GPSSVM_FORMAT_JSON), "\"journal\": [],\n  \"reports\": []\n}\n");
    cr_assert_str_empty(written_as(GPSSVM_FORMAT_TEXT));
}

Test(formats, bytes_that_are_not_utf8_are_escaped)
{
    results_add_line(&memory, &results, "Ж\xFF\"");
    cr_assert_str_eq(written_as(GPSSVM_FORMAT_TEXT), "Ж\\xFF\"\n");
    assert_contains(written_as(GPSSVM_FORMAT_JSON), "\"Ж\\\\xFF\\\"\"");
}

Test(formats, a_run_stopped_early_is_marked)
{
    add_report(REPORT_STOPPED_EARLY, 3);
    assert_contains(written_as(GPSSVM_FORMAT_TEXT), "INCOMPLETE: the run was stopped early.\n");
    assert_contains(written_as(GPSSVM_FORMAT_JSON), "\"status\": \"stopped_early\"");
}

Test(formats, zero_has_no_sign_in_text_and_an_overflow_is_null_in_json)
{
    add_report(REPORT_COMPLETE, INFINITY);
    assert_contains(written_as(GPSSVM_FORMAT_TEXT), "STORAGES\n                0.000 ");
    assert_contains(written_as(GPSSVM_FORMAT_JSON), "\"end\": null");
}
