/* Experiments. One runs on the VM's own stack, and steps aside at each DoCommand, so that a run in
 * the middle of one is plain state like any other. */
#ifndef VM_CORE_COMMANDS_EXPERIMENT_H
#define VM_CORE_COMMANDS_EXPERIMENT_H

#include "vm/core/commands/definitions.h"

command_handler command_conduct;

/* Runs the experiment until its next DoCommand, or to its end. */
void experiment_resume(struct vm *vm);

/* Ends the experiment, if there is one, for good. */
void experiment_abandon(struct vm *vm);

#endif
