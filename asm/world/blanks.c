/* GPSS World takes a blank after a comma for one more comma, so that 12, 5 is 12,,5. Whoever types
 * it means 12,5. A statement that has such a blank is tried both ways. */
#include "asm/world/world.h"

/* What comes of one way. */
struct reading {
    const char *spelling; /* of the operands, without blanks; null if they make no sense */
    struct span span;
    unsigned keywords;
};

/* A quick look, which spares nearly every statement the trials. */
static bool has_blank_after_comma(const struct parser *parser)
{
    for (const char *at = span_text(parser->assembler, parser->token.span); *at && *at != '\n';
         at++) {
        if (*at == ',' && plain_sign(character_read(at + 1).code) == ' ')
            return true;
    }
    return false;
}

/* The grammar lets these pass, but an operand would go unused. */
static bool has_senseless_gap(const struct program *program, const struct statement *statement)
{
    enum { OPERAND_D = 3 };
    struct operand mode = program_operand(program, statement, 0);
    enum keyword word = mode.kind == OPERAND_KEYWORD ? mode.word : KEYWORD_NONE;

    if (statement->verb == COMMAND_MATRIX) {
        for (uint32_t index = 1; index < statement->operand_count; index++) {
            if (has_operand(program, statement, index) &&
                !has_operand(program, statement, index - 1))
                return true;
        }
    }
    if (statement->verb != BLOCK_TRANSFER)
        return false;

    bool chooses = word ? word == KEYWORD_BOTH || word == KEYWORD_SIM : mode.kind != OPERAND_EMPTY;
    return (!chooses && !has_operand(program, statement, 1)) ||
           (word != KEYWORD_ALL && has_operand(program, statement, OPERAND_D));
}

static struct reading describe(const struct draft *draft)
{
    struct assembler *assembler = draft->parser.assembler;
    const struct statement *statement = &draft->statement;
    struct reading reading = { "", .span = draft->clause->verb_span };
    const char *commas = "";

    for (uint32_t index = draft->verb->operands[0].role == ROLE_LABEL;
         index < statement->operand_count; index++) {
        struct span span = operand_span(assembler, statement, index);
        enum operand_kind kind = program_operand(&assembler->program, statement, index).kind;

        if (kind != OPERAND_EMPTY) {
            reading.spelling = memory_format(assembler->memory, "%s%s%.*s", reading.spelling,
                                             commas, (int)span.length, span_text(assembler, span));
            reading.span.length = span.offset + span.length - reading.span.offset;
            reading.keywords += kind == OPERAND_KEYWORD;
            commas = "";
        }
        commas = memory_format(assembler->memory, "%s,", commas);
    }
    return reading;
}

/* Leaves nothing behind but names, which either way meets in the same order. */
static struct reading try_reading(struct draft draft, void (*rule)(void *), bool blank_is_comma)
{
    struct assembler *assembler = draft.parser.assembler;
    struct program *program = &assembler->program;
    struct source *source = &assembler->sources.at[draft.parser.scanner.source];
    const struct assembler before = *assembler;
    bool had_plain_comment = source->has_plain_comment;
    struct reading reading = { 0 };

    assembler->is_trying = true;
    draft.parser.blank_is_comma = blank_is_comma;
    if (attempt(&draft.parser, rule, &draft)) {
        resolve_statement(assembler, &draft.statement);
        if (assembler->message_counts[GPSSASM_ERROR] == before.message_counts[GPSSASM_ERROR] &&
            !has_senseless_gap(program, &draft.statement))
            reading = describe(&draft);
    }
    assembler->is_trying = false;

    program->code.count = before.program.code.count;
    program->strings.count = before.program.strings.count;
    if (program->names.count == before.program.names.count)
        program->characters.count = before.program.characters.count;
    program->operands.count = assembler->operand_spans.count = before.program.operands.count;
    assembler->calls.count = before.calls.count;
    assembler->messages.count = before.messages.count;
    memcpy(assembler->message_counts, before.message_counts, sizeof before.message_counts);
    source->has_plain_comment = had_plain_comment;
    return reading;
}

void settle_blanks(struct draft *draft, void (*rule)(void *))
{
    struct assembler *assembler = draft->parser.assembler;

    if (assembler->traits->blank_starts_comment || draft->statement.verb == COMMAND_FUNCTION ||
        !has_blank_after_comma(&draft->parser))
        return;

    struct reading original = try_reading(*draft, rule, true);
    if (!original.spelling)
        return;

    /* A keyword that moves, as in PREEMPT Cpu, PR, may still read as an SNA. */
    struct reading typed = try_reading(*draft, rule, false);
    if (typed.spelling &&
        (typed.keywords > original.keywords || strcmp(typed.spelling, original.spelling) == 0))
        return;

    bool is_saved = assembler->sources.at[draft->parser.scanner.source].is_saved_model;
    draft->parser.blank_is_comma = is_saved;
    if (typed.spelling && is_saved)
        warning_at(assembler, MSG_BLANK_AFTER_COMMA, typed.span,
                   "this is read as %s, since in GPSS World a blank after a comma skips an "
                   "operand; write that, or %s",
                   original.spelling, typed.spelling);
    else if (typed.spelling)
        warning_at(assembler, MSG_BLANK_AFTER_COMMA, typed.span,
                   "this is read as %s, but in GPSS World a blank after a comma skips an operand, "
                   "which gives %s; write the one that is meant",
                   typed.spelling, original.spelling);
}
