/* The debugger on a pseudo-terminal. Tests wait for its answers, never for a time. */
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/debug/sessions.h"
#include "tests/support/time_limit.h"

TestSuite(terminal, .init = scratch_enter, .fini = scratch_leave, .timeout = TIME_LIMIT);

struct terminal {
    pid_t child;
    int keys;
    char screen[1 << 16];
    size_t size, seen;
};

static void start_shell(struct terminal *terminal, const char *command)
{
    struct winsize window = { .ws_row = 24, .ws_col = 80 };

    terminal->child = forkpty(&terminal->keys, NULL, NULL, &window);
    if (terminal->child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setenv("TERM", "dumb", 1);
        execlp("bash", "bash", "-c", command, NULL);
        _exit(127);
    }
    cr_assert_gt(terminal->child, 0);
}

static void start(struct terminal *terminal)
{
    start_shell(terminal, "exec gpssvm m.gbc --debug --quiet -o results --max-stall 0 --files .");
}

static void await_text(struct terminal *terminal, const char *text)
{
    const char *found;

    while (!(found = strstr(terminal->screen + terminal->seen, text))) {
        ssize_t size = read(terminal->keys, terminal->screen + terminal->size,
                            sizeof terminal->screen - terminal->size - 1);

        cr_assert_gt(size, 0, "waited in vain for '%s' after:\n%s", text, terminal->screen);
        terminal->size += (size_t)size;
    }
    terminal->seen = (size_t)(found - terminal->screen) + strlen(text);
}

static void press(const struct terminal *terminal, const char *keys)
{
    cr_assert_eq(write(terminal->keys, keys, strlen(keys)), (ssize_t)strlen(keys));
}

static void converse(struct terminal *terminal, const char *keys, const char *answer)
{
    await_text(terminal, "(gpss) ");
    press(terminal, keys);
    await_text(terminal, answer);
}

static int finish(struct terminal *terminal)
{
    int status;

    converse(terminal, "quit\n", "quit");
    cr_assert_eq(waitpid(terminal->child, &status, 0), terminal->child);
    close(terminal->keys);
    return status;
}

Test(terminal, ctrl_c_leads_to_the_prompt_each_time)
{
    struct terminal terminal = { 0 };

    assemble(RANDOM_SHOP " START 1,NP\n SHOW \"under way\"\n START 1000000000000\n");
    start(&terminal);
    for (int round = 0; round < 2; round++) {
        converse(&terminal, "continue\n", "under way");
        press(&terminal, "\003");
        await_text(&terminal, "Interrupted at clock");
        converse(&terminal, "SHOW 1/0\n", "division by zero");
        converse(&terminal, "back 1000000000000\n", "Paused at clock 0,");
    }
    cr_assert_eq(finish(&terminal), 0);
    assert_contains(scratch_read("results"), "INCOMPLETE");
}

Test(terminal, ctrl_c_leaves_an_endless_procedure_and_back_undoes_that)
{
    struct terminal terminal = { 0 };

    assemble(
        "PROCEDURE Spin() BEGIN Open(1,\"f\"); Write(1,1); Close(1); WHILE (1) DO Turns = 1; END;\n"
        " GENERATE 5\n PLUS (Spin())\n TERMINATE 1\n START 1\n");
    start(&terminal);
    converse(&terminal, "continue\n", "continue");
    expect(0, "until test -e f; do sleep 0.01; done");
    press(&terminal, "\003");
    await_text(&terminal, "interrupted here");
    converse(&terminal, "back\n", "about to enter block 2");
    cr_assert_eq(finish(&terminal), 0);
}

#ifdef HAVE_LIBEDIT
Test(terminal, completes_and_recalls_commands)
{
    struct terminal terminal = { 0 };

    assemble(SHOP);
    start(&terminal);
    converse(&terminal, "ste\t2\n", "after 2 block entries");
    converse(&terminal, "\020\n", "after 4 block entries");
    converse(&terminal, "lis\tfut\t\n", "Future events chain");
    cr_assert_eq(finish(&terminal), 0);
}

Test(terminal, lists_what_a_word_could_become)
{
    struct terminal terminal = { 0 };

    assemble(SHOP);
    start(&terminal);
    converse(&terminal, "ST\t", "STORAGE");
    converse(&terminal, "E\t3\n", "after 3 block entries");
    cr_assert_eq(finish(&terminal), 0);
}

Test(terminal, editing_goes_on_after_a_suspension)
{
    struct terminal terminal = { 0 };

    assemble(SHOP);
    start_shell(&terminal, "set -m; gpssvm m.gbc --debug; stty sane; echo resuming; fg");
    /* A mere echo could be the terminal's, whose unread input Ctrl-Z drops. */
    converse(&terminal, "lis\t", "list ");
    press(&terminal, "\032");
    await_text(&terminal, "resuming");
    converse(&terminal, "fut\t\n", "Future events chain");
    cr_assert_eq(finish(&terminal), 0);
}
#endif
