#include "asm/syntax/scanner.h"

#include <math.h>
#include <stdlib.h>

#include "asm/state/character.h"
#include "common/program/language.h"

enum { DOS_END_OF_FILE = 0x1A };

static const char *const not_utf8 = NULL; /* the remedy is in the host's words */

int32_t plain_sign(int32_t code)
{
    if (is_zero_width(code))
        return ' ';
    switch (code) {
    case '\t':
    case '\v':
    case '\f':
    case DOS_END_OF_FILE:
        return ' ';
    case U'‐':
    case U'‑':
    case U'‒':
    case U'–':
    case U'—':
    case U'−':
        return '-';
    case '`':
    case U'´':
    case U'‘':
    case U'’':
    case U'′':
        return '\'';
    case U'“':
    case U'”':
    case U'„':
    case U'«':
    case U'»':
        return '"';
    default:
        return code >= FIRST_NON_ASCII && utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? ' '
                                                                                          : code;
    }
}

uint32_t plus_or_minus_size(const char *text)
{
    uint32_t before = *text == '+' ? 1U + (text[1] == '/') : 0;
    struct character last = character_read(text + before);

    return plain_sign(last.code) == (before ? '-' : (int32_t)U'±') ? before + last.size : 0;
}

static const char *here(const struct scanner *scanner)
{
    return scanner->text + scanner->offset;
}

static struct character peek(const struct scanner *scanner)
{
    struct character character = character_read(here(scanner));

    character.code = plain_sign(character.code);
    return character;
}

static bool take_if(struct scanner *scanner, int32_t code)
{
    struct character character = peek(scanner);

    if (character.code == code)
        scanner->offset += character.size;
    return character.code == code;
}

static struct span span_from(const struct scanner *scanner, uint32_t start)
{
    return (struct span){ scanner->source, scanner->line, start, scanner->offset - start };
}

static void reject(struct token *token, const char *problem)
{
    token->kind = TOKEN_INVALID;
    token->problem = problem;
}

struct scanner scanner_after(const struct assembler *assembler, struct span span)
{
    return (struct scanner){ .text = assembler->sources.at[span.source].text,
                             .source = span.source,
                             .line = span.line,
                             .offset = span.offset + span.length };
}

bool scan_next_line(struct scanner *scanner)
{
    scanner->offset = (uint32_t)(line_end(here(scanner)) - scanner->text);
    if (!*here(scanner))
        return false;
    scanner->offset++;
    scanner->line++;
    scanner->between_statements = true;
    return true;
}

static bool at_line_start(const struct scanner *scanner)
{
    return scanner->offset == 0 || here(scanner)[-1] == '\n';
}

static bool at_block_comment(const struct scanner *scanner)
{
    return here(scanner)[0] == '/' && here(scanner)[1] == '*';
}

/* False if it does not end where it must. */
static bool skip_block_comment(struct scanner *scanner)
{
    char limit = scanner->in_procedure || scanner->between_statements ? '\0' : '\n';

    for (scanner->offset += 2; *here(scanner) && *here(scanner) != limit; scanner->offset++) {
        if (here(scanner)[0] == '*' && here(scanner)[1] == '/') {
            scanner->offset += 2;
            return true;
        }
        scanner->line += *here(scanner) == '\n';
    }
    return false;
}

/* Starts the token at the first thing that is neither blank nor comment. */
static void skip_blanks(struct scanner *scanner, struct token *token)
{
    for (;; token->follows_blank = true) {
        char byte = *here(scanner);

        token->span = span_from(scanner, scanner->offset);
        if (scanner->in_procedure && (byte == '\n' || (byte == '*' && at_line_start(scanner)))) {
            scan_next_line(scanner);
        } else if (at_block_comment(scanner) &&
                   (scanner->in_procedure || token->follows_blank || scanner->between_statements)) {
            if (!skip_block_comment(scanner)) {
                token->span.length = 2;
                reject(token, "this comment has no closing */");
                return;
            }
        } else if (!take_if(scanner, ' ')) {
            return;
        }
    }
}

static bool continues_word(int32_t code)
{
    if (code < FIRST_NON_ASCII)
        return is_ascii_letter(code) || is_digit(code) || code == '_';

    /* The letters, then the marks that combine with them, then the digits. */
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

static void scan_word(struct scanner *scanner, struct token *token)
{
    size_t characters = 0;
    struct character next = character_read(here(scanner));

    for (; continues_word(next.code); next = character_read(here(scanner))) {
        scanner->offset += next.size;
        characters++;
    }
    token->kind = TOKEN_WORD;
    _Static_assert(MAX_NAME_CHARACTERS == 250, "the message gives the limit");
    if (characters > MAX_NAME_CHARACTERS)
        reject(token, "a name may have at most 250 characters");
    else if (next.code == NOT_UTF8)
        reject(token, not_utf8);
}

/* digits [. digits] [E [sign] digits], where either of the first two runs may be empty */
static void scan_number(struct scanner *scanner, struct token *token)
{
    const char *start = here(scanner);
    const char *end = start;
    bool overflows = false;

    token->kind = TOKEN_INTEGER;
    for (; is_digit(*end); end++) {
        overflows |= __builtin_mul_overflow(token->integer, 10, &token->integer);
        overflows |= __builtin_add_overflow(token->integer, *end - '0', &token->integer);
    }
    if (overflows || *end == '.' || *end == 'E' || *end == 'e') {
        char *real_end;
        double real = strtod(start, &real_end);
        if (overflows || real_end > end) {
            end = real_end;
            token->kind = TOKEN_REAL;
            token->real = real;
        }
        if (isinf(real))
            reject(token, "this number is too large");
    }
    scanner->offset += (uint32_t)(end - start);
}

/* A string that opens with a plain quote may hold typographic ones. */
static void scan_string(struct scanner *scanner, struct token *token)
{
    bool is_plain = *here(scanner) == '"';

    take_if(scanner, '"');
    token->kind = TOKEN_STRING;
    for (uint32_t start = scanner->offset;;) {
        struct character next = is_plain ? character_read(here(scanner)) : peek(scanner);
        struct span inside = span_from(scanner, start);

        if (next.code == '\n' || next.code == '\0') {
            reject(token, "this string has no closing quote");
            return;
        }
        scanner->offset += next.size;
        if (next.code == NOT_UTF8) {
            reject(token, not_utf8);
        } else if (next.code == '"' && next.size == 1 && *here(scanner) == '"') {
            scanner->offset++;
        } else if (next.code == '"') {
            if (token->kind == TOKEN_STRING)
                token->inside = inside;
            return;
        }
    }
}

static void scan_quoted(struct scanner *scanner, struct token *token)
{
    take_if(scanner, '\'');

    uint32_t start = scanner->offset;
    scan_word(scanner, token);

    struct span inside = span_from(scanner, start);
    if (token->kind == TOKEN_WORD && inside.length && take_if(scanner, '\'')) {
        token->kind = TOKEN_QUOTED;
        token->inside = inside;
    } else {
        reject(token, "apostrophes enclose an operator, as in 'GE'; a string takes double quotes");
    }
}

/* After the first point of Depot.Tariff.Time(...): passes the rest, if it is such a call. */
static bool take_dotted_call(struct scanner *scanner)
{
    if (scanner->offset < 2 || !continues_word(here(scanner)[-2]) || !is_letter(peek(scanner).code))
        return false;
    while (continues_word(peek(scanner).code) || *here(scanner) == '.')
        scanner->offset += peek(scanner).size;
    return here(scanner)[*here(scanner) == ' '] == '(';
}

static void scan_sign(struct scanner *scanner, struct token *token)
{
    static const uint8_t kinds[FIRST_NON_ASCII] = {
        [','] = TOKEN_COMMA,        [';'] = TOKEN_SEMICOLON,     [':'] = TOKEN_COLON,
        ['$'] = TOKEN_DOLLAR,       ['('] = TOKEN_OPEN,          [')'] = TOKEN_CLOSE,
        ['['] = TOKEN_OPEN_BRACKET, [']'] = TOKEN_CLOSE_BRACKET, ['~'] = TOKEN_TILDE,
        ['+'] = TOKEN_PLUS,         ['-'] = TOKEN_MINUS,         ['#'] = TOKEN_HASH,
        ['*'] = TOKEN_STAR,         ['/'] = TOKEN_SLASH,         ['\\'] = TOKEN_BACKSLASH,
        ['@'] = TOKEN_AT,           ['^'] = TOKEN_CARET,         ['='] = TOKEN_EQUAL,
        ['>'] = TOKEN_GREATER,      ['<'] = TOKEN_LESS,          ['&'] = TOKEN_AMPERSAND,
        ['|'] = TOKEN_BAR,
    };
    struct character sign = peek(scanner);

    scanner->offset += sign.size;
    if ((sign.code == '/' || sign.code == '!') && take_if(scanner, '='))
        token->kind = TOKEN_UNEQUAL;
    else if (sign.code == '>' && take_if(scanner, '='))
        token->kind = TOKEN_GREATER_EQUAL;
    else if (sign.code == '<' && take_if(scanner, '='))
        token->kind = TOKEN_LESS_EQUAL;
    else if (sign.code == NOT_UTF8)
        reject(token, not_utf8);
    else if (sign.code < FIRST_NON_ASCII && kinds[sign.code])
        token->kind = kinds[sign.code];
    else if (sign.code == '.' && take_dotted_call(scanner))
        reject(token, "a name with points calls outside code of GPSS Studio, which is not "
                      "supported; write it as a PROCEDURE");
    else if (sign.code == '.')
        reject(token, "a point belongs only in a number; a name has letters, digits and '_'");
    else if (!is_printable(sign.code))
        reject(token, "there is an invisible control character here; delete it");
    else
        reject(token, "this character has no meaning in GPSS");
}

static bool ends_statement(const struct scanner *scanner, int32_t code)
{
    return code == '\0' || code == '\n' || (code == ';' && !scanner->in_procedure);
}

struct token scan(struct scanner *scanner)
{
    struct token token = { .kind = TOKEN_END };

    skip_blanks(scanner, &token);
    scanner->between_statements = false;

    int32_t code = peek(scanner).code;
    if (ends_statement(scanner, code))
        return token;
    if (is_letter(code))
        scan_word(scanner, &token);
    else if (is_digit(code) || (code == '.' && is_digit(here(scanner)[1])))
        scan_number(scanner, &token);
    else if (code == '"')
        scan_string(scanner, &token);
    else if (code == '\'')
        scan_quoted(scanner, &token);
    else
        scan_sign(scanner, &token);
    token.span.length = scanner->offset - token.span.offset;
    return token;
}

struct span scan_field(struct scanner *scanner)
{
    while (take_if(scanner, ' '))
        continue;

    uint32_t start = scanner->offset;
    for (struct character next = peek(scanner);
         next.code != ' ' && next.code != ',' && !ends_statement(scanner, next.code);
         next = peek(scanner))
        scanner->offset += next.size;
    return span_from(scanner, start);
}
