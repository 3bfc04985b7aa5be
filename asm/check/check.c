#include "asm/check/check.h"

static bool has_command(const struct program *program, enum verb verb)
{
    FOR_EACH (command, &program->commands) {
        if (command->verb == verb)
            return true;
    }
    return false;
}

static bool calls_library(const struct program *program, enum library_code code)
{
    FOR_EACH (instruction, &program->code) {
        if (instruction->opcode == OP_LIBRARY && instruction->kind == code)
            return true;
    }
    return false;
}

void check_model(struct assembler *assembler)
{
    const struct program *program = &assembler->program;
    struct checker checker = {
        .assembler = assembler,
        .program = program,
        .arguments = survey_arguments(program),
        .makes_commands = calls_library(program, LIBRARY_DOCOMMAND),
        .may_stop_early = has_command(program, COMMAND_SIMULATE) ||
                          has_command(program, COMMAND_STOP) ||
                          calls_library(program, LIBRARY_EXIT),
    };

    checker.may_be_completed = checker.makes_commands || !has_command(program, COMMAND_START);
    survey_model(&checker.survey, assembler);
    check_flow(&checker);
    FOR_EACH (reference, &checker.survey.references)
        check_reference(&checker, reference);
    FOR_EACH (block, &program->blocks) {
        if (block->verb == BLOCK_GENERATE || block->verb == BLOCK_ADVANCE)
            check_interval(&checker, block);
        check_values(&checker, block);
    }
    FOR_EACH (command, &program->commands)
        check_values(&checker, command);
    check_late_settings(&checker);
    check_twins(&checker);
    survey_free(&checker.survey);
}
