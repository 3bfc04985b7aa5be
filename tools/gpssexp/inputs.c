#include "tools/gpssexp/inputs.h"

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
    uint32_t index = lookup_find(&inputs->by_path, input.path);

    if (index != NOT_FOUND)
        return input_change(inputs->items.at[index], input);

    char *name = upper_case(input.path, false, inputs->memory);
    index = lookup_find(&inputs->by_name, name);
    memory_free(inputs->memory, name);
    /* Two that exist are two files. */
    if (index == NOT_FOUND || inputs->items.at[index].exists == input.exists)
        return (struct change){ 0 };
    return input_change(inputs->items.at[index], input);
}

static const char *keep(struct inputs *inputs, char *text)
{
    vector_push(inputs->memory, &inputs->texts, text);
    return text;
}

static void enter(struct inputs *inputs, struct input input)
{
    struct memory *memory = inputs->memory;

    if (lookup_find(&inputs->by_path, input.path) != NOT_FOUND)
        return;

    const char *name = keep(inputs, upper_case(input.path, false, memory));
    uint32_t index = inputs->items.count;

    input.path = keep(inputs, memory_copy(memory, input.path, strlen(input.path)));
    vector_push(memory, &inputs->items, input);
    lookup_add(&inputs->by_path, input.path, index, memory);
    if (lookup_find(&inputs->by_name, name) == NOT_FOUND)
        lookup_add(&inputs->by_name, name, index, memory);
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

void inputs_clear(struct inputs *inputs)
{
    FOR_EACH (text, &inputs->texts)
        memory_free(inputs->memory, *text);
    inputs->items.count = inputs->texts.count = 0;
    lookup_free(&inputs->by_path, inputs->memory);
    lookup_free(&inputs->by_name, inputs->memory);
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

void inputs_read(struct inputs *inputs, struct reader *in)
{
    while (reader_left(in)) {
        char *path = read_text(in);
        struct input input = { .path = path, .exists = read_bool(in) };

        input.hash = input.exists ? read_fixed(in) : 0;
        if (inputs_add(inputs, input).path)
            read_fail(in, "a data file has two states");
        memory_free(in->memory, path);
    }
}
