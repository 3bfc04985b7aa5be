#include "vm/report/build.h"

#include "vm/engine/series.h"

enum { LISTED_BY_DEFAULT = 1000 };

static void add_present_section(void *context)
{
    struct builder *builder = context;

    builder_add_section(builder, builder->section);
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
    if (!section_table[section].is_chain)
        report->sections[section].omitted = report_rows_due(vm, section);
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
        if (vm->host.statistics_only && !section_table[section].is_measured)
            continue;
        if (is_complete || section == SECTION_CLOCK || vm->host.statistics_only)
            builder_add_section(builder, section);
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
        .memory = &vm->memory,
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
