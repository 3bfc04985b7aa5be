/* Where a new setting would lose its fraction, so that results would bear a value that the run did
 * not have. This looks ahead through the commands without carrying any out. */
#ifndef VM_CORE_COMMANDS_FRACTIONS_H
#define VM_CORE_COMMANDS_FRACTIONS_H

#include "vm/core/vm.h"

enum { VALUE_OPERAND = 1 }; /* of STORAGE, INITIAL and EQU alike */

/* A value that is about to replace that of some commands. */
struct new_value {
    uint32_t name;
    struct operand value;
    const bool *replaces; /* by command */
};

/* Refuses the request if the value makes a fraction of what must be whole. Returns whether it is an
 * integer 1 in place of a probability, which TRANSFER would take for a thousandth. */
bool fractions_check(struct vm *vm, struct new_value setting);

#endif
