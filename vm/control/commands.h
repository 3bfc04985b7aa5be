/* The commands that define entities and give them values. */
#ifndef VM_CONTROL_COMMANDS_H
#define VM_CONTROL_COMMANDS_H

#include "vm/engine/scheduler.h"
#include "vm/state/vm.h"

/* `terms` are the first operands of the command being carried out. */
typedef void command_handler(struct vm *vm, const struct statement *command, struct term *terms);

#define STATEMENT(name, ...) command_handler command_##name;
#include "common/program/commands.def"
#undef STATEMENT

/* Working through the commands. */

void commands_enqueue(struct vm *vm, struct span commands);
/* The same for the user's, which take the place of a final EXIT. */
void commands_append(struct vm *vm, struct span commands);

/* Carries out one command. A START only begins its run. */
void command_execute(struct vm *vm, uint32_t index);

/* Goes on until no command is left (GPSSVM_OK), or until a pause. */
enum gpssvm_status commands_run(struct vm *vm, struct pause pause);

/* Whether a command is still to be carried out. */
bool command_is_pending(const struct vm *vm, uint32_t index);

static inline bool commands_are_finished(const struct vm *vm)
{
    return vm->run.state == RUN_NONE && !vm->run.experiment.is_running && !vm->run.queue.count;
}

/* The standard report. */
void run_report(struct vm *vm);

/* Experiments. One runs on the VM's own stack, and steps aside at each DoCommand, so that a run in
 * the middle of one is plain state like any other. */

/* Runs the experiment until its next DoCommand, or to its end. */
void experiment_resume(struct vm *vm);

/* Ends the experiment, if there is one, for good. */
void experiment_abandon(struct vm *vm);

/* Stopping a run before its termination count is used up, and going on with it. */

/* What the operands of a STOP ask for. */
struct stop_condition halting_condition(struct vm *vm, struct term *terms);

/* Ends a run that a STEP began. */
void halting_end_step(struct vm *vm);

/* Puts the state in order after work was abandoned half way. */
void halting_recover(struct vm *vm);

/* A block statement given as a command. */

/* The active transaction of a halted run enters the block once, and then goes its own way unless
 * the block has sent it elsewhere. Between runs, a block that needs no transaction just acts.
 * Errors: the block refuses entry, or would have to hold a transaction for others to find. */
void one_shot_run(struct vm *vm, const struct statement *statement);

/* Removes the transaction that stood in for a missing active one, if there is one. */
void one_shot_dismiss(struct vm *vm);

#endif
