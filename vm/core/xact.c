#include "vm/core/xact.h"

#include <inttypes.h>

#include "vm/core/chains/membership.h"
#include "vm/core/fault.h"
#include "vm/core/parameters.h"

/* Keeps every count of transactions, and the orders of their events, within 32 bits. */
enum { MOST_XACTS = 1 << 30 };

void xacts_reset(struct vm *vm)
{
    struct xact_pool *pool = &vm->xacts;

    pool->slots.count = 0;
    vector_push(&vm->memory, &pool->slots, (struct xact){ 0 });
    pool->first_free = 0;
    pool->last_number = 0;
    pool->memberships.count = 0;
    vector_push(&vm->memory, &pool->memberships, (struct membership){ 0 });
    pool->first_free_membership = 0;
    map_free(&vm->memory, &pool->by_number);
    records_reset(vm);
    vm->active = vm->subject = NULL;
}

static void move_pool(struct vm *vm)
{
    uint32_t active = vm->active ? xact_index(vm, vm->active) : 0;
    uint32_t subject = vm->subject ? xact_index(vm, vm->subject) : 0;

    if (vm->xacts.slots.count >= MOST_XACTS)
        memory_exhausted(&vm->memory);
    vector_reserve(&vm->memory, &vm->xacts.slots, 1);
    vm->active = active ? xact_at(vm, active) : NULL;
    vm->subject = subject ? xact_at(vm, subject) : NULL;
}

void xacts_add_slot(struct vm *vm)
{
    struct xact_pool *pool = &vm->xacts;

    if (pool->slots.count == pool->slots.capacity)
        move_pool(vm);
    future_reserve(&vm->memory, &vm->future, pool->slots.capacity);
    pool->slots.at[pool->slots.count] = (struct xact){ .behind = pool->first_free };
    pool->first_free = pool->slots.count++;
}

void xacts_reindex(struct vm *vm, uint32_t index, int64_t old_number)
{
    map_remove(&vm->xacts.by_number, old_number);
    map_put(&vm->memory, &vm->xacts.by_number, xact_at(vm, index)->number, index);
}

struct xact *xact_find(struct vm *vm, int64_t number)
{
    /* A free slot stays in the index, under its last number, until it is used again. */
    if (!vm->xacts.by_number.count) {
        for (uint32_t index = 1; index < vm->xacts.slots.count; index++)
            map_put(&vm->memory, &vm->xacts.by_number, xact_at(vm, index)->number, index);
    }

    struct xact *xact = xact_at(vm, map_get(&vm->xacts.by_number, number));
    return xact->place == PLACE_FREE ? NULL : xact;
}

int32_t xact_checked_priority(struct vm *vm, int64_t priority)
{
    if (priority < INT32_MIN || priority > INT32_MAX)
        fault(vm, "priority %" PRId64 " is not between %d and %d", priority, INT32_MIN, INT32_MAX);
    if (priority)
        scheduler_end_plainness(vm);
    return (int32_t)priority;
}
