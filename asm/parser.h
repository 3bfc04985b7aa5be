/* What the rules of the grammar share. They write code straight into the program.
 *
 * A rule that cannot go on calls syntax_error, which leaves through the innermost `attempt`;
 * so the rules check no results. */
#ifndef ASM_PARSER_H
#define ASM_PARSER_H

#include "asm/message.h"
#include "asm/scanner.h"
#include "asm/word.h"

/* An argument or a temporary. */
struct local {
    uint32_t name, first;
    uint32_t dimension_count; /* 0 unless it is a matrix */
    uint32_t sizes[MAX_DIMENSIONS];
};

struct parser {
    struct assembler *assembler;
    struct program *program;
    struct scanner scanner;
    struct token token;   /* the next one to be used */
    struct span previous; /* of the last one used */

    unsigned nesting, stack_depth;
    unsigned brackets;       /* that are open */
    bool truncates_steps;    /* each operation yields an integer */
    bool checks_precedence;  /* the expression could also stand in the other dialect */
    bool blank_is_comma;     /* after a comma, outside brackets */
    bool has_loose_operator; /* one after a blank, which might have started a comment */
    bool has_close_comment;  /* one that neither a ';' nor a wide gap sets apart */
    VECTOR(struct local) locals;
};

/* parser.c: tokens */

void parser_start(struct parser *parser, struct assembler *assembler, struct scanner scanner);
void advance(struct parser *parser);
struct token peek_token(const struct parser *parser); /* the one after parser->token */
bool accept(struct parser *parser, enum token_kind kind);
/* `what` names the token for the message. */
void expect(struct parser *parser, enum token_kind kind, const char *what);
/* The same for a bracket, within which blanks are free. */
void open_bracket(struct parser *parser, enum token_kind kind, const char *what);
void close_bracket(struct parser *parser, enum token_kind kind, const char *what);
/* From the start of `first` to the last token used. */
struct span span_since(const struct parser *parser, struct span first);
/* Of the token at hand; at the end of a statement, the place just after the last token. */
struct span span_at_hand(const struct parser *parser);
/* For a message: what stands between this bracket and its partner, or "..." if that is long. */
const char *bracketed_text(const struct parser *parser, struct span open);
/* The word of a TOKEN_WORD or a TOKEN_QUOTED; any other token gives an empty one. */
void token_word(const struct parser *parser, struct token token, struct word *word);
/* The value of the TOKEN_STRING at hand, in the assembler's memory. */
char *string_value(const struct parser *parser);

/* parser.c: mistakes */

/* False if the rule met a syntax error. */
bool attempt(struct parser *parser, void (*rule)(void *), void *context);
_Noreturn void syntax_error(struct parser *parser, struct span span, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;
/* "expected WHAT, found" the token at hand. Advice after a "; " in `what` goes last. */
_Noreturn void expected(struct parser *parser, const char *what) COLD;
void enter_nesting(struct parser *parser);
void leave_nesting(struct parser *parser);
/* Notes something that only GPSS World has. */
void note_modern(struct assembler *assembler, struct span span);

/* parser.c: code */

void emit(struct parser *parser, struct instruction instruction);
void emit_op(struct parser *parser, enum opcode opcode);
void emit_integer(struct parser *parser, int64_t integer);
/* Ends the code that began at instruction `first`. */
struct routine finish_routine(struct parser *parser, uint32_t first);

/* name.c */

/* The index of a name. A reserved word is reported, and serves as a name all the same. */
uint32_t intern_name(struct assembler *assembler, const struct word *word, struct span span);
/* For a word that may be the label of a line that could not be read. */
void declare_doubtful_name(struct assembler *assembler, const struct word *word);
uint32_t parse_name(struct parser *parser, const char *what);
/* Whether a label or an assignment gives the word a meaning. */
bool is_defined_name(const struct assembler *assembler, const struct word *word);
/* Whether the word, before a '(', means something only in GPSS/H. */
bool is_call_of_gpssh(const struct assembler *assembler, const struct word *word);
bool is_reserved_verb(const struct assembler *assembler, enum verb verb);
/* Null if the name is global. */
const struct local *find_local(const struct parser *parser, uint32_t name);

/* sna.c */

/* The class of the SNA that starts with this word and the token after it, or 0. */
enum sna sna_starting(const struct assembler *assembler, const struct word *word,
                      struct token next);
/* For the word at hand, which starts no SNA: a syntax error if it was surely meant to. */
void refuse_malformed_sna(struct parser *parser, const struct word *word, struct token next);
/* Reads the class and the address of an SNA, and emits the code for a computed address. */
struct instruction parse_sna_head(struct parser *parser);
/* Passes the '(' after the head of an MX. */
void open_row_and_column(struct parser *parser, struct span head);
/* For the word at hand: a syntax error if it is a matrix element that lacks its MX$. */
void refuse_bare_element(struct parser *parser, struct token next);
void parse_sna(struct parser *parser);

/* expression.c. `use` applies if all that is read is one name. */

void parse_expression(struct parser *parser, enum name_use use);
/* A literal, a name, an SNA or an expression in parentheses. */
enum operand_kind parse_value(struct parser *parser, enum name_use use);
bool at_operator(const struct parser *parser);
/* "//", with which other languages start a comment. */
bool at_double_slash(const struct parser *parser);
/* The operator at hand in the usual order, where the higher level binds tighter; or zeros. */
struct operation {
    enum opcode opcode;
    unsigned level;
};
struct operation binary_operation(const struct parser *parser);
/* The rest of a call, after the procedure's name. */
void parse_call(struct parser *parser, const struct word *word, struct span span);

/* A name with any subscripts: the instructions that read it and that assign to it. */
struct place {
    struct instruction load, store;
};
/* Emits the subscripts. */
struct place parse_place(struct parser *parser);

/* procedure.c: reads from PROCEDURE or EXPERIMENT to the end of the body. */
void parse_procedure(struct parser *parser);

#endif
