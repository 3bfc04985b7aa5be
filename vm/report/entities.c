#include "vm/report/entities.h"

static void put_retry(struct builder *builder, const void *entity)
{
    put_integer(builder, "retry", ((const struct entity *)entity)->retry.count);
}

static void make_facility(struct builder *builder, const void *subject)
{
    const struct facility *facility = subject;
    const struct vm *vm = builder->vm;

    put_integer(builder, "entries", facility->entries);
    put_real(builder, "utilization", facility_utilization(vm, facility));
    put_real(builder, "average_time", facility_average_time(vm, facility));
    put_integer(builder, "available", !facility->unavailable);
    put_integer(builder, "owner", facility->owner ? xact_at(vm, facility->owner)->number : 0);
    put_integer(builder, "pending", facility->pending.count);
    put_integer(builder, "interrupted", facility->interrupt.count);
    put_retry(builder, facility);
    put_integer(builder, "delay", facility->delay.count);
}

static void make_queue(struct builder *builder, const void *subject)
{
    const struct queue *queue = subject;

    put_integer(builder, "max", queue->level.most);
    put_integer(builder, "content", queue->level.content);
    put_integer(builder, "entries", queue->level.entries);
    put_integer(builder, "zero_entries", queue->zero_entries);
    put_real(builder, "average_content", level_average_content(builder->vm, &queue->level));
    put_real(builder, "average_time", level_average_time(builder->vm, &queue->level));
    put_real(builder, "average_nonzero_time", queue_average_nonzero_time(builder->vm, queue));
    put_retry(builder, queue);
}

static void make_storage(struct builder *builder, const void *subject)
{
    const struct storage *storage = subject;

    put_integer(builder, "capacity", storage->capacity);
    put_integer(builder, "remaining", storage_free_units(storage));
    put_integer(builder, "min", storage->least);
    put_integer(builder, "max", storage->level.most);
    put_integer(builder, "entries", storage->level.entries);
    put_integer(builder, "available", !storage->unavailable);
    put_real(builder, "average_content", level_average_content(builder->vm, &storage->level));
    put_real(builder, "utilization", storage_utilization(builder->vm, storage));
    put_retry(builder, storage);
    put_integer(builder, "delay", storage->delay.count);
}

static void make_classes(struct builder *builder, const void *subject)
{
    const struct table *table = subject;
    double so_far = 0;

    for (uint32_t index = 0; index < table->class_count; index++) {
        if (index > 0)
            put_real(builder, "lower", table_upper_limit(table, index - 1));
        else
            put_none(builder, "lower");
        if (index + 1 < table->class_count)
            put_real(builder, "upper", table_upper_limit(table, index));
        else
            put_none(builder, "upper");
        put_integer(builder, "frequency", table->frequencies[index]);
        so_far += (double)table->frequencies[index];
        put_real(builder, "cumulative_percent",
                 ratio_or_zero(100 * so_far, (double)table->entries));
    }
}

static void make_table(struct builder *builder, const void *subject)
{
    const struct table *table = subject;

    put_integer(builder, "entries", table->entries);
    put_real(builder, "mean", table_mean(table));
    put_real(builder, "std_dev", table_deviation(table));
    put_retry(builder, table);
    put_rows(builder, SECTION_CLASSES, make_classes, table);
}

static void make_user_chain(struct builder *builder, const void *subject)
{
    const struct user_chain *chain = subject;

    put_integer(builder, "size", chain->level.content);
    put_retry(builder, chain);
    put_real(builder, "average_content", level_average_content(builder->vm, &chain->level));
    put_integer(builder, "entries", chain->level.entries);
    put_integer(builder, "max", chain->level.most);
    put_real(builder, "average_time", level_average_time(builder->vm, &chain->level));
}

static void make_transaction_group(struct builder *builder, const void *subject)
{
    put_integer(builder, "size", ((const struct group *)subject)->members.count);
    put_retry(builder, subject);
}

static void make_numeric_group(struct builder *builder, const void *subject)
{
    put_integer(builder, "size", ((const struct numeric_group *)subject)->members.count);
    put_retry(builder, subject);
}

static void make_logic_switch(struct builder *builder, const void *subject)
{
    put_integer(builder, "value", ((const struct logic_switch *)subject)->is_set);
    put_retry(builder, subject);
}

static void make_savevalue(struct builder *builder, const void *subject)
{
    put_value(builder, "value", ((const struct savevalue *)subject)->value);
    put_retry(builder, subject);
}

static void make_dimensions(struct builder *builder, const void *subject)
{
    const struct matrix *matrix = subject;

    for (uint32_t i = 0; i < matrix->dimension_count; i++)
        put_integer(builder, "size", matrix->sizes[i]);
}

static void make_elements(struct builder *builder, const void *subject)
{
    const struct matrix *matrix = subject;

    for (size_t offset = 0; offset < matrix->cell_count; offset++) {
        struct value value = matrix->cells[offset];

        if (value_is_number(value) && number_as_real(value) == 0)
            continue;
        put_integer(builder, "offset", (int64_t)offset);
        put_value(builder, "value", value);
    }
}

static void make_matrix(struct builder *builder, const void *subject)
{
    put_retry(builder, subject);
    put_rows(builder, SECTION_DIMENSIONS, make_dimensions, subject);
    put_rows(builder, SECTION_ELEMENTS, make_elements, subject);
}

/* Each maker puts the cells that follow the number and the name. */
static const struct entity_section {
    enum role class;
    row_maker *make;
} entity_sections[SECTION_COUNT] = {
    [SECTION_FACILITIES] = { ROLE_FACILITY, make_facility },
    [SECTION_QUEUES] = { ROLE_QUEUE, make_queue },
    [SECTION_STORAGES] = { ROLE_STORAGE, make_storage },
    [SECTION_TABLES] = { ROLE_TABLE, make_table },
    [SECTION_USER_CHAINS] = { ROLE_USER_CHAIN, make_user_chain },
    [SECTION_TRANSACTION_GROUPS] = { ROLE_GROUP, make_transaction_group },
    [SECTION_NUMERIC_GROUPS] = { ROLE_NUMERIC_GROUP, make_numeric_group },
    [SECTION_LOGIC_SWITCHES] = { ROLE_SWITCH, make_logic_switch },
    [SECTION_SAVEVALUES] = { ROLE_SAVEVALUE, make_savevalue },
    [SECTION_MATRICES] = { ROLE_MATRIX, make_matrix },
};

/* Memory ran out while it was being defined. */
static bool lacks_shape(const struct entity *entity)
{
    if (entity->class == ROLE_MATRIX)
        return !((const struct matrix *)entity)->dimension_count;
    return entity->class == ROLE_TABLE && !((const struct table *)entity)->class_count;
}

uint32_t report_entity_count(const struct vm *vm, enum report_section section)
{
    return vm->registries[entity_sections[section].class].id_of.count;
}

void report_add_entities(struct builder *builder, enum report_section section)
{
    const struct entity_section *kind = &entity_sections[section];
    size_t count;
    struct entity **entities = inspect_entities(builder->vm, kind->class, &count);
    builder_begin_section(builder, section, entities);
    for (size_t i = 0; i < count; i++) {
        if (lacks_shape(entities[i]))
            continue;
        put_identity(builder, entities[i]);
        kind->make(builder, entities[i]);
    }
}
