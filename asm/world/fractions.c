/* Fractions that GPSS/PC cannot keep. Those of times show that a model is not GPSS/PC's. */
#include <math.h>

#include "asm/world/world.h"

/* How a name is given a fraction. */
enum { AS_NAME = 1, AS_SAVEVALUE = 2, WARNED_AS_TIME = 4 };

static bool is_fraction(const struct program *program, struct operand operand)
{
    double value = operand_constant(program, operand);

    return !isnan(value) && value != trunc(value);
}

static void find_holders(const struct program *program, uint8_t *holders)
{
    FOR_EACH (command, &program->commands) {
        uint32_t name = program_bare_name(program, program_operand(program, command, 0));

        if (name == NO_NAME || !is_fraction(program, program_operand(program, command, 1)))
            continue;
        if (command->verb == COMMAND_EQU)
            holders[name] |= AS_NAME;
        if (command->verb == COMMAND_INITIAL && command->mode == KEYWORD_X)
            holders[name] |= AS_SAVEVALUE;
    }
}

static bool reads_fraction(const struct instruction *only, const uint8_t *holders)
{
    if (only && only->opcode == OP_NAME)
        return holders[only->name] & AS_NAME;
    return only && only->opcode == OP_SNA && only->kind == SNA_X && only->address == ADDRESS_NAME &&
           (holders[only->name] & AS_SAVEVALUE);
}

static void check_times(struct assembler *assembler, const struct statement *block,
                        uint8_t *holders)
{
    const struct program *program = &assembler->program;
    uint32_t times = block->verb == BLOCK_GENERATE ? 3 : block->verb == BLOCK_ADVANCE ? 2 : 0;

    for (uint32_t index = 0; index < times; index++) {
        struct operand time = program_operand(program, block, index);

        if (!is_fraction(program, time) &&
            !reads_fraction(only_instruction(program, time), holders))
            continue;

        struct span span = operand_span(assembler, block, index);
        note_modern(assembler, span);
        if (!is_fraction(program, time))
            holders[only_instruction(program, time)->name] |= WARNED_AS_TIME;
        if (!assembler->options->skips_checks)
            warning_at(assembler, MSG_LOST_FRACTION, span,
                       "this time has a fraction, but GPSS/PC's clock keeps only whole numbers; "
                       "use a smaller unit of time, or %s",
                       dialect_choice(assembler, DIALECT_WORLD));
        return;
    }
}

static void check_stored_value(struct assembler *assembler, const struct statement *statement)
{
    const struct program *program = &assembler->program;
    unsigned verb = statement->verb;
    uint32_t index = verb == BLOCK_MSAVEVALUE ? 3 : 1;
    bool is_stored = verb == BLOCK_SAVEVALUE || verb == BLOCK_MSAVEVALUE ||
                     verb == COMMAND_INITIAL ||
                     (verb == BLOCK_ASSIGN && !has_operand(program, statement, 2));

    if (is_stored && !assembler->options->skips_checks &&
        is_fraction(program, program_operand(program, statement, index)))
        warning_at(assembler, MSG_LOST_FRACTION, operand_span(assembler, statement, index),
                   "GPSS/PC stores only whole numbers, so this fraction is lost; use a smaller "
                   "unit, or %s",
                   dialect_choice(assembler, DIALECT_WORLD));
}

void find_fractional_times(struct assembler *assembler)
{
    uint8_t *holders = memory_zeroed(assembler->memory, assembler->program.names.count, 1);

    find_holders(&assembler->program, holders);
    FOR_EACH (block, &assembler->program.blocks) {
        check_times(assembler, block, holders);
        check_stored_value(assembler, block);
    }
    FOR_EACH (command, &assembler->program.commands) {
        uint32_t name = program_bare_name(&assembler->program,
                                          program_operand(&assembler->program, command, 0));
        if (name == NO_NAME || !(holders[name] & WARNED_AS_TIME))
            check_stored_value(assembler, command);
    }
    memory_free(assembler->memory, holders);
}
