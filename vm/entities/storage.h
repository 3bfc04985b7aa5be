#ifndef VM_ENTITIES_STORAGE_H
#define VM_ENTITIES_STORAGE_H

#include "vm/core/chains/chain.h"
#include "vm/core/chains/retry.h"
#include "vm/core/scheduler/movement.h"
#include "vm/entities/level.h"

/* Any number of units up to this is exact as a double. */
#define MOST_STORAGE_UNITS INT64_C(1000000000000000)

static ALWAYS_INLINE bool storage_admits(const struct storage *storage, int64_t units)
{
    return (units <= storage->capacity - storage->level.content || !units) && !storage->unavailable;
}

static ALWAYS_INLINE void storage_forget_demand(struct vm *vm, struct xact *xact)
{
    if (xact->record)
        record_at(vm, xact->record)->extra_demand = 0;
}

/* Grants, from the front, each request that fits; the others keep their places. It stops when
 * fewer than `least` units are free: only an unavailable storage has made anyone wait for 0. */
void storage_serve(struct vm *vm, struct storage *storage, int64_t least);

/* Keeps the content, even if that is more, and lets in those that now fit. */
void storage_set_capacity(struct vm *vm, struct storage *storage, int64_t capacity);

/* Takes back units that are in use, and lets in those that now fit. */
void storage_take_back(struct vm *vm, struct storage *storage, int64_t units);

/* Above this content a unit can leave with no new minimum, and no effect on the capacity's area. So
 * one comparison serves LEAVE's route. Call this when the minimum or the capacity has changed. */
static inline void storage_set_quick_floor(struct storage *storage)
{
    storage->quick_floor = storage->level.content > storage->capacity ? INT64_MAX : storage->least;
}

#endif
