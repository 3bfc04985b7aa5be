#include "vm/report/build.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "vm/engine/series.h"
#include "vm/model/term.h"

void builder_begin_section(struct builder *builder, enum report_section section, void *list)
{
    memory_free(&builder->vm->memory, builder->list);
    builder->list = list;
    builder->section = section;
}

void builder_free_scratch(struct builder *builder)
{
    memory_free(&builder->vm->memory, builder->list);
    memory_free(&builder->vm->memory, builder->parameters);
    memory_free(&builder->vm->memory, builder->texts);
    builder->list = builder->parameters = NULL;
    builder->texts = NULL;
}

static void put(struct builder *builder, const char *key, struct cell cell)
{
    struct report_table *table = &builder->report.sections[builder->section];
    unsigned column = table->cells.count % section_width(builder->section);

    assert(strcmp(key, section_table[builder->section].columns[column]) == 0);
    (void)key, (void)column;
    vector_push(&builder->vm->memory, &table->cells, cell);
}

void put_none(struct builder *builder, const char *key)
{
    put(builder, key, (struct cell){ .kind = CELL_NONE });
}

void put_integer(struct builder *builder, const char *key, int64_t integer)
{
    put(builder, key, (struct cell){ .kind = CELL_INTEGER, .integer = integer });
}

void put_real(struct builder *builder, const char *key, double real)
{
    put(builder, key, (struct cell){ .kind = CELL_REAL, .real = real });
}

void put_text(struct builder *builder, const char *key, const char *text)
{
    struct report *report = &builder->report;

    if (!text) {
        put_none(builder, key);
        return;
    }

    size_t size = strlen(text) + 1;
    put(builder, key, (struct cell){ .kind = CELL_TEXT, .text = report->characters.count });
    vector_reserve(&builder->vm->memory, &report->characters, size);
    memcpy(report->characters.at + report->characters.count, text, size);
    report->characters.count += (uint32_t)size;
}

/* Values that share a string share its text. */
static void put_string(struct builder *builder, const char *key, struct value string)
{
    struct vm *vm = builder->vm;

    if (!builder->texts)
        builder->texts =
            memory_zeroed(&vm->memory, vm->strings.slots.count, sizeof *builder->texts);

    uint32_t *known = &builder->texts[string.string];
    if (*known) {
        put(builder, key, (struct cell){ .kind = CELL_TEXT, .text = *known - 1 });
        return;
    }
    *known = builder->report.characters.count + 1;
    put_text(builder, key, string_of(vm, string).bytes);
}

void put_value(struct builder *builder, const char *key, struct value value)
{
    if (value.type == VALUE_INTEGER)
        put_integer(builder, key, value.integer);
    else if (value.type == VALUE_REAL)
        put_real(builder, key, value.real);
    else if (value.type == VALUE_STRING)
        put_string(builder, key, value);
    else
        put_none(builder, key);
}

void put_identity(struct builder *builder, const struct entity *entity)
{
    struct phrase name = shown_name(builder->vm, entity->class, entity->number, entity->name);

    put_integer(builder, "number", entity->number);
    put_text(builder, "name", *name.text ? name.text : NULL);
}

void put_rows(struct builder *builder, enum report_section inner, row_maker *make,
              const void *subject)
{
    enum report_section outer = builder->section;
    struct rows rows = { .first = report_row_count(&builder->report, inner) };

    builder->section = inner;
    make(builder, subject);
    builder->section = outer;
    rows.count = report_row_count(&builder->report, inner) - rows.first;
    put(builder, section_table[inner].key,
        (struct cell){ .kind = CELL_ROWS, .section = inner, .rows = rows });
}

enum { LISTED_BY_DEFAULT = 1000 };

static int compare_names(const void *left, const void *right, void *program)
{
    return strcmp(program_name(program, *(const uint32_t *)left),
                  program_name(program, *(const uint32_t *)right));
}

static void add_names(struct builder *builder)
{
    struct vm *vm = builder->vm;
    uint32_t *names = memory_resize(&vm->memory, NULL, vm->names.count, sizeof *names);

    builder_begin_section(builder, SECTION_NAMES, names);
    for (uint32_t name = 0; name < vm->names.count; name++)
        names[name] = name;
    qsort_r(names, vm->names.count, sizeof *names, compare_names, &vm->program);
    for (uint32_t i = 0; i < vm->names.count; i++) {
        /* An ampervariable's value is among the savevalues, and --set leaves unused names. */
        if (vm->traits->has_typed_data && (*program_name(&vm->program, names[i]) == '&' ||
                                           vm->names.at[names[i]].state == NAME_IS_UNUSED))
            continue;
        put_text(builder, "name", program_name(&vm->program, names[i]));
        put_value(builder, "value", vm->names.at[names[i]].value);
    }
}

static void add_blocks(struct builder *builder)
{
    struct vm *vm = builder->vm;
    const struct program *program = &vm->program;
    uint32_t *labels = program_labels(program, &vm->memory);

    builder_begin_section(builder, SECTION_BLOCKS, labels);
    for (uint32_t number = 1; number <= vm_block_count(vm); number++) {
        const struct statement *statement = &program->blocks.at[number - 1];

        put_integer(builder, "number", number);
        put_text(builder, "name",
                 labels[number] == NO_NAME ? NULL : program_name(program, labels[number]));
        put_text(builder, "type", verb_table[statement->verb].name);
        put_text(builder, "file",
                 program_text(program, program->files.at[statement->position.file]));
        put_integer(builder, "line", statement->position.line);
        put_integer(builder, "entries", vm->blocks[number].entries);
        put_integer(builder, "current", block_current_count(vm, &vm->blocks[number]));
        put_integer(builder, "retry", inspect_block_retry_count(vm, number));
    }
}

static void make_parameters(struct builder *builder, const void *xact)
{
    size_t count;
    struct parameter_value *parameters = inspect_parameters(builder->vm, xact, &count);

    memory_free(&builder->vm->memory, builder->parameters);
    builder->parameters = parameters;
    for (size_t i = 0; i < count; i++) {
        put_identity(builder, parameters[i].parameter);
        put_value(builder, "value", parameters[i].value);
    }
}

static void add_chain(struct builder *builder, enum report_section section, struct xact_list list)
{
    builder_begin_section(builder, section, list.xacts);
    builder->report.sections[section].omitted = list.total - list.count;
    for (size_t i = 0; i < list.count; i++) {
        const struct xact *xact = list.xacts[i];

        put_integer(builder, "number", xact->number);
        put_none(builder, "name");
        put_integer(builder, "priority", xact->priority);
        put_real(builder, "time", section == SECTION_FUTURE_CHAIN ? xact->due : xact->mark);
        put_integer(builder, "assembly_set", xact_assembly_set(builder->vm, xact));
        put_integer(builder, "current", xact->block);
        put_integer(builder, "next", xact->next_block);
        put_rows(builder, SECTION_PARAMETERS, make_parameters, xact);
    }
}

static void add_section(struct builder *builder, enum report_section section)
{
    struct vm *vm = builder->vm;

    if (section == SECTION_CLOCK) {
        builder_begin_section(builder, SECTION_CLOCK, NULL);
        put_real(builder, "start", vm->period_start);
        put_real(builder, "end", vm->clock);
    } else if (section == SECTION_NAMES) {
        add_names(builder);
    } else if (section == SECTION_BLOCKS) {
        add_blocks(builder);
    } else if (section == SECTION_CURRENT_CHAIN) {
        add_chain(builder, section, inspect_current_chain(vm, builder->most_listed));
    } else if (section == SECTION_FUTURE_CHAIN) {
        add_chain(builder, section, inspect_future_chain(vm, builder->most_listed));
    } else {
        report_add_entities(builder, section);
    }
}

static void add_present_section(void *context)
{
    struct builder *builder = context;

    add_section(builder, builder->section);
}

static void add_history(void *context)
{
    struct builder *builder = context;

    series_conclude(builder->vm, &builder->report.history);
}

/* Takes out what there is of a section, and gives back its memory. */
static void drop_section(struct builder *builder, enum report_section section,
                         const struct report *before)
{
    struct vm *vm = builder->vm;
    struct report *report = &builder->report;

    builder_free_scratch(builder);
    report->characters.count = before->characters.count;
    for (enum report_section part = 0; part < SECTION_COUNT; part++) {
        report->sections[part].cells.count = before->sections[part].cells.count;
        if (!report->sections[part].cells.count)
            vector_free(&vm->memory, &report->sections[part].cells);
    }
    if (section == SECTION_NAMES || section == SECTION_BLOCKS)
        report->sections[section].omitted =
            section == SECTION_NAMES ? vm->names.count : vm_block_count(vm);
    else if (section < SECTION_CURRENT_CHAIN)
        report->sections[section].omitted = report_entity_count(vm, section);
}

/* The report of an unfinished run is the last word on it, so what fits is better than nothing. */
static void add_section_if_it_fits(struct builder *builder, enum report_section section)
{
    struct report before = builder->report;

    builder->section = section;
    if (memory_guard(&builder->vm->memory, add_present_section, builder) != GUARD_DONE)
        drop_section(builder, section, &before);
}

static void build(void *context)
{
    struct builder *builder = context;
    struct vm *vm = builder->vm;
    bool is_complete = builder->report.cause == REPORT_COMPLETE;

    for (enum report_section section = 0; section < TOP_SECTION_COUNT; section++) {
        if (vm->host.statistics_only &&
            (section == SECTION_NAMES || section >= SECTION_CURRENT_CHAIN))
            continue;
        if (is_complete || section == SECTION_CLOCK || vm->host.statistics_only)
            add_section(builder, section);
        else
            add_section_if_it_fits(builder, section);
    }
    if (is_complete)
        add_history(builder);
    else if (report_lacks_section(&builder->report, SECTION_BLOCKS) ||
             memory_guard(&vm->memory, add_history, builder) != GUARD_DONE)
        history_free(&vm->memory, &builder->report.history);
}

struct report report_make(struct vm *vm, enum report_cause cause)
{
    static const size_t most_listed[] = {
        [GPSSVM_CHAINS_FIRST_1000] = LISTED_BY_DEFAULT,
        [GPSSVM_CHAINS_NONE] = 0,
        [GPSSVM_CHAINS_FULL] = SIZE_MAX,
    };
    struct builder builder = {
        .vm = vm,
        .report = { .cause = cause, .lines_before = vm->results.journal.count },
        .most_listed = most_listed[vm->options.chains],
    };

    block_counts_take(vm);

    enum guard_result result = memory_guard(&vm->memory, build, &builder);

    builder_free_scratch(&builder);
    if (result != GUARD_DONE) {
        report_free(&vm->memory, &builder.report);
        memory_exhausted(&vm->memory);
    }
    return builder.report;
}

void report_build(struct vm *vm, enum report_cause cause)
{
    struct results *results = &vm->results;

    if (vm->host.statistics_only && results->reports.count)
        report_free(&vm->memory, &results->reports.at[--results->reports.count]);
    vector_reserve(&vm->memory, &results->reports, 1);

    struct report report = report_make(vm, cause);
    vector_push(&vm->memory, &results->reports, report);
    vm->run.since_report = SINCE_REPORT_NOTHING;
    series_forget_old(vm);
}

struct report report_glance(struct vm *vm, enum report_section section)
{
    struct builder builder = { .vm = vm };

    block_counts_take(vm);
    add_section(&builder, section);
    builder_free_scratch(&builder);
    return builder.report;
}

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
