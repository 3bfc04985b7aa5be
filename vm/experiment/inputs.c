#include "vm/experiment/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct input input_of(const char *path, const uint8_t *bytes, size_t size)
{
    return (struct input){ path, bytes != NULL, bytes ? XXH3_64bits(bytes, size) : 0 };
}

struct change input_change(struct input before, struct input after)
{
    if (before.exists != after.exists)
        return (struct change){ before.path, after.exists ? "has appeared" : "has vanished" };
    return before.hash == after.hash ? (struct change){ 0 }
                                     : (struct change){ before.path, "has changed" };
}

static struct change compare(const struct inputs *inputs, struct input input)
{
    uint32_t number = path_set_find(&inputs->paths, input.path);

    if (number)
        return input_change(inputs->items.at[number - 1], input);
    if (!inputs->items.count) /* as for each run's first, which spares folding its case */
        return (struct change){ 0 };

    char *name = upper_case(input.path, false, inputs->memory);
    number = path_set_find(&inputs->names, name);
    memory_free(inputs->memory, name);
    if (!number)
        return (struct change){ 0 };

    struct input namesake = inputs->items.at[inputs->first_of_name.at[number - 1]];
    /* Two that exist are two files. */
    return namesake.exists == input.exists ? (struct change){ 0 } : input_change(namesake, input);
}

static void enter(struct inputs *inputs, struct input input)
{
    struct memory *memory = inputs->memory;
    uint32_t index = inputs->items.count;

    /* Room first, so that running out of memory leaves the lists in step. */
    vector_reserve(memory, &inputs->items, 1);
    vector_reserve(memory, &inputs->first_of_name, 1);
    if (path_set_add(memory, &inputs->paths, input.path) <= index)
        return;
    input.path = inputs->paths.list.texts.at[index];
    vector_push(memory, &inputs->items, input);

    char *name = upper_case(input.path, false, memory);
    if (path_set_add(memory, &inputs->names, name) > inputs->first_of_name.count)
        vector_push(memory, &inputs->first_of_name, index);
    memory_free(memory, name);
}

struct change inputs_add(struct inputs *inputs, struct input input)
{
    struct change change = compare(inputs, input);

    if (!change.path)
        enter(inputs, input);
    return change;
}

struct change inputs_compare(const struct inputs *inputs, const struct inputs *more)
{
    struct change change = { 0 };

    for (uint32_t i = 0; i < more->items.count && !change.path; i++)
        change = compare(inputs, more->items.at[i]);
    return change;
}

struct change inputs_add_all(struct inputs *inputs, const struct inputs *more)
{
    struct change change = inputs_compare(inputs, more);

    for (uint32_t i = 0; i < more->items.count && !change.path; i++)
        enter(inputs, more->items.at[i]);
    return change;
}

static void clear_set(struct path_set *set, struct memory *memory)
{
    FOR_EACH (text, &set->list.texts)
        memory_free(memory, (char *)*text);
    set->list.texts.count = 0;
    map_free(memory, &set->by_hash);
}

void inputs_clear(struct inputs *inputs)
{
    if (!inputs->items.count)
        return;
    inputs->items.count = inputs->first_of_name.count = 0;
    clear_set(&inputs->paths, inputs->memory);
    clear_set(&inputs->names, inputs->memory);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const struct input *)left)->path, ((const struct input *)right)->path);
}

void inputs_write(const struct inputs *inputs, struct writer *out)
{
    uint32_t count = inputs->items.count;
    struct input *sorted =
        (void *)memory_copy(out->memory, inputs->items.at, count * sizeof *sorted);

    qsort(sorted, count, sizeof *sorted, compare_paths);
    for (uint32_t i = 0; i < count; i++) {
        write_text(out, sorted[i].path);
        write_byte(out, sorted[i].exists);
        if (sorted[i].exists)
            write_fixed(out, sorted[i].hash);
    }
    memory_free(out->memory, sorted);
}

void inputs_read(struct inputs *inputs, struct reader *in, uint64_t most)
{
    for (; most && reader_left(in); most--) {
        char *path = read_text(in);
        struct input input = { .path = path, .exists = read_bool(in) };

        input.hash = input.exists ? read_fixed(in) : 0;
        if (inputs_add(inputs, input).path)
            read_fail(in, "a data file has two states");
        memory_free(in->memory, path);
    }
}
