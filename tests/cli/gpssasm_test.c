/* The command line of gpssasm. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/process.h"

static const char model[] = "GENERATE 5\nTERMINATE 1\n";

static void start_with_model(void)
{
    scratch_enter();
    scratch_write("shop.gps", model);
}

TestSuite(gpssasm, .init = start_with_model, .fini = scratch_leave);

static void expect_refusal(const char *command, const char *cause)
{
    struct process process = process_run(command);

    cr_expect_eq(process.status, 2, "%s", command);
    cr_expect(strstr(process.err, cause), "%s: %s", command, process.err);
}

Test(gpssasm, writes_the_same_image_beside_the_model_or_where_told)
{
    cr_expect_eq(
        process_run("mkdir 'my лаб.1' && cp shop.gps 'my лаб.1' && cp shop.gps 'my лаб.1/bare' && "
                    "gpssasm 'my лаб.1/shop.gps' && gpssasm 'my лаб.1/bare' && test -s 'my "
                    "лаб.1/bare.gbc' && "
                    "gpssasm shop.gps -o - | cmp - 'my лаб.1/shop.gbc'")
            .status,
        0);
    cr_expect(
        strstr(process_run("gpssasm --dialect pc - < shop.gps | gpssdis -").out, "dialect pc"));
}

Test(gpssasm, check_writes_nothing)
{
    cr_expect_eq(process_run("gpssasm --check shop.gps").status, 0);
    cr_expect_neq(access("shop.gbc", F_OK), 0);
}

Test(gpssasm, a_wrong_model_gets_carets_and_no_image)
{
    scratch_write("shop.gps", "GENERATE 5\nTRANSFER ,Away\n");

    struct process process = process_run("gpssasm shop.gps");
    cr_expect_eq(process.status, 1);
    cr_expect_str_eq(process.err, "shop.gps:2:11: error: no block has the label AWAY\n"
                                  "TRANSFER ,Away\n"
                                  "          ^~~~\n");
    cr_expect_neq(access("shop.gbc", F_OK), 0);
}

Test(gpssasm, a_warning_does_not_withhold_the_image)
{
    scratch_write("shop.gps", "QUEUE Line\nGENERATE 5\nDEPART Line\nTERMINATE 1\n");

    struct process process = process_run("gpssasm shop.gps");
    cr_expect_eq(process.status, 0);
    cr_expect(strstr(process.err, "shop.gps:1:1: warning: nothing can reach this block"));
    cr_expect_eq(access("shop.gbc", F_OK), 0);
}

Test(gpssasm, an_encoding_gives_the_same_image)
{
    cr_assert_eq(
        process_run("gpssasm shop.gps && mkdir wide && iconv -t UTF-16 shop.gps > wide/shop.gps")
            .status,
        0);
    cr_expect_eq(process_run("gpssasm wide/shop.gps -o - | cmp - shop.gbc").status, 0);
    cr_expect_eq(
        process_run("gpssasm --encoding UTF-16 wide/shop.gps -o - | cmp - shop.gbc").status, 0);
}

/* Whether the message for a wrong model has an escape sequence, on a terminal. */
static bool is_coloured(const char *environment)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    char command[200];
    char shown[500] = "";

    cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    snprintf(command, sizeof command, "echo SEIZE | %s gpssasm --check - 2>%s", environment,
             ptsname(terminal));
    cr_assert_eq(process_run(command).status, 1);
    cr_assert_gt(read(terminal, shown, sizeof shown - 1), 0);
    close(terminal);
    return strchr(shown, '\033') != NULL;
}

Test(gpssasm, colour_on_a_terminal_unless_it_is_unwanted)
{
    cr_expect(is_coloured("TERM=xterm NO_COLOR="));
    cr_expect_not(is_coloured("TERM=xterm NO_COLOR=1"));
    cr_expect_not(is_coloured("TERM=dumb NO_COLOR="));
}

Test(gpssasm, never_replaces_source_text)
{
    scratch_write("main.gps", "INCLUDE \"shop.gps\"");
    expect_refusal("gpssasm shop.gps -o ./shop.gps", "would replace");
    expect_refusal("ln -s shop.gps shop.gbc && gpssasm shop.gps", "would replace");
    expect_refusal("gpssasm main.gps -o shop.gps", "would replace");
    expect_refusal("gpssasm - -o shop.gps < shop.gps", "would replace");
    cr_expect_str_eq(scratch_read("shop.gps"), model);
}

Test(gpssasm, include_ignores_case_when_no_exact_name_exists)
{
    cr_assert_eq(process_run("mkdir -p 'l[1]/sub' && cp shop.gps 'l[1]/sub/c.txt'").status, 0);
    scratch_write("l[1]/main.gps", "INCLUDE \"Sub\\B.TXT\"");
    scratch_write("l[1]/sub/b.txt", "INCLUDE \"C.txt\"");
    cr_expect_eq(process_run("gpssasm 'l[1]/main.gps'").status, 0);
    expect_refusal("gpssasm 'l[1]/main.gps' -o 'l[1]/sub/c.txt'", "would replace");

    scratch_write("l[1]/sub/c.TXT", "wrong");
    cr_expect(strstr(process_run("gpssasm 'l[1]/main.gps'").err, "several files have this name"));
    scratch_write("l[1]/sub/C.txt", model);
    cr_expect_eq(process_run("gpssasm 'l[1]/main.gps'").status, 0);
}

Test(gpssasm, bad_usage_and_bad_files)
{
    expect_refusal("gpssasm", "no model given");
    expect_refusal("gpssasm --fast shop.gps", "--help");
    expect_refusal("gpssasm --dialect 360 shop.gps", "no dialect '360'");
    expect_refusal("gpssasm none.gps", "cannot read none.gps");
    expect_refusal("gpssasm shop.gps -o none/shop.gbc", "cannot write none/shop.gbc");
    expect_refusal("gpssasm shop.gps && gpssasm --check shop.gbc", "neither text nor a model");
}

Test(gpssasm, help_and_version)
{
    cr_expect(strstr(process_run("gpssasm --help").out, "--dialect"));
    cr_expect(strstr(process_run("gpssasm --version").out, "gpssasm "));
}
