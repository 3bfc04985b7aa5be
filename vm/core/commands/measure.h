/* Which state a host gets as a finished run's statistics.
 *
 * That is the state after the last command. But a RESET or a CLEAR that no run follows would leave
 * only zeros, so for whatever it has wiped, the last report stands. */
#ifndef VM_CORE_COMMANDS_MEASURE_H
#define VM_CORE_COMMANDS_MEASURE_H

#include "vm/core/vm.h"

/* It is about to be carried out. */
void measure_notice_command(struct vm *vm, const struct statement *command);
void measure_notice_change(struct vm *vm);
/* A START has used up its count, and has not made its report yet. */
void measure_notice_run(struct vm *vm);

/* Errors: the last run ended before its warm-up did. */
void measure_statistics(struct vm *vm, gpssvm_visitor *visit, void *context);

#endif
