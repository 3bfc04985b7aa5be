/* The expected rows are GPSS World's layouts as printf formats, with figures worked out by hand. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "tests/cli/commands.h"

static json_t *results;

static void finish(void)
{
    json_decref(results);
    scratch_leave();
}

TestSuite(report, .init = scratch_enter, .fini = finish);

#define assert_rows(text, ...)                    \
    do {                                          \
        char rows[1024];                          \
        snprintf(rows, sizeof rows, __VA_ARGS__); \
        assert_contains(text, rows);              \
    } while (0)

static const char *text_of(const char *source)
{
    assemble(source);
    return expect(0, "gpssvm m.gbc").out;
}

/* The first report. */
static json_t *json_of(const char *command)
{
    json_error_t error;

    json_decref(results);
    results = json_loads(expect(0, command).out, JSON_REJECT_DUPLICATES, &error);
    cr_assert(results, "%s", error.text);
    return json_array_get(json_object_get(results, "reports"), 0);
}

#define JSON "gpssvm m.gbc --format json"

static json_t *cell(json_t *report, const char *section, size_t row, const char *key)
{
    return json_object_get(json_array_get(json_object_get(report, section), row), key);
}

static void assert_json(json_t *value, const char *expected)
{
    char text[1024] = "";

    json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_COMPACT);
    cr_assert_str_eq(text, expected);
}

/* Arrivals at 4 and 8 are served from 4 to 9 and from 9 to 14. */
static const char office[] = "Pool STORAGE 2\n"
                             "Stay TABLE M1,5,0.5,3\n"
                             "     GENERATE 4,,,2\n"
                             "     QUEUE Line\n"
                             "     SEIZE 7\n"
                             "     DEPART Line\n"
                             "     ENTER Pool\n"
                             "     ADVANCE 5\n"
                             "     LEAVE Pool\n"
                             "     RELEASE 7\n"
                             "     TABULATE Stay\n"
                             "Out  TERMINATE 1\n"
                             "     START 2\n";

Test(report, the_summary_names_and_blocks_have_the_original_layout)
{
    const char *text = text_of(office);

    assert_contains(text, "GPSS Simulation Report - m.gps\n");
    assert_contains(text, "Dialect:   world");
    assert_rows(text,
                "\n\n           START TIME           END TIME  BLOCKS  FACILITIES  STORAGES\n"
                "%21.3f%19.3f%6d%9d%11d\n\n\n              NAME                       VALUE  \n"
                "          %-24s%13.3f\n          %-24s%13.3f\n          POOL",
                0.0, 14.0, 10, 1, 1, "LINE", 10002.0, "OUT", 10.0);
    assert_rows(text, "\n%-16s %4d    %-12s %9d %13d %7d\n\n\nFACILITY", "OUT", 10, "TERMINATE", 2,
                0, 0);
    cr_assert_null(strstr(text, "USER CHAIN"), "a section without rows is left out");
}

Test(report, resources_have_the_original_layout)
{
    const char *text = text_of(office);

    assert_rows(text, "DELAY\n %-16s %5d %8.3f %11.3f %2d %8d %4d %4d %5d %6d\n", "7", 2, 10 / 14.0,
                5.0, 1, 0, 0, 0, 0, 0);
    assert_rows(text, "RETRY\n %-16s %4d %4d %6d %6d %9.3f %10.3f %10.3f %3d\n", "LINE", 1, 0, 2, 1,
                1 / 14.0, 0.5, 1.0, 0);
    assert_rows(text, "DELAY\n %-16s %4d %4d %3d %5d %8d %3d %8.3f %6.3f %4d %4d\n", "POOL", 2, 2,
                0, 1, 2, 1, 10 / 14.0, 5 / 14.0, 0, 0);
    assert_rows(text,
                "CUM.%%\n %-14s %8.3f %8.3f %27d\n"
                "%39s_  -%13.3f       %7d %8.2f\n"
                "%40.3f  -%13.3f       %7d %8.2f\n"
                "%40.3f  -  _%17s%7d %8.2f\n",
                "STAY", 5.5, 0.707, 0, "", 5.0, 1, 50.0, 5.0, 5.5, 0, 50.0, 5.5, "", 1, 100.0);
}

Test(report, json_has_every_section_at_full_precision)
{
    static const char *const empty[] = {
        "user_chains", "transaction_groups", "numeric_groups", "logic_switches",
        "savevalues",  "matrices",           "current_chain",  "future_chain",
    };

    assemble(office);
    json_t *report = json_of(JSON);
    assert_json(json_object_get(results, "dialect"), "\"world\"");
    assert_json(json_object_get(results, "rng"), "\"modern\"");
    assert_json(json_object_get(report, "clock"), "{\"start\":0.0,\"end\":14.0}");
    assert_json(
        json_array_get(json_object_get(report, "blocks"), 9),
        "{\"number\":10,\"name\":\"OUT\",\"type\":\"TERMINATE\",\"file\":\"m.gps\",\"line\":12,"
        "\"entries\":2,\"current\":0,\"retry\":0}");
    assert_json(cell(report, "facilities", 0, "name"), "null");
    cr_assert_eq(json_real_value(cell(report, "facilities", 0, "utilization")), 10 / 14.0);
    assert_json(json_array_get(cell(report, "tables", 0, "classes"), 0),
                "{\"lower\":null,\"upper\":5.0,\"frequency\":1,\"cumulative_percent\":50.0}");
    for (size_t i = 0; i < sizeof empty / sizeof empty[0]; i++)
        assert_json(json_object_get(report, empty[i]), "[]");
}

Test(report, groups_switches_and_user_chains_are_listed)
{
    const char *text = text_of(" GENERATE 2,,,1\n JOIN 1\n JOIN 2,5\n LOGIC S 3\n LINK 4,FIFO\n"
                               " GENERATE 8,,,1\n TERMINATE 1\n START 1\n");

    assert_rows(text, "AVE.TIME\n %-16s %5d %4d %10.3f %8d %5d %12.3f\n", "4", 1, 0, 0.75, 1, 1,
                6.0);
    assert_rows(text, "XACT GROUP          GROUP SIZE   RETRY\n %-16s %12d %7d\n", "1", 1, 0);
    assert_rows(text, "NUMERIC GROUP       GROUP SIZE   RETRY\n %-16s %12d %7d\n", "2", 1, 0);
    assert_rows(text, "LOGICSWITCH              VALUE   RETRY\n %-16s %12d %7d\n", "3", 1, 0);
}

#define RUN " GENERATE ,,,1\n TERMINATE 1\n START 1\n"

Test(report, values_are_exact_and_halves_round_away_from_zero)
{
    const char *text = text_of(" INITIAL X1,0\n INITIAL X2,9007199254740993\n INITIAL X3,0.0625\n"
                               " INITIAL X4,-0.3125\n INITIAL X5,10.0025\n INITIAL X6,10.0095\n"
                               " GENERATE ,,,12345\n QUEUE Line\n SEIZE 1\n ADVANCE 9\n TERMINATE\n"
                               " GENERATE 1\n TERMINATE 1\n START 1\n");

    assert_rows(text, "\n %-16s %9d %14s%28s\n", "1", 0, "0", "");
    assert_contains(text, " 9007199254740993.000 ");
    assert_contains(text, " 0.063 ");
    assert_contains(text, " -0.313 ");
    /* Both doubles are below the half, but the first only after its 17th digit. */
    assert_contains(text, " 10.003 ");
    assert_contains(text, " 10.009 ");
    assert_contains(text, " 12345      0  12345.000      1.000 ");
    assert_json(cell(json_of(JSON), "savevalues", 1, "value"), "9007199254740993");
}

Test(report, names_are_padded_by_their_width_on_the_screen)
{
    const char *text = text_of(" INITIAL X$Счёт,1\n INITIAL X$合計,2\n" RUN);

    assert_rows(text, "\n СЧЁТ%12s %9d %14.3f", "", 0, 1.0);
    assert_rows(text, "\n 合計%12s %9d %14.3f", "", 0, 2.0);
}

Test(report, strings_stay_text)
{
    const char *text = text_of(" INITIAL X1,\"a\x1B[2J%s{b}\\\"\n" RUN " SHOW X1\n");

    cr_assert_null(strchr(text, '\x1B'));
    assert_contains(text, " \"a\\x1B[2J%s{b}\\\" ");
    cr_assert_str_eq(json_string_value(cell(json_of(JSON), "savevalues", 0, "value")),
                     "a\x1B[2J%s{b}\\");
}

Test(report, a_matrix_shows_runs_of_zeros_as_a_note_and_nests_in_json)
{
    const char *text =
        text_of("Grid MATRIX ,2,3\n INITIAL MX$Grid(1,3),7\n INITIAL MX$Grid(2,1),1.5\n"
                "Cube MATRIX ,2,1,2\n INITIAL Cube,4\n" RUN);
    const char *zeros = "Intermediate Values are Zero.";

    assert_rows(text, "\n %-16s %4d\n%25s%s\n%25s%-14s %13.3f\n%25s%-14s %13.3f\n%25s%s\n CUBE",
                "GRID", 0, "", zeros, "", "(1,3)", 7.0, "", "(2,1)", 1.5, "", zeros);
    assert_rows(text, "%25s%-14s %13.3f\n\n", "", "(2,1,2)", 4.0);

    json_t *report = json_of(JSON);
    assert_json(cell(report, "matrices", 0, "values"), "[[0,0,7],[1.5,0,0]]");
    assert_json(cell(report, "matrices", 1, "values"), "[[[4,4]],[[4,4]]]");
}

Test(report, only_the_first_three_parameters_share_the_transactions_line)
{
    const char *text =
        text_of(" GENERATE ,,,1\n ASSIGN Load,9.5\n ASSIGN 2,6\n ADVANCE 50\n TERMINATE\n"
                " GENERATE ,,1,1\n ASSIGN 4,0\n ADVANCE 60\n TERMINATE\n"
                " GENERATE 10,,,1\n TERMINATE 1\n START 1\n");

    assert_rows(text,
                "VALUE\n%6d %4d %15.3f   %4d %6d %6d    %4d      %9.3f\n%48s    %-9s %9.3f\n"
                "%6d %4d %15.3f   %4d %6d %6d\n%48s    %4d      %9.3f\n",
                1, 0, 50.0, 1, 4, 5, 2, 6.0, "", "LOAD", 9.5, 2, 0, 61.0, 2, 8, 9, "", 4, 0.0);
    assert_json(cell(json_of(JSON), "future_chain", 1, "parameters"),
                "[{\"number\":4,\"name\":null,\"value\":0}]");
}

Test(report, a_long_chain_is_cut_unless_it_is_asked_for)
{
    const char *text = text_of(
        " GENERATE ,,,1005\n ADVANCE 9\n TERMINATE\n GENERATE 1,,,1\n TERMINATE 1\n START 1\n");

    assert_contains(text, "and 5 more");
    cr_assert_null(strstr(expect(0, "gpssvm m.gbc --no-chains").out, "FEC"));

    json_t *report = json_of(JSON);
    cr_assert_eq(json_array_size(json_object_get(report, "future_chain")), 1000);
    assert_json(json_object_get(report, "omitted"), "{\"current_chain\":0,\"future_chain\":5}");
    cr_assert_eq(json_array_size(json_object_get(json_of(JSON " --full-chains"), "future_chain")),
                 1005);
    assert_json(json_object_get(json_of(JSON " --no-chains"), "future_chain"), "[]");
}

Test(report, journal_lines_stand_between_the_reports_in_order)
{
    const char *at =
        text_of(" GENERATE 1\n TERMINATE 1\n SHOW 111\n START 1\n SHOW 222\n START 1\n SHOW 333\n");
    static const char *const order[] = { "111", "START TIME", "222", "START TIME", "333" };

    for (size_t i = 0; i < sizeof order / sizeof order[0]; i++) {
        assert_contains(at, order[i]);
        at = strstr(at, order[i]);
    }
    json_of(JSON);
    cr_assert_eq(json_array_size(json_object_get(results, "journal")), 3);
    cr_assert_eq(json_array_size(json_object_get(results, "reports")), 2);
}

Test(report, making_a_report_changes_nothing)
{
    const char *command =
        "gpssvm m.gbc --do 'START 20,NP' --do \"$BETWEEN\" --do 'START 20' | tail -n 12";

    assemble(
        " GENERATE 5,4\n QUEUE 1\n SEIZE 1\n DEPART 1\n ADVANCE 4,3\n RELEASE 1\n TERMINATE 1\n");
    setenv("BETWEEN", "REPORT", 1);
    const char *with = expect(0, command).out;
    setenv("BETWEEN", "SHOW 1", 1);
    assert_contains(with, "FEC XN");
    cr_assert_str_eq(expect(0, command).out, with);
}

Test(report, every_format_records_the_settings_through_resumptions)
{
    static const char *const formats[][3] = {
        { "text", "Setting:   GAP=3\n\n", "GAP=3\n           Setting:   GAP=2.5, from time 10\n" },
        { "json", "\"settings\": {\"GAP\": 2.5}",
          "{\"name\": \"GAP\", \"value\": 2.5, \"from\": 10.0, \"reports_before\": 1}" },
        { "csv", ",settings,GAP,value,3\n", ",settings,GAP,value_from/10,2.5\n" },
        { "html", "<dd>GAP=3</dd>", "from time 10</dt> <dd>GAP=2.5</dd>" },
    };

    assemble("Gap EQU 4\n GENERATE Gap\n TERMINATE 1\n START 2\n START 5\n");
    expect(0, "gpssvm m.gbc --set Gap=3 --stop-at 10 --checkpoint s");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *out =
            expect(0, line_of("gpssvm --resume s --set Gap=2.5 --format %s", formats[i][0])).out;

        assert_contains(out, formats[i][1]);
        assert_contains(out, formats[i][2]);
    }
    expect(0, "gpssvm m.gbc --set Gap=3 >whole && gpssvm --resume s --set Gap=3 | cmp - whole");
}
