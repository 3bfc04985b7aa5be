/* The fields that follow a verb. */
#ifndef ASM_OPERAND_H
#define ASM_OPERAND_H

#include "asm/parser.h"

/* An operand, and where it stands. All zeros is an empty one. */
struct field {
    struct operand operand;
    struct span span;
};

/* A statement being read. */
struct draft {
    struct parser parser;
    const struct clause *clause;
    const struct verb_info *verb;
    struct statement statement;
    bool is_dropped; /* it is accepted, but has no effect */
};

static inline bool at_field_end(struct token token)
{
    return token.kind == TOKEN_COMMA || token.kind == TOKEN_END;
}

static inline bool is_among(enum keyword keyword, uint64_t keywords)
{
    return keyword && (KEYWORD_BIT(keyword) & keywords);
}

/* operand.c */

/* A literal, a name, an SNA or an expression in parentheses. */
struct field parse_value_field(struct parser *parser, enum name_use use);
/* An expression without outer parentheses. */
struct field parse_expression_field(struct parser *parser, enum name_use use);
/* One instruction that stands for the text of the span. */
struct field instruction_field(struct parser *parser, struct instruction instruction,
                               struct span span);
/* Whatever the shape allows, or nothing. The letter is for messages. */
struct field parse_field(struct draft *draft, const struct operand_shape *shape, char letter);
void add_operand(struct draft *draft, struct field field);

/* Passes what stands before an operand of that shape. False if no operand follows. */
bool parse_separator(struct parser *parser, const struct operand_shape *shape);

/* Reads and adds the operands from the next one of the verb's row on, the first as `letter`. */
void parse_operands(struct draft *draft, char letter);

/* Reads the operator of TEST, GATE and the like, if the verb has one. */
void parse_operator(struct draft *draft);
/* Reads the sign of A+ or A-, if there is one. */
void parse_accumulation(struct draft *draft);

/* comments.c */

/* From the token at hand up to any ';'. */
struct span rest_of_line(const struct parser *parser);
/* Whether words that are no operands follow the field at hand. */
bool has_prose(const struct parser *parser);
/* Whether the token at hand, with only a blank before it, is surely meant as such an operand. */
bool at_unseparated_operand(const struct parser *parser, const struct operand_shape *shape);
/* Whether what follows a SIMULATE is its operand. */
bool at_length_of_run(const struct parser *parser);
/* Ends the statement at the token at hand, in a dialect that wants a ';' there. */
void take_plain_comment(struct parser *parser);
/* For a statement that has been read: an error if it is rather "Reset the counts". */
void refuse_sentence(struct draft *draft);
/* Ends a statement such as TERMINATE, if a comment stands in place of its first operand. */
void skip_comment_for_operand(struct draft *draft, const struct operand_shape *shape);
/* Checks that only a comment is left of the line. `next` is the operand that could come, if any. */
void parse_line_end(struct parser *parser, const struct operand_shape *next);

/* blanks.c: decides what a blank after a comma means in the statement that the rule will read. */
void settle_blanks(struct draft *draft, void (*rule)(void *));

/* command.c: reads the operands of any command, after its label has been added. */
void parse_command(struct draft *draft);
/* For the operand of SIMULATE. */
void warn_of_ignored_length(struct assembler *assembler, struct span length);
/* The mode of an INITIAL that sets what this SNA reads; KEYWORD_NONE if none can. */
enum keyword initial_mode(enum sna sna);

/* function.c: the same for a FUNCTION, with its lines of points. */
void parse_function(struct draft *draft);

#endif
