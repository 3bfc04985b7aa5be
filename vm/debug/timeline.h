/* The states that the debugger can go back to, as snapshots in memory. It relies on vm/snapshot.
 *
 * A run repeats itself, so any state between two of these moments can be reached again. They are
 * dense near the present and sparse in the past, so the cost of going back follows the distance. */
#ifndef VM_DEBUG_TIMELINE_H
#define VM_DEBUG_TIMELINE_H

#include "vm/gpssvm_debug.h"

struct snapshot {
    uint8_t *bytes; /* from malloc; null if there was no memory */
    size_t size;
};

/* Unlike gpssvm_save, it also takes the state after an error stop. */
struct snapshot snapshot_take(struct gpssvm *vm);

struct moment {
    struct snapshot snapshot;
    uint64_t entries;
    struct gpssvm_trace_mark trace;
    /* The user has just changed the run, so no replay leads here. */
    bool is_branch;
    uint64_t entries_before; /* that change */
};

enum { MOST_MOMENTS = 256, MOST_REPLAYABLE_MOMENTS = 48 };

/* All zeros but the budget is an empty one. */
struct timeline {
    struct moment moments[MOST_MOMENTS + 1]; /* the oldest first */
    size_t count;
    size_t budget; /* bytes, which only the last two moments may exceed */
};

/* Adds the VM's state, with what `moment` says besides. False if there is no memory for it. */
bool timeline_add(struct timeline *timeline, struct gpssvm *vm, struct moment moment);

/* The index of the last moment at or before *entries, or else of the oldest. Moves *entries to the
 * nearest count that a replay from there reaches. The timeline must not be empty. */
size_t timeline_find(const struct timeline *timeline, uint64_t *entries);

/* Keeps only the first `count`. */
void timeline_cut(struct timeline *timeline, size_t count);

/* Adds a file that the model is about to write to every moment. */
void timeline_amend(struct timeline *timeline, const struct gpssvm_file *file);

#endif
