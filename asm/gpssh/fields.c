/* Building statements and their operands. */
#include <math.h>

#include "asm/gpssh/front.h"

void start_operands(struct front *front, const struct h_clause *clause, struct parser *parser)
{
    struct scanner scanner = scanner_after(front->assembler, clause->clause.verb_span);

    scanner.text = front->code;
    parser_start(parser, front->assembler, scanner);
}

void begin_statement(struct draft *draft, enum verb verb)
{
    draft->verb = &verb_table[verb];
    draft->statement = (struct statement){
        .verb = (uint8_t)verb,
        .position.line = draft->clause->verb_span.line,
        .first_operand = draft->parser.program->operands.count,
    };
}

static struct statement trimmed(const struct draft *draft)
{
    struct statement statement = draft->statement;

    while (statement.operand_count &&
           !has_operand(draft->parser.program, &statement, statement.operand_count - 1))
        statement.operand_count--;
    return statement;
}

void end_statement(struct draft *draft)
{
    struct assembler *assembler = draft->parser.assembler;
    struct statement statement = trimmed(draft);

    if (verb_is_block(statement.verb) && !assembler->options->commands_only) {
        vector_push(assembler->memory, &assembler->program.blocks, statement);
        vector_push(assembler->memory, &assembler->block_spans, draft->clause->verb_span);
    } else {
        vector_push(assembler->memory, &assembler->program.commands, statement);
    }
}

void end_in_prologue(struct draft *draft)
{
    struct front *front = front_of(&draft->parser);

    vector_push(front->assembler->memory, &front->prologue, trimmed(draft));
}

struct field end_field(struct parser *parser, uint32_t first, struct span start)
{
    const struct instruction *last = vector_last(&parser->program->code);
    bool is_bare = last->opcode == OP_SNA ? front_of(parser)->code[start.offset] != '('
                                          : opcode_table[last->opcode].family == OPCODE_OPERAND &&
                                                parser->program->code.count == first + 1;

    return (struct field){ { .kind = is_bare ? OPERAND_BARE : OPERAND_EXPRESSION,
                             .code = finish_routine(parser, first) },
                           span_since(parser, start) };
}

struct field value_field(struct parser *parser, enum type type)
{
    uint32_t first = parser->program->code.count;
    struct span start = parser->token.span;

    emit_conversion(parser, h_expression(parser), type);
    return end_field(parser, first, start);
}

void warn_of_truncation(struct parser *parser, struct field value, struct class class)
{
    if (parser->assembler->options->skips_checks || !value.operand.code.length ||
        type_of_class(class) == TYPE_REAL || !role_is_typed(class.role))
        return;

    const struct instruction *code = &parser->program->code.at[value.operand.code.first];
    if (code->opcode != OP_REAL || code->real == trunc(code->real) ||
        code[1 + (code[1].opcode == OP_TRUNCATE)].opcode != OP_RETURN)
        return;

    bool is_ampervariable = class.range >= TYPE_COUNT;
    warning_at(parser->assembler, MSG_LOST_FRACTION, value.span,
               "%s holds whole numbers, so %.15g counts as %.15g; %s keeps the fraction",
               is_ampervariable ? "INTEGER" : class_prefix(class.role, class.range), code->real,
               trunc(code->real) + 0,
               is_ampervariable ? "REAL" : class_prefix(class.role, RANGE_FLOAT));
}

struct field entity_field(struct parser *parser, struct class class)
{
    uint32_t first = parser->program->code.count;
    struct span start = parser->token.span;

    h_entity(parser, class);
    return end_field(parser, first, start);
}

struct field integer_field(struct parser *parser, int64_t integer)
{
    return instruction_field(parser, (struct instruction){ OP_INTEGER, .integer = integer },
                             parser->previous);
}

struct field name_field(struct parser *parser, uint32_t name)
{
    return instruction_field(parser, (struct instruction){ OP_NAME, NAME_ANY, .name = name },
                             parser->previous);
}

struct field string_field(struct parser *parser, const char *text)
{
    uint32_t first = parser->program->code.count;

    emit_string(parser, text);
    return end_field(parser, first, parser->previous);
}

struct field keyword_field(enum keyword keyword)
{
    return (struct field){ .operand = { .kind = OPERAND_KEYWORD, .word = (uint8_t)keyword } };
}

enum token_kind last_word_of_field(const struct parser *parser, unsigned ahead, struct word *word)
{
    struct scanner scanner = parser->scanner;
    struct token last = { .kind = TOKEN_COMMA };
    enum token_kind before = TOKEN_COMMA;
    int depth = 0;

    for (struct token token = parser->token; token.kind != TOKEN_END; token = scan(&scanner)) {
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        if (token.kind == TOKEN_COMMA && !depth) {
            if (!ahead)
                break;
            ahead--;
        }
        before = last.kind;
        last = token;
    }
    token_word(parser, ahead ? (struct token){ .kind = TOKEN_END } : last, word);
    return before;
}

void expect_end(struct parser *parser)
{
    if (parser->token.kind != TOKEN_END)
        expected(parser, "',' or the end of the operands");
}
