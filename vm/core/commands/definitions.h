/* The commands that define entities and give them values. */
#ifndef VM_CORE_COMMANDS_DEFINITIONS_H
#define VM_CORE_COMMANDS_DEFINITIONS_H

#include "vm/core/vm.h"

/* `terms` are the first operands of the command being carried out. */
typedef void command_handler(struct vm *vm, const struct statement *command, struct term *terms);

command_handler command_storage, command_matrix, command_table, command_function, command_variable;
command_handler command_equ, command_initial, command_declare;

#endif
