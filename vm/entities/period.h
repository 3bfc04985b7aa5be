/* What RESET, CLEAR and the warm-up do to the state. */
#ifndef VM_ENTITIES_PERIOD_H
#define VM_ENTITIES_PERIOD_H

#include "vm/core/vm.h"

/* What becomes of C1 and the counting SNAs. */
enum counts { COUNTS_RESTART, COUNTS_RUN_ON };

/* Starts the statistics afresh from the present contents. */
void period_begin(struct vm *vm, enum counts counts);

/* Removes all transactions and zeroes the clock, and with `values_too` all stored values. */
void period_clear(struct vm *vm, bool values_too);

#endif
