/* The current events chain: the transactions that can move now, by priority.
 *
 * Each priority has an array, used as a ring, so that both of its ends cost O(1). The very first
 * transaction is held apart: at most instants it is the only one, and no ring is touched.
 *
 * Relies on common/base alone, and knows a transaction only by its index. */
#ifndef VM_STATE_CURRENT_H
#define VM_STATE_CURRENT_H

#include "common/base/map.h"
#include "common/base/memory.h"

struct priority_class {
    int32_t priority;
    uint32_t head, count, capacity; /* the capacity is 0 or a power of two */
    uint32_t *ring;
};

struct occupied_class {
    int32_t priority;
    uint32_t index;
};

/* All zeros is an empty chain. */
struct current {
    uint32_t first; /* a transaction's index, or 0 */
    int32_t first_priority;
    VECTOR(struct priority_class) classes;
    VECTOR(struct occupied_class)
    occupied; /* a heap of the classes with members, the highest on top */
    uint32_t last_reused;
    struct map class_of; /* priority to class index + 1 */
};

enum among_peers { BEHIND_PEERS, AHEAD_OF_PEERS };

struct ready {
    uint32_t xact;
    int32_t priority; /* as it was on joining; ALTER does not reorder the chain */
};

void current_join_others(struct memory *memory, struct current *current, struct ready ready,
                         enum among_peers place);
void current_promote(struct current *current);

static ALWAYS_INLINE void current_join(struct memory *memory, struct current *current,
                                       struct ready ready, enum among_peers place)
{
    if (current->first) {
        current_join_others(memory, current, ready, place);
        return;
    }
    current->first = ready.xact;
    current->first_priority = ready.priority;
}

/* The chain must not be empty. */
static ALWAYS_INLINE uint32_t current_take(struct current *current)
{
    uint32_t first = current->first;

    current->first = 0;
    if (current->occupied.count)
        current_promote(current);
    return first;
}

/* The whole chain in order, in an array that the caller frees. */
struct ready *current_list(struct memory *memory, const struct current *current, size_t *count);

void current_free(struct memory *memory, struct current *current);

#endif
