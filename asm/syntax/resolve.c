/* What no run could satisfy: labels that are nowhere defined, and operators that lack their
 * operands. */
#include <inttypes.h>

#include "asm/syntax/operand.h"

static enum role initial_subject(enum keyword mode)
{
    if (mode == KEYWORD_X)
        return ROLE_SAVEVALUE;
    return mode == KEYWORD_LS ? ROLE_SWITCH : ROLE_MATRIX;
}

enum role operand_role(const struct program *program, const struct statement *statement,
                       uint32_t index)
{
    const struct operand_shape *shapes = verb_table[statement->verb].operands;

    if (index >= MAX_OPERANDS || !shapes[index].exists)
        return ROLE_VALUE; /* of a FUNCTION's point */

    enum role role = shapes[index].role;
    if (role == ROLE_ENTITY && statement->verb == BLOCK_GATE)
        return state_subject(statement->mode);
    if (role == ROLE_ENTITY && statement->verb == COMMAND_INITIAL)
        return initial_subject(statement->mode);

    struct operand first = program_operand(program, statement, 0);
    if (role != ROLE_BLOCK || statement->verb != BLOCK_TRANSFER || first.kind != OPERAND_KEYWORD)
        return role;
    switch (first.word) {
    case KEYWORD_FN:
        return index == 1 ? ROLE_FUNCTION : ROLE_VALUE;
    case KEYWORD_P:
        return index == 1 ? ROLE_PARAMETER : ROLE_VALUE;
    case KEYWORD_SBR:
        return index == 1 ? ROLE_BLOCK : ROLE_PARAMETER;
    default:
        return role;
    }
}

static void resolve_destinations(struct assembler *assembler, const struct statement *statement)
{
    const struct program *program = &assembler->program;

    for (uint32_t index = 0; index < statement->operand_count; index++) {
        if (operand_role(program, statement, index) != ROLE_BLOCK)
            continue;

        uint32_t name = program_bare_name(program, program_operand(program, statement, index));
        if (name != NO_NAME && !may_label_block(assembler, name)) {
            struct span span = operand_span(assembler, statement, index);

            error_at(assembler, MSG_UNKNOWN_LABEL, span, "no block has the label %s",
                     program_name(program, name));
            suggest(assembler, nearest_label(assembler, name), span);
        }
    }
}

/* Which operands COUNT and SELECT need depends on their operator. */
static void resolve_search(struct assembler *assembler, const struct statement *search)
{
    enum { OPERAND_D = 3, OPERAND_E = 4 };
    bool compares = search->mode != KEYWORD_MIN && search->mode != KEYWORD_MAX;
    const char *missing = NULL;

    if (!search->operand_count || state_subject(search->mode) != ROLE_NONE)
        return;
    if (compares && !has_operand(&assembler->program, search, OPERAND_D))
        missing = "D, the value to compare with";
    else if (!has_operand(&assembler->program, search, OPERAND_E))
        missing = "E, the SNA class to compare";
    if (missing)
        error_at(assembler, MSG_MISSING_OPERAND, operand_span(assembler, search, 0),
                 "%s %s needs operand %s, as in %s %s 1,1,3,%s,Q", verb_table[search->verb].name,
                 keyword_spellings[search->mode], missing, verb_table[search->verb].name,
                 keyword_spellings[search->mode], compares ? "0" : "");
}

/* No transaction has entered a block when a table is defined, so the SNA cannot be meant. */
static void refuse_weighted_table(struct assembler *assembler, const struct statement *table)
{
    enum { CLASSES = 4 };
    const struct instruction *sole = program_sole_instruction(
        &assembler->program, program_operand(&assembler->program, table, CLASSES));

    if (sole && sole->opcode == OP_SNA && sole->kind == SNA_W && sole->address == ADDRESS_NUMBER) {
        error_at(assembler, MSG_OTHER_DIALECT, operand_span(assembler, table, CLASSES),
                 "W%" PRId64 " is GPSS/360's way to ask for a weighted table; here every table "
                 "takes weights, so write %" PRId64,
                 sole->integer, sole->integer);
        offer_fix(assembler, operand_span(assembler, table, CLASSES), "%" PRId64, sole->integer);
    }
}

/* Offers 8,3 for 8+-3 or (8+-3), if each side of the sign is one token. */
static void offer_comma(struct assembler *assembler, struct span span, struct span sign)
{
    struct scanner scanner = scanner_after(assembler, span_before(span));
    struct token left = scan(&scanner);
    bool is_enclosed = left.kind == TOKEN_OPEN;

    if (is_enclosed)
        left = scan(&scanner);
    if (scan(&scanner).span.offset != sign.offset)
        return;
    scanner = scanner_after(assembler, sign);

    struct token right = scan(&scanner);
    struct span last = is_enclosed ? scan(&scanner).span : right.span;
    if (span_end(last) == span_end(span))
        offer_fix(assembler, span, "%.*s,%.*s", (int)left.span.length,
                  span_text(assembler, left.span), (int)right.span.length,
                  span_text(assembler, right.span));
}

/* Where an expression may stand, 8+-3 is one. */
static void warn_of_plus_or_minus(struct assembler *assembler, const struct statement *block)
{
    if (!has_operand(&assembler->program, block, 0))
        return;

    struct span span = operand_span(assembler, block, 0);
    const char *text = span_text(assembler, span);
    for (uint32_t i = 0; i < span.length; i++) {
        if (text[i] == '+' && plus_or_minus_size(text + i)) {
            warning_at(assembler, MSG_PLUS_OR_MINUS, span,
                       "'+-' is read as a minus; a time of A plus or minus B is written A,B");
            if (block->operand_count == 1)
                offer_comma(assembler, span,
                            (struct span){ span.source, span.line, span.offset + i,
                                           plus_or_minus_size(text + i) });
            return;
        }
    }
}

void resolve_statement(struct assembler *assembler, const struct statement *statement)
{
    if (statement->verb == COMMAND_TABLE || statement->verb == COMMAND_QTABLE)
        refuse_weighted_table(assembler, statement);
    if (statement->verb == BLOCK_GENERATE || statement->verb == BLOCK_ADVANCE)
        warn_of_plus_or_minus(assembler, statement);
    if (statement->verb == BLOCK_COUNT || statement->verb == BLOCK_SELECT)
        resolve_search(assembler, statement);
    if (!assembler->options->commands_only)
        resolve_destinations(assembler, statement);
}

void resolve_statements(struct assembler *assembler)
{

    FOR_EACH (block, &assembler->program.blocks)
        resolve_statement(assembler, block);
    FOR_EACH (command, &assembler->program.commands)
        resolve_statement(assembler, command);
}
