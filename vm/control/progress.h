/* An estimate of how far a simulation has come. */
#ifndef VM_CONTROL_PROGRESS_H
#define VM_CONTROL_PROGRESS_H

#include "vm/state/vm.h"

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
