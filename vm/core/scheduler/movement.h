/* Moving transactions into blocks, and out of the places where they wait. */
#ifndef VM_CORE_SCHEDULER_MOVEMENT_H
#define VM_CORE_SCHEDULER_MOVEMENT_H

#include "vm/core/chains/agenda.h"
#include "vm/core/scheduler/census.h"
#include "vm/core/scheduler/scan.h"

static ALWAYS_INLINE void count_entry(struct xact *xact, struct block *block)
{
    block->entries++;
    xact->block = block->number;
}

/* Counts the active transaction into a block. */
static ALWAYS_INLINE void enter_block(struct vm *vm, struct xact *xact, struct block *block)
{
    count_entry(xact, block);
    vm->fuel--;
}

/* Moves a waiter into its next block, on which the entry is still to be counted. */
static ALWAYS_INLINE void move_waiter(struct vm *vm, struct xact *waiter)
{
    if (UNLIKELY(vm->keeps_census)) {
        vm->resting[waiter->block]--;
        vm->resting[waiter->next_block]++;
    }
    waiter->block = waiter->next_block++;
}

/* A waiter, now off its chain, enters the block that had refused it and becomes ready.
 * Returns that block. */
struct block *admit(struct vm *vm, struct xact *waiter);

/* The delay, pending, user or match chain on which a transaction waits; or null. */
struct chain *chain_holding(const struct vm *vm, const struct xact *xact);

/* Takes a transaction off the future chain, if it is there. One that was in an ADVANCE gets its
 * remaining time in `parameter`, unless that is null. */
void interrupt_advance(struct vm *vm, struct xact *xact, const struct parameter *parameter);

/* Gives any transaction a new next block. One that was waiting for anything becomes ready. */
void displace(struct vm *vm, struct xact *xact, const struct block *destination);

/* Errors: it owns a facility; or is preempted from one, unless the dialect lets that claim lapse.
 */
void xact_check_destructible(struct vm *vm, const struct xact *xact);
void xact_end_memberships(struct vm *vm, struct xact *xact);

/* Destroys the active transaction, which may be in queues and groups. */
static ALWAYS_INLINE void xact_destroy(struct vm *vm, struct handle xact)
{
    if (xact.at->memberships)
        xact_end_memberships(vm, xact.at);
    xact_free(vm, xact);
}

/* A facility or a storage may now admit someone: brings back the first such waiter. */
void scan_offer(struct vm *vm, struct entity *entity);

/* The active transaction has a new priority, and goes behind its new peers. */
void scan_reprioritise(struct vm *vm, struct xact *xact, bool has_fallen);

/* The active transaction has stopped. */
static ALWAYS_INLINE void scan_end_turn(struct vm *vm)
{
    struct scan *scan = &vm->scan;

    /* What it waited for may have room for the next one too. */
    if (scan->origin)
        scan_offer(vm, vm->entities.at[scan->origin]);
    if (UNLIKELY(scan->passed.count) && scan->restarts)
        scan_restart(vm);
    scan->origin = 0;
    scan->restarts = false;
}

#endif
