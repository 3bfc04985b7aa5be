#include <fcntl.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/cli/background.h"
#include "tests/cli/commands.h"
#include "tests/cli/long_runs.h"
#include "tests/support/time_limit.h"

TestSuite(progress, .init = scratch_enter, .fini = scratch_leave, .timeout = TIME_LIMIT);

/* The first checkpoint tells that the first second is over. */
#define OVER_A_SECOND "gpssvm m.gbc --checkpoint s --checkpoint-every 1.1"

/* Interrupts a run after its first checkpoint, and returns what it has shown on a terminal. */
static const char *shown_by(const char *command)
{
    static char shown[1 << 16];
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    size_t size = 0;

    cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);

    pid_t run = background_start(line_of("%s 2> %s", command, ptsname(terminal)));
    await("test -e s");
    cr_assert_eq(background_end(run, SIGINT), 128 + SIGINT);
    for (ssize_t got; (got = read(terminal, shown + size, sizeof shown - 1 - size)) > 0;)
        size += (size_t)got;
    close(terminal);
    return shown;
}

Test(progress, a_terminal_shows_the_line_until_other_output_comes)
{
    regex_t pattern;

    assemble(WORKSHOP FOR_EVER);

    const char *shown = shown_by(OVER_A_SECOND);
    cr_assert_eq(
        regcomp(&pattern,
                "^(\rclock [0-9.e+]+, 0.0% done, [0-9.]+[kM]? blocks/s, [0-9.e+]+ days left *)+"
                "\r {40,}\rgpssvm: note: stopped",
                REG_EXTENDED),
        0);
    cr_expect_eq(regexec(&pattern, shown, 0, NULL, 0), 0, "%s", shown);
    regfree(&pattern);
}

Test(progress, quiet_hides_it)
{
    assemble(WORKSHOP FOR_EVER);
    cr_assert_str_empty(shown_by(OVER_A_SECOND " --quiet"));
}

Test(progress, a_pipe_never_gets_it)
{
    assemble(WORKSHOP FOR_EVER);
    expect(0, "mkfifo pipe");

    pid_t run = background_start(OVER_A_SECOND " 2> pipe");
    int pipe = open("pipe", O_RDONLY | O_CLOEXEC);
    char byte;

    await("test -e s");
    cr_assert_eq(background_end(run, SIGKILL), -SIGKILL);
    cr_assert_eq(read(pipe, &byte, 1), 0);
    close(pipe);
}

#define TRAFFIC " GENERATE 7,3\n TERMINATE\n"

Test(progress, the_share_done_follows_the_count_or_the_timer)
{
    static const struct {
        const char *model, *time, *share;
    } cases[] = {
        { " GENERATE 10\n TEST E 1,1\n TERMINATE 1\n START 8\n", "25", "25.0%" },
        { TRAFFIC " GENERATE 480\n TERMINATE 1\n START 1\n", "120", "25.0%" },
        { "Day EQU 480\n" TRAFFIC " GENERATE Day\n TERMINATE 1\n START 2\n", "720", "75.0%" },
        { TRAFFIC " GENERATE ,,200,1\n SAVEVALUE 1,1\n TERMINATE 1\n START 1\n", "20", "10.0%" },
        { TRAFFIC " GENERATE ,,,1\n ADVANCE 200\n TERMINATE 1\n START 1\n", "20", "10.0%" },
        { TRAFFIC " GENERATE 100\n TERMINATE 1\n START 1,NP\n RESET\n START 9\n", "50", "5.0%" },
        { TRAFFIC " GENERATE 100\n TERMINATE 1\n START 1,NP\n RESET\n START 9\n", "450", "45.0%" },
        { "10 SIMULATE 200\n20 GENERATE 7,3\n30 TERMINATE\n START 1\n", "150", "75.0%" },
        { CLOCKWORK " START 2\n", "99", "100.0%" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assemble(cases[i].model);
        expect(0, line_of("rm -f s; gpssvm m.gbc --checkpoint s --stop-at %s", cases[i].time));
        assert_contains(expect(0, "gpssdis s").out,
                        line_of("share done:        %s\n", cases[i].share));
    }
}
