/* Reads a program's command line by the rows of options.def, as GNU programs do: options and
 * operands in any order, names cut short while they are unambiguous, and -- before operands.
 * It relies on option_table.h, and on tool.h for its complaints. */
#ifndef COMMON_CLI_ARGUMENTS_H
#define COMMON_CLI_ARGUMENTS_H

#include "common/cli/option_table.h"
#include "common/cli/tool.h"

struct setting {
    const char *name, *value;
};

/* Of an option's last mention. All zeros if it has none. */
struct option_value {
    bool is_given;
    char *text;
    uint64_t number; /* of a NUMBER or a SIZE; of a CHOICE, its place among the words */
    double real;     /* of a TIME, SECONDS or a SHARE */
    struct setting setting;
};

/* The strings point into argv, which is rearranged, and a SETTING split, in place. */
struct arguments {
    struct option_value of[OPTION_COUNT];
    char **operands;
    size_t operand_count;
    const char *reply; /* to --help or --version, which is then all there is to do */
    bool has_failed;

    enum tool tool;
    const char *program;
    char **next;
};

struct arguments arguments_start(enum tool tool, int argc, char **argv);

/* Reads one more option and its value. Gives OPTION_NONE at the end, after a complaint, and once
 * there is a reply. Only an option that may be repeated, or that the program checks, need be looked
 * at meanwhile. */
enum option arguments_next(struct arguments *arguments);
/* Reads all that are left, and returns as the next call does. */
bool arguments_read_all(struct arguments *arguments);
/* Whether all have been read, and there is work to do. */
bool arguments_are_sound(const struct arguments *arguments);

/* Each of these complains if something is wrong, and sets has_failed. */
void arguments_fail(struct arguments *arguments, const char *format, ...) PRINTF_LIKE(2, 3);
/* Reads a TEXT as a NUMBER, whose bounds only the program knows. */
void arguments_read_number(struct arguments *arguments, enum option option, uint64_t least,
                           uint64_t most);
/* The only operand, or null. `what` names it. */
const char *arguments_sole_operand(struct arguments *arguments, const char *what);

/* Choices are words between bars, as in "text|json"; letter case does not matter. This gives the
 * word's place among them, or -1. */
int choice_index(const char *choices, const char *word, size_t length);

/* Complains unless the folder of --files is one, or null. */
enum exit_status check_files_folder(const char *path);

#endif
