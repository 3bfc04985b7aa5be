/* Writes a program's manual page or a shell's completions for it, from common/cli/options.def.
 *
 *     manual PROGRAM 1 TEMPLATE
 *     manual PROGRAM bash|zsh|fish
 *
 * The template's lines that hold @SYNOPSIS@, @SUMMARY@, @OPTIONS@ or @EXIT STATUS@ are replaced,
 * and so is the word @VERSION@. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/portable.h"
#include "common/base/version.h"
#include "common/cli/arguments.h"

struct subject {
    const struct tool_info *tool;
    struct option_use uses[OPTION_COUNT], *end; /* those that are not hidden */
};

#define FOR_EACH_USE(use, subject) \
    for (const struct option_use *use = (subject)->uses; use < (subject)->end; use++)

/* The manual page */

static void put_roff(const char *text, size_t length)
{
    for (const char *at = text; at < text + length; at++) {
        if (*at == '\\' || *at == '-')
            fputs(*at == '-' ? "\\-" : "\\e", stdout);
        else
            putchar(*at == '\n' ? ' ' : *at);
    }
}

static void put_paragraph(const char *text)
{
    fputs(*text == '.' || *text == '\'' ? "\\&" : "", stdout);
    put_roff(text, strlen(text));
    putchar('\n');
}

/* One line, with options in bold and what stands for an argument in italics. Returns its end. */
static const char *put_styled(const char *text)
{
    while (*text && *text != '\n') {
        bool is_option = *text == '-';
        size_t length =
            strspn(text, is_option ? "-abcdefghijklmnopqrstuvwxyz" : "ABCDEFGHIJKLMNOPQRSTUVWXYZ");

        if (!length) {
            putchar(*text++);
            continue;
        }
        fputs(is_option ? "\\fB" : "\\fI", stdout);
        put_roff(text, length);
        fputs("\\fR", stdout);
        text += length;
    }
    return text;
}

static void put_synopsis(const struct tool_info *tool)
{
    for (const char *usage = tool->usage; *usage;) {
        printf(".B %s\n", tool->name);
        usage = put_styled(usage);
        fputs(*usage ? "\n.br\n" : "\n", stdout);
        usage += *usage == '\n';
    }
}

static void put_options(const struct subject *subject)
{
    FOR_EACH_USE (use, subject) {
        if (use->heading && *use->heading)
            printf(".SS %s\n", use->heading);
        fputs(use->starts_entry ? ".TP\n" : ", ", stdout);
        put_styled(option_synopsis(use).text);
        if (use->ends_entry) {
            putchar('\n');
            put_paragraph(use->description);
        }
    }
}

static enum exit_status put_page(const struct subject *subject, const char *template)
{
    FILE *in = system_open(template, false);
    char *line = NULL;

    if (!in)
        return tool_refuse("cannot read %s: %s", template, strerror(file_last_cause()));
    for (size_t capacity = 0; string_read_line(&line, &capacity, in);) {
        const char *version = strstr(line, "@VERSION@");

        if (version)
            printf("%.*s" GPSS_VERSION "%s", (int)(version - line), line,
                   version + strlen("@VERSION@"));
        else if (strstr(line, "@SYNOPSIS@"))
            put_synopsis(subject->tool);
        else if (strstr(line, "@SUMMARY@"))
            put_paragraph(subject->tool->summary);
        else if (strstr(line, "@OPTIONS@"))
            put_options(subject);
        else if (strstr(line, "@EXIT STATUS@") && subject->tool->exit_status)
            put_paragraph(subject->tool->exit_status);
        else
            fputs(line, stdout);
    }
    free(line);
    fclose(in);
    return EXIT_DONE;
}

/* Completions */

enum offer {
    OFFER_NO_ARGUMENT,
    OFFER_NOTHING,
    OFFER_FILES,
    OFFER_FOLDERS,
    OFFER_CHOICES,
    OFFER_COUNT
};

/* What a shell writes for each offer. The choices go between the last and `after_choices`. */
struct actions {
    const char *of[OFFER_COUNT], *after_choices;
};

static enum offer offer_of(const struct option_use *use)
{
    if (!*use->argument)
        return OFFER_NO_ARGUMENT;
    if (option_table[use->option].kind == ARGUMENT_CHOICE)
        return OFFER_CHOICES;
    if (choice_index("FILE|IMAGE|SNAPSHOT", use->argument, strlen(use->argument)) >= 0)
        return OFFER_FILES;
    return strcmp(use->argument, "FOLDER") == 0 ? OFFER_FOLDERS : OFFER_NOTHING;
}

static void put_action(const struct option_use *use, const struct actions *actions)
{
    fputs(actions->of[offer_of(use)], stdout);
    if (offer_of(use) != OFFER_CHOICES)
        return;
    for (const char *at = use->argument; *at; at++)
        putchar(*at == '|' ? ' ' : *at);
    fputs(actions->after_choices, stdout);
}

/* The description's first clause, fit to stand in single quotes in a shell's menu. */
static void put_hint(const struct option_use *use)
{
    for (const char *at = use->description; *at && *at != ';'; at++) {
        if (isspace((unsigned char)*at) && at[1] == '(')
            break;
        if (*at == '\'')
            fputs("'\"'\"'", stdout);
        else if (!strchr("[]\\", *at))
            putchar(*at == '\n' ? ' ' : *at);
    }
}

/* Names of files are left to bash itself, which knows how to quote them. */
static void put_bash(const struct subject *subject)
{
    static const struct actions actions = {
        { "", ":", "compopt -o default", "compopt -o dirnames",
          "mapfile -t COMPREPLY < <(compgen -W '" },
        "' -- \"$word\")",
    };
    const char *name = subject->tool->name;

    printf("_%s() {\n"
           "    local word=$2 option=$3\n\n"
           "    # bash splits --option=value at the sign.\n"
           "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    case $option in\n",
           name);
    FOR_EACH_USE (use, subject) {
        const struct option_info *info = &option_table[use->option];

        if (offer_of(use) == OFFER_NO_ARGUMENT)
            continue;
        fputs("    ", stdout);
        if (info->letter)
            printf("-%c | ", info->letter);
        printf("--%s) ", info->name);
        put_action(use, &actions);
        puts(" ;;");
    }
    printf("    *)\n        compopt -o default\n        [[ $word != -* ]] || %s",
           actions.of[OFFER_CHOICES]);
    FOR_EACH_USE (use, subject)
        printf("%s--%s", use == subject->uses ? "" : " ", option_table[use->option].name);
    printf("%s\n        ;;\n    esac\n}\ncomplete -F _%s %s\n", actions.after_choices, name, name);
}

static void end_zsh_option(const struct option_use *use)
{
    static const struct actions actions = {
        { "", ":value: ", ":file:_files", ":folder:_files -/", ":value:(" },
        ")",
    };

    putchar('[');
    put_hint(use);
    putchar(']');
    put_action(use, &actions);
    puts("' \\");
}

static void put_zsh(const struct subject *subject)
{
    printf("#compdef %s\n_arguments \\\n", subject->tool->name);
    FOR_EACH_USE (use, subject) {
        const struct option_info *info = &option_table[use->option];

        printf("    '*--%s%s", info->name, *use->argument ? "=" : "");
        end_zsh_option(use);
        if (info->letter) {
            printf("    '*-%c", info->letter);
            end_zsh_option(use);
        }
    }
    puts("    '*:file:_files'");
}

static void put_fish(const struct subject *subject)
{
    static const struct actions actions = {
        { "", " -x", " -r", " -x -a '(__fish_complete_directories)'", " -x -a '" },
        "'",
    };

    FOR_EACH_USE (use, subject) {
        const struct option_info *info = &option_table[use->option];

        printf("complete -c %s", subject->tool->name);
        if (info->letter)
            printf(" -s %c", info->letter);
        printf(" -l %s", info->name);
        put_action(use, &actions);
        fputs(" -d '", stdout);
        put_hint(use);
        puts("'");
    }
}

static bool find_subject(const char *name, struct subject *subject)
{
    for (enum tool tool = 0; tool < TOOL_COUNT; tool++) {
        if (strcmp(tool_table[tool].name, name) != 0)
            continue;
        subject->tool = &tool_table[tool];
        subject->end = subject->uses;
        for (size_t i = 0, count = option_uses(tool, subject->uses); i < count; i++) {
            if (subject->uses[i].description)
                *subject->end++ = subject->uses[i];
        }
        return true;
    }
    return false;
}

int main(int argc, char **argv)
{
    static void (*const shells[])(const struct subject *) = { put_bash, put_zsh, put_fish };
    struct subject subject;
    bool is_known = argc >= 3 && find_subject(argv[1], &subject);
    int shell = is_known ? choice_index("bash|zsh|fish", argv[2], strlen(argv[2])) : -1;

    if (shell >= 0)
        shells[shell](&subject);
    else if (!is_known || argc != 4)
        return (int)tool_refuse(
            "usage: manual PROGRAM 1 TEMPLATE, or manual PROGRAM bash|zsh|fish");
    else if (put_page(&subject, argv[3]) != EXIT_DONE)
        return EXIT_REFUSED;
    return (int)tool_check_write("-", output_commit(&(struct output){ .stream = stdout }));
}
