#include "vm/experiment/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The model */

struct model model_of(const struct gpssvm_experiment_host *host, const struct plan *plan,
                      struct gpssvm_bytes image, struct memory *memory)
{
    size_t count = (size_t)plan->settings.items.count + plan->commands.items.count;

    FOR_EACH (sweep, &plan->sweeps.items)
        count += sweep->values.items.count;
    return (struct model){ host, plan, image,
                           memory_zeroed(memory, count, sizeof(struct gpssvm_bytes)), count };
}

size_t model_first_command(const struct model *model)
{
    return model->fragment_count - model->plan->commands.items.count;
}

static void write_image(struct writer *out, struct gpssvm_bytes image)
{
    write_unsigned(out, image.size);
    write_bytes(out, image.at, image.size);
}

static struct gpssvm_bytes read_image(struct reader *in)
{
    uint64_t size = read_unsigned(in);

    if (!size)
        read_fail(in, "an image is missing");
    return (struct gpssvm_bytes){ read_bytes(in, size), (size_t)size };
}

void model_write(const struct model *model, struct writer *out)
{
    plan_write(model->plan, out);
    for (size_t i = 0; i < model->fragment_count; i++)
        write_image(out, model->fragments[i]);
    write_image(out, model->image);
}

struct model model_read(const struct gpssvm_experiment_host *host, struct plan *plan,
                        struct reader *in)
{
    *plan = plan_read(in);

    struct model model = model_of(host, plan, (struct gpssvm_bytes){ 0 }, in->memory);
    for (size_t i = 0; i < model.fragment_count; i++)
        model.fragments[i] = read_image(in);
    model.image = read_image(in);
    return model;
}

/* The files that a run reads */

/* How an input is listed that a run includes from outside its folder. */
#define INCLUDED "INCLUDE "

struct entry {
    struct instance *instance;
    bool is_included;
    struct input input;
};

static void enter_input(void *context)
{
    struct entry *entry = context;
    struct inputs *inputs = entry->instance->inputs;
    char *listed = NULL;

    if (entry->is_included)
        entry->input.path = listed =
            memory_format(inputs->memory, INCLUDED "%s", entry->input.path);
    entry->instance->change = inputs_add(inputs, entry->input);
    memory_free(inputs->memory, listed);
}

/* Under a guard of its own, as the VM is in the middle of something. */
static void record(struct instance *instance, bool is_included, struct input input)
{
    if (instance->inputs && !instance->change.path && !instance->is_full)
        instance->is_full =
            memory_guard(instance->inputs->memory, enter_input,
                         &(struct entry){ instance, is_included, input }) != GUARD_DONE;
}

const char *instance_include(struct instance *instance, const char *name, uint8_t **bytes,
                             size_t *size)
{
    const struct gpssvm_experiment_host *host = instance->model->host;
    struct gpssvm_included found = { .path = host->locate ? NULL : name };
    const char *why = host->locate ? host->locate(host->run.context, name, &found) : NULL;

    if (why)
        return why;
    if (found.path)
        return gpssvm_read_file(instance->vm, found.path, bytes, size);
    *bytes = found.bytes;
    *size = found.size;
    record(instance, true, input_of(name, found.bytes, found.size));
    return NULL;
}

struct change instance_review(struct instance *instance, const struct inputs *inputs)
{
    FOR_EACH (before, &inputs->items) {
        uint8_t *bytes = NULL;
        size_t size = 0;
        const char *why =
            strncmp(before->path, INCLUDED, strlen(INCLUDED)) == 0
                ? instance_include(instance, before->path + strlen(INCLUDED), &bytes, &size)
                : gpssvm_read_file(instance->vm, before->path, &bytes, &size);
        struct change change =
            input_change(*before, input_of(before->path, why ? NULL : bytes, size));

        free(bytes);
        if (change.path && why)
            change.what = memory_format(inputs->memory, "can no longer be read (%s)", why);
        if (change.path)
            return change;
    }
    return (struct change){ 0 };
}

/* The VM's host, which stands between it and the experiment's */

static const struct gpssvm_host *outer_host(void *context)
{
    return &((const struct instance *)context)->model->host->run;
}

static void note(void *context, const char *text)
{
    outer_host(context)->note(outer_host(context)->context, text);
}

static enum gpssvm_urge urge(void *context)
{
    return outer_host(context)->urge(outer_host(context)->context);
}

static void input_read(void *context, const char *path, const uint8_t *bytes, size_t size)
{
    record(context, false, input_of(path, bytes, size));
}

static bool translate(void *context, const char *dialect, const char *origin, const char *text,
                      uint8_t **image, size_t *image_size, char *why, size_t why_size)
{
    const struct gpssvm_host *host = outer_host(context);
    struct gpssvm_bytes *kept = ((struct instance *)context)->fragment;

    if (!kept || !kept->at) {
        if (!host->translate)
            snprintf(why, why_size, "the host has no assembler for commands");
        if (!host->translate || !host->translate(host->context, dialect, origin, text, image,
                                                 image_size, why, why_size))
            return false;
        if (!kept)
            return true;
        *kept = (struct gpssvm_bytes){ *image, *image_size };
    }
    *image = malloc(kept->size);
    *image_size = kept->size;
    if (*image)
        memcpy(*image, kept->at, kept->size);
    else
        snprintf(why, why_size, "out of memory");
    return *image != NULL;
}

/* Instances */

static const char *name_own_folder(struct instance *instance, uint32_t cell, uint64_t replication)
{
    char *name = instance->own_folder;

    if (instance->model->plan->sweeps.items.count)
        name += sprintf(name, "cell-%" PRIu32 "/", cell + 1);
    sprintf(name, "replication-%" PRIu64, replication);
    return instance->own_folder;
}

enum gpssvm_status instance_load(struct instance *instance, const struct model *model, uint64_t run)
{
    uint32_t cells = plan_cell_count(model->plan);
    struct gpssvm_options options = model->plan->run;
    struct gpssvm_host host = model->host->run;

    options.replication = run / cells + 1;
    *instance = (struct instance){ .model = model };
    host.context = instance;
    host.translate = translate;
    host.note = host.note ? note : NULL;
    host.urge = host.urge ? urge : NULL;
    host.input_read = input_read;
    host.before_first_write = NULL;
    host.own_folder = host.files || host.lent_files.write
                          ? name_own_folder(instance, (uint32_t)(run % cells), options.replication)
                          : NULL;
    host.statistics_only = true;
    instance->vm = gpssvm_create(&host);
    return instance->vm ? gpssvm_load(instance->vm, model->image.at, model->image.size, &options)
                        : GPSSVM_REFUSED;
}

/* In gpssvm's order, so that it can repeat the run. The fragments are in the same order. */
enum gpssvm_status instance_adjust(struct instance *instance, uint32_t cell)
{
    const struct plan *plan = instance->model->plan;
    struct gpssvm_bytes *fragments = instance->model->fragments;
    enum gpssvm_status status = GPSSVM_OK;

    for (uint32_t i = 0; status == GPSSVM_OK && i < plan->settings.items.count; i++) {
        const struct factor *setting = &plan->settings.items.at[i];

        instance->fragment = fragments++;
        status = gpssvm_set(instance->vm, setting->name, setting->values.items.at[0]);
    }
    for (uint32_t i = 0; status == GPSSVM_OK && i < plan->sweeps.items.count; i++) {
        const struct factor *sweep = &plan->sweeps.items.at[i];

        instance->fragment = fragments + plan_level(plan, cell, i);
        fragments += sweep->values.items.count;
        status = gpssvm_set(instance->vm, sweep->name, plan_value(plan, cell, i));
    }
    if (status == GPSSVM_OK && plan->start)
        status = gpssvm_start(instance->vm, (int64_t)plan->start);
    for (uint32_t i = 0; status == GPSSVM_OK && i < plan->commands.items.count; i++) {
        instance->fragment = fragments++;
        status = gpssvm_do(instance->vm, plan->commands.items.at[i]);
    }
    instance->fragment = NULL;
    instance->lacks_start = status == GPSSVM_OK && !gpssvm_has_start(instance->vm);
    return instance->lacks_start ? gpssvm_start(instance->vm, 1) : status;
}

void instance_close(struct instance *instance)
{
    gpssvm_destroy(instance->vm);
    instance->vm = NULL;
}

const char *instance_message(const struct instance *instance)
{
    return instance->vm ? gpssvm_message(instance->vm) : "out of memory";
}

struct gpssvm_failure instance_failure(const struct instance *instance)
{
    if (instance->vm)
        return gpssvm_failure(instance->vm);
    return (struct gpssvm_failure){ GPSSVM_FAILURE_MEMORY, "out of memory", .clock = NAN };
}
