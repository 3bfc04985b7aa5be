#include "tests/debug/sessions.h"

TestSuite(trace, .init = scratch_enter, .fini = scratch_leave);

static const char *traced(const char *options)
{
    return expect(0, line_of("gpssvm m.gbc -o r --trace - %s | awk '!/^#/ { $1 = $1; print }'",
                             options))
        .out;
}

Test(trace, has_a_line_of_seven_columns_for_each_entry)
{
    assemble(SHOP);
    cr_assert_str_eq(traced("--stop-at 25"), "10 1 1 GENERATE - 1 m.gps\n"
                                             "10 1 2 QUEUE - 2 m.gps\n"
                                             "10 1 3 SEIZE SERVE 3 m.gps\n"
                                             "10 1 4 DEPART - 4 m.gps\n"
                                             "10 1 5 ADVANCE - 5 m.gps\n"
                                             "20 2 1 GENERATE - 1 m.gps\n"
                                             "20 2 2 QUEUE - 2 m.gps\n"
                                             "25 1 6 RELEASE - 6 m.gps\n"
                                             "25 2 3 SEIZE SERVE 3 m.gps\n"
                                             "25 1 7 TERMINATE - 7 m.gps\n"
                                             "25 2 4 DEPART - 4 m.gps\n"
                                             "25 2 5 ADVANCE - 5 m.gps\n");
}

Test(trace, filters_include_their_ends)
{
    assemble(SHOP);
    cr_assert_str_eq(traced("--trace-from 20 --trace-until 20"),
                     "20 2 1 GENERATE - 1 m.gps\n20 2 2 QUEUE - 2 m.gps\n");
    cr_assert_str_eq(traced("--trace-xn 1,4-9 --trace-from 25 --trace-until 49 | grep -v QUEUE"),
                     "25 1 6 RELEASE - 6 m.gps\n25 1 7 TERMINATE - 7 m.gps\n"
                     "40 4 1 GENERATE - 1 m.gps\n");
}

Test(trace, a_range_is_that_part_of_the_whole)
{
    assemble(RANDOM_SHOP " START 500\n CLEAR\n START 500\n");
    expect(0, "gpssvm m.gbc -o r --trace all && "
              "gpssvm m.gbc -o r --trace part --trace-from 2000 --trace-until 3000 && "
              "awk '/^#/ || ($1 >= 2000 && $1 <= 3000)' all | cmp - part");
}

Test(trace, goes_on_in_a_resumed_run)
{
    assemble(RANDOM_SHOP " START 100\n");
    expect(0, "gpssvm m.gbc -o r --trace all && "
              "gpssvm m.gbc -o r --trace one --stop-after 301 --checkpoint s && "
              "gpssvm --resume s -o r --trace two && sed 1d two | cat one - | cmp - all");
}

Test(trace, ends_where_an_error_stop_came)
{
    assemble(" GENERATE 5\n RELEASE Idle\n TERMINATE 1\n START 1\n");
    expect(1, "gpssvm m.gbc --trace t");
    cr_assert_eq(occurrences(scratch_read("t"), "m.gps"), 1);
}

Test(trace, overwrites_no_input_and_no_other_output)
{
    assemble(SHOP);
    scratch_write("more.txt", " SHOW 1\n");
    expect_refusal("gpssvm m.gbc --trace ./m.gbc", "would overwrite the image");
    expect_refusal("gpssvm m.gbc --trace r -o r", "the trace and the results");
    expect_refusal("gpssvm m.gbc --trace - --format json", "the trace and the results");
    expect_refusal("gpssvm m.gbc --trace s --checkpoint s", "the trace and the checkpoint");
    expect_refusal("gpssvm m.gbc --trace more.txt --do 'INCLUDE \"more.txt\"'", "would overwrite");
    expect_refusal("gpssvm m.gbc --trace nowhere/t", "cannot write nowhere/t");
}

Test(trace, is_reserved_from_the_model)
{
    assemble(" GENERATE ,,,1\n OPEN \"t\"\n WRITE \"mine\"\n CLOSE\n TERMINATE 1\n START 1\n");
    expect(1, "gpssvm m.gbc --files . --trace t");
    cr_assert_eq(occurrences(scratch_read("t"), "mine"), 0);
}

Test(trace, a_failed_write_keeps_the_results)
{
    assemble(RANDOM_SHOP " START 1000\n");

    struct process process = expect(2, "gpssvm m.gbc --trace /dev/full");
    assert_contains(process.err, "cannot write /dev/full: No space left");
    assert_contains(process.out, "CLERK");
}

Test(trace, refuses_senseless_filters)
{
    assemble(SHOP);
    expect_refusal("gpssvm m.gbc --trace-from 5", "need --trace");
    expect_refusal("gpssvm m.gbc --trace-from 0", "need --trace");
    expect_refusal("gpssvm m.gbc --trace t --trace-from 5 --trace-until 4", "later than");
    expect_refusal("gpssvm m.gbc --trace t --trace-xn 5-3", "numbers and ranges");
    expect_refusal("gpssvm m.gbc --trace t --trace-xn 1,", "numbers and ranges");
}

Test(trace, a_selection_may_be_in_any_order_and_overlap)
{
    assemble(" GENERATE 1\n TERMINATE 1\n START 12\n");
    cr_assert_str_eq(expect(0,
                            "gpssvm m.gbc -o /dev/null --trace - --trace-xn 11,3-6,1,4-5,6-8,11 | "
                            "awk '$4 == \"GENERATE\" { printf \"%s \", $2 }'")
                         .out,
                     "1 3 4 5 6 7 8 11 ");
}
