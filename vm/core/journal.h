/* Adding to the results. */
#ifndef VM_CORE_JOURNAL_H
#define VM_CORE_JOURNAL_H

#include "vm/core/vm.h"

void journal_add(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
