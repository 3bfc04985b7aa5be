/* GPSS/H's typed data, which common/typed.h lays out. */
#ifndef VM_GPSSH_DATA_H
#define VM_GPSSH_DATA_H

#include "common/typed.h"
#include "vm/core/fault.h"
#include "vm/entities/entity.h"

/* A value as the entity's type holds it. */
struct value typed_value(struct vm *vm, const struct entity *entity, struct value value);

/* Truncated if both are integers. */
struct value typed_quotient(struct vm *vm, struct value a, struct value b);

#endif
