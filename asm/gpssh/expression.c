/* Expressions. Their types are followed, since '/' truncates between integers. */
#include "asm/gpssh/front.h"

enum { LOOSEST = 1 };

void emit_name(struct parser *parser, uint32_t name, enum name_use use)
{
    emit(parser, (struct instruction){ OP_NAME, (uint8_t)use, .name = name });
}

void emit_string(struct parser *parser, const char *text)
{
    struct program *program = parser->program;
    struct text added = program_add_text(program, text, strlen(text));

    emit(parser, (struct instruction){ OP_STRING, .index = program->strings.count });
    vector_push(program->memory, &program->strings, added);
}

void emit_conversion(struct parser *parser, enum type from, enum type to)
{
    struct instruction *last = vector_last(&parser->program->code);

    if (from == to || to == TYPE_UNKNOWN)
        return;
    if (to == TYPE_INTEGER) {
        emit_op(parser, OP_TRUNCATE);
    } else if (last->opcode == OP_INTEGER) {
        *last = (struct instruction){ OP_REAL, .real = (double)last->integer };
    } else {
        emit(parser, (struct instruction){ OP_REAL, .real = 0 });
        emit_op(parser, OP_ADD);
    }
}

bool take_sole_instruction(struct parser *parser, uint32_t first, struct instruction *sole)
{
    if (parser->program->code.count != first + 1)
        return false;
    *sole = parser->program->code.at[--parser->program->code.count];
    parser->stack_depth--;
    return true;
}

const char *h_string(struct parser *parser)
{
    if (parser->token.kind != TOKEN_STRING)
        expected(parser, "text between apostrophes");

    struct span inside = parser->token.inside;
    char *value =
        memory_copy(parser->assembler->memory, span_text(parser->assembler, inside), inside.length);
    char *to = value;
    for (const char *from = value; *from; from += from[0] == '\'' && from[1] == '\'' ? 2 : 1)
        *to++ = *from;
    *to = '\0';
    advance(parser);
    return value;
}

/* A name's value includes the start of its type's range, which is no part of the arithmetic. */
static enum type parse_bare_name(struct parser *parser)
{
    struct front *front = front_of(parser);
    struct span span = parser->token.span;
    struct token next = peek_token(parser);
    struct word word;

    token_word(parser, parser->token, &word);
    if (next.kind == TOKEN_OPEN && word_library(&word)) {
        note_modern(parser->assembler, span);
        syntax_error(parser, span, "%s belongs to GPSS World (--dialect world), not to GPSS/H",
                     library_table[word_library(&word)].spelling);
    }
    if (next.kind == TOKEN_OPEN)
        syntax_error(parser, span, "%s is no SNA or function that is supported", word.text);
    advance(parser);
    emit_name(parser, mention_name(front, span, front->context), NAME_ASSIGNED);
    if (front->context.range) {
        emit_integer(parser, range_start(front->context.range));
        emit_op(parser, OP_SUBTRACT);
    }
    return TYPE_INTEGER;
}

static enum type parse_negation(struct parser *parser)
{
    bool negates = parser->token.kind == TOKEN_MINUS;

    advance(parser);
    enter_nesting(parser);

    enum type type = h_factor(parser);
    struct instruction *last = vector_last(&parser->program->code);
    leave_nesting(parser);
    if (negates && last->opcode == OP_INTEGER)
        last->integer = -last->integer;
    else if (negates && last->opcode == OP_REAL)
        last->real = -last->real;
    else if (negates)
        emit_op(parser, OP_NEGATE);
    return type;
}

static enum type parse_word(struct parser *parser)
{
    enum type type;

    if (at_attribute(parser))
        return parse_attribute(parser);
    return parse_built_in(parser, &type) ? type : parse_bare_name(parser);
}

/* factor := number | name | attribute | call | "*" | sign factor | "(" expression ")"
 * A lone "*" is the number of the present block. */
enum type h_factor(struct parser *parser)
{
    struct token token = parser->token;
    enum type type = TYPE_INTEGER;

    if (token.kind == TOKEN_WORD || at_attribute(parser))
        return parse_word(parser);
    if (token.kind == TOKEN_PLUS || token.kind == TOKEN_MINUS)
        return parse_negation(parser);
    if (token.kind == TOKEN_OPEN) {
        open_bracket(parser, TOKEN_OPEN, "'('");
        type = h_expression_in(parser, front_of(parser)->context);
        close_bracket(parser, TOKEN_CLOSE, "an operator or ')'; a blank would end the operands");
    } else if (accept(parser, TOKEN_INTEGER)) {
        emit_integer(parser, token.integer);
    } else if (accept(parser, TOKEN_REAL)) {
        emit(parser, (struct instruction){ OP_REAL, .real = token.real });
        type = TYPE_REAL;
    } else if (!is_fragment(front_of(parser)) && accept(parser, TOKEN_STAR)) {
        emit_integer(parser, (int64_t)parser->program->blocks.count + 1);
    } else {
        expected(parser, "a value");
    }
    return type;
}

/* The operator at hand, with a level of 0 if there is none. */
static struct operation operation_at_hand(struct parser *parser)
{
    struct parser probe = *parser;
    enum token_kind kind = parser->token.kind;
    enum token_kind next = peek_token(parser).kind;

    if (kind == TOKEN_HASH || kind == TOKEN_BACKSLASH || kind == TOKEN_CARET) {
        note_modern(parser->assembler, parser->token.span);
        syntax_error(parser, parser->token.span,
                     "this operator belongs to GPSS World (--dialect world); GPSS/H has + - * / @");
    }
    /* The sign of ASSIGN 1+,5, and the end of an item of a list. */
    if (((kind == TOKEN_PLUS || kind == TOKEN_MINUS) && next == TOKEN_COMMA) ||
        (kind == TOKEN_SLASH && front_of(parser)->slash_separates && !parser->brackets) ||
        kind == TOKEN_AMPERSAND)
        return (struct operation){ 0 };
    if (kind == TOKEN_LESS && next == TOKEN_GREATER)
        probe.token.kind = TOKEN_UNEQUAL;
    else if (accept_word(&probe, "AND"))
        probe.token.kind = TOKEN_AMPERSAND;
    else if (accept_word(&probe, "OR"))
        probe.token.kind = TOKEN_BAR;
    return binary_operation(&probe);
}

static enum type emit_operation(struct parser *parser, enum opcode opcode, enum type left,
                                enum type right)
{
    enum type type = left == TYPE_REAL || right == TYPE_REAL ? TYPE_REAL
                     : left == right                         ? left
                                                             : TYPE_UNKNOWN;

    if (opcode == OP_DIVIDE && front_of(parser)->divides_reals)
        type = TYPE_REAL;
    if (opcode == OP_DIVIDE && type == TYPE_UNKNOWN)
        emit(parser, (struct instruction){ OP_LIBRARY, LIBRARY_DIVIDE, .count = 2 });
    else
        emit_op(parser, opcode == OP_DIVIDE && type == TYPE_INTEGER ? OP_QUOTIENT : opcode);
    return opcode <= OP_DIVIDE ? type : TYPE_INTEGER;
}

/* operations := factor {operator factor}, taking only operators of at least that level */
static enum type parse_operations(struct parser *parser, unsigned least_level)
{
    enum type left = h_factor(parser);

    for (;;) {
        struct operation operation = operation_at_hand(parser);

        if (operation.level < least_level)
            return left;
        if (operation.opcode == OP_UNEQUAL)
            accept(parser, TOKEN_LESS);
        advance(parser);
        left = emit_operation(parser, operation.opcode, left,
                              parse_operations(parser, operation.level + 1));
    }
}

enum type h_expression_in(struct parser *parser, struct class class)
{
    struct front *front = front_of(parser);
    struct class outer = front->context;

    front->context = class;

    enum type type = parse_operations(parser, LOOSEST);
    front->context = outer;
    return type;
}

enum type h_expression(struct parser *parser)
{
    return h_expression_in(parser, NO_CLASS);
}

enum operand_kind gpssh_parse_value(struct parser *parser)
{
    uint32_t first = parser->program->code.count;

    h_factor(parser);
    return parser->program->code.count == first + 1 ||
                   vector_last(&parser->program->code)->opcode == OP_SNA
               ? OPERAND_BARE
               : OPERAND_EXPRESSION;
}
