#include "vm/core/xact.h"

#include <inttypes.h>

#include "vm/core/chains/membership.h"
#include "vm/core/fault.h"
#include "vm/core/parameters.h"
#include "vm/entities/facility.h"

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

void xact_check_destructible(struct vm *vm, const struct xact *xact)
{
    uint32_t interrupt = membership_of_kind(vm, xact, MEMBER_OF_INTERRUPT);

    /* GPSS World's manual forbids this, but the program lets the claims lapse. */
    if (interrupt && !vm->traits->lets_claims_lapse)
        fault(vm,
              "cannot destroy a transaction that is preempted from %s; RELEASE or RETURN it "
              "first, or preempt with RE",
              entity_phrase(vm, vm->entities.at[membership_at(vm, interrupt)->entity]).text);
    for (uint32_t id = 1; xact->owned && id < vm->entities.count; id++) {
        const struct facility *facility = (const struct facility *)vm->entities.at[id];

        if (facility->entity.class == ROLE_FACILITY && facility->owner == xact_index(vm, xact) &&
            !facility_is_owned_on_record(vm, facility))
            fault(vm, "cannot destroy a transaction that owns %s; RELEASE or RETURN it first",
                  entity_phrase(vm, &facility->entity).text);
    }
}

void xact_end_memberships(struct vm *vm, struct xact *xact)
{
    while (xact->memberships) {
        struct membership ended = *membership_at(vm, xact->memberships);
        struct facility *facility = (struct facility *)vm->entities.at[ended.entity];
        bool owns = ended.is_on_record && facility->owner == ended.xact;

        membership_end(vm, xact->memberships);
        if (owns) {
            facility_vacate(vm, facility, xact);
            facility_hand_over(vm, facility);
        }
        if (owns || ended.kind == MEMBER_OF_INTERRUPT)
            entity_changed(vm, &facility->entity);
    }
}

int32_t xact_checked_priority(struct vm *vm, int64_t priority)
{
    if (priority < INT32_MIN || priority > INT32_MAX)
        fault(vm, "priority %" PRId64 " is not between %d and %d", priority, INT32_MIN, INT32_MAX);
    if (priority)
        scheduler_end_plainness(vm);
    return (int32_t)priority;
}
