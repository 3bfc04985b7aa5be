#include "vm/cli/debug/editor.h"

#include <stddef.h>

#if __has_include(<histedit.h>)

#include <ctype.h>
#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "vm/cli/debug/commands.h"

enum { HISTORY_LINES = 1000, LONGEST_WORD = 32 };

#define LIBEDIT_FUNCTIONS   \
    FUNCTION(el_init);      \
    FUNCTION(el_end);       \
    FUNCTION(el_set);       \
    FUNCTION(el_gets);      \
    FUNCTION(el_line);      \
    FUNCTION(el_insertstr); \
    FUNCTION(el_resize);    \
    FUNCTION(history_init); \
    FUNCTION(history_end);  \
    FUNCTION(history)

/* One for the process, as libedit's callbacks could not find it without its functions. */
static struct editor {
#define FUNCTION(name) __typeof__(name) *name
    LIBEDIT_FUNCTIONS;
#undef FUNCTION
    EditLine *line;
    History *lines;
    const char *prompt;
    struct termios plain_modes;
} the_editor;

static bool load(struct editor *editor)
{
    /* Debian's name, and the makers' own. */
    static const char *const names[] = { "libedit.so.2", "libedit.so.0" };
    void *library = NULL;

    for (size_t i = 0; !library && i < COUNT_OF(names); i++)
        library = dlopen(names[i], RTLD_NOW);

    bool is_whole = library;
#define FUNCTION(name) is_whole = is_whole && (*(void **)&editor->name = dlsym(library, #name))
    LIBEDIT_FUNCTIONS;
#undef FUNCTION
    return is_whole;
}

static const char *show_prompt(EditLine *line)
{
    (void)line;
    return the_editor.prompt;
}

/* The words that start with what has been typed. */
struct candidates {
    const char *line;
    size_t start, length; /* of the word at the cursor */
    size_t index;
    char word[LONGEST_WORD]; /* the last one found, in the letter case of the typing */
};

static bool next_candidate(struct candidates *found)
{
    const char *typed = found->line + found->start, *choices;
    bool is_upper = found->length && isupper((unsigned char)typed[found->length - 1]);

    while ((choices = commands_word(found->line, found->start, found->index++))) {
        snprintf(found->word, sizeof found->word, "%.*s", (int)strcspn(choices, "|"), choices);
        if (!*found->word || strncasecmp(found->word, typed, found->length) != 0)
            continue;
        for (char *at = found->word; *at; at++)
            *at = (char)(is_upper ? toupper(*at) : tolower(*at));
        return true;
    }
    return false;
}

static void print_candidates(struct candidates found)
{
    enum { COLUMNS = 5, WIDTH = 15 };

    for (unsigned count = 0; next_candidate(&found); count++)
        printf("%s%-*s", count % COLUMNS ? "" : "\n", WIDTH, found.word);
    putchar('\n');
}

/* Adds what all the candidates have in common; if that is nothing, shows them. */
static unsigned char complete_word(EditLine *line, const struct candidates *all)
{
    struct candidates found = *all;
    char common[LONGEST_WORD + 1];
    bool is_alone = true;

    if (!next_candidate(&found))
        return CC_ERROR;
    snprintf(common, sizeof common, "%s ", found.word);
    while (next_candidate(&found)) {
        size_t same = 0;

        while (common[same] && common[same] == found.word[same])
            same++;
        common[same] = '\0';
        is_alone = false;
    }
    if (is_alone || common[all->length]) {
        the_editor.el_insertstr(line, common + all->length);
        return CC_REFRESH;
    }
    print_candidates(*all);
    return CC_REDISPLAY;
}

static unsigned char complete(EditLine *line, int key)
{
    const LineInfo *info = the_editor.el_line(line);
    size_t end = (size_t)(info->cursor - info->buffer), start = end;
    char *text = strndup(info->buffer, end);

    (void)key;
    if (!text)
        return CC_ERROR;
    while (start && text[start - 1] != ' ')
        start--;

    unsigned char result = complete_word(
        line, &(struct candidates){ .line = text, .start = start, .length = end - start });
    free(text);
    return result;
}

/* The shell resets the terminal meanwhile. libedit's own handlers would signal the whole group. */
static void suspend(int number)
{
    struct termios editing_modes;
    struct sigaction own;

    tcgetattr(STDIN_FILENO, &editing_modes);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &the_editor.plain_modes);
    sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, &own);
    raise(number);
    sigaction(number, &own, NULL);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &editing_modes);
    the_editor.el_set(the_editor.line, EL_REFRESH);
}

struct editor *editor_open(void)
{
    struct editor *editor = &the_editor;
    HistEvent event;

    if (!load(editor))
        return NULL;
    tcgetattr(STDIN_FILENO, &editor->plain_modes);
    setlocale(LC_CTYPE, ""); /* for names in other scripts */
    editor->line = editor->el_init("gpssvm", stdin, stdout, stderr);
    editor->lines = editor->history_init();
    if (!editor->line || !editor->lines) {
        editor_close(editor);
        return NULL;
    }
    editor->history(editor->lines, &event, H_SETSIZE, HISTORY_LINES);
    editor->history(editor->lines, &event, H_SETUNIQUE, 1);
    editor->el_set(editor->line, EL_HIST, editor->history, editor->lines);
    editor->el_set(editor->line, EL_EDITOR, "emacs");
    editor->el_set(editor->line, EL_PROMPT, show_prompt);
    editor->el_set(editor->line, EL_ADDFN, "complete", "Complete a command", complete);
    editor->el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    editor->el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    return editor;
}

void editor_close(struct editor *editor)
{
    if (editor->line)
        editor->el_end(editor->line);
    if (editor->lines)
        editor->history_end(editor->lines);
}

const char *editor_read(struct editor *editor, const char *prompt)
{
    HistEvent event;
    struct sigaction before;
    int length;

    editor->prompt = prompt;
    editor->el_resize(editor->line);
    sigaction(SIGTSTP,
              &(struct sigaction){ .sa_handler = suspend, .sa_flags = SA_RESTART | SA_NODEFER },
              &before);

    const char *text = editor->el_gets(editor->line, &length);
    sigaction(SIGTSTP, &before, NULL);
    if (text && text[strspn(text, " \t\n")])
        editor->history(editor->lines, &event, H_ENTER, text);
    return text;
}

#else

struct editor *editor_open(void)
{
    return NULL;
}

void editor_close(struct editor *editor)
{
    (void)editor;
}

const char *editor_read(struct editor *editor, const char *prompt)
{
    (void)editor, (void)prompt;
    return NULL;
}

#endif
