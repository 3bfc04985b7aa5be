/* The values of names. */
#ifndef VM_CORE_EVALUATOR_NAMES_H
#define VM_CORE_EVALUATOR_NAMES_H

#include "vm/core/vm.h"
#include "vm/entities/entity.h"

struct value name_read(struct vm *vm, uint32_t name, enum name_use use);

/* Makes it a user variable. Errors: it labels a block. */
void name_assign(struct vm *vm, uint32_t name, struct value value);

/* From now on it may be assigned in mid-run, so no quick form may hold its value. */
void name_let_vary(struct vm *vm, uint32_t name);

/* Takes back every automatic number. */
void names_forget_numbers(struct vm *vm);

#endif
