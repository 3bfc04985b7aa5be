/* However the work is divided or interrupted, the results are the same. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/cli/background.h"
#include "tests/gpssexp/experiments.h"
#include "tests/support/time_limit.h"

TestSuite(work, .init = scratch_enter, .fini = experiments_leave, .timeout = TIME_LIMIT);

/* Each replication has savevalues of its own choosing. */
#define SCATTERED BANK " GENERATE 20\n SAVEVALUE (1+RN3@9),AC1\n TERMINATE\n"
#define EXPERIMENT "gpssexp m.gbc --replications 101 --sweep Tellers=1..3 --seed 4 "
#define METRICS "--metric 'savevalues/*' --metric 'queues/*' "

Test(work, the_bytes_do_not_depend_on_jobs)
{
    static const char *const variants[] = {
        "--format json",
        METRICS "--format html",
        METRICS "--rows",
        "--metric '*/utilization' --precision 5% --format json",
    };

    assemble(SCATTERED);
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const char *alone = expect(0, line_of(EXPERIMENT "--jobs 1 %s", variants[i])).out;

        for (unsigned jobs = 2; jobs < 30; jobs *= 3)
            cr_expect_str_eq(expect(0, line_of(EXPERIMENT "--jobs %u %s", jobs, variants[i])).out,
                             alone);
    }
}

Test(work, merged_shards_give_the_bytes_of_one_run)
{
    static const char *const outputs[] = { "", "--format json", "--format csv", "--format html",
                                           "--rows" };

    assemble(SCATTERED);
    expect(0, "for i in 1 2 3 4; do " EXPERIMENT METRICS
              "--confidence 90% --jobs $i --shard $i/4 -o $i.gsh || exit; done");
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *whole =
            expect(0, line_of(EXPERIMENT METRICS "--confidence 90%% %s", outputs[i])).out;

        cr_expect_str_eq(
            expect(0, line_of("gpssexp --merge 3.gsh 1.gsh - 2.gsh %s < 4.gsh", outputs[i])).out,
            whole);
    }
    expect(0,
           EXPERIMENT METRICS "--confidence 90% --jobs 1 --shard 4/4 --format json | cmp - 4.gsh");
}

Test(work, there_may_be_more_shards_than_replications)
{
    assemble(BANK);
    expect(0, "for i in 1 2 3 4 5; do gpssexp m.gbc --replications 2 --shard $i/5 -o $i.gsh || "
              "exit; done");
    cr_expect_str_eq(expect(0, "gpssexp --merge *.gsh").out,
                     expect(0, "gpssexp m.gbc --replications 2").out);
}

Test(work, shards_that_do_not_belong_together_are_refused)
{
    static const char *const strangers[][2] = {
        { "--seed 5", "--seed differs" },
        { "--warmup 1", "--warmup differs" },
        { "--start 9", "--start differs" },
        { "--set Service=2", "--set differs" },
        { "--do 'SHOW 1'", "--do differs" },
        { "--replications 9", "--replications differs" },
        { "--sweep Service=1", "--sweep differs" },
        { "--shard 2/3", "the number of shards differs" },
    };

    assemble(BANK);
    expect(0, EXPERIMENT "--shard 1/2 -o 1 && " EXPERIMENT "--shard 2/2 -o 2 && cp 1 copy");
    expect_refusal("gpssexp --merge 1", "shard 2/2 is missing");
    expect_refusal("gpssexp --merge 1 2 copy", "shard 1/2 is repeated: in 1 and in copy");
    expect_refusal("gpssexp --merge 1 m.gbc", "a GPSS image, not a GPSS shard");
    expect_refusal("gpssexp --merge 1 2 -o 2", "would overwrite the shard");
    expect_refusal("head -c 100 2 | gpssexp --merge 1 -", "truncated shard");
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        expect_refusal(line_of(EXPERIMENT "--shard 2/2 %s | gpssexp --merge 1 -", strangers[i][0]),
                       strangers[i][1]);
    assemble(SCATTERED);
    expect_refusal(EXPERIMENT "--shard 2/2 | gpssexp --merge 1 -", "the model differs");
}

Test(work, the_recipe_for_gnu_parallel_gives_the_same_bytes)
{
#define AWKWARD "m.gbc --replications 20 --sweep 'Service=(1/2), 1' --metric '*/average_time'"
    assemble(BANK);
    cr_expect_str_eq(
        expect(0, "HOME=$PWD \"$GPSS_ROOT\"/tools/recipes/parallel 3 'my shards' " AWKWARD).out,
        expect(0, "gpssexp " AWKWARD).out);
}

Test(work, the_recipe_for_gnu_parallel_keeps_the_output_and_expands_nothing)
{
#define BRACES \
    "m.gbc --replications 4 --set \"Motto=\\\"{} {= 1 =} {#} it's \\$HOME\\\"\" --do 'SHOW 1\n' "
    static const char *const outputs[] = { "--format json", "--rows --fo=json",
                                           "--quiet -o 'r {}.csv'; cat r*", "-or.html; cat r*" };

    assemble("Motto EQU 0\n" BANK);
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *whole =
            expect(0, line_of("gpssexp " BRACES "%s; rm -rf r* s*", outputs[i])).out;

        cr_expect_str_not_empty(whole);
        cr_expect_str_eq(
            expect(0, line_of("HOME=$PWD \"$GPSS_ROOT\"/tools/recipes/parallel 2 's{}' " BRACES
                              "%s; rm -r 's{}'; rm -f r*",
                              outputs[i]))
                .out,
            whole);
    }
}

/* Runs the tasks one by one, and has room for three. */
#define SBATCH                                                                               \
    "#!/bin/sh\n"                                                                            \
    "last=1\n"                                                                               \
    "while [ \"$1\" != /dev/stdin ]; do [ \"$1\" = --array ] && last=${2#1-}; shift; done\n" \
    "shift; cat > job; [ $last -le 3 ] || exit 1\n"                                          \
    "for task in $(seq $last); do SLURM_ARRAY_TASK_ID=$task sh job \"$@\" || exit; done\n"   \
    "echo 7\n"

Test(work, the_recipe_for_slurm_keeps_within_the_limit_of_an_array)
{
#define SLURM \
    "PATH=$PWD:$PATH MOST_TASKS=3 \"$GPSS_ROOT\"/tools/recipes/slurm 8 'my shards' " AWKWARD
    assemble(BANK);
    scratch_write("sbatch", SBATCH);
    expect(0, "chmod +x sbatch && " SLURM);
    cr_expect_str_eq(scratch_read("my shards/results.json"),
                     expect(0, "gpssexp " AWKWARD " --format json").out);
    expect_refusal(SLURM " -o lost.csv", "the results go to my shards");
}

/* About one replication in twenty releases what it does not own. */
#define FRAGILE                                                                              \
    "Risk EQU 0\nMotto EQU \"\"\n GENERATE 1\n TEST L (Uniform(1,0,1)),Risk,Safe\n RELEASE " \
    "Desk\nSafe TERMINATE 1\n"

Test(work, the_first_error_stop_fails_the_experiment_and_can_be_repeated)
{
#define RISKY                                                                                    \
    "gpssexp 'my m.gbc' --replications 900 --sweep Risk=0,0.01 --seed 3 --start 5 --warmup 0.5 " \
    "--set \"Motto=\\\"it's \\$HOME\\\"\" --do 'SHOW Motto' -o results "
    assemble(FRAGILE);

    struct process failed = expect(1, "cp m.gbc 'my m.gbc'; " RISKY "--jobs 1");
    assert_contains(failed.err, "with RISK=0.01 failed");
    cr_expect_str_eq(expect(1, RISKY "--jobs 7").err, failed.err);
    expect(1, "test -e results");

    struct process again = expect(1, strstr(failed.err, "    gpssvm "));
    assert_contains(again.err, "m.gps:5: error:");
    assert_contains(failed.err, again.err);
}

Test(work, a_replication_that_needs_most_of_the_memory_gets_it)
{
    assemble("Big MATRIX ,500,500\n" ONCE("")); /* 4 MB */
    assert_contains(expect(0, "gpssexp m.gbc --replications 8 --jobs 4 --max-memory 6M").err,
                    "going on with --jobs 1");
    assert_contains(expect(1, "gpssexp m.gbc --replications 8 --jobs 4 --max-memory 1M").err,
                    "--max-memory 1048576");
}

Test(work, its_own_tables_keep_to_the_limit_of_memory)
{
#define TIGHT "gpssexp m.gbc --max-memory 4M --replications "
    assemble("Grid MATRIX ,1,300\n" ONCE(
        " ASSIGN 1,300\nMore MSAVEVALUE Grid,1,P1,(Uniform(1,0,1))\n LOOP 1,More\n"));
    expect(0, TIGHT "1000 && " TIGHT "100 --rows");
    expect_refusal(TIGHT "1000 --rows", "raise --max-memory");
    expect(0, "gpssexp m.gbc --replications 1000 --shard 1/1 -o shard");
    expect_refusal("gpssexp --merge shard --max-memory 1M", "raise --max-memory");
}

/* It adds a line to the shared file's, and counts the lines that it then finds. */
#define LOGGING                                                                      \
    "Tag EQU 0\n" ONCE(                                                              \
        " OPEN \"logs/a.txt\"\n SEEK 99\n WRITE Tag\n CLOSE\n OPEN \"logs/a.txt\"\n" \
        "More READ 1,,Done\n SAVEVALUE Lines+,1\n TRANSFER ,More\nDone CLOSE\n")

Test(work, each_replication_writes_in_a_folder_of_its_own)
{
    assemble(LOGGING);
    expect(0, "mkdir -p f/logs && echo shared > f/logs/a.txt");
    for (unsigned again = 0; again < 2; again++) {
        json_t *cells = cells_of("--replications 3 --files f --sweep Tag=7,8");

        cr_expect_eq(field(metric_of(cells, 1, "savevalues/LINES/value"), "mean"), 2);
        cr_expect_str_eq(scratch_read("f/cell-1/replication-3/logs/a.txt"), "shared\r\n7\r\n");
        cr_expect_str_eq(scratch_read("f/cell-2/replication-1/logs/a.txt"), "shared\r\n8\r\n");
    }
    cr_expect_str_eq(scratch_read("f/logs/a.txt"), "shared\n");
    expect(0, "gpssexp m.gbc --replications 2 --files f && test -e f/replication-2/logs/a.txt");
    assert_contains(expect(1, "gpssexp m.gbc --replications 2").err, "--files");
}

Test(work, finished_replications_are_not_repeated)
{
#define LOGGED "gpssexp m.gbc --files f --checkpoint c --replications "
    assemble(LOGGING);
    expect(0, "mkdir -p f/logs && " LOGGED "3 && rm -r f/replication-*");

    struct process more = expect(0, LOGGED "5");
    assert_contains(more.err, "going on from c, after 3 of 5 replications");
    cr_expect_str_eq(expect(0, "ls f").out, "logs\nreplication-4\nreplication-5\n");
    cr_expect_str_eq(more.out, expect(0, "gpssexp m.gbc --files f --replications 5").out);
    expect_refusal(LOGGED "4", "--replications differs");
    expect_refusal(LOGGED "5 --seed 1", "another experiment: --seed differs");
}

/* A failure is an interruption whose place is known, with later runs finished beyond it. */
Test(work, a_checkpoint_keeps_what_was_finished_out_of_order)
{
    static const char *const variants[] = { "", "--rows", "--shard 1/2", "--precision 3%" };

    assemble(SCATTERED " GENERATE ,,,1\n OPEN \"a\"\n WRITE 1\n CLOSE\n TERMINATE\n");
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const char *command =
            "gpssexp m.gbc --replications 20 --sweep Tellers=1..3 --files f --jobs 4 " METRICS;

        expect(0, "rm -rf f c resumed; mkdir -p f/cell-2 && touch f/cell-2/replication-4");
        expect(1, line_of("%s %s --checkpoint c", command, variants[i]));
        expect(0, line_of("rm f/cell-2/replication-4; %s %s --checkpoint c -o resumed", command,
                          variants[i]));
        expect(0, line_of("%s %s | cmp - resumed", command, variants[i]));
    }
}

#define LONG_ONE \
    "gpssexp m.gbc --replications 300 --start 5000 --sweep Tellers=1,2 " METRICS "--format json "

Test(work, a_killed_experiment_goes_on_to_the_same_bytes)
{
    assemble(SCATTERED);

    pid_t run = background_start(LONG_ONE "--checkpoint c --checkpoint-every 0.01");
    await("test -e c");
    background_end(run, SIGKILL);
    cr_expect_str_eq(expect(0, LONG_ONE "--checkpoint c --jobs 3").out, expect(0, LONG_ONE).out);
}

#define ENDLESS "gpssexp m.gbc --replications 1000 --start 1000000000000 --checkpoint c "

Test(work, a_signal_stops_it_in_the_middle_of_a_replication)
{
    assemble(BANK);

    pid_t run = background_start(ENDLESS "--checkpoint-every 0.01");
    await("test -e c");
    cr_expect_eq(background_end(run, SIGTERM), 128 + SIGTERM);
    assert_contains(scratch_read("err"),
                    "stopped after 0 of 1000 replications; the same command goes on");
    cr_expect_str_empty(scratch_read("out"));
}

Test(work, a_file_that_takes_the_place_of_the_checkpoint_is_kept)
{
    assemble(" GENERATE 1\n TERMINATE 1\n RMULT P1\n"); /* whose note shows that it has begun */

    pid_t run = background_start(ENDLESS "--checkpoint-every 1000000");
    await("grep -q RMULT err");
    scratch_write("c", "the notes of a lifetime\n");
    background_end(run, SIGTERM);
    assert_contains(scratch_read("err"), "something else has written that file");
    cr_expect_str_eq(scratch_read("c"), "the notes of a lifetime\n");
}

Test(work, a_terminal_shows_the_progress)
{
    char shown[4096] = "";
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);

    assemble(BANK);
    cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);

    pid_t run =
        background_start(line_of(ENDLESS "--checkpoint-every 1.1 2> %s", ptsname(terminal)));
    await("test -e c");
    cr_expect_eq(background_end(run, SIGINT), 128 + SIGINT);
    cr_assert_gt(read(terminal, shown, sizeof shown - 1), 0);
    assert_contains(shown, "\r0 of 1000, 0.0% done, 0.0 replications/s");
    close(terminal);
}
