#include "vm/cli/debug/commands.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/program/language.h"
#include "vm/cli/debug/backward.h"
#include "vm/cli/debug/forward.h"
#include "vm/cli/debug/lists.h"
#include "vm/cli/debug/snapshots.h"
#include "vm/cli/debug/statements.h"
#include "vm/cli/debug/where.h"
#include "vm/cli/debug/words.h"

static const char help[] =
    "Running:\n"
    "  step [N], s       make N block entries (default 1)\n"
    "  continue, c       run on, through the model's remaining commands; Ctrl-C pauses\n"
    "  until TIME, u     run until the clock would pass TIME\n"
    "  back [N], b       undo N block entries (default 1), or an error stop\n"
    "  STOP [XN],[BLOCK] pause when that transaction is about to enter that block,\n"
    "                    as in STOP ,Checkout or STOP 12; STOP ,,OFF removes all\n"
    "Looking, which changes nothing:\n"
    "  where, w          say where the run is\n"
    "  SHOW EXPRESSION   as in SHOW Q$Line, or SHOW P1 for the moving transaction\n"
    "  list WHAT [NAME]  (or l) as in list future, list facility Barber, list xn 7;\n"
    "                    'list' alone says what there is\n"
    "Changing:\n"
    "  any GPSS command  at once, as in Tellers STORAGE 3, RESET, START 100, REPORT\n"
    "  any block         once, by the moving transaction, as in ASSIGN 1,5\n"
    "                    (end a line with \\ to go on in the next)\n"
    "  save FILE         write a snapshot, for load or --resume\n"
    "  load FILE         go on from a snapshot\n"
    "Leaving:\n"
    "  quit, q, Ctrl-D   and write the results, if -o or --format was given\n";

/* 1 if the text is empty, and 0 if it is no count. */
static uint64_t count_in(const char *text)
{
    char *end;

    if (!*text)
        return 1;
    errno = 0;

    uint64_t count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno ? count : 0;
}

/* With commands left, STEP and CONTINUE only let the model go on, so they need no copy of it. */
static bool can_go_on(const struct debugger *debugger)
{
    return !gpssvm_progress(debugger_vm(debugger)).is_finished;
}

static void command_step(struct debugger *debugger, char *operand)
{
    char *statement;

    if (count_in(operand) && can_go_on(debugger)) {
        forward_run(debugger, (struct goal){ .entries = count_in(operand), .time = INFINITY });
    } else if (asprintf(&statement, " STEP %s", *operand ? operand : "1") >= 0) {
        statements_obey(debugger, statement);
        free(statement);
    } else {
        debugger_complain(debugger, "out of memory");
    }
}

static void command_continue(struct debugger *debugger)
{
    if (can_go_on(debugger))
        forward_run(debugger, (struct goal){ .entries = UINT64_MAX, .time = INFINITY });
    else if (!debugger_has_ended(debugger))
        statements_obey(debugger, " CONTINUE");
}

static void command_until(struct debugger *debugger, char *operand)
{
    char *end;
    double time = strtod(operand, &end);

    if (end == operand || *end || !isfinite(time))
        debugger_complain(debugger, "until takes a model time, not '%s'", operand);
    else if (time < gpssvm_progress(debugger_vm(debugger)).clock)
        debugger_complain(debugger, "the clock has passed %s; 'back N' goes back", operand);
    else if (debugger_require_life(debugger))
        forward_run(debugger, (struct goal){ .entries = UINT64_MAX, .time = time });
}

static void command_back(struct debugger *debugger, char *operand)
{
    if (count_in(operand))
        backward_run(debugger, count_in(operand));
    else
        debugger_complain(debugger, "back takes a number of block entries, 1 or more, not '%s'",
                          operand);
}

static void command_where(struct debugger *debugger)
{
    where_print(debugger, NULL);
}

static void command_help(struct debugger *debugger, char *topic)
{
    if (word_is(word_at(topic), "list"))
        lists_print(debugger, topic + strlen(topic));
    else
        fputs(help, stdout);
}

static void command_quit(struct debugger *debugger)
{
    debugger->is_leaving = true;
}

static const struct command {
    const char *spellings; /* the first is the full one */
    void (*run)(struct debugger *debugger, char *operand);
    void (*run_alone)(struct debugger *debugger); /* instead, if it takes no operand */
} commands[] = {
    { "step|s", command_step, NULL },   { "continue|c", NULL, command_continue },
    { "until|u", command_until, NULL }, { "back|b", command_back, NULL },
    { "where|w", NULL, command_where }, { "list|l", lists_print, NULL },
    { "save", snapshots_save, NULL },   { "load", snapshots_load, NULL },
    { "help|h|?", command_help, NULL }, { "quit|q|exit", NULL, command_quit },
};

/* As in "Load EQU 3", whose first word is a label. */
static bool is_definition(struct word second)
{
    for (unsigned verb = 0; verb < CODE_COUNT; verb++) {
        if (verb_table[verb].name && verb_table[verb].operands[0].role == ROLE_LABEL &&
            word_is(second, verb_table[verb].name))
            return true;
    }
    return false;
}

static const struct command *find_command(const char *line)
{
    struct word first = word_at(line), second = word_after(first);

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (word_is(first, commands[i].spellings))
            return commands[i].run != lists_print && is_definition(second) ? NULL : &commands[i];
    }
    return NULL;
}

void commands_interpret(struct debugger *debugger, char *line)
{
    const struct command *command = find_command(line);
    struct word first = word_at(line);

    if (!first.length || strchr(";*#", *first.text))
        return;
    if (!command) {
        statements_obey(debugger, line);
        return;
    }

    char *operand = words_trim(line + (word_after(first).text - line));
    if (command->run)
        command->run(debugger, operand);
    else if (*operand)
        debugger_complain(debugger, "%.*s takes no operand", (int)first.length, first.text);
    else
        command->run_alone(debugger);
}

/* Not twice; and not the commands that only the assembler writes. */
static bool is_offered(size_t verb)
{
    return verb_table[verb].name && !find_command(verb_table[verb].name) &&
           verb != COMMAND_DECLARE && verb != COMMAND_GOTO;
}

const char *commands_word(const char *line, size_t word_start, size_t index)
{
    struct word first = word_at(line);

    if (first.text < line + word_start) {
        const struct command *command = find_command(line);
        bool is_second = word_after(first).text >= line + word_start;

        return command && command->run == lists_print && is_second ? lists_word(index) : NULL;
    }
    if (index < COUNT_OF(commands))
        return commands[index].spellings;
    index -= COUNT_OF(commands);
    if (index < CODE_COUNT)
        return is_offered(index) ? verb_table[index].name : "";
    return index == CODE_COUNT ? "INCLUDE" : NULL;
}
