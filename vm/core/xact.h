/* The making and unmaking of transactions. */
#ifndef VM_CORE_XACT_H
#define VM_CORE_XACT_H

#include "vm/core/vm.h"

static ALWAYS_INLINE struct xact *xact_at(const struct vm *vm, uint32_t index)
{
    return &vm->xacts.slots.at[index];
}

static ALWAYS_INLINE uint32_t xact_index(const struct vm *vm, const struct xact *xact)
{
    return (uint32_t)(xact - vm->xacts.slots.at);
}

/* A transaction's address and its index, for the hottest steps, which need both. */
struct handle {
    struct xact *at;
    uint32_t index;
};

static ALWAYS_INLINE struct handle handle_at(const struct vm *vm, uint32_t index)
{
    return (struct handle){ xact_at(vm, index), index };
}

static ALWAYS_INLINE struct handle handle_of(const struct vm *vm, struct xact *xact)
{
    return (struct handle){ xact, xact_index(vm, xact) };
}

/* Records are found by their offset in words, which takes no multiplication. */
static ALWAYS_INLINE struct record *record_at(const struct vm *vm, uint32_t index)
{
    return (struct record *)(vm->xacts.records.at + index);
}

static inline int64_t xact_assembly_set(const struct vm *vm, const struct xact *xact)
{
    int64_t set = record_at(vm, xact->record)->assembly_set;

    return set ? set : xact->number;
}

static ALWAYS_INLINE int64_t xact_demand(const struct vm *vm, const struct xact *xact)
{
    return xact->record ? record_at(vm, xact->record)->extra_demand + 1 : 1;
}

static ALWAYS_INLINE void xact_clear_flag(struct xact *xact, enum xact_flag flag)
{
    xact->flags &= (uint8_t)~flag;
}

static ALWAYS_INLINE void xact_wait_on(struct xact *xact, enum place place,
                                       const struct entity *entity)
{
    xact->place = (uint8_t)place;
    xact->waits_on = entity->id;
}

/* Empties the pool. */
void xacts_reset(struct vm *vm);

/* Adds a slot to the free list. The pool may move; the VM's own pointers follow it. */
void xacts_add_slot(struct vm *vm);

/* The slot has a new number: tells the index by number. */
void xacts_reindex(struct vm *vm, uint32_t index, int64_t old_number);

/* A transaction with the next number, in no block and no place yet. Other pointers to
 * transactions do not survive this call. */
static ALWAYS_INLINE struct handle xact_create(struct vm *vm, int32_t priority, uint32_t next_block)
{
    if (UNLIKELY(!vm->xacts.first_free))
        xacts_add_slot(vm);

    /* A free slot has no memberships or facilities, and its record is empty. */
    uint32_t index = vm->xacts.first_free;
    struct xact *xact = xact_at(vm, index);
    int64_t old_number = xact->number;
    vm->xacts.first_free = xact->behind;
    xact->number = ++vm->xacts.last_number;
    xact->priority = priority;
    xact->next_block = next_block;
    xact->queue = 0;
    xact->flags = 0;
    if (UNLIKELY(vm->xacts.by_number.count))
        xacts_reindex(vm, index, old_number);
    return (struct handle){ xact, index };
}

void record_drop_overflow(struct vm *vm, const struct xact *xact);

static ALWAYS_INLINE void record_empty(struct record *record)
{
    *record = (struct record){ 0 };
    memset(record->types, VALUE_UNSPECIFIED, sizeof record->types);
}

/* The record stays with its slot, as the next transaction there will probably want one too. */
static ALWAYS_INLINE void record_release(struct vm *vm, const struct xact *xact)
{
    struct record *record = record_at(vm, xact->record);

    if (UNLIKELY(record->overflow))
        record_drop_overflow(vm, xact);
    record_empty(record);
}

static ALWAYS_INLINE bool xact_has_claims(const struct xact *xact)
{
    return xact->owned || (xact->flags & XACT_PREEMPTED);
}

/* Destroys the active transaction, which has no claims or memberships. */
static ALWAYS_INLINE void xact_free(struct vm *vm, struct handle handle)
{
    struct xact *xact = handle.at;

    if (xact->record)
        record_release(vm, xact);
    xact->block = 0;
    xact->place = PLACE_FREE;
    xact->behind = vm->xacts.first_free;
    vm->xacts.first_free = handle.index;
}

/* Null if there is no transaction of that number. */
struct xact *xact_find(struct vm *vm, int64_t number);

/* Errors: the number does not fit a priority. */
int32_t xact_checked_priority(struct vm *vm, int64_t priority);

#endif
