/* The commands: working through their queue, and what each does. commands.c has the queue, the runs
 * and the experiments; definitions.c what defines entities; halting.c STOP, STEP and blocks given
 * as commands; progress.c how far the work has come.
 *
 * Relies on the scheduler for the runs, on load.h for commands that arrive as text, and on the
 * report. */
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
 * the middle of one is state like any other. */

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

/* An estimate of how far a simulation has come. */

/* From 0 to 1 over all the STARTs, done or queued; negative if there is no telling.
 * It looks at the blocks and the commands, but at no transaction. */
double progress_share_done(const struct vm *vm);

/* Which state a host gets as a finished run's statistics.
 *
 * That is the state after the last command. But a RESET or a CLEAR that no run follows would leave
 * only zeros, so for whatever it has wiped, the last report stands. */

/* It is about to be carried out. */
void measure_notice_command(struct vm *vm, const struct statement *command);
void measure_notice_change(struct vm *vm);
/* A START has used up its count, and has not made its report yet. */
void measure_notice_run(struct vm *vm);

/* Errors: the last run ended before its warm-up did. */
void measure_statistics(struct vm *vm, gpssvm_visitor *visit, void *context);

#endif
