/* The public calls that make a plan, and that try it on a model. */
#include <stdlib.h>
#include <xxhash.h>

#include "common/program/image.h"
#include "vm/experiment/experiment.h"
#include "vm/experiment/upgrade.h"

/* Planning */

static bool has_factor(const struct factors *factors, const char *name)
{
    FOR_EACH (factor, &factors->items) {
        if (strcmp(factor->name, name) == 0)
            return true;
    }
    return false;
}

static void add_setting(struct gpssvm_experiment *experiment, void *context)
{
    const struct gpssvm_setting *setting = context;
    struct memory *memory = &experiment->memory;
    struct factor factor = { .name = upper_case(setting->name, false, memory) };
    const char *value = memory_format(memory, "%s", setting->value);

    if (has_factor(&experiment->plan.sweeps, factor.name))
        experiment_refuse(experiment, "%s is both swept and set", factor.name);
    vector_push(memory, &factor.values.items, value);
    vector_push(memory, &experiment->plan.settings.items, factor);
}

bool gpssvm_experiment_set(struct gpssvm_experiment *experiment, const char *name,
                           const char *value)
{
    return experiment_request(experiment, STAGE_PLANNING, add_setting,
                              &(struct gpssvm_setting){ name, value });
}

static void add_sweep(struct gpssvm_experiment *experiment, void *context)
{
    const struct gpssvm_setting *sweep = context;
    const char *word = experiment->words.own.sweep;
    struct plan *plan = &experiment->plan;
    struct factor factor = { .name = upper_case(sweep->name, false, &experiment->memory) };
    const char *mistake = sweep_expand(sweep->value, &factor.values, &experiment->memory);

    if (mistake)
        experiment_refuse(experiment, "%s %s=%s: %s", word, sweep->name, sweep->value, mistake);
    if (has_factor(&plan->sweeps, factor.name))
        experiment_refuse(experiment, "%s is swept twice; list all its values in one %s",
                          factor.name, word);
    if (has_factor(&plan->settings, factor.name))
        experiment_refuse(experiment, "%s is both swept and set", factor.name);
    if (plan_cell_count(plan) * factor.values.items.count > MOST_CELLS)
        experiment_refuse(experiment, "the sweeps make a grid of more than %d cells", MOST_CELLS);
    vector_push(&experiment->memory, &plan->sweeps.items, factor);
}

bool gpssvm_experiment_sweep(struct gpssvm_experiment *experiment, const char *name,
                             const char *values)
{
    return experiment_request(experiment, STAGE_PLANNING, add_sweep,
                              &(struct gpssvm_setting){ name, values });
}

static void add_command(struct gpssvm_experiment *experiment, void *context)
{
    const char *command = memory_format(&experiment->memory, "%s", *(const char **)context);

    vector_push(&experiment->memory, &experiment->plan.commands.items, command);
}

bool gpssvm_experiment_do(struct gpssvm_experiment *experiment, const char *commands)
{
    return experiment_request(experiment, STAGE_PLANNING, add_command, &commands);
}

/* Matching folds the case of ASCII letters by itself. */
static void add_metric(struct gpssvm_experiment *experiment, void *context)
{
    const char *pattern = upper_case(*(const char **)context, true, &experiment->memory);

    vector_push(&experiment->memory, &experiment->plan.metrics.items, pattern);
}

bool gpssvm_experiment_metric(struct gpssvm_experiment *experiment, const char *pattern)
{
    return experiment_request(experiment, STAGE_PLANNING, add_metric, &pattern);
}

static void require(struct gpssvm_experiment *experiment, bool is_met, const char *word)
{
    if (!is_met)
        experiment_refuse(experiment, "%s is out of range", word);
}

static void check_plan(struct gpssvm_experiment *experiment, const struct gpssvm_plan *plan)
{
    const struct words *words = &experiment->words;
    struct gpssvm_shard shard = plan->shard;

    require(experiment, plan->replications && plan->replications <= GPSSVM_MOST_REPLICATIONS,
            words->own.replications);
    require(experiment, plan->confidence >= 0 && plan->confidence < 1, words->own.confidence);
    require(experiment, plan->precision >= 0 && plan->precision < 1, words->own.precision);
    require(experiment, isfinite(plan->run.warmup) && !signbit(plan->run.warmup),
            words->run.warmup);
    require(experiment,
            shard.number <= shard.count && shard.count <= GPSSVM_MOST_SHARDS &&
                (shard.number || !shard.count),
            words->own.shard);
    if (plan->run.rng == GPSSVM_RNG_CLASSIC)
        experiment_refuse(experiment, "%s has no independent streams to give to replications",
                          words->run.classic_rng);
    if (plan->precision > 0 && shard.count)
        experiment_refuse(experiment, "%s does not go with %s, as no shard sees all the results",
                          words->own.precision, words->own.shard);
    if (plan->precision > 0 && !experiment->plan.metrics.items.count)
        experiment_refuse(experiment, "%s needs %s, to say what must be that precise",
                          words->own.precision, words->own.metric);
}

static void complete_plan(struct gpssvm_experiment *experiment, void *context)
{
    const struct gpssvm_plan *given = *(const struct gpssvm_plan **)context;
    struct plan *plan = &experiment->plan;

    check_plan(experiment, given);
    plan->replications = given->replications;
    plan->run = (struct gpssvm_options){ .ties = given->run.ties,
                                         .seeded = given->run.seeded,
                                         .seed = given->run.seeded ? given->run.seed : 0,
                                         .warmup = given->run.warmup };
    plan->start = (uint64_t)given->start;
    plan->confidence = given->confidence > 0 ? given->confidence : DEFAULT_CONFIDENCE;
    plan->precision = given->precision;
    plan->wants_rows = given->wants_rows;
    experiment->shard = given->shard;
    experiment->stage = STAGE_PLANNED;
}

bool gpssvm_experiment_plan(struct gpssvm_experiment *experiment, const struct gpssvm_plan *plan)
{
    return experiment_request(experiment, STAGE_PLANNING, complete_plan, &plan);
}

/* Reading the plan back */

struct gpssvm_setting gpssvm_experiment_setting(const struct gpssvm_experiment *experiment,
                                                uint32_t cell, uint32_t index)
{
    const struct plan *plan = &experiment->plan;
    uint32_t sweep = index - plan->settings.items.count;

    if (index < plan->settings.items.count)
        return (struct gpssvm_setting){ plan->settings.items.at[index].name,
                                        plan->settings.items.at[index].values.items.at[0] };
    if (sweep < plan->sweeps.items.count)
        return (struct gpssvm_setting){ plan->sweeps.items.at[sweep].name,
                                        plan_value(plan, cell, sweep) };
    return (struct gpssvm_setting){ 0 };
}

const char *gpssvm_experiment_command(const struct gpssvm_experiment *experiment, uint32_t index)
{
    const struct texts *commands = &experiment->plan.commands;

    return index < commands->items.count ? commands->items.at[index] : NULL;
}

static void make_label(struct gpssvm_experiment *experiment, void *cell)
{
    char *label = plan_cell_label(&experiment->plan, *(uint32_t *)cell, &experiment->memory);

    memory_free(&experiment->memory, experiment->text);
    experiment->text = label;
}

const char *gpssvm_experiment_label(struct gpssvm_experiment *experiment, uint32_t cell)
{
    return experiment_request(experiment, ~0U, make_label, &cell) ? experiment->text : NULL;
}

/* Loading */

/* This also assembles the fragments. */
static void try_cells(struct gpssvm_experiment *experiment, const struct model *model)
{
    const struct gpssvm_experiment_host *host = experiment->host;
    struct instance *instance = &experiment->instance;
    bool has_told = false;

    for (uint32_t cell = 0; cell < plan_cell_count(model->plan); cell++) {
        if (instance_load(instance, model, cell) != GPSSVM_OK)
            experiment_fail(experiment, GPSSVM_TROUBLE_BAD_IMAGE, "%s", instance_message(instance));
        if (!cell)
            experiment->plan.model =
                memory_format(&experiment->memory, "%s", gpssvm_progress(instance->vm).model);

        enum gpssvm_status status = instance_adjust(instance, cell);
        if (instance->lacks_start && host->lacks_start && !has_told)
            host->lacks_start(host->run.context);
        has_told |= instance->lacks_start;
        if (status != GPSSVM_OK)
            experiment_refuse(experiment, "%s", instance_message(instance));
        instance_close(instance);
    }
}

/* What each command became is a part of the model, as it may include a file. */
static uint64_t fingerprint(const struct model *model)
{
    uint64_t hash = XXH3_64bits(model->image.at, model->image.size);

    for (size_t i = model_first_command(model); i < model->fragment_count; i++)
        hash = XXH3_64bits_withSeed(model->fragments[i].at, model->fragments[i].size, hash);
    return hash;
}

/* The VM has accepted the image, so only memory can be lacking. */
static void scan_image(struct usage *usage, struct gpssvm_bytes image, struct memory *scratch)
{
    struct program program = { .memory = scratch };
    struct problem problem;

    image_read(&program, image.at, image.size, &problem);
    upgrade_scan(usage, &program);
    memory_release(scratch);
}

static void settle_rules(struct plan *plan, const struct model *model, struct memory *scratch)
{
    struct usage usage = { 0 };

    scan_image(&usage, model->image, scratch);
    usage.has_started |= plan->start != 0;
    for (size_t i = model_first_command(model); i < model->fragment_count; i++)
        scan_image(&usage, model->fragments[i], scratch);
    plan->obstacle = upgrade_obstacle(&usage, plan);
    plan->earliest_rules = plan->obstacle ? PRESENT_RULES : FIRST_RULES;
}

static void write_setup(const void *model, struct writer *out)
{
    model_write(model, out);
}

static void load(struct gpssvm_experiment *experiment, void *context)
{
    struct model *model = context;
    struct plan *plan = &experiment->plan;

    *model = model_of(experiment->host, plan, model->image, &experiment->memory);
    try_cells(experiment, model);
    plan->image_hash = fingerprint(model);
    settle_rules(plan, model, &experiment->scratch);
    tally_init(&experiment->tally, plan, experiment->shard, &experiment->memory);
    experiment->setup = experiment_bytes(experiment, 0, write_setup, model);
    experiment->setup_hash = setup_hash(*experiment->setup);
    experiment->image =
        (struct gpssvm_bytes){ experiment->setup->at + experiment->setup->size - model->image.size,
                               model->image.size };
    experiment->stage = STAGE_LOADED;
}

bool gpssvm_experiment_load(struct gpssvm_experiment *experiment, const uint8_t *image, size_t size)
{
    struct model model = { .image = { image, size } };
    bool is_loaded = experiment_request(experiment, STAGE_PLANNED, load, &model);

    for (size_t i = 0; i < model.fragment_count; i++)
        free((void *)model.fragments[i].at);
    memory_free(&experiment->memory, model.fragments);
    return is_loaded;
}

struct gpssvm_bytes gpssvm_experiment_setup(const struct gpssvm_experiment *experiment)
{
    return experiment->setup ? *experiment->setup : (struct gpssvm_bytes){ 0 };
}
