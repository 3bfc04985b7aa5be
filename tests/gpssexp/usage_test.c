#include <string.h>

#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"

TestSuite(usage, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

#define ECHO "Aa EQU 1\nBb EQU 1\n" ONCE(" SAVEVALUE Seen,Aa\n SAVEVALUE Other,Bb\n")
#define SEEN "gpssexp m.gbc --replications 1 --rows --metric savevalues/seen/value "

Test(usage, a_sweep_takes_lists_and_ranges)
{
    static const char *const rows[][2] = {
        { "3,1,2", "3 1 2" },
        { "2..4", "2 3 4" },
        { "0.1..0.7:0.1", "0.1 0.2 0.3 0.4 0.5 0.6 0.7" },
        { "1..2:0.4", "1 1.4 1.8" },
        { "0.5..-0.5:-.5", "0.5 0 -0.5" },
        { "1, 10..30:10, (DUniform(1,7,7))", "1 10 20 30 7" },
    };

    assemble(ECHO);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *seen =
            expect(0,
                   line_of(SEEN "--sweep 'Aa=%s' | sed '1d; s/.*,//' | xargs echo -n", rows[i][0]))
                .out;

        cr_expect_str_eq(seen, rows[i][1]);
    }
}

Test(usage, sweeps_make_a_grid_whose_last_varies_fastest)
{
    assemble(ECHO);

    json_t *cells = cells_of("--replications 2 --sweep aa=1,2 --sweep Bb=0.5..1.5:0.5");
    cr_assert_eq(json_array_size(cells), 6);
    for (size_t cell = 0; cell < 6; cell++) {
        json_t *settings = json_object_get(json_array_get(cells, cell), "settings");
        double first = cell < 3 ? 1 : 2, second = 0.5 * (double)(cell % 3 + 1);

        cr_expect_eq(field(settings, "AA"), first);
        cr_expect_eq(field(settings, "BB"), second);
        cr_expect_eq(field(metric_of(cells, cell, "savevalues/SEEN/value"), "mean"), first);
        cr_expect_eq(field(metric_of(cells, cell, "savevalues/OTHER/value"), "mean"), second);
    }
}

Test(usage, mistakes_are_refused_with_their_cause)
{
    static const char *const rows[][2] = {
        { "--replications 0", "a whole number from 1" },
        { "--sweep Aa", "NAME=A,B,C" },
        { "--sweep Aa=1,,2", "a value is missing" },
        { "--sweep Aa=1..x", "FROM..TO" },
        { "--sweep Aa=1..9999999999999999999", "up to 18 digits" },
        { "--sweep Aa=1..5:0", "the step is 0" },
        { "--sweep Aa=5..1", "leads away" },
        { "--sweep Aa=0..1:0.000000001", "more than 10000 values" },
        { "--sweep Aa=1..200 --sweep Bb=1..200", "more than 10000 cells" },
        { "--sweep Aa=1 --sweep aA=2", "swept twice" },
        { "--sweep Aa=1 --set aa=2", "both swept and set" },
        { "--sweep Nothing=1,2", "cannot set NOTHING" },
        { "--sweep Aa=1,Typo", "unknown name TYPO" },
        { "--metric savevalues/sen/value", "nearest are:\n    savevalues/SEEN/value\n" },
        { "--confidence 95", "such as 5% or 0.95" },
        { "--precision 2%", "needs --metric" },
        { "--precision 2% --metric '*' --shard 1/2", "does not go with --shard" },
        { "--shard 0/2", "I from 1 to N" },
        { "--shard 3/2", "I from 1 to N" },
        { "--rng classic", "no independent streams" },
        { "--rows --format html", "csv or json" },
        { "--warmup -1", "a model time" },
        { "--files nowhere", "--files takes a folder" },
        { "-o m.gbc", "would overwrite the image" },
        { "--checkpoint m.gbc", "would overwrite the image" },
        { "--checkpoint m.gps", "is source text" },
        { "--checkpoint notes", "foreign file" },
        { "--checkpoint r -o r", "one file" },
        { "-o nowhere/r", "cannot write" },
        { "--merge", "--replications does not go with --merge" },
    };

    assemble(ECHO);
    scratch_write("notes", "not a checkpoint, but some text\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_refusal(line_of("gpssexp m.gbc --replications 2 %s", rows[i][0]), rows[i][1]);
    expect_refusal("gpssexp m.gbc", "--replications N is needed");
    expect_refusal("cp m.gps text.gbc; gpssexp text.gbc --replications 2", "not a GPSS image");
    cr_expect_str_eq(scratch_read("m.gps"), ECHO);
}

Test(usage, the_table_lines_up_its_figures)
{
    assemble(ECHO);
    cr_expect_str_eq(
        expect(0, "gpssexp - --replications 3 --sweep Aa=5,12.5 --metric '*seen/value' < m.gbc")
            .out,
        "Model         m.gps\n"
        "Replications  3 of each cell\n"
        "Confidence    95%\n"
        "Differences   paired, from AA=5\n"
        "\n"
        "savevalues/SEEN/value\n"
        "Cell           Mean         +/-   Std. dev.  Difference         +/-\n"
        "AA=5              5           0           0\n"
        "AA=12.5        12.5           0           0         7.5           0\n"
        "\n"
        "+/- 0 says only that no replication differed. Up to 63.2% of further ones could.\n");
}

Test(usage, csv_has_the_summary_or_the_rows)
{
    assemble(ECHO);
    expect(0, "gpssexp m.gbc --replications 2 --sweep Aa=5,-1 --metric '*seen/value' -o r.csv");
    cr_expect_str_eq(scratch_read("r.csv"),
                     "AA,key,replications,mean,std_dev,half_width,difference_mean,difference_std_"
                     "dev,difference_half_width,observations,difference_observations\n"
                     "5,savevalues/SEEN/value,2,5,0,0,,,,2,\n"
                     "-1,savevalues/SEEN/value,2,-1,0,0,-6,0,0,2,2\n");
    cr_expect_str_eq(
        expect(0, "gpssexp m.gbc --replications 2 --sweep Aa=5,-1 --metric '*seen/value' --rows")
            .out,
        "AA,replication,savevalues/SEEN/value\n5,1,5\n5,2,5\n-1,1,-1\n-1,2,-1\n");
}

Test(usage, every_format_records_the_settings_even_after_a_merge)
{
#define SHAPED                                                                                     \
    "gpssexp m.gbc --replications 2 --set Service=9 --set Service=0.5 --start 70 --do 'SHOW 1<2' " \
    "--seed 18446744073709551615 --ties fifo --warmup 3 --confidence 90% --metric clock/start "
#define CSV_HEADINGS ",SERVICE,start,command_1,seed,ties,warmup,confidence\n"
#define CSV_VALUES ",0.5,70,\"SHOW 1<2\",18446744073709551615,fifo,3,0.9\n"
    static const char *const formats[][3] = {
        { "", "Set           SERVICE=0.5\nStart         70\nCommand       SHOW 1<2\n",
          "Ties          fifo" },
        { "--format html", "SERVICE=0.5", "SHOW 1&lt;2" },
        { "--format json", "\"ties\": \"fifo\",\n  \"seed\": \"18446744073709551615\",",
          "\"settings\": {\"SERVICE\": 0.5},\n  \"start\": 70,\n  \"commands\": [\"SHOW 1<2\"]," },
        { "--format csv", CSV_HEADINGS, CSV_VALUES },
        { "--rows", CSV_HEADINGS, CSV_VALUES },
    };

    assemble(BANK);
    expect(0, SHAPED "--shard 1/1 -o shard");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *results = expect(0, line_of("%s%s", SHAPED, formats[i][0])).out;

        assert_contains(results, formats[i][1]);
        assert_contains(results, formats[i][2]);
        cr_expect_str_eq(expect(0, line_of("gpssexp --merge shard %s", formats[i][0])).out,
                         results);
    }
}

Test(usage, the_results_never_replace_the_work_of_another_run)
{
#define TWICE "gpssexp m.gbc --replications 2 "
    static const char *const rows[][2] = {
        { TWICE "-o c", "c is an experiment's checkpoint" },
        { TWICE "-o snapshot", "is a snapshot" },
        { TWICE "-o image", "is an image" },
        { TWICE "-o 1.gsh", "1.gsh is a shard" },
        { TWICE "--shard 2/2 -o 1.gsh", "--shard differs" },
        { TWICE "--shard 1/2 --seed 1 -o 1.gsh", "--seed differs" },
        { TWICE "--shard 1/2 -o c", "checkpoint" },
        { "gpssexp --merge 1.gsh 2.gsh -o c", "checkpoint" },
        { TWICE "--checkpoint 1.gsh", "a GPSS shard, not" },
        { TWICE "--checkpoint snapshot", "a GPSS snapshot, not" },
    };

    assemble(BANK);
    expect(0, TWICE "--checkpoint c && " TWICE "--shard 1/2 -o 1.gsh && " TWICE
                    "--shard 2/2 -o 2.gsh && "
                    "gpssvm m.gbc --checkpoint snapshot --stop-after 9 && cp m.gbc image");

    const char *before = expect(0, "cksum c 1.gsh snapshot image").out;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_refusal(rows[i][0], rows[i][1]);
    expect(0, TWICE "--shard 1/2 -o 1.gsh");
    cr_expect_str_eq(expect(0, "cksum c 1.gsh snapshot image").out, before);
}

Test(usage, a_swept_string_stays_text)
{
#define STRINGS "gpssexp m.gbc --replications 2 --sweep 'Aa=\"=1+2,3\",\"<script>\"' --format "
    assemble(ECHO);
    assert_contains(expect(0, STRINGS "csv").out, "\n\"'=1+2,3\",clock/end,");
    assert_contains(expect(0, STRINGS "json").out, "{\"AA\": \"<script>\"}");

    const char *page = expect(0, STRINGS "html").out;
    assert_contains(page, "&lt;script&gt;");
    cr_expect_null(strstr(page, "<script"));
}

Test(usage, a_page_has_charts_with_a_sweep_and_without)
{
    assemble(BANK);
    expect(0, "gpssexp m.gbc --replications 5 -o one.html");
    assert_contains(scratch_read("one.html"), "queues: average_time");
    assert_contains(scratch_read("one.html"), "<svg");
    expect(0, "gpssexp m.gbc --replications 5 --sweep Tellers=1..3 --metric '*/average_time' -o "
              "many.html");
    assert_contains(scratch_read("many.html"), "Difference from the first cell");
}

Test(usage, a_note_is_given_once)
{
    assemble(" GENERATE 1\n TERMINATE 1\n RMULT P1\n");

    const char *notes =
        expect(0, "gpssexp m.gbc --replications 500 2>&1 > /dev/null | cut -c1-21").out;
    cr_expect_str_eq(notes, "gpssexp: note: the mo\nRMULT is a command, w\n");
    cr_expect_str_empty(expect(0, "gpssexp m.gbc --replications 500 --quiet").err);
}

Test(usage, a_metric_ignores_letter_case_in_any_script)
{
    assemble("Касса STORAGE 2\n GENERATE 1\n TERMINATE 1\n START 1\n");
    assert_contains(expect(0, "gpssexp m.gbc --replications 2 --metric STORAGES/касса/Max").out,
                    "storages/КАССА/max");
}

Test(usage, a_checkpoint_that_cannot_be_saved_fails_but_keeps_the_results)
{
    assemble(" GENERATE 1\n TERMINATE 1\n START 1\n");

    const char *said = expect(0, "(ulimit -f 0; gpssexp m.gbc --replications 2 --quiet "
                                 "--checkpoint c; echo status $?) 2>&1 | cat")
                           .out;
    assert_contains(said, "cannot write the checkpoint c");
    assert_contains(said, "clock/end");
    assert_contains(said, "status 2");
}
