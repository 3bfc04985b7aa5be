/* Runs that read different data are never averaged. */
#include <signal.h>

#include "tests/cli/background.h"
#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"

TestSuite(data, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

/* It ends at the number in the file. */
#define READER(name) \
    ONCE(" OPEN \"" name "\",,Done\n READ Delay,,Done\n ADVANCE P$Delay\nDone CLOSE\n")
#define EXPERIMENT "gpssexp m.gbc --quiet --metric clock/end --format csv --replications "

Test(data, a_checkpoint_is_refused_once_a_file_has_changed)
{
    static const char *const rows[][3] = {
        { "echo 10 > data.txt", "echo 99 > data.txt", "data.txt has changed" },
        { "echo 10 > data.txt", ": > data.txt", "data.txt has changed" },
        { "echo 10 > data.txt", "rm data.txt", "data.txt can no longer be read" },
        { ": > data.txt", "rm data.txt", "data.txt can no longer be read" },
        { ":", ": > data.txt", "data.txt has appeared" },
        { ":", "echo 99 > DATA.TXT", "data.txt has appeared" },
    };
    static const char *const variants[] = { "", "--rows", "--shard 1/1 -o shard" };

    assemble(READER("data.txt"));
    for (size_t i = 0; i < COUNT_OF(rows) * COUNT_OF(variants); i++) {
        const char *const *row = rows[i / COUNT_OF(variants)],
                          *variant = variants[i % COUNT_OF(variants)];

        expect(0, line_of("rm -f c *.txt *.TXT; %s; " EXPERIMENT
                          "5 --checkpoint c %s && cp c before && %s",
                          row[0], variant, row[1]));
        expect_refusal(line_of(EXPERIMENT "5 --checkpoint c %s", variant), row[2]);
        expect(0, line_of("cmp c before && rm -f *.txt *.TXT && %s && " EXPERIMENT
                          "5 --checkpoint c %s",
                          row[0], variant));
    }
}

Test(data, only_the_contents_count_wherever_the_folder_is)
{
    assemble(READER("in/data.txt"));
    expect(0, "mkdir -p a/in b/in; echo 10 | tee a/in/data.txt b/in/data.txt; touch b/other");
    expect(0, EXPERIMENT "5 --files a --checkpoint c");
    assert_contains(expect(0, EXPERIMENT "10 --files b --checkpoint c").out, "clock/end,10,10,0");
    expect_refusal("echo 99 > b/in/data.txt; " EXPERIMENT "20 --files b --checkpoint c",
                   "in/data.txt has changed");
}

Test(data, shards_of_different_data_do_not_merge)
{
    static const char *const rows[][2] = {
        { "echo 99 > data.txt", "data.txt has changed between 2 and 3" },
        { "rm data.txt", "data.txt has vanished between 2 and 3" },
    };

    assemble(READER("Data.txt"));
    expect(0, "echo 10 > data.txt; for i in 1 2 3; do " EXPERIMENT "6 --shard $i/3 -o $i; done");
    assert_contains(expect(0, "gpssexp --merge 1 2 3 --format csv").out, "clock/end,6,10,0");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        expect(0, line_of("%s; " EXPERIMENT "6 --shard 3/3 -o 3", rows[i][0]));
        expect_refusal("gpssexp --merge 2 3 1", rows[i][1]);
    }
}

Test(data, an_include_at_run_time_is_data_too)
{
    assemble(" GENERATE Gap\n TERMINATE 1\nEXPERIMENT Try() BEGIN\n DoCommand(\"INCLUDE "
             "\"\"gap.txt\"\"\");\n DoCommand(\"START 1\");\nEND;\n CONDUCT Try()\n");
    assert_contains(expect(0, "echo 'Gap EQU 7' > gap.txt; " EXPERIMENT "2 --checkpoint c").out,
                    "clock/end,2,7,");
    expect_refusal("echo 'Gap EQU 8' > gap.txt; " EXPERIMENT "3 --checkpoint c",
                   "gap.txt has changed");

    /* Beside the model, which is not where its data are. */
#define ELSEWHERE "cd away && gpssexp ../m.gbc --checkpoint c --replications "
    expect(0, "mkdir away && " ELSEWHERE "2");
    expect(0, ELSEWHERE "3");
    expect_refusal("echo 'Gap EQU 9' > gap.txt; " ELSEWHERE "4", "gap.txt has changed");
}

Test(data, a_change_in_the_middle_stops_it_and_spoils_nothing)
{
    assemble(READER("data.txt"));
    scratch_write("data.txt", "10\n");

    /* Its first save may have come before any run. */
    pid_t run = background_start(EXPERIMENT
                                 "1000000000000 --jobs 3 --checkpoint c --checkpoint-every 0.01");
    await("grep -q data.txt c");
    expect(0, "echo 99 > new && mv new data.txt");
    await("grep -q 'data.txt has changed during the experiment' err");
    cr_expect_eq(background_end(run, 0), 2);
    cr_expect_str_empty(scratch_read("out"));
    expect_refusal(EXPERIMENT "1000000000000 --checkpoint c", "data.txt has changed");
}

Test(data, a_file_that_made_the_first_run_fail_may_be_mended)
{
    assemble(READER("data.txt"));
    expect(1, "echo -5 > data.txt; " EXPERIMENT "4 --checkpoint c");
    assert_contains(expect(0, "echo 5 > data.txt; " EXPERIMENT "4 --checkpoint c").out,
                    "clock/end,4,5,0");
}

Test(data, the_bytes_of_a_shard_do_not_depend_on_which_file_was_read_first)
{
    assemble(ONCE(" OPEN (Catenate(RN1@20,\".txt\")),,Done\nDone CLOSE\n"));
    expect(0, "for i in $(seq 12); do echo $i > $i.txt; done; " EXPERIMENT
              "400 --shard 1/1 --jobs 1 -o one");
    expect(0, EXPERIMENT "400 --shard 1/1 --jobs 7 | cmp - one");
}
