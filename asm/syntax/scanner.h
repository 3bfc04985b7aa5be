/* Text to tokens, one at a time. It relies only on the text of a source.
 *
 * The scanner reports nothing: what it cannot read may turn out to be a comment, so it leaves a
 * TOKEN_INVALID for the parser to judge. */
#ifndef ASM_SYNTAX_SCANNER_H
#define ASM_SYNTAX_SCANNER_H

#include "asm/state/assembler.h"

enum token_kind {
    TOKEN_END, /* of the line, where a comment may start; in a procedure, of the file */
    TOKEN_WORD,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_STRING,
    TOKEN_QUOTED, /* a word between apostrophes, as 'GE' */
    TOKEN_INVALID,
    TOKEN_COMMA,
    TOKEN_SEMICOLON, /* only in a procedure */
    TOKEN_COLON,
    TOKEN_DOLLAR,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_TILDE,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_HASH,
    TOKEN_STAR,
    TOKEN_SLASH,
    TOKEN_BACKSLASH,
    TOKEN_AT,
    TOKEN_CARET,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_AMPERSAND,
    TOKEN_BAR,
};

struct token {
    enum token_kind kind;
    bool follows_blank;
    struct span span;
    union {
        int64_t integer;
        double real;
        struct span inside;  /* a string or a quoted word without its quotes */
        const char *problem; /* what is wrong with a TOKEN_INVALID; null if it is not UTF-8 */
    };
};

/* A copy of it can look ahead. */
struct scanner {
    const char *text;
    uint32_t source, line, offset;
    bool in_procedure;       /* line ends are blanks, and a semicolon starts no comment */
    bool between_statements; /* until the next token; a comment here may take several lines */
};

/* The plain sign that a word processor replaced with this character, or else the character. */
int32_t plain_sign(int32_t code);

/* The bytes of the "±", "+-" or "+/-" with which the text starts; or 0. */
uint32_t plus_or_minus_size(const char *text);

/* A scanner whose first token is the one after the span. */
struct scanner scanner_after(const struct assembler *assembler, struct span span);

/* Does not pass a TOKEN_END. */
struct token scan(struct scanner *scanner);

/* The text up to the next blank, comma or comment, as a file name without quotes is written. */
struct span scan_field(struct scanner *scanner);

/* Goes to the start of the next line. False if there is none. */
bool scan_next_line(struct scanner *scanner);

static inline bool token_is_number(struct token token)
{
    return token.kind == TOKEN_INTEGER || token.kind == TOKEN_REAL;
}

#endif
