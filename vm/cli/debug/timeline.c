#include "vm/cli/debug/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_crowded(const struct timeline *timeline)
{
    size_t bytes = 0, replayable = 0;

    for (size_t i = 0; i < timeline->count; i++) {
        bytes += timeline->moments[i].size;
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

    free(moment->snapshot);
    memmove(moment, moment + 1, (--timeline->count - index) * sizeof *moment);
}

static bool take_snapshot(struct gpssvm *vm, struct moment *moment)
{
    FILE *stream = open_memstream(&moment->snapshot, &moment->size);

    if (!stream)
        return false;

    bool is_saved = gpssvm_save(vm, stream) == GPSSVM_OK && !ferror(stream);
    if (fclose(stream) == 0 && is_saved)
        return true;
    free(moment->snapshot);
    return false;
}

bool timeline_add(struct timeline *timeline, struct gpssvm *vm, struct moment moment)
{
    moment.entries = gpssvm_block_entries(vm);
    if (!take_snapshot(vm, &moment))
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
        struct moment *moment = &timeline->moments[i];
        uint8_t *bytes = (uint8_t *)moment->snapshot;

        gpssvm_amend(&bytes, &moment->size, file);
        moment->snapshot = (char *)bytes;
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
