#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/cli/background.h"
#include "tests/cli/commands.h"
#include "tests/cli/long_runs.h"

TestSuite(checkpoint, .init = scratch_enter, .fini = scratch_leave);

#define CROWD(size) " GENERATE ,,," #size "\n LINK Crowd,FIFO\n"

/* Wherever s was saved, it must lead to where the unbroken run is a little later. */
static void expect_sound_snapshot(void)
{
    expect(0, "later=$(($(gpssdis s | sed -n 's/^; clock: *\\([0-9]*\\).*/\\1/p') + 100)) && "
              "gpssvm --resume s --stop-at $later -o resumed && "
              "gpssvm m.gbc --stop-at $later | cmp - resumed");
}

Test(checkpoint, a_signal_saves_reports_and_sets_the_status)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };

    assemble(WORKSHOP FOR_EVER);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        pid_t run = background_start("gpssvm m.gbc --checkpoint s");

        await_handler(run, signals[i]);
        cr_assert_eq(background_end(run, signals[i]), 128 + signals[i]);
        assert_contains(scratch_read("out"), STOPPED_EARLY);
        expect_sound_snapshot();
        expect(0, "rm s");
    }
}

Test(checkpoint, without_one_a_signal_still_gives_the_report)
{
    assemble(WORKSHOP FOR_EVER);

    pid_t run = background_start("gpssvm m.gbc -o r.txt");
    await_handler(run, SIGINT);
    kill(run, SIGUSR1);
    await("grep -q 'SIGUSR1 saves nothing' err");
    cr_assert_eq(background_end(run, SIGINT), 128 + SIGINT);
    assert_contains(scratch_read("r.txt"), STOPPED_EARLY);
}

Test(checkpoint, sigusr1_saves_and_the_run_goes_on)
{
    assemble(WORKSHOP FOR_EVER);

    pid_t run = background_start("gpssvm m.gbc --checkpoint s --checkpoint-every 10000");
    await_handler(run, SIGUSR1);
    kill(run, SIGUSR1);
    await("grep -q 'saved s at clock' err && cp s first");
    kill(run, SIGUSR1);
    await("! cmp -s s first");
    cr_assert_eq(background_end(run, SIGKILL), -SIGKILL);
    expect_sound_snapshot();
}

#define SPIN                                                                                \
    "PROCEDURE Spin() BEGIN\n Open(1,\"f\"); Write(1,1); Close(1);\n WHILE (1) DO Turns = " \
    "1;\nEND;\n"

Test(checkpoint, one_signal_ends_a_procedure_that_never_returns)
{
    static const char *const callers[] = { SPIN " SHOW Spin()\n START 1\n",
                                           SPIN " GENERATE 7\n PLUS (Spin())\n TERMINATE 1\n" };

    for (size_t i = 0; i < COUNT_OF(callers); i++) {
        assemble(callers[i]);
        expect(0, "rm -rf f replication-1");

        pid_t run = background_start("gpssvm m.gbc --max-stall 0 --files .");
        await("test -e f");
        cr_assert_eq(background_end(run, SIGTERM), 128 + SIGTERM);
        assert_contains(scratch_read("out"), STOPPED_EARLY);
        assert_contains(scratch_read("err"), "m.gps:3: note: in procedure SPIN");

        run = background_start("gpssexp m.gbc --replications 2 --max-stall 0 --files .");
        await("test -e replication-1/f");
        cr_assert_eq(background_end(run, SIGTERM), 128 + SIGTERM);
    }
}

Test(checkpoint, a_second_signal_ends_a_run_that_cannot_finish)
{
    assemble(CLOCKWORK FOR_EVER);
    expect(0, "mkfifo unread");

    pid_t run = background_start("gpssvm m.gbc -o unread");
    await_handler(run, SIGTERM);
    cr_assert_eq(background_insist(run, SIGTERM), -SIGTERM);
}

Test(checkpoint, replaces_only_a_finished_run_or_the_one_that_it_resumes)
{
    assemble(CLOCKWORK " START 100\n");
    expect(0, "gpssvm m.gbc --checkpoint s --stop-after 10 && cp s kept && cp s other && "
              "head -c 99 s >cut && echo notes >notes && : >empty");
    expect_refusal("gpssvm m.gbc --checkpoint s --stop-after 10", "--resume");
    expect_refusal("gpssvm --resume other --checkpoint s", "--resume");
    expect_refusal("gpssvm m.gbc --checkpoint cut", "cannot be opened");
    expect_refusal("gpssvm m.gbc --checkpoint notes", "other than a snapshot");
    expect_refusal("gpssvm m.gbc -o s", "is a snapshot");
    expect_refusal("gpssvm m.gbc --trace s", "is a snapshot");
    expect_refusal("gpssasm m.gps -o s", "is a snapshot");
    assert_contains(expect(2, "echo save s | gpssvm m.gbc --debug").err, "not finished");
    expect(0, "cmp s kept && grep notes notes");

    expect(0, "printf 'save own\\nstep\\nsave own\\n' | gpssvm m.gbc --debug");
    expect(0,
           "gpssvm --resume s --checkpoint ./s && gpssvm m.gbc --checkpoint s --stop-after 10 && "
           "cmp s kept && gpssvm m.gbc --checkpoint empty");
}

Test(checkpoint, a_kill_during_a_save_leaves_the_last_one_whole)
{
    static const char temporary[] = ".gpss-s-0.tmp";

    assemble(CROWD(50000) WORKSHOP FOR_EVER);

    pid_t run = background_start("gpssvm m.gbc --checkpoint s --checkpoint-every 0.01");
    await("test -e s");
    do {
        kill(run, SIGCONT);
        await(line_of("test -e %s", temporary));
        kill(run, SIGSTOP);
        cr_assert_eq(waitpid(run, NULL, WUNTRACED), run);
    } while (access(temporary, F_OK) != 0);
    cr_assert_eq(background_end(run, SIGKILL), -SIGKILL);
    expect_sound_snapshot();

    expect(0, "gpssvm --resume s --checkpoint s --stop-after 1");
    cr_assert_str_eq(expect(0, "ls -A").out, "err\nm.gbc\nm.gps\nout\nresumed\ns\n");
}

Test(checkpoint, another_writers_temporary_file_is_left_alone)
{
    assemble(CLOCKWORK " START 1\n");
    expect(0,
           "flock .gpss-s-0.tmp gpssvm m.gbc --checkpoint s && test -e .gpss-s-0.tmp && gpssdis s");
}

Test(checkpoint, whichever_write_fails_the_last_one_stays_whole)
{
    enum { ULIMIT_UNIT = 512, WRITE_SIZE = 4096 };
    struct stat whole;

    assemble(CROWD(4000) CLOCKWORK " START 5\n");
    expect(0, "gpssvm m.gbc --checkpoint whole && gpssvm m.gbc --checkpoint s --stop-after 9 && cp "
              "s before");
    cr_assert(stat("whole", &whole) == 0 && whole.st_size > 2 * WRITE_SIZE);
    for (long room = ULIMIT_UNIT; room < whole.st_size; room += WRITE_SIZE) {
        expect_refusal(line_of("ulimit -f %ld; gpssvm --resume s --checkpoint s -o /dev/null",
                               room / ULIMIT_UNIT),
                       "cannot write the checkpoint s: File too large");
        cr_assert_str_eq(expect(0, "cmp s before && ls -A").out,
                         "before\nm.gbc\nm.gps\ns\nwhole\n");
    }
}

Test(checkpoint, on_a_full_disk_the_run_goes_on_and_keeps_its_results)
{
    assemble(WORKSHOP " START 2000\n");

    struct process run =
        expect(2, "gpssvm m.gbc --quiet --checkpoint /dev/full --checkpoint-every 0.000001");
    cr_assert_str_eq(
        run.err, "gpssvm: warning: cannot write the checkpoint /dev/full: No space left on device; "
                 "the run goes on\n"
                 "gpssvm: error: cannot write the checkpoint /dev/full: No space left on device\n");
    cr_assert_str_eq(run.out, expect(0, "gpssvm m.gbc").out);
}

Test(checkpoint, saving_goes_on_once_it_is_possible_again)
{
    assemble(WORKSHOP FOR_EVER);
    expect(0, "mkdir disk");

    pid_t run = background_start("gpssvm m.gbc --checkpoint disk/s --checkpoint-every 0.01");
    await("test -e disk/s && mv disk away");
    await("grep -q 'the run goes on' err && mkdir disk");
    await("grep -q 'saved disk/s at clock' err");
    cr_assert_eq(background_end(run, SIGTERM), 128 + SIGTERM);
}

Test(checkpoint, an_error_stop_saves_nothing)
{
    assemble(" GENERATE 1\n QUEUE Line\n SEIZE Desk\n ADVANCE 1000000\n TERMINATE 1\n START 1\n");
    assert_contains(expect(1, "gpssvm m.gbc --max-memory 1M --checkpoint s").err,
                    "nothing was written to s");
    cr_assert_neq(access("s", F_OK), 0);

    assert_contains(
        expect(1, "gpssvm m.gbc --max-memory 1M --checkpoint s --checkpoint-every 0.000001").err,
        "s keeps the state at clock");
    expect(0, "cp s before");
    expect(1, "gpssvm --resume s --max-memory 1M --checkpoint s");
    expect(0, "cmp s before");
    expect_end("gpssvm --resume s --max-memory 64M --stop-at 50000 --format json", "50000.0}");
}

Test(checkpoint, a_bad_path_is_refused_before_the_run)
{
    static const char *const cases[][2] = {
        { "gpssvm m.gbc --checkpoint missing/s", "cannot write missing/s" },
        { "gpssvm m.gbc --checkpoint .", "cannot write ." },
        { "gpssvm m.gbc --checkpoint ''", "cannot write" },
        { "gpssvm m.gbc --checkpoint ./m.gbc", "would overwrite the image" },
        { "gpssvm - --checkpoint m.gbc < m.gbc", "would overwrite the image" },
        { "gpssvm m.gbc --checkpoint more --do 'INCLUDE \"more\"'", "would overwrite it" },
        { "gpssvm --resume s -o ./s", "would overwrite the snapshot" },
        { "gpssvm m.gbc --checkpoint s -o ./s", "one file" },
        { "gpssvm m.gbc --checkpoint new -o ./new", "one file" },
        { "gpssvm m.gbc --checkpoint new -o link", "one file" },
        { "gpssvm m.gbc --checkpoint -", "one file" },
        { "gpssvm m.gbc --checkpoint /dev/stdout", "one file" },
    };

    assemble(CLOCKWORK FOR_EVER);
    scratch_write("more", " START 1\n");
    expect(0, "gpssvm m.gbc --stop-after 1 --checkpoint s && ln -s new link");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(cases[i][0], cases[i][1]);
    expect(0, "gpssvm m.gbc --stop-after 1 --checkpoint /dev/null -o /dev/null");
}
