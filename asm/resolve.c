/* What no run could satisfy: labels and procedures that are nowhere defined, and operators that
 * lack their operands. */
#include <inttypes.h>

#include "asm/parser.h"
#include "asm/suggest.h"
#include "asm/word.h"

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

bool may_label_block(const struct assembler *assembler, uint32_t name)
{
    return assembler->program.names.at[name].block || assembler->symbols.at[name].is_assigned;
}

static bool is_label(const void *program, uint32_t name)
{
    return ((const struct program *)program)->names.at[name].block;
}

const char *suggest_label(struct assembler *assembler, uint32_t name)
{
    struct nearest nearest = nearest_to(program_name(&assembler->program, name));

    nearest_consider_names(&nearest, assembler, is_label, &assembler->program);
    return suggestion(assembler->memory, nearest);
}

static void resolve_destinations(struct assembler *assembler, const struct statement *statement)
{
    const struct program *program = &assembler->program;

    for (uint32_t index = 0; index < statement->operand_count; index++) {
        if (operand_role(program, statement, index) != ROLE_BLOCK)
            continue;

        uint32_t name = program_bare_name(program, program_operand(program, statement, index));
        if (name != NO_NAME && !may_label_block(assembler, name))
            error_at(assembler, operand_span(assembler, statement, index),
                     "no block has the label %s%s", program_name(program, name),
                     suggest_label(assembler, name));
    }
}

static bool is_procedure(const void *assembler, uint32_t name)
{
    return ((const struct assembler *)assembler)->symbols.at[name].is_procedure;
}

static const char *advice_on_call(struct assembler *assembler, uint32_t name)
{
    const char *text = program_name(&assembler->program, name);
    struct nearest nearest = nearest_to(text);
    struct word word;

    if (assembler->symbols.at[name].definition == COMMAND_MATRIX)
        return memory_format(assembler->memory,
                             "; an element of the matrix is MX$%s(row,column) or %s[row,column]",
                             text, text);
    if (assembler->symbols.at[name].definition == COMMAND_FUNCTION)
        return memory_format(assembler->memory, "; the function is read as FN$%s", text);
    word_fold(&word, text, strlen(text));
    if (is_call_of_gpssh(assembler, &word))
        return "; it belongs to GPSS/H (--dialect h)";
    nearest_consider_names(&nearest, assembler, is_procedure, assembler);
    for (unsigned code = 0; code < CODE_COUNT; code++) {
        if (library_table[code].name && !library_is_gpssh(code))
            nearest_consider(&nearest, library_table[code].name);
    }
    return suggestion(assembler->memory, nearest);
}

static void resolve_call(struct assembler *assembler, struct call call)
{
    const char *written = span_text(assembler, call.span);
    struct word word;

    if (assembler->symbols.at[call.name].is_procedure)
        return;
    word_fold(&word, written, call.span.length);
    if (word_special(&word) == SPECIAL_UNSUPPORTED_PROCEDURE)
        error_at(assembler, call.span, "%.*s is not supported: it %s", (int)call.span.length,
                 written,
                 strncmp(word.latin, "CALL", strlen("CALL")) == 0
                     ? "calls into a Windows DLL"
                     : "belongs to GPSS World's experiment generators");
    else if (!assembler->options->commands_only)
        error_at(assembler, call.span, "there is no procedure %s%s", word.text,
                 advice_on_call(assembler, call.name));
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
        error_at(assembler, operand_span(assembler, search, 0),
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

    if (sole && sole->opcode == OP_SNA && sole->kind == SNA_W && sole->address == ADDRESS_NUMBER)
        error_at(assembler, operand_span(assembler, table, CLASSES),
                 "W%" PRId64 " is GPSS/360's way to ask for a weighted table; here every table "
                 "takes weights, so write %" PRId64,
                 sole->integer, sole->integer);
}

/* Where an expression may stand, 8+-3 is one. */
static void warn_of_plus_or_minus(struct assembler *assembler, const struct statement *block)
{
    if (!has_operand(&assembler->program, block, 0))
        return;

    struct span span = operand_span(assembler, block, 0);
    const char *text = span_text(assembler, span);
    for (uint32_t i = 0; i < span.length; i++) {
        if (text[i] == '+' && is_plus_or_minus(text + i)) {
            warning_at(assembler, span,
                       "'+-' is read as a minus; a time of A plus or minus B is written A,B");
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

void resolve_references(struct assembler *assembler)
{
    FOR_EACH (call, &assembler->calls)
        resolve_call(assembler, *call);
    FOR_EACH (block, &assembler->program.blocks)
        resolve_statement(assembler, block);
    FOR_EACH (command, &assembler->program.commands)
        resolve_statement(assembler, command);
}
