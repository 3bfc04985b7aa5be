#include "tools/gpssexp/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "asm/gpssasm.h"
#include "common/base/envelope.h"
#include "common/cli/vm_words.h"
#include "common/program/image.h"
#include "tools/gpssexp/upgrade.h"

static void note(void *context, const char *text)
{
    const struct instance *instance = context;

    console_note_once(instance->model->console, text);
}

static void input_read(void *context, const char *path, const uint8_t *bytes, size_t size)
{
    struct instance *instance = context;

    if (instance->inputs && !instance->change.path)
        instance->change = inputs_add(instance->inputs, input_of(path, bytes, size));
}

/* How an input is listed that a run includes from beside the model, and not from its own folder. */
#define INCLUDED "INCLUDE "

static const char *include(void *context, const char *name, uint8_t **bytes, size_t *size)
{
    struct instance *instance = context;
    const struct model *model = instance->model;
    enum includer includer = instance->fragment ? INCLUDED_BY_USER : INCLUDED_BY_RUN;
    struct included found;
    const char *why = include_locate(&model->file, includer, name, &found);
    char listed[PATH_MAX];

    if (!why && includer == INCLUDED_BY_RUN && found.is_in_run_folder)
        return gpssvm_read_file(instance->vm, found.path, bytes, size);
    if (!why)
        why = outputs_objection(model->options->shared.outputs, found.whole);
    if (!why)
        why = include_read(&found, bytes, size);
    snprintf(listed, sizeof listed, INCLUDED "%s", name);
    if (!why && includer == INCLUDED_BY_RUN)
        input_read(instance, listed, *bytes, *size);
    return why;
}

static enum gpssvm_urge urge(void *context)
{
    const struct instance *instance = context;

    return instance->limit && instance->run >= *instance->limit ? GPSSVM_GIVE_UP : GPSSVM_GO_ON;
}

static bool translate(void *context, const char *dialect, const char *origin, const char *text,
                      uint8_t **image, size_t *image_size, char *why, size_t why_size)
{
    struct gpssasm_translator translator = { context, note, include, ASM_OPTION_WORDS };
    struct image *kept = ((struct instance *)context)->fragment;

    if (!kept)
        return gpssasm_translate(&translator, dialect, origin, text, image, image_size, why,
                                 why_size);
    if (!kept->bytes && !gpssasm_translate(&translator, dialect, origin, text, &kept->bytes,
                                           &kept->size, why, why_size))
        return false;
    *image = malloc(kept->size);
    *image_size = kept->size;
    if (*image)
        memcpy(*image, kept->bytes, kept->size);
    else
        snprintf(why, why_size, "out of memory");
    return *image != NULL;
}

/* In gpssvm's order, so that it can repeat the run. The fragments are in the same order. */
static enum gpssvm_status adjust(struct instance *instance, uint32_t cell)
{
    const struct plan *plan = &instance->model->options->plan;
    struct image *fragments = instance->model->fragments;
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
    if (status != GPSSVM_OK || gpssvm_has_start(instance->vm))
        return status;
    if (!instance->model->is_open)
        note(instance, "gpssexp: note: the model has no START; running START 1 (--start N gives "
                       "another count)");
    return gpssvm_start(instance->vm, 1);
}

static const char *name_own_folder(struct instance *instance, uint32_t cell, uint64_t replication)
{
    char *name = instance->own_folder;

    if (instance->model->options->plan.sweeps.items.count)
        name += sprintf(name, "cell-%" PRIu32 "/", cell + 1);
    sprintf(name, "replication-%" PRIu64, replication);
    return instance->own_folder;
}

static enum gpssvm_status load(const struct model *model, uint64_t run, struct instance *instance)
{
    const struct options *options = model->options;
    uint32_t cells = plan_cell_count(&options->plan);
    struct gpssvm_options run_options = options->plan.run;

    run_options.replication = run / cells + 1;
    *instance = (struct instance){ .model = model, .run = run };
    instance->vm = gpssvm_create(&(struct gpssvm_host){
        .context = instance,
        .translate = translate,
        .note = note,
        .input_read = input_read,
        .files = options->shared.files,
        .reserved_files = model->file.reserved_files,
        .output_files = model->file.output_files,
        .urge = urge,
        .own_folder = options->shared.files ? name_own_folder(instance, (uint32_t)(run % cells),
                                                              run_options.replication)
                                            : NULL,
        .words = VM_OPTION_WORDS,
        .max_memory = model->max_memory,
        .max_stall = options->shared.max_stall,
        .statistics_only = true,
    });
    if (!instance->vm)
        return GPSSVM_REFUSED;
    return gpssvm_load(instance->vm, model->image.bytes, model->image.size, &run_options);
}

enum gpssvm_status model_instantiate(const struct model *model, uint64_t run,
                                     struct instance *instance)
{
    enum gpssvm_status status = load(model, run, instance);

    if (status != GPSSVM_OK)
        return status;
    return adjust(instance, (uint32_t)(run % plan_cell_count(&model->options->plan)));
}

const char *instance_message(const struct instance *instance)
{
    return instance->vm ? gpssvm_message(instance->vm) : "out of memory";
}

struct change model_review_inputs(const struct model *model, const struct inputs *inputs)
{
    struct change change = { 0 };
    struct instance instance = { 0 };
    bool is_loaded = inputs->items.count && load(model, 0, &instance) == GPSSVM_OK;

    for (uint32_t i = 0; is_loaded && i < inputs->items.count && !change.path; i++) {
        struct input before = inputs->items.at[i];
        uint8_t *bytes = NULL;
        size_t size = 0;
        const char *why = strncmp(before.path, INCLUDED, strlen(INCLUDED)) == 0
                              ? include(&instance, before.path + strlen(INCLUDED), &bytes, &size)
                              : gpssvm_read_file(instance.vm, before.path, &bytes, &size);

        change = input_change(before, input_of(before.path, why ? NULL : bytes, size));
        if (change.path && why)
            change.what = memory_format(inputs->memory, "can no longer be read (%s)", why);
        free(bytes);
    }
    gpssvm_destroy(instance.vm);
    return change;
}

static size_t first_command(const struct model *model)
{
    return model->fragment_count - model->options->plan.commands.items.count;
}

struct scanning {
    const struct model *model;
    struct memory memory;
    struct usage usage;
};

static void scan_image(struct scanning *scanning, struct image image)
{
    struct program program = { .memory = &scanning->memory };
    struct problem problem;

    image_read(&program, image.bytes, image.size, &problem);
    upgrade_scan(&scanning->usage, &program);
}

static void scan_images(void *context)
{
    struct scanning *scanning = context;
    const struct model *model = scanning->model;

    scan_image(scanning, model->image);
    scanning->usage.has_started |= model->options->plan.start != 0;
    for (size_t i = first_command(model); i < model->fragment_count; i++)
        scan_image(scanning, model->fragments[i]);
}

/* The VM has accepted the images, so only memory can be lacking. */
static void settle_rules(const struct model *model, struct plan *plan, struct memory *memory)
{
    struct scanning scanning = { .model = model };
    enum guard_result result = memory_guard(&scanning.memory, scan_images, &scanning);

    memory_release(&scanning.memory);
    if (result != GUARD_DONE)
        memory_exhausted(memory);
    plan->obstacle = upgrade_obstacle(&scanning.usage, plan);
    plan->earliest_rules = plan->obstacle ? PRESENT_RULES : FIRST_RULES;
}

/* What each --do became is a part of the model, as it may include a file. */
static uint64_t fingerprint(const struct model *model)
{
    uint64_t hash = XXH3_64bits(model->image.bytes, model->image.size);

    for (size_t i = first_command(model); i < model->fragment_count; i++)
        hash = XXH3_64bits_withSeed(model->fragments[i].bytes, model->fragments[i].size, hash);
    return hash;
}

static enum exit_status learn_name(const struct model *model, struct plan *plan,
                                   struct memory *memory)
{
    struct instance instance;
    enum exit_status status = EXIT_DONE;

    if (load(model, 0, &instance) == GPSSVM_OK)
        plan->model = memory_format(memory, "%s", gpssvm_progress(instance.vm).model);
    else
        status = tool_refuse("%s: %s%s", tool_input_name(model->options->image),
                             instance_message(&instance),
                             envelope_kind(model->image.bytes, model->image.size) == FILE_SHARD
                                 ? "; to combine shards, use --merge"
                                 : "");
    gpssvm_destroy(instance.vm);
    return status;
}

static enum exit_status try_cell(const struct model *model, uint32_t cell)
{
    struct instance instance;
    enum exit_status status = model_instantiate(model, cell, &instance) == GPSSVM_OK
                                  ? EXIT_DONE
                                  : tool_refuse("%s", instance_message(&instance));

    gpssvm_destroy(instance.vm);
    return status;
}

enum exit_status model_open(struct model *model, struct options *options, struct console *console,
                            struct memory *memory)
{
    struct plan *plan = &options->plan;
    size_t fragment_count = (size_t)plan->settings.items.count + plan->commands.items.count;

    FOR_EACH (sweep, &plan->sweeps.items)
        fragment_count += sweep->values.items.count;
    *model = (struct model){
        .options = options,
        .console = console,
        .file = { .path = options->image, .options = &options->shared },
        .max_memory = options->shared.max_memory,
        .fragments = memory_zeroed(memory, fragment_count, sizeof *model->fragments),
        .fragment_count = fragment_count,
    };

    enum exit_status status = model_file_open(&model->file);
    model->image = (struct image){ model->file.bytes, model->file.size };
    if (status == EXIT_DONE)
        status = learn_name(model, plan, memory);
    for (uint32_t cell = 0; status == EXIT_DONE && cell < plan_cell_count(plan); cell++)
        status = try_cell(model, cell);
    if (status == EXIT_DONE) {
        plan->image_hash = fingerprint(model);
        settle_rules(model, plan, memory);
    }
    model->is_open = true;
    return status;
}

void model_close(struct model *model)
{
    for (size_t i = 0; i < model->fragment_count; i++)
        free(model->fragments[i].bytes);
    model_file_close(&model->file);
}
