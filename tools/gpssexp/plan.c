#include "tools/gpssexp/plan.h"

#include <string.h>

uint32_t plan_cell_count(const struct plan *plan)
{
    uint32_t count = 1;

    FOR_EACH (sweep, &plan->sweeps.items)
        count *= sweep->values.items.count;
    return count;
}

uint64_t plan_run_count(const struct plan *plan)
{
    return plan->replications * plan_cell_count(plan);
}

uint32_t plan_level(const struct plan *plan, uint32_t cell, uint32_t sweep)
{
    for (uint32_t later = sweep + 1; later < plan->sweeps.items.count; later++)
        cell /= plan->sweeps.items.at[later].values.items.count;
    return cell % plan->sweeps.items.at[sweep].values.items.count;
}

const char *plan_value(const struct plan *plan, uint32_t cell, uint32_t sweep)
{
    return plan->sweeps.items.at[sweep].values.items.at[plan_level(plan, cell, sweep)];
}

char *plan_cell_label(const struct plan *plan, uint32_t cell, struct memory *memory)
{
    char *label = memory_copy(memory, "", 0);

    for (uint32_t sweep = 0; sweep < plan->sweeps.items.count; sweep++) {
        char *longer =
            memory_format(memory, "%s%s%s=%s", label, sweep ? ", " : "",
                          plan->sweeps.items.at[sweep].name, plan_value(plan, cell, sweep));
        memory_free(memory, label);
        label = longer;
    }
    return label;
}

/* The first shards take one run more each, if the runs do not divide evenly. */
static uint64_t runs_before(uint64_t runs, uint32_t shards_before, uint32_t shard_count)
{
    uint64_t spare = runs % shard_count;

    return runs / shard_count * shards_before + (shards_before < spare ? shards_before : spare);
}

struct stretch plan_stretch(const struct plan *plan, struct shard shard)
{
    uint64_t runs = plan_run_count(plan);

    if (!shard.count)
        return (struct stretch){ 0, runs };
    return (struct stretch){ runs_before(runs, shard.number - 1, shard.count),
                             runs_before(runs, shard.number, shard.count) };
}

/* Comparing */

static bool are_same_texts(const struct texts *a, const struct texts *b)
{
    bool same = a->items.count == b->items.count;

    for (uint32_t i = 0; same && i < a->items.count; i++)
        same = strcmp(a->items.at[i], b->items.at[i]) == 0;
    return same;
}

static bool are_same_factors(const struct factors *a, const struct factors *b)
{
    bool same = a->items.count == b->items.count;

    for (uint32_t i = 0; same && i < a->items.count; i++)
        same = strcmp(a->items.at[i].name, b->items.at[i].name) == 0 &&
               are_same_texts(&a->items.at[i].values, &b->items.at[i].values);
    return same;
}

const char *plan_difference(const struct plan *a, const struct plan *b)
{
    const struct {
        bool same;
        const char *what;
    } parts[] = {
        { a->replications == b->replications, "--replications" },
        { a->run.seeded == b->run.seeded && a->run.seed == b->run.seed, "--seed" },
        { a->run.ties == b->run.ties, "--ties" },
        { a->run.warmup == b->run.warmup, "--warmup" },
        { a->start == b->start, "--start" },
        { are_same_factors(&a->settings, &b->settings), "--set" },
        { are_same_factors(&a->sweeps, &b->sweeps), "--sweep" },
        { are_same_texts(&a->commands, &b->commands), "--do" },
        { a->image_hash == b->image_hash,
          a->commands.items.count ? "the model, or a file that --do includes," : "the model" },
        { are_same_texts(&a->metrics, &b->metrics), "--metric" },
        { a->confidence == b->confidence, "--confidence" },
        { a->precision == b->precision, "--precision" },
        { a->wants_rows == b->wants_rows, "--rows" },
    };

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].same)
            return parts[i].what;
    }
    return NULL;
}

/* Writing and reading */

void write_text(struct writer *out, const char *text)
{
    write_string(out, text, strlen(text));
}

char *read_text(struct reader *in)
{
    uint32_t length;
    const char *bytes = read_string(in, &length);

    return memory_copy(in->memory, bytes, length);
}

static void write_texts(struct writer *out, const struct texts *texts)
{
    write_unsigned(out, texts->items.count);
    FOR_EACH (text, &texts->items)
        write_text(out, *text);
}

static struct texts read_texts(struct reader *in)
{
    struct texts texts = { 0 };

    for (uint32_t left = read_count(in, 1, "texts"); left; left--)
        vector_push(in->memory, &texts.items, read_text(in));
    return texts;
}

static void write_factors(struct writer *out, const struct factors *factors)
{
    write_unsigned(out, factors->items.count);
    FOR_EACH (factor, &factors->items) {
        write_text(out, factor->name);
        write_texts(out, &factor->values);
    }
}

static struct factors read_factors(struct reader *in)
{
    struct factors factors = { 0 };
    uint64_t cells = 1;

    for (uint32_t left = read_count(in, 2, "names"); left; left--) {
        struct factor factor = { .name = read_text(in) };

        factor.values = read_texts(in);
        cells *= factor.values.items.count;
        if (!cells || cells > MOST_CELLS)
            read_fail(in, "the number of cells is out of range");
        vector_push(in->memory, &factors.items, factor);
    }
    return factors;
}

void plan_write(const struct plan *plan, struct writer *out)
{
    write_text(out, plan->version);
    write_text(out, plan->model);
    write_fixed(out, plan->image_hash);
    write_unsigned(out, plan->replications);
    write_byte(out, plan->run.seeded);
    write_fixed(out, plan->run.seed);
    write_unsigned(out, plan->run.ties);
    write_real(out, plan->run.warmup);
    write_unsigned(out, plan->start);
    write_factors(out, &plan->settings);
    write_factors(out, &plan->sweeps);
    write_texts(out, &plan->commands);
    write_texts(out, &plan->metrics);
    write_real(out, plan->confidence);
    write_real(out, plan->precision);
    write_byte(out, plan->wants_rows);
}

struct plan plan_read(struct reader *in)
{
    struct plan plan = { .version = read_text(in) };

    plan.model = read_text(in);
    plan.image_hash = read_fixed(in);
    plan.replications = read_unsigned(in);
    plan.run.seeded = read_bool(in);
    plan.run.seed = read_fixed(in);
    plan.run.ties = read_below(in, GPSSVM_TIES_FIFO + 1, "tie order");
    plan.run.warmup = read_real(in);
    plan.start = read_unsigned(in);
    plan.settings = read_factors(in);
    plan.sweeps = read_factors(in);
    plan.commands = read_texts(in);
    plan.metrics = read_texts(in);
    plan.confidence = read_real(in);
    plan.precision = read_real(in);
    plan.wants_rows = read_bool(in);
    if (!plan.replications || plan.replications > MOST_REPLICATIONS)
        read_fail(in, "the number of replications is out of range");
    if (plan.confidence <= 0 || plan.confidence >= 1 || plan.precision < 0 || plan.precision >= 1)
        read_fail(in, "the confidence or the precision is out of range");
    return plan;
}
