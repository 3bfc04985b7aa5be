/* The rows of options.def as data, and the help that they make. arguments.h parses by them, and
 * tools/manual writes the manual pages and the completions. It relies on nothing else. */
#ifndef COMMON_CLI_OPTION_TABLE_H
#define COMMON_CLI_OPTION_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum tool {
#define TOOL(code, ...) TOOL_##code,
#include "common/cli/options.def"
    TOOL_COUNT
};

enum option {
    OPTION_NONE,
#define OPTION(code, ...) OPTION_##code,
#include "common/cli/options.def"
    OPTION_COUNT
};

enum argument_kind {
    ARGUMENT_FLAG,
    ARGUMENT_TEXT,
    ARGUMENT_CHOICE,
    ARGUMENT_SETTING,
    ARGUMENT_NUMBER,
    ARGUMENT_TIME,
    ARGUMENT_SECONDS,
    ARGUMENT_SHARE,
    ARGUMENT_SIZE,
};

/* Each text has a line end between its lines, and none after the last. */
struct tool_info {
    const char *name;
    int column;
    const char *usage, *summary;
    const char *exit_status; /* or null */
};

/* What is so of an option in every program. */
struct option_info {
    char letter;
    const char *name, *argument;
    enum argument_kind kind;
    uint64_t least, most;
};

extern const struct tool_info tool_table[TOOL_COUNT];
extern const struct option_info option_table[OPTION_COUNT];

/* An option as one program shows it. An entry is the options that share a description. */
struct option_use {
    enum option option;
    const char *heading; /* of the group that it starts; else null */
    const char *argument;
    const char *description; /* null if it is hidden */
    bool starts_entry, ends_entry;
};

/* Gives the program's options in order, and returns how many there are. */
size_t option_uses(enum tool tool, struct option_use uses[OPTION_COUNT]);

struct synopsis {
    char text[96];
};

/* As "-o, --output FILE". */
struct synopsis option_synopsis(const struct option_use *use);

void write_help(enum tool tool, FILE *out);

#endif
