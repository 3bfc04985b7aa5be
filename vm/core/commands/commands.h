/* Working through the commands. */
#ifndef VM_CORE_COMMANDS_COMMANDS_H
#define VM_CORE_COMMANDS_COMMANDS_H

#include "vm/core/scheduler/scheduler.h"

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

#endif
