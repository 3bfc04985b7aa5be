/* Retry chains: a transaction whose test failed sleeps until something that it read changes.
 * Relies on memberships for the chains, and on events.h and scan.h for waking. */
#ifndef VM_STATE_RETRY_H
#define VM_STATE_RETRY_H

#include "vm/state/vm.h"

void retry_wake(struct vm *vm, struct entity *entity);

static ALWAYS_INLINE void entity_changed(struct vm *vm, struct entity *entity)
{
    if (UNLIKELY(entity->has_sleepers))
        retry_wake(vm, entity);
}

/* A command has changed what any condition may read. */
void retry_wake_all(struct vm *vm);

/* A block's counts have changed. */
void retry_block_changed(struct vm *vm, uint32_t number);

void retry_record(struct vm *vm, struct entity *entity);

/* Starts a new list of the entities that a condition reads. */
static ALWAYS_INLINE void retry_forget(struct vm *vm)
{
    while (vm->consulted.count)
        vm->consulted.at[--vm->consulted.count]->is_consulted = false;
}

/* An SNA has read the entity. */
static ALWAYS_INLINE void entity_consulted(struct vm *vm, struct entity *entity)
{
    if (vm->recording)
        retry_record(vm, entity);
}

/* Puts the transaction to sleep on the retry chain of each entity recorded; on those that it is
 * on already, it keeps its place. Errors: there are none. */
void retry_sleep(struct vm *vm, struct xact *xact);

void retry_leave_all(struct vm *vm, struct xact *xact);

static ALWAYS_INLINE void retry_leave(struct vm *vm, struct xact *xact)
{
    if (UNLIKELY(xact->flags & XACT_RETRYING))
        retry_leave_all(vm, xact);
}

/* A condition has read something that can change without any entity's changing: a user variable,
 * a random number, a time average. Only GPSS/H waits for those, and it is as for the clock. */
static ALWAYS_INLINE void retry_consult_anything(struct vm *vm)
{
    if (vm->recording && vm->traits->retries_anything)
        retry_record(vm, vm->clock_entity);
}

#endif
