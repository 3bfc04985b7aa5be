#include "asm/syntax/prose.h"

#include "asm/state/message.h"
#include "asm/syntax/operand.h"
#include "common/base/portable.h"

void fold_token(const struct scanner *scanner, struct token token, struct word *word)
{
    word_fold(word, scanner->text + token.span.offset,
              token.kind == TOKEN_WORD ? token.span.length : 0);
}

bool has_operands_for(enum verb verb, struct scanner ahead)
{
    const struct operand_shape *shapes = verb_table[verb].operands;
    struct token token = scan(&ahead);

    if (token.kind == TOKEN_END || token.kind == TOKEN_COMMA)
        return !shapes[0].required;
    if (!token.follows_blank || !shapes[1].required)
        return token.follows_blank;
    do
        token = scan(&ahead);
    while (token.kind != TOKEN_END && token.kind != TOKEN_COMMA && !token.follows_blank);
    return token.kind == TOKEN_COMMA;
}

enum verb scan_verb(struct scanner *scanner)
{
    struct word word;

    fold_token(scanner, scan(scanner), &word);

    enum verb verb = word_any_verb(&word);
    return verb_is_free(verb) && !has_operands_for(verb, *scanner) ? 0 : verb;
}

bool follows_one_blank(const struct scanner *scanner, struct token token)
{
    const char *at = scanner->text + token.span.offset;

    return token.span.offset >= 2 && at[-1] == ' ' && at[-2] != ' ' && at[-2] != '\t';
}

/* `first` starts the operands, and the scanner stands after it. */
static enum likeness operand_likeness(struct scanner ahead, struct token first)
{
    struct token second = scan(&ahead);
    bool is_sentence = second.kind != TOKEN_END && follows_one_blank(&ahead, second);

    if (token_is_number(first) || first.kind == TOKEN_COMMA || first.kind == TOKEN_STRING)
        return is_sentence || second.kind == TOKEN_WORD ? LIKE_EITHER : LIKE_STATEMENT;
    if (first.kind == TOKEN_OPEN || first.kind == TOKEN_STAR)
        return LIKE_EITHER;
    if (first.kind != TOKEN_WORD || is_sentence)
        return LIKE_PROSE;
    if (second.follows_blank || (second.kind != TOKEN_COMMA && second.kind != TOKEN_DOLLAR))
        return LIKE_EITHER;
    return scan(&ahead).follows_blank ? LIKE_EITHER : LIKE_STATEMENT;
}

enum likeness statement_likeness(struct scanner ahead)
{
    enum verb verb = scan_verb(&ahead);
    const struct verb_info *info = &verb_table[verb];
    uint64_t operators = verb_is_block(verb) ? info->modes & ~ACCUMULATION : 0;
    struct word word;

    if (!verb)
        return LIKE_PROSE;

    struct token first = scan(&ahead);
    fold_token(&ahead, first, &word);
    if (word_keyword(&word) && (operators & KEYWORD_BIT(word_keyword(&word))))
        return LIKE_STATEMENT;
    if (operators && !(operators & KEYWORD_BIT(KEYWORD_NONE)))
        return LIKE_PROSE;
    if (first.kind == TOKEN_END)
        return info->operands[0].required ? LIKE_PROSE : LIKE_EITHER;
    if (first.kind == TOKEN_COMMA && first.follows_blank)
        return LIKE_STATEMENT;
    return operand_likeness(ahead, first);
}

bool seek_line_with_text(struct scanner *scanner)
{
    while (scan_next_line(scanner)) {
        struct token first = scan(scanner);

        if (first.kind == TOKEN_END || first.kind == TOKEN_STAR)
            continue;
        if (first.span.line != scanner->line)
            return false; /* a comment that is never closed */
        scanner->offset = first.span.offset;
        return true;
    }
    return false;
}

/* Passes what may precede the verb of a line. False if no verb comes. */
static bool seek_verb(struct scanner *scanner)
{
    enum { MOST_BEFORE_VERB = 2 }; /* a line number and a label */

    for (int words = 0, passed = 0; passed <= MOST_BEFORE_VERB && words <= 1; passed++) {
        struct scanner ahead = *scanner;

        if (scan_verb(&ahead))
            return true;

        struct token token = scan(scanner);
        if (token.kind != TOKEN_WORD && !token_is_number(token))
            return false;
        words += token.kind == TOKEN_WORD;
    }
    return false;
}

bool verb_starts_next_line(struct scanner ahead)
{
    return seek_line_with_text(&ahead) && seek_verb(&ahead);
}

bool end_is_label(struct scanner ahead, bool model_goes_on)
{
    enum likeness likeness = statement_likeness(ahead);
    enum verb verb = scan_verb(&ahead);

    if (verb && model_goes_on)
        return true;

    /* A model's last line could be one of these, but hardly RETURN CONTROL. */
    bool may_come_last = verb == BLOCK_TERMINATE || verb_table[verb].operands[0].role == ROLE_LABEL;
    return likeness >= (may_come_last ? LIKE_EITHER : LIKE_STATEMENT);
}

static const struct {
    const char *heading, *kind;
} outputs[] = {
    { "GPSS World Simulation Report", "a report of GPSS World" },
    { "GPSS Simulation Report", "a report of gpssvm" },
    { "END TIME  BLOCKS  FACILITIES", "a report" },
    { "END_TIME  BLOCKS", "a report of GPSS/PC" },
    { "LINE# STMT#", "a listing of GPSS/H" },
};

const char *output_kind(struct memory *memory, const char *line)
{
    char *copy = memory_copy(memory, line, strcspn(line, ";\n"));
    const char *kind = NULL;

    for (size_t i = 0; i < COUNT_OF(outputs) && !kind; i++)
        kind = string_find_any_case(copy, outputs[i].heading) ? outputs[i].kind : NULL;
    memory_free(memory, copy);
    return kind;
}

static bool starts_procedure(struct scanner ahead)
{
    struct word word;

    fold_token(&ahead, scan(&ahead), &word);

    enum special special = word_special(&word);
    enum token_kind next = scan(&ahead).kind;
    if (special == SPECIAL_INCLUDE)
        return next == TOKEN_STRING;
    return (special == SPECIAL_PROCEDURE || special == SPECIAL_EXPERIMENT) && next == TOKEN_WORD &&
           scan(&ahead).kind == TOKEN_OPEN;
}

/* Notes often follow an END, and so does the report, whose list of blocks reads as statements. */
uint32_t statement_below(struct memory *memory, struct scanner ahead)
{
    for (enum likeness least = LIKE_EITHER; seek_line_with_text(&ahead); least = LIKE_STATEMENT) {
        if (output_kind(memory, ahead.text + ahead.offset))
            break;
        if (starts_procedure(ahead) || (seek_verb(&ahead) && statement_likeness(ahead) >= least))
            return ahead.line;
    }
    return 0;
}

void warn_of_unread(struct assembler *assembler, struct span end, uint32_t line)
{
    if (line)
        warning_at(assembler, MSG_STRAY_END, end,
                   "this ends the text, so the statement on line %u is not read", line);
}
