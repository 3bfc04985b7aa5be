#include "vm/state/current.h"

#include <stdlib.h>
#include <string.h>

static struct priority_class *occupied_class(const struct current *current, uint32_t at)
{
    return &current->classes.at[current->occupied.at[at].index];
}

static uint32_t *member(const struct priority_class *class, uint32_t place)
{
    return &class->ring[(class->head + place) & (class->capacity - 1)];
}

/* Empty classes stay, for their priority to come again. But once they are most of all, one of them
 * is relabelled, so that ever new priorities take no more room. */
static uint32_t spare_class(struct memory *memory, struct current *current)
{
    enum { ALWAYS_KEPT = 16 };

    if (current->classes.count < 2 * current->occupied.count + ALWAYS_KEPT) {
        vector_push(memory, &current->classes, (struct priority_class){ 0 });
        return current->classes.count - 1;
    }
    do
        current->last_reused =
            current->last_reused + 1 < current->classes.count ? current->last_reused + 1 : 0;
    while (current->classes.at[current->last_reused].count);
    map_remove(&current->class_of, current->classes.at[current->last_reused].priority);
    return current->last_reused;
}

static uint32_t find_class(struct memory *memory, struct current *current, int32_t priority)
{
    if (current->occupied.count && current->occupied.at[0].priority == priority)
        return current->occupied.at[0].index;

    uint32_t found = map_get(&current->class_of, priority);
    if (found)
        return found - 1;

    uint32_t index = spare_class(memory, current);
    current->classes.at[index].priority = priority;
    map_put(memory, &current->class_of, priority, index + 1);
    return index;
}

static void grow_ring(struct memory *memory, struct priority_class *class)
{
    uint32_t capacity = class->capacity ? class->capacity * 2 : 4;

    class->ring = memory_resize(memory, class->ring, capacity, sizeof *class->ring);
    /* The part that had wrapped around now follows the rest. */
    memcpy(class->ring + class->capacity, class->ring, class->head * sizeof *class->ring);
    class->capacity = capacity;
}

static void occupy(struct memory *memory, struct current *current, struct occupied_class class)
{
    vector_reserve(memory, &current->occupied, 1);

    struct occupied_class *heap = current->occupied.at;
    size_t at = current->occupied.count++;
    for (; at && heap[(at - 1) / 2].priority < class.priority; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = class;
}

static void vacate_top(struct current *current)
{
    struct occupied_class *heap = current->occupied.at;
    size_t count = --current->occupied.count, at = 0;
    struct occupied_class last = heap[count];

    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= last.priority)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
}

static void join_class(struct memory *memory, struct current *current, struct ready ready,
                       enum among_peers place)
{
    uint32_t index = find_class(memory, current, ready.priority);
    struct priority_class *class = &current->classes.at[index];

    if (class->count == class->capacity)
        grow_ring(memory, class);
    if (!class->count)
        occupy(memory, current, (struct occupied_class){ ready.priority, index });
    if (place == AHEAD_OF_PEERS)
        class->head = (class->head - 1) & (class->capacity - 1);
    *member(class, place == AHEAD_OF_PEERS ? 0 : class->count) = ready.xact;
    class->count++;
}

void current_join_others(struct memory *memory, struct current *current, struct ready ready,
                         enum among_peers place)
{
    struct ready first = { current->first, current->first_priority };
    bool overtakes = ready.priority > first.priority ||
                     (ready.priority == first.priority && place == AHEAD_OF_PEERS);

    join_class(memory, current, overtakes ? first : ready, overtakes ? AHEAD_OF_PEERS : place);
    if (overtakes) {
        current->first = ready.xact;
        current->first_priority = ready.priority;
    }
}

void current_promote(struct current *current)
{
    struct priority_class *class = occupied_class(current, 0);

    current->first = *member(class, 0);
    current->first_priority = class->priority;
    class->head = (class->head + 1) & (class->capacity - 1);
    if (!--class->count)
        vacate_top(current);
}

static int compare_classes(const void *left, const void *right)
{
    const struct priority_class *a = left, *b = right;

    return (a->priority < b->priority) - (a->priority > b->priority);
}

struct ready *current_list(struct memory *memory, const struct current *current, size_t *count)
{
    uint32_t class_count = current->occupied.count;
    struct priority_class *classes = memory_resize(memory, NULL, class_count, sizeof *classes);
    size_t total = 1;

    for (uint32_t i = 0; i < class_count; i++) {
        classes[i] = *occupied_class(current, i);
        total += classes[i].count;
    }
    qsort(classes, class_count, sizeof *classes, compare_classes);

    struct ready *list = memory_resize(memory, NULL, total, sizeof *list);
    *count = 0;
    if (current->first)
        list[(*count)++] = (struct ready){ current->first, current->first_priority };
    for (uint32_t i = 0; i < class_count; i++) {
        for (uint32_t place = 0; place < classes[i].count; place++)
            list[(*count)++] = (struct ready){ *member(&classes[i], place), classes[i].priority };
    }
    memory_free(memory, classes);
    return list;
}

void current_free(struct memory *memory, struct current *current)
{
    FOR_EACH (class, &current->classes)
        memory_free(memory, class->ring);
    vector_free(memory, &current->classes);
    map_free(memory, &current->class_of);
    vector_free(memory, &current->occupied);
    current->first = 0;
}
