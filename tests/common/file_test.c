#include "common/base/file.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/process.h"

TestSuite(file, .init = scratch_enter, .fini = scratch_leave);

static const char *listing(void)
{
    return process_run("LC_ALL=C ls -A").out;
}

static mode_t mode_of(const char *path)
{
    struct stat status;

    cr_assert_eq(lstat(path, &status), 0);
    return status.st_mode;
}

Test(file, reading_respects_the_limit)
{
    uint8_t *bytes;
    size_t size;

    scratch_write("five", "12345");
    cr_assert_eq(file_read("five", 4, &bytes, &size), EFBIG);
    cr_assert_eq(file_read("/dev/zero", 100000, &bytes, &size), EFBIG);
    cr_assert_eq(file_read("missing", 5, &bytes, &size), ENOENT);
    cr_assert_eq(file_read(".", 1 << 20, &bytes, &size), EISDIR);
    cr_assert_eq(file_read("five", 5, &bytes, &size), 0);
    cr_assert_eq(size, 5);
    cr_assert_arr_eq(bytes, "12345", 5);
    free(bytes);
}

Test(file, the_old_file_stays_until_the_new_one_is_whole)
{
    struct output output;

    scratch_write("out", "old");
    cr_assert_eq(output_open(&output, "out"), 0);
    fputs("dropped", output.stream);
    output_discard(&output);

    cr_assert_eq(output_open(&output, "out"), 0);
    fputs("new", output.stream);
    fflush(output.stream);
    cr_assert_str_eq(scratch_read("out"), "old");
    cr_assert_eq(output_commit(&output), 0);
    cr_assert_str_eq(scratch_read("out"), "new");
    cr_assert_str_eq(listing(), "out\n");
}

Test(file, a_failed_write_keeps_the_old_file)
{
    static const char large[100000];
    struct rlimit limit = { 1000, 1000 };

    scratch_write("out", "old");
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    cr_assert_eq(file_write("out", large, 2000), EFBIG, "found when the buffer is flushed");
    cr_assert_eq(file_write("out", large, sizeof large), EFBIG, "found on the way");
    cr_assert_str_eq(scratch_read("out"), "old");
    cr_assert_str_eq(listing(), "out\n");
}

Test(file, a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode)
{
    umask(027);
    cr_assert_eq(file_write("out", "a", 1), 0);
    cr_assert_eq(mode_of("out"), S_IFREG | 0640);
    chmod("out", 0606);
    cr_assert_eq(file_write("out", "b", 1), 0);
    cr_assert_eq(mode_of("out"), S_IFREG | 0606);
}

Test(file, links_are_followed_even_to_a_new_file)
{
    process_run(
        "mkdir sub && ln -s sub/second first && ln -s target sub/second && ln -s loop loop");
    cr_assert_eq(file_write("first", "a", 1), 0);
    cr_assert_eq(file_write("first", "b", 1), 0);
    cr_assert_str_eq(scratch_read("sub/target"), "b");
    cr_assert(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("sub/second")));
    cr_assert_eq(file_write("loop", "c", 1), ELOOP);
}

Test(file, a_pipe_is_written_directly)
{
    char received[8] = "";

    cr_assert_eq(mkfifo("pipe", 0600), 0);
    cr_assert_eq(file_check_writable("pipe"), 0, "and does not wait for a reader");

    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    cr_assert_eq(file_write("pipe", "abc", 3), 0);
    cr_assert_eq(read(reader, received, sizeof received), 3);
    cr_assert_str_eq(received, "abc");
    cr_assert(S_ISFIFO(mode_of("pipe")));
    close(reader);
}

Test(file, checking_a_path_names_the_cause_and_leaves_nothing)
{
    scratch_write("plain", "kept");
    cr_assert_eq(file_check_writable("new"), 0);
    cr_assert_eq(file_check_writable("plain"), 0);
    cr_assert_eq(file_check_writable("missing/new"), ENOENT);
    cr_assert_eq(file_check_writable("plain/new"), ENOTDIR);
    cr_assert_eq(file_check_writable("."), EISDIR);
    cr_assert_eq(file_check_writable(""), ENOENT);
    cr_assert_str_eq(listing(), "plain\n");
    cr_assert_str_eq(scratch_read("plain"), "kept");
}

Test(file, a_file_is_recognised_under_any_name)
{
    process_run("echo > a; echo > b; ln a hard; ln -s a soft");
    cr_assert(file_is_same("a", "./a") && file_is_same("a", "hard") && file_is_same("soft", "a"));
    cr_assert_not(file_is_same("a", "b") || file_is_same("a", "missing"));
    cr_assert_not(file_is_same("/dev/null", "/dev/null"));
}
