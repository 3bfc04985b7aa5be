/* Stopping a run before its termination count is used up, and going on with it. */
#ifndef VM_CORE_COMMANDS_HALTING_H
#define VM_CORE_COMMANDS_HALTING_H

#include "vm/core/commands/definitions.h"

command_handler command_stop, command_step, command_continue, command_halt;

/* What the operands of a STOP ask for. */
struct stop_condition halting_condition(struct vm *vm, struct term *terms);

/* Ends a run that a STEP began. */
void halting_end_step(struct vm *vm);

/* Puts the state in order after work was abandoned half way. */
void halting_recover(struct vm *vm);

#endif
