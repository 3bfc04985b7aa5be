#include "vm/gpssh/data.h"

#include <inttypes.h>
#include <string.h>

#include "vm/core/evaluator/arithmetic.h"
#include "vm/core/evaluator/names.h"
#include "vm/entities/matrix.h"

struct value typed_value(struct vm *vm, const struct entity *entity, struct value value)
{
    if (!class_has_types(vm, entity->class))
        return value;
    return range_is_real(range_of(entity->number)) ? real_value(to_real(vm, value))
                                                   : integer_value(to_integer(vm, value));
}

struct value typed_quotient(struct vm *vm, struct value a, struct value b)
{
    return (a.type | b.type) == VALUE_INTEGER ? quotient_of(vm, a, b) : divide_values(vm, a, b);
}
