#include <string.h>

#include "common/base/compiler.h"
#include "common/cli/arguments.h"

const struct tool_info tool_table[TOOL_COUNT] = {
#define TOOL(code, ...) [TOOL_##code] = { __VA_ARGS__ },
#include "common/cli/options.def"
};

const struct option_info option_table[OPTION_COUNT] = {
#define ARGUMENT_NUMBER(from, to) ARGUMENT_NUMBER, .least = (from), .most = (to)
#define OPTION(code, letter, name, argument, value, description) \
    [OPTION_##code] = { letter, name, argument, .kind = ARGUMENT_##value },
#include "common/cli/options.def"
#undef ARGUMENT_NUMBER
};

#define SAME NULL
#define HIDDEN NULL
#define WITH_NEXT ""

static const struct row {
    enum { ROW_TOOL, ROW_HEADING, ROW_OPTION } kind;
    unsigned code;
    const char *argument, *text;
} rows[] = {
#define TOOL(code, ...) { ROW_TOOL, TOOL_##code, NULL, NULL },
#define HEADING(text) { ROW_HEADING, 0, NULL, text },
#define OPTION(code, letter, name, argument, value, text) ALSO(code, argument, text)
#define ALSO(code, argument, text) { ROW_OPTION, OPTION_##code, argument, text },
#include "common/cli/options.def"
};

static const char *description_at(const struct row *row)
{
    while (row->text && !*row->text)
        row++;
    return row->text;
}

size_t option_uses(enum tool tool, struct option_use uses[OPTION_COUNT])
{
    const struct row *row = rows;
    size_t count = 0;

    while (row->kind != ROW_TOOL || row->code != tool)
        row++;
    while (++row < rows + COUNT_OF(rows) && row->kind != ROW_TOOL) {
        if (row->kind == ROW_HEADING)
            continue;
        uses[count] = (struct option_use){
            .option = row->code,
            .heading = row[-1].kind == ROW_HEADING ? row[-1].text : NULL,
            .argument = row->argument ? row->argument : option_table[row->code].argument,
            .description = description_at(row),
            .starts_entry = !count || uses[count - 1].ends_entry,
            .ends_entry = !row->text || *row->text,
        };
        count++;
    }
    return count;
}

struct synopsis option_synopsis(const struct option_use *use)
{
    const struct option_info *info = &option_table[use->option];
    const char short_form[] = { '-', info->letter, ',', ' ', '\0' };
    struct synopsis synopsis;

    snprintf(synopsis.text, sizeof synopsis.text, "%s--%s%s%s", info->letter ? short_form : "",
             info->name, *use->argument ? " " : "", use->argument);
    return synopsis;
}

/* Of the first line, which it then passes; the text is null after the last. */
static int take_line(const char **text)
{
    size_t length = strcspn(*text, "\n");

    *text = (*text)[length] ? *text + length + 1 : NULL;
    return (int)length;
}

/* The line so far has `width` characters. */
static void write_description(const char *text, int width, int column, FILE *out)
{
    if (width >= column) {
        fputc('\n', out);
        width = 0;
    }
    for (const char *line; (line = text); width = 0)
        fprintf(out, "%*s%.*s\n", column - width, "", take_line(&text), line);
}

void write_help(enum tool tool, FILE *out)
{
    const struct tool_info *info = &tool_table[tool];
    struct option_use uses[OPTION_COUNT];
    size_t count = option_uses(tool, uses);
    int width = 0;

    for (const char *text = info->usage, *line; (line = text);)
        fprintf(out, "%6s %s %.*s\n", line == info->usage ? "Usage:" : "or:", info->name,
                take_line(&text), line);
    fprintf(out, "%s\n", info->summary);
    for (const struct option_use *use = uses; use < uses + count; use++) {
        if (use->heading)
            fprintf(out, "\n%s%s", use->heading, *use->heading ? ":\n" : "");
        if (!use->description)
            continue;
        if (use->starts_entry)
            width = fprintf(out, "%*s", option_table[use->option].letter ? 2 : 6, "");
        width += fprintf(out, "%s%s", option_synopsis(use).text, use->ends_entry ? "" : ", ");
        if (use->ends_entry)
            write_description(use->description, width, info->column, out);
    }
    if (info->exit_status)
        fprintf(out, "\nExit status: %s\n", info->exit_status);
}
