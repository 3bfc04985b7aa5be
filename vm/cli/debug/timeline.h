/* The states that the debugger can go back to, as snapshots in memory.
 *
 * A run repeats itself, so any state between two of them can be reached again. They are dense near
 * the present and sparse in the past, which makes the cost of going back follow the distance. */
#ifndef VM_CLI_DEBUG_TIMELINE_H
#define VM_CLI_DEBUG_TIMELINE_H

#include "vm/cli/trace.h"

struct moment {
    char *snapshot;
    size_t size;
    uint64_t entries;
    struct trace_place trace;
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
