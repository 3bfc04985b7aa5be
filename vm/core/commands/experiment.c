#include "vm/core/commands/experiment.h"

#include "vm/core/commands/extend.h"
#include "vm/core/evaluator/evaluate.h"
#include "vm/core/evaluator/strings.h"
#include "vm/entities/definition.h"

static uint32_t only_experiment(struct vm *vm)
{
    uint32_t found = NO_NAME;

    for (uint32_t name = 0; name < vm->names.count; name++) {
        uint32_t procedure = vm->names.at[name].procedure;

        if (!procedure || !vm->program.procedures.at[procedure - 1].is_experiment)
            continue;
        if (found != NO_NAME)
            fault(vm, "CONDUCT must say which experiment to run, as there are several");
        found = name;
    }
    if (found == NO_NAME)
        fault(vm, "there is no EXPERIMENT to conduct");
    return found;
}

void command_conduct(struct vm *vm, const struct statement *command, struct term *terms)
{
    struct experiment *experiment = &vm->run.experiment;
    struct quick_instruction call = { .opcode = OP_CALL };

    (void)command;
    if (experiment->is_running)
        fault(vm, "an experiment cannot conduct another");
    if (term_is_given(terms)) {
        struct quick_instruction *last = &vm->code.at[terms->code.first + terms->code.length - 2];

        if (last->opcode != OP_CALL)
            fault(vm, "CONDUCT needs the call of an experiment");
        call = *last;
        last->opcode = QUICK_SUSPEND; /* which leaves the arguments on the stack */
        evaluate(vm, terms->code.first);
    } else {
        call.name = only_experiment(vm);
    }
    *experiment = (struct experiment){
        .resume_at = evaluator_enter_experiment(vm, &call),
        .is_running = true,
        .conducted_by = vm->run.command,
        .mark = extend_mark(vm),
    };
}

/* Whether the state refers to something that has been added to the program since the mark. */
static bool is_in_use(const struct vm *vm, const struct program_mark *mark)
{
    if (vm->run.command >= mark->commands ||
        (vm->run.queue.count && vector_last(&vm->run.queue)->end > mark->commands))
        return true;
    for (uint32_t at = mark->commands; at < vm->program.commands.count; at++) {
        enum verb verb = vm->program.commands.at[at].verb;

        if (class_is_defined_by_operands(defined_role(verb)) || verb == COMMAND_INTEGRATE)
            return true;
    }
    return vm->program.procedures.count > mark->procedures;
}

/* Translates the text that DoCommand has left on the stack, and puts its result there. */
static void do_command(struct vm *vm)
{
    struct experiment *experiment = &vm->run.experiment;
    char digits[NUMBER_TEXT_SIZE], why[MESSAGE_SIZE];

    experiment->mark = extend_mark(vm);

    /* Translating can move the code. */
    uint32_t here = (uint32_t)(vm->instruction - vm->code.at);
    bool is_translated =
        extend_with_text(vm, "DoCommand", to_text(vm, *vector_last(&vm->stack), digits).bytes,
                         &experiment->commands, why);
    vm->instruction = &vm->code.at[here];
    if (!is_translated)
        fault(vm, "DoCommand cannot translate its text: %s", why);
    *vector_last(&vm->stack) = integer_value(0);
    /* It counts as a block entry, so that an experiment that runs no blocks can be paused too. */
    vm->entries_at_empty++;
}

void experiment_resume(struct vm *vm)
{
    struct experiment *experiment = &vm->run.experiment;

    /* So a million DoCommands leave the program as small as it was. */
    vm->run.command = experiment->conducted_by;
    if (!is_in_use(vm, &experiment->mark))
        extend_take_back(vm, &experiment->mark);
    experiment->commands = (struct span){ 0 };

    experiment->is_evaluating = true;
    bool has_ended = evaluator_resume_experiment(vm);
    experiment->is_evaluating = false;
    if (has_ended)
        experiment_abandon(vm);
    else
        do_command(vm);
}

void experiment_abandon(struct vm *vm)
{
    vm->run.experiment = (struct experiment){ 0 };
    vm->frames.count = vm->stack.count = 0;
}
