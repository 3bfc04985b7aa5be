/* Finding entities by number, and naming them. Only those that a model touches exist, whatever
 * their numbers. Relies on the VM's state and its error stops, and on typed.h for GPSS/H's
 * types. */
#ifndef VM_STATE_ENTITY_H
#define VM_STATE_ENTITY_H

#include "common/program/typed.h"
#include "vm/state/fault.h"
#include "vm/state/vm.h"

/* Finding */

/* Null if there is none yet. */
static ALWAYS_INLINE struct entity *entity_lookup(const struct vm *vm, enum role class,
                                                  int64_t number)
{
    const struct registry *registry = &vm->registries[class];

    if ((uint64_t)number < DIRECT_NUMBERS)
        return registry->direct[number];
    return vm->entities.at[map_get(&registry->id_of, number)];
}

/* Makes an entity that does not exist yet, with no questions asked. */
struct entity *entity_create(struct vm *vm, enum role class, int64_t number, uint32_t name);

/* The entity that a model refers to, by `name` if that is not NO_NAME; made if need be.
 * Errors: the number is not positive; the name is a block label; the class needs a definition
 * and there has been none. */
struct entity *entity_refer(struct vm *vm, enum role class, int64_t number, uint32_t name);

/* The same for the entity that a command is about to define. */
struct entity *entity_to_define(struct vm *vm, enum role class, int64_t number, uint32_t name);

/* entity_refer, for a number that the model has computed. */
static ALWAYS_INLINE struct entity *entity_numbered(struct vm *vm, enum role class, int64_t number)
{
    struct entity *entity = number > 0 ? entity_lookup(vm, class, number) : NULL;

    return LIKELY(entity) ? entity : entity_refer(vm, class, number, NO_NAME);
}

/* Errors: there is no such block. */
struct block *block_numbered(struct vm *vm, int64_t number, uint32_t name);

static inline bool class_is_defined_by_operands(enum role class)
{
    return class == ROLE_TABLE || class == ROLE_FUNCTION || class == ROLE_VARIABLE ||
           class == ROLE_BVARIABLE;
}

/* GPSS/H's types */

static inline enum range range_of(int64_t number)
{
    return number > 0 && number < range_start(RANGE_COUNT) ? (enum range)(number / RANGE_SIZE)
                                                           : RANGE_USUAL;
}

static inline bool class_has_types(const struct vm *vm, enum role class)
{
    return vm->traits->has_typed_data && role_is_typed(class);
}

/* An entity's number within its type, which is not positive if the model's was not. */
static inline int64_t number_in_type(const struct vm *vm, enum role class, int64_t number)
{
    if (!class_has_types(vm, class) || number < 0)
        return number;
    return number % RANGE_SIZE > LARGEST_TYPED_NUMBER ? number % RANGE_SIZE - RANGE_SIZE
                                                      : number % RANGE_SIZE;
}

static inline bool is_ampervariable(const struct vm *vm, const struct entity *entity)
{
    return class_has_types(vm, entity->class) &&
           entity->number >= range_start(RANGE_INTEGER_AMPERVARIABLE);
}

/* Names */

/* A name without its class: LINE for Q$LINE. */
const char *unqualified_name(const struct vm *vm, uint32_t name);

/* What reports and messages call an entity; empty if its number says all. The type is shown
 * where the rest would not tell it from another. */
struct phrase shown_name(const struct vm *vm, enum role class, int64_t number, uint32_t name);

enum { FIRST_AUTOMATIC_NUMBER = 10000 };

/* Gives a name that has no value the next automatic number. */
void name_number(struct vm *vm, uint32_t name);

#endif
