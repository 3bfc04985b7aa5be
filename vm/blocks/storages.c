#include <inttypes.h>

#include "vm/blocks/handlers.h"
#include "vm/entities/storage.h"

/* ENTER A,[B]
 * A newcomer that fits enters even while larger requests wait.
 * Waits: on the delay chain, while the storage is unavailable or has too little room.
 * Errors: the storage is not defined; B is negative, or above the capacity. */
struct block *block_enter(struct vm *vm, struct xact *xact, struct block *block)
{
    struct storage *storage = term_entity(vm, &block->terms[A], ROLE_STORAGE);
    int64_t units = term_units(vm, &block->terms[B]);

    if (storage_admits(storage, units)) {
        level_raise(vm, &storage->level, units);
        entity_changed(vm, &storage->entity);
        return pass(vm, xact, block);
    }
    if (units > storage->capacity)
        fault(vm, "cannot ENTER %s with %" PRId64 " units: its capacity is %" PRId64,
              entity_phrase(vm, &storage->entity).text, units, storage->capacity);
    if (refuse_entry(vm, xact, &storage->entity)) {
        if (units != 1)
            record_for_writing(vm, xact)->extra_demand = units - 1;
        wait_on_chain(vm, xact, PLACE_DELAY, &storage->entity, &storage->delay);
    }
    return NULL;
}

/* LEAVE A,[B]
 * Each waiter that now fits enters at once.  Errors: B is negative, or more than is in use. */
struct block *block_leave(struct vm *vm, struct xact *xact, struct block *block)
{
    struct storage *storage = term_entity(vm, &block->terms[A], ROLE_STORAGE);
    int64_t units = term_units(vm, &block->terms[B]);

    if (UNLIKELY(units > storage->level.content))
        fault_shortage(vm, "LEAVE", &storage->entity, units, storage->level.content);
    storage_take_back(vm, storage, units);
    return pass(vm, xact, block);
}

static struct block *set_availability(struct vm *vm, struct xact *xact, struct block *block,
                                      bool available)
{
    struct storage *storage = term_entity(vm, &block->terms[A], ROLE_STORAGE);

    storage->unavailable = !available;
    storage_serve(vm, storage, 0);
    entity_changed(vm, &storage->entity);
    return pass(vm, xact, block);
}

/* SAVAIL A
 * Each waiter that fits enters at once. */
struct block *block_savail(struct vm *vm, struct xact *xact, struct block *block)
{
    return set_availability(vm, xact, block, true);
}

/* SUNAVAIL A
 * Those inside stay, and may LEAVE. */
struct block *block_sunavail(struct vm *vm, struct xact *xact, struct block *block)
{
    return set_availability(vm, xact, block, false);
}
