#include "common/cli/arguments.h"

#include <criterion/criterion.h>
#include <string.h>

#include "common/base/portable.h"
#include "tests/support/process.h"

TestSuite(arguments, .init = scratch_enter, .fini = scratch_leave);

/* The words are parted by single blanks. */
static struct arguments read_line(enum tool tool, const char *words)
{
    static char line[256], *argv[32];
    int argc = 0;

    snprintf(line, sizeof line, "program %s", words);
    for (char *rest = line; (argv[argc] = string_split(&rest, ' '));)
        argc++;

    struct arguments arguments = arguments_start(tool, argc, argv);
    cr_assert(arguments_read_all(&arguments), "%s", words);
    return arguments;
}

Test(arguments, options_and_operands_come_in_any_order_and_form)
{
    struct arguments read =
        read_line(TOOL_GPSSVM, "a --trace -- -ox - --see=3 --seed 4 --q -- --debug -o");

    cr_assert_str_eq(read.of[OPTION_TRACE].text, "--");
    cr_assert_str_eq(read.of[OPTION_OUTPUT].text, "x");
    cr_assert_eq(read.of[OPTION_SEED].number, 4);
    cr_assert(read.of[OPTION_QUIET].is_given && !read.of[OPTION_DEBUG].is_given);
    cr_assert_eq(read.operand_count, 4);
    cr_assert_str_eq(read.operands[0], "a");
    cr_assert_str_eq(read.operands[1], "-");
    cr_assert_str_eq(read.operands[2], "--debug");
    cr_assert_str_eq(read.operands[3], "-o");
}

Test(arguments, each_kind_of_value_is_read)
{
    struct arguments read = read_line(
        TOOL_GPSSEXP, "--format CSV --set A=b=c --warmup .5 --precision 25% --max-memory 1.5k");

    cr_assert_eq(read.of[OPTION_FORMAT].number, 2);
    cr_assert_str_eq(read.of[OPTION_SET].setting.name, "A");
    cr_assert_str_eq(read.of[OPTION_SET].setting.value, "b=c");
    cr_assert_eq(read.of[OPTION_WARMUP].real, 0.5);
    cr_assert_eq(read.of[OPTION_PRECISION].real, 0.25);
    cr_assert_eq(read.of[OPTION_MAX_MEMORY].number, 1536);
}

Test(arguments, the_first_mistake_is_named)
{
    static const char *const cases[][2] = {
        { "--dot --help", "unrecognized option '--dot'" },
        { "-x", "invalid option -- 'x'" },
        { "--stop=1", "option '--stop=1' is ambiguous; possibilities: '--stop-after' '--stop-at'" },
        { "--deb=1", "option '--debug' doesn't allow an argument" },
        { "m --warm", "option '--warmup' requires an argument" },
        { "m -o", "option requires an argument -- 'o'" },
        { "--rng x --ties y", "error: --rng takes modern|classic, not 'x'" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[64], complaint[160];

        snprintf(command, sizeof command, "gpssvm %s", cases[i][0]);
        snprintf(complaint, sizeof complaint, "gpssvm: %s\nTry 'gpssvm --help'.\n", cases[i][1]);

        struct process process = process_run(command);
        cr_expect_eq(process.status, 2, "%s", command);
        cr_expect_str_eq(process.err, complaint);
    }
}

Test(arguments, the_help_is_laid_out_from_the_table)
{
    const char *help = process_run("gpssexp -hx --nonsense").out;

    assert_contains(help, "[OPTION]...\n   or: gpssexp --merge");
    assert_contains(help, "\n\nThe work:\n      --jobs N           replications");
    assert_contains(help, "\n      --confidence LEVEL of the");
    assert_contains(help, "\n      --dialect NAME, --encoding NAME\n                         of");
    assert_contains(help, "\n\n  -h, --help             print");
    cr_assert_null(strstr(help, "--rng"));
}

Test(arguments, no_program_has_an_option_or_a_letter_twice)
{
    for (enum tool tool = 0; tool < TOOL_COUNT; tool++) {
        struct option_use uses[2 * OPTION_COUNT];
        size_t count = option_uses(tool, uses);

        cr_assert(uses[count - 1].ends_entry);
        for (size_t pair = 0; pair < count * count; pair++) {
            const struct option_info *a = &option_table[uses[pair / count].option];
            const struct option_info *b = &option_table[uses[pair % count].option];

            if (pair / count != pair % count &&
                (strcmp(a->name, b->name) == 0 || (a->letter && a->letter == b->letter)))
                cr_assert_fail("%s --%s", tool_table[tool].name, a->name);
        }
    }
}
