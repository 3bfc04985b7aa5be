/* The chains on which transactions wait: delay, pending, user and match chains, doubly linked
 * through the transactions themselves. Relies on the transactions and their parameters. */
#ifndef VM_STATE_CHAIN_H
#define VM_STATE_CHAIN_H

#include "vm/state/xact.h"

/* Searching, in O(log n). Placing a newcomer by priority or by a parameter, and finding a
 * request that fits a storage, all ask for the first member that weighs less than some limit. A
 * chain gets a tree for that when a search first runs long, and drops it when it is short. */

enum weight {
    WEIGHT_RANK,   /* the priority, or minus the chain's key parameter */
    WEIGHT_DEMAND, /* storage units */
    WEIGHT_COUNT,
};

/* Minus infinity for a member that lacks the key parameter, so that it is found. */
double chain_weight(struct vm *vm, const struct chain *chain, const struct xact *xact,
                    enum weight weight);

/* 0 if there is none. */
uint32_t chain_first_below(struct vm *vm, struct chain *chain, enum weight weight, double limit);

/* GPSS/H's delay and pending chains are sorted by this. */
static inline struct standing chain_standing(const struct vm *vm, const struct xact *member)
{
    return (struct standing){ record_at(vm, member->record)->turn, member->priority, 0 };
}

/* The first member of such a chain that stands behind; 0 if there is none. */
uint32_t chain_first_behind(struct vm *vm, struct chain *chain, struct standing standing);

/* From now on, ranks are by this parameter's id, or by priority if it is 0. */
static inline void chain_set_key(struct chain *chain, uint32_t key)
{
    if (chain->key != key)
        chain->index = 0;
    chain->key = key;
}

/* These keep a tree in step with its chain. */
void chain_index_insert(struct vm *vm, struct chain *chain, uint32_t member);
void chain_index_remove(struct vm *vm, struct chain *chain, uint32_t member);
void chain_index_reweigh(struct vm *vm, struct chain *chain, uint32_t member);

/* Joining and leaving */

/* Slot 0 takes the links of absent neighbours, which spares these two a branch. They leave a
 * chain's search tree to their callers. */
static ALWAYS_INLINE void chain_link(struct vm *vm, struct chain *chain, struct xact_ref ref,
                                     uint32_t before)
{
    struct xact *xact = ref.at;
    uint32_t index = ref.index;
    uint32_t *from_behind = before ? &xact_at(vm, before)->ahead : &chain->last;
    uint32_t ahead = *from_behind;

    xact->ahead = ahead;
    xact->behind = before;
    *from_behind = index;
    xact_at(vm, ahead)->behind = index;
    chain->first = (uint32_t)either(ahead, chain->first, index);
    chain->count++;
}

static ALWAYS_INLINE void chain_unlink(struct vm *vm, struct chain *chain, uint32_t ahead,
                                       uint32_t behind)
{
    if (ahead)
        xact_at(vm, ahead)->behind = behind;
    else
        chain->first = behind;
    xact_at(vm, behind)->ahead = ahead;
    chain->last = (uint32_t)either(behind, chain->last, ahead);
    chain->count--;
}

/* Puts a transaction before a member, or last if `before` is 0. The caller sets its place. */
static ALWAYS_INLINE void chain_insert(struct vm *vm, struct chain *chain, struct xact *xact,
                                       uint32_t before)
{
    chain_link(vm, chain, xact_ref_of(vm, xact), before);
    if (UNLIKELY(chain->index))
        chain_index_insert(vm, chain, xact_index(vm, xact));
}

static ALWAYS_INLINE void chain_remove(struct vm *vm, struct chain *chain, struct xact *xact)
{
    chain_unlink(vm, chain, xact->ahead, xact->behind);
    if (UNLIKELY(chain->index))
        chain_index_remove(vm, chain, xact_index(vm, xact));
}

static ALWAYS_INLINE bool chain_outranks_last(const struct vm *vm, const struct chain *chain,
                                              const struct xact *xact)
{
    return UNLIKELY(xact_at(vm, chain->last)->priority < xact->priority) && chain->last;
}

/* Behind its peers. */
static ALWAYS_INLINE void chain_insert_by_priority(struct vm *vm, struct chain *chain,
                                                   struct xact *xact)
{
    if (chain_outranks_last(vm, chain, xact))
        chain_insert(vm, chain, xact, chain_first_below(vm, chain, WEIGHT_RANK, xact->priority));
    else
        chain_insert(vm, chain, xact, 0);
}

#endif
