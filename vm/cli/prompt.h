/* Reading commands from standard input. On a terminal there is line editing, history and
 * completion, if the program was built with libedit. It relies on the signals of common/cli. */
#ifndef VM_CLI_PROMPT_H
#define VM_CLI_PROMPT_H

#include <stdbool.h>
#include <stddef.h>

/* The words that may start at that place in a line, each up to any bar. The index is from 0; some
 * are empty, and null follows the last. */
typedef const char *prompt_words(const char *line, size_t word_start, size_t index);

/* It must not move while it is open. */
struct prompt {
    bool is_interactive;
    prompt_words *words;
    const char *sign;
    /* libedit's; or null. */
    struct editline *editor;
    struct history *history;
};

void prompt_open(struct prompt *prompt, prompt_words *words);
void prompt_close(struct prompt *prompt);

/* A command, from malloc: a line, and the next too while it ends with a backslash. Null at the end
 * of the input, or after a signal to stop. On a terminal, Ctrl-C only drops what has been typed. */
char *prompt_read(struct prompt *prompt);

#endif
