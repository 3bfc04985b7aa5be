#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vm/api/handle.h"
#include "vm/debug/debugger.h"
#include "vm/snapshot/snapshot.h"

struct taking {
    struct vm *vm;
    struct memory scratch; /* outside the VM's limit */
    struct snapshot snapshot;
};

static void append_bytes(void *context, const uint8_t *bytes, size_t size)
{
    struct taking *taking = context;
    uint8_t *larger = realloc(taking->snapshot.bytes, taking->snapshot.size + size);

    if (!larger)
        memory_exhausted(&taking->scratch);
    memcpy(larger + taking->snapshot.size, bytes, size);
    taking->snapshot = (struct snapshot){ larger, taking->snapshot.size + size };
}

static void take(void *context)
{
    struct taking *taking = context;

    snapshot_write(taking->vm, &taking->scratch, (struct outlet){ append_bytes, taking, SIZE_MAX });
}

struct snapshot snapshot_take(struct gpssvm *vm)
{
    struct taking taking = { .vm = &vm->vm };
    bool is_done = memory_guard(&taking.scratch, take, &taking) == GUARD_DONE;

    memory_release(&taking.scratch);
    if (is_done)
        return taking.snapshot;
    free(taking.snapshot.bytes);
    return (struct snapshot){ 0 };
}

static bool is_crowded(const struct timeline *timeline)
{
    size_t bytes = 0, replayable = 0;

    for (size_t i = 0; i < timeline->count; i++) {
        bytes += timeline->moments[i].snapshot.size;
        replayable += !timeline->moments[i].is_branch;
    }
    return timeline->count > MOST_MOMENTS || replayable > MOST_REPLAYABLE_MOMENTS ||
           (bytes > timeline->budget && timeline->count > 2);
}

/* The one whose loss leaves the smallest gap for its age. Branches go only from the far end. */
static size_t least_useful(const struct timeline *timeline)
{
    const struct moment *moments = timeline->moments;
    uint64_t now = moments[timeline->count - 1].entries;
    double least = INFINITY;
    size_t found = 0;

    for (size_t i = 1; i + 2 < timeline->count; i++) {
        double gap = (double)(moments[i + 1].entries - moments[i - 1].entries) /
                     (double)(now - moments[i + 1].entries + 1);

        if (!moments[i].is_branch && gap < least) {
            least = gap;
            found = i;
        }
    }
    return found;
}

static void forget(struct timeline *timeline, size_t index)
{
    struct moment *moment = &timeline->moments[index];

    free(moment->snapshot.bytes);
    memmove(moment, moment + 1, (--timeline->count - index) * sizeof *moment);
}

bool timeline_add(struct timeline *timeline, struct gpssvm *vm, struct moment moment)
{
    moment.entries = gpssvm_block_entries(vm);
    moment.snapshot = snapshot_take(vm);
    if (!moment.snapshot.bytes)
        return false;

    /* Going back never finds the earlier of two at one count, but it must still know a branch. */
    if (timeline->count && timeline->moments[timeline->count - 1].entries == moment.entries) {
        const struct moment *last = &timeline->moments[timeline->count - 1];

        if (last->is_branch) {
            moment.is_branch = true;
            moment.entries_before = last->entries_before;
        }
        timeline_cut(timeline, timeline->count - 1);
    }
    timeline->moments[timeline->count++] = moment;
    while (is_crowded(timeline))
        forget(timeline, least_useful(timeline));
    return true;
}

void timeline_amend(struct timeline *timeline, const struct gpssvm_file *file)
{
    for (size_t i = 0; i < timeline->count; i++) {
        struct snapshot *snapshot = &timeline->moments[i].snapshot;

        gpssvm_amend(&snapshot->bytes, &snapshot->size, file);
    }
}

size_t timeline_find(const struct timeline *timeline, uint64_t *entries)
{
    size_t index = timeline->count - 1;

    for (; index > 0 && timeline->moments[index].entries > *entries; index--) {
        const struct moment *later = &timeline->moments[index];

        if (later->is_branch && later->entries_before < *entries)
            *entries = later->entries_before;
    }
    if (*entries < timeline->moments[index].entries)
        *entries = timeline->moments[index].entries;
    return index;
}

void timeline_cut(struct timeline *timeline, size_t count)
{
    while (timeline->count > count)
        forget(timeline, timeline->count - 1);
}
