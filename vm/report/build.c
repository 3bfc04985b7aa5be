#include "vm/report/build.h"

#include <stdlib.h>
#include <string.h>

#include "vm/report/entities.h"
#include "vm/series/series.h"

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

    census_take(vm);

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

    census_take(vm);
    add_section(&builder, section);
    builder_free_scratch(&builder);
    return builder.report;
}
