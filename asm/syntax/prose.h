/* Tells statements from sentences and from pasted reports, by their shape alone, since many
 * verbs are everyday words. It relies on the scanner and on verb_table. */
#ifndef ASM_SYNTAX_PROSE_H
#define ASM_SYNTAX_PROSE_H

#include "asm/syntax/scanner.h"
#include "asm/syntax/word.h"

enum likeness { LIKE_PROSE, LIKE_EITHER, LIKE_STATEMENT };

/* The word of a token that this scanner gave; empty for another kind of token. */
void fold_token(const struct scanner *scanner, struct token token, struct word *word);

/* Whether what is ahead has the shape of the operands that the verb needs. */
bool has_operands_for(enum verb verb, struct scanner ahead);
/* Passes a token, and gives the verb that it is, or 0. A free verb counts only with its operands.
 */
enum verb scan_verb(struct scanner *scanner);

/* Of the rest of the line, as a verb and its operands. */
enum likeness statement_likeness(struct scanner ahead);

/* Words of a sentence stand so; a wider gap sets a column apart. */
bool follows_one_blank(const struct scanner *scanner, struct token token);

/* Goes to the first token of the next line that is no comment. False if there is none. */
bool seek_line_with_text(struct scanner *scanner);
/* Whether the next such line has a verb where a statement would. */
bool verb_starts_next_line(struct scanner ahead);

/* After the word END: whether it labels the rest of its line, instead of ending the text. */
bool end_is_label(struct scanner ahead, bool model_goes_on);
/* The kind of report or listing whose heading is on the line that starts here, or null. */
const char *output_kind(struct memory *memory, const char *line);

/* After an END: the first line below that holds a statement, or 0. */
uint32_t statement_below(struct memory *memory, struct scanner ahead);
/* Says that the text from that line on is not read, unless the line is 0. */
void warn_of_unread(struct assembler *assembler, struct span end, uint32_t line);

#endif
