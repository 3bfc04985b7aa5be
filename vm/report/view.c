#include "vm/report/view.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "vm/engine/series.h"
#include "vm/state/entity.h"
#include "vm/state/fault.h"

struct viewer {
    struct builder builder;
    struct gpssvm_subject subject;
    const struct list_info *list;
    const struct report *report; /* null for the present */
    struct view view;
    bool has_one_row; /* which view.rows picks out */
};

struct list_info {
    void (*make)(struct viewer *viewer); /* of the present */
    enum report_section section;
    enum role class;
    bool takes_name;
    bool is_in_reports;
    enum report_section reported; /* the section that has it there */
};

/* What a name means */

/* The number that is written, or that a name has now; else 0. This numbers no name. */
static int64_t number_meant(const struct vm *vm, const char *typed)
{
    char *end;
    int64_t number = strtoll(typed, &end, 10);

    if (isdigit((unsigned char)*typed) && !*end)
        return number;
    for (uint32_t name = 0; name < vm->names.count; name++) {
        struct value value = vm->names.at[name].value;

        if (!is_same_in_any_case(typed, program_name(&vm->program, name)))
            continue;
        if (value.type == VALUE_REAL)
            value = truncated_value(value.real);
        return value.type == VALUE_INTEGER ? value.integer : 0;
    }
    return 0;
}

static _Noreturn void refuse_name(const struct viewer *viewer)
{
    const char *what = viewer->list->class != ROLE_NONE          ? role_names[viewer->list->class]
                       : viewer->list->section == SECTION_SERIES ? "curve of"
                                                                 : "transaction";

    refuse_request(viewer->builder.vm, "there is no %s %s %s", what, viewer->subject.name,
                   viewer->report ? "in that report" : "now");
}

/* Narrows the view to the row of that name, or else of the number meant. */
static struct row pick_row(struct viewer *viewer)
{
    const struct report *tables = &viewer->builder.report;
    enum report_section section = viewer->view.rows.section;
    int64_t number = number_meant(viewer->builder.vm, viewer->subject.name);
    struct rows *found = &viewer->view.rows.rows;

    for (uint32_t index = 0; index < report_row_count(tables, section); index++) {
        struct row row = report_row(tables, section, index);
        struct cell name = row_cell(row, "name");
        bool is_named = name.kind == CELL_TEXT &&
                        is_same_in_any_case(viewer->subject.name, report_text(tables, name));

        if (is_named || (number && row_cell(row, "number").integer == number))
            *found = (struct rows){ index, 1 };
        if (is_named)
            break;
    }
    if (!found->count)
        refuse_name(viewer);
    viewer->has_one_row = true;
    return report_row(tables, section, found->first);
}

/* The same choice, without the cost of making every row. */
static const struct entity *pick_entity(struct viewer *viewer)
{
    struct vm *vm = viewer->builder.vm;
    const char *typed = viewer->subject.name;
    const struct entity *found = NULL;
    int64_t number = number_meant(vm, typed);
    size_t count;
    struct entity **entities =
        inspect_entities(vm, viewer->builder.memory, viewer->list->class, &count);

    for (size_t i = 0; i < count; i++) {
        const struct entity *entity = entities[i];
        struct phrase name = shown_name(vm, entity->class, entity->number, entity->name);

        if (*name.text && is_same_in_any_case(typed, name.text))
            return entity;
        if (number && entity->number == number)
            found = entity;
    }
    if (!found)
        refuse_name(viewer);
    return found;
}

/* The lists of the present */

static void view_section(struct viewer *viewer)
{
    builder_add_section(&viewer->builder, viewer->list->section);
    if (viewer->subject.name)
        pick_row(viewer);
}

static void view_blocks(struct viewer *viewer)
{
    block_counts_take(viewer->builder.vm);
    view_section(viewer);
    viewer->builder.section = SECTION_CHAINS;
    if (viewer->has_one_row)
        put_chains_of_block(&viewer->builder, viewer->view.rows.rows.first + 1);
}

static void view_entities(struct viewer *viewer)
{
    if (!viewer->subject.name) {
        view_section(viewer);
        return;
    }

    const struct entity *entity = pick_entity(viewer);
    if (!put_entity(&viewer->builder, entity))
        refuse_name(viewer);
    viewer->builder.section = SECTION_CHAINS;
    put_chains_of(&viewer->builder, entity);
}

/* A value is not shown, as evaluating can draw random numbers. */
static void put_definition(struct builder *builder, const struct entity *entity)
{
    const struct definition *definition = (const struct definition *)entity;

    builder->section = SECTION_DEFINITIONS;
    put_identity(builder, entity);
    put_position(builder, builder->vm->program.commands.at[definition->command].position);
    builder->section = SECTION_CHAINS;
    put_chains_of(builder, entity);
}

static void view_definitions(struct viewer *viewer)
{
    struct builder *builder = &viewer->builder;
    size_t count;

    if (viewer->subject.name) {
        put_definition(builder, pick_entity(viewer));
        return;
    }

    struct entity **entities =
        inspect_entities(builder->vm, builder->memory, viewer->list->class, &count);
    for (size_t i = 0; i < count; i++)
        put_definition(builder, entities[i]);
}

static void view_transactions(struct viewer *viewer)
{
    const char *typed = viewer->subject.name;
    int64_t number = typed ? number_meant(viewer->builder.vm, typed) : 0;

    if (!typed)
        viewer->view.omitted = put_transactions_in(&viewer->builder, 0);
    else if (number < 1)
        refuse_request(viewer->builder.vm, "'%s' is not the number of a transaction", typed);
    else
        put_numbered_transaction(&viewer->builder, number);
}

static void view_current_chain(struct viewer *viewer)
{
    viewer->view.omitted = put_current_chain(&viewer->builder);
}

static void view_future_chain(struct viewer *viewer)
{
    viewer->view.omitted = put_future_chain(&viewer->builder);
}

static void view_chains(struct viewer *viewer)
{
    put_all_chains(&viewer->builder);
}

static void view_journal(struct viewer *viewer)
{
    const struct results *results = &viewer->builder.vm->results;
    uint32_t line = viewer->subject.lines_seen;

    for (size_t left = viewer->subject.most; left && line < results->journal.count; left--) {
        put_integer(&viewer->builder, "number", (int64_t)line + 1);
        put_text(&viewer->builder, "text", results->journal.at[line++]);
    }
    viewer->view.omitted = line < results->journal.count ? results->journal.count - line : 0;
}

static void view_reports(struct viewer *viewer)
{
    struct builder *builder = &viewer->builder;
    int64_t number = 0;

    FOR_EACH (report, &builder->vm->results.reports) {
        struct row clock = report_row(report, SECTION_CLOCK, 0);

        put_integer(builder, "number", ++number);
        put_text(builder, "status", report_statuses[report->cause]);
        put_real(builder, "start", row_number(clock, "start"));
        put_real(builder, "end", row_number(clock, "end"));
        put_integer(builder, "lines_before", report->lines_before);
    }
}

/* Curves */

struct sampled {
    const struct history *history;
    const struct curve *curve;
};

static void put_samples(struct builder *builder, const void *subject)
{
    const struct sampled *of = subject;

    for (uint32_t sample = 0; sample < of->history->count; sample++) {
        double value = curve_value(of->history, of->curve, sample);

        put_real(builder, "time", history_time(of->history, sample));
        if (isfinite(value))
            put_real(builder, "value", value);
        else
            put_none(builder, "value");
    }
}

static void put_curve(struct viewer *viewer, struct sampled of, int64_t number_wanted)
{
    struct builder *builder = &viewer->builder;
    const struct vm *vm = builder->vm;
    bool is_plot = of.curve->kind == CURVE_OF_PLOT;
    enum role class = of.curve->kind == CURVE_OF_QUEUE ? ROLE_QUEUE : ROLE_STORAGE;
    const struct entity *entity = is_plot ? NULL : entity_lookup(vm, class, of.curve->number);
    struct phrase shown =
        entity ? shown_name(vm, class, entity->number, entity->name) : (struct phrase){ "" };
    const char *name = is_plot ? vm->series.plots.at[of.curve->number].text : shown.text;

    if (viewer->subject.name && !is_same_in_any_case(viewer->subject.name, name) &&
        (is_plot || of.curve->number != number_wanted))
        return;
    if (report_row_count(&builder->report, SECTION_SERIES) >= viewer->subject.most) {
        viewer->view.omitted++;
        return;
    }
    put_text(builder, "kind", is_plot ? "plot" : role_names[class]);
    put_integer(builder, "number", of.curve->number + is_plot);
    put_text(builder, "name", *name ? name : NULL);
    put_rows(builder, SECTION_SAMPLES, put_samples, &of);
}

static void put_curves(struct viewer *viewer, const struct history *history)
{
    const char *typed = viewer->subject.name;
    int64_t number = typed ? number_meant(viewer->builder.vm, typed) : 0;

    FOR_EACH (curve, &history->curves)
        put_curve(viewer, (struct sampled){ history, curve }, number);
    if (typed && !viewer->view.omitted &&
        !report_row_count(&viewer->builder.report, SECTION_SERIES))
        refuse_name(viewer);
}

struct concluding {
    struct vm *vm;
    struct series real;
    struct history concluded;
};

static void conclude_copy(void *context)
{
    struct concluding *job = context;
    struct vm *vm = job->vm;

    history_copy(&vm->memory, &vm->series.history, &job->real.history);
    FOR_EACH (follower, &job->real.followers)
        vector_push(&vm->memory, &vm->series.followers, *follower);
    series_conclude(vm, &job->concluded);
}

struct handing_over {
    struct memory *memory;
    struct history *to;
    const struct history *from;
};

static void hand_over(void *context)
{
    struct handing_over *job = context;

    history_copy(job->memory, job->to, job->from);
}

/* Bringing the series up to the clock would show in a snapshot, so a copy stands in for them. */
static void view_series(struct viewer *viewer)
{
    struct vm *vm = viewer->builder.vm;
    struct concluding job = { .vm = vm, .real = vm->series };
    struct history history = { 0 };
    struct handing_over handing = { viewer->builder.memory, &history, &job.concluded };
    struct failure failure = vm->failure; /* which a plot that fails would replace */
    size_t limit = vm->memory.limit;

    vm->series =
        (struct series){ .plots = job.real.plots, .entities_seen = job.real.entities_seen };
    vm->memory.limit = 0;

    bool is_done = memory_guard(&vm->memory, conclude_copy, &job) == GUARD_DONE &&
                   memory_guard(handing.memory, hand_over, &handing) == GUARD_DONE;

    history_free(&vm->memory, &job.concluded);
    history_free(&vm->memory, &vm->series.history);
    vector_free(&vm->memory, &vm->series.followers);
    vm->series = job.real;
    vm->memory.limit = limit;
    vm->failure = failure;
    if (!is_done)
        memory_exhausted(handing.memory);
    put_curves(viewer, &history);
    history_free(handing.memory, &history);
}

/* The lists of a report */

/* With the sections that its cells hold rows of. */
static void copy_section(struct viewer *viewer, enum report_section section)
{
    struct builder *builder = &viewer->builder;
    const struct report *from = viewer->report;
    struct report *to = &builder->report;

    FOR_EACH (cell, &from->sections[section].cells) {
        vector_push(builder->memory, &to->sections[section].cells, *cell);
        if (cell->kind == CELL_ROWS && !to->sections[cell->section].cells.count)
            copy_section(viewer, cell->section);
    }
}

static void view_reported(struct viewer *viewer)
{
    const struct report *from = viewer->report;
    struct report *to = &viewer->builder.report;
    enum report_section section = viewer->view.rows.section;

    if (section == SECTION_SERIES) {
        put_curves(viewer, &from->history);
        return;
    }
    to->characters.at =
        memory_copy(viewer->builder.memory, from->characters.count ? from->characters.at : "",
                    from->characters.count);
    to->characters.count = to->characters.capacity = from->characters.count;
    copy_section(viewer, section);
    if (viewer->subject.name) {
        pick_row(viewer);
        return;
    }

    uint32_t count = report_row_count(to, section);
    viewer->view.omitted = from->sections[section].omitted;
    if (section_table[section].is_chain && count > viewer->subject.most) {
        viewer->view.omitted += count - viewer->subject.most;
        to->sections[section].cells.count = (uint32_t)viewer->subject.most * section_width(section);
    }
}

#define AS_REPORTED(make, section, class)         \
    {                                             \
        make, section, class, true, true, section \
    }
#define DEFINITIONS(class)                                               \
    {                                                                    \
        view_definitions, SECTION_DEFINITIONS, class, .takes_name = true \
    }
#define EVENTS(make, section)                                       \
    {                                                               \
        make, SECTION_TRANSACTIONS, ROLE_NONE, false, true, section \
    }

static const struct list_info lists[] = {
    [GPSSVM_LIST_NAMES] = AS_REPORTED(view_section, SECTION_NAMES, ROLE_NAME),
    [GPSSVM_LIST_BLOCKS] = AS_REPORTED(view_blocks, SECTION_BLOCKS, ROLE_BLOCK),
    [GPSSVM_LIST_FACILITIES] = AS_REPORTED(view_entities, SECTION_FACILITIES, ROLE_FACILITY),
    [GPSSVM_LIST_QUEUES] = AS_REPORTED(view_entities, SECTION_QUEUES, ROLE_QUEUE),
    [GPSSVM_LIST_STORAGES] = AS_REPORTED(view_entities, SECTION_STORAGES, ROLE_STORAGE),
    [GPSSVM_LIST_TABLES] = AS_REPORTED(view_entities, SECTION_TABLES, ROLE_TABLE),
    [GPSSVM_LIST_USER_CHAINS] = AS_REPORTED(view_entities, SECTION_USER_CHAINS, ROLE_USER_CHAIN),
    [GPSSVM_LIST_GROUPS] = AS_REPORTED(view_entities, SECTION_TRANSACTION_GROUPS, ROLE_GROUP),
    [GPSSVM_LIST_NUMERIC_GROUPS] =
        AS_REPORTED(view_entities, SECTION_NUMERIC_GROUPS, ROLE_NUMERIC_GROUP),
    [GPSSVM_LIST_SWITCHES] = AS_REPORTED(view_entities, SECTION_LOGIC_SWITCHES, ROLE_SWITCH),
    [GPSSVM_LIST_SAVEVALUES] = AS_REPORTED(view_entities, SECTION_SAVEVALUES, ROLE_SAVEVALUE),
    [GPSSVM_LIST_MATRICES] = AS_REPORTED(view_entities, SECTION_MATRICES, ROLE_MATRIX),
    [GPSSVM_LIST_FUNCTIONS] = DEFINITIONS(ROLE_FUNCTION),
    [GPSSVM_LIST_VARIABLES] = DEFINITIONS(ROLE_VARIABLE),
    [GPSSVM_LIST_BVARIABLES] = DEFINITIONS(ROLE_BVARIABLE),
    [GPSSVM_LIST_TRANSACTIONS] = { view_transactions, SECTION_TRANSACTIONS, ROLE_NONE,
                                   .takes_name = true },
    [GPSSVM_LIST_CURRENT_CHAIN] = EVENTS(view_current_chain, SECTION_CURRENT_CHAIN),
    [GPSSVM_LIST_FUTURE_CHAIN] = EVENTS(view_future_chain, SECTION_FUTURE_CHAIN),
    [GPSSVM_LIST_CHAINS] = { view_chains, SECTION_CHAINS, .class = ROLE_NONE },
    [GPSSVM_LIST_CLOCK] = { view_section, SECTION_CLOCK, ROLE_NONE, false, true, SECTION_CLOCK },
    [GPSSVM_LIST_JOURNAL] = { view_journal, SECTION_JOURNAL, .class = ROLE_NONE },
    [GPSSVM_LIST_REPORTS] = { view_reports, SECTION_REPORTS, .class = ROLE_NONE },
    [GPSSVM_LIST_SERIES] = AS_REPORTED(view_series, SECTION_SERIES, ROLE_NONE),
};

static const struct list_info *checked_list(struct vm *vm, struct gpssvm_subject subject)
{
    if ((unsigned)subject.list >= COUNT_OF(lists))
        refuse_request(vm, "there is no such list");

    const struct list_info *list = &lists[subject.list];
    if (subject.name && !list->takes_name)
        refuse_request(vm, "this list takes no name or number, so leave out '%s'", subject.name);
    if (subject.report > vm->results.reports.count)
        refuse_request(vm, "there is no report %" PRIu32, subject.report);
    if (subject.report && !list->is_in_reports)
        refuse_request(vm, "a report does not have this list");
    return list;
}

struct view view_make(struct vm *vm, struct gpssvm_subject subject, struct memory *memory)
{
    const struct list_info *list = checked_list(vm, subject);
    enum report_section section = subject.report ? list->reported : list->section;
    struct viewer viewer = {
        .builder = { .vm = vm, .memory = memory, .section = section, .most_listed = subject.most },
        .subject = subject,
        .list = list,
        .report = subject.report ? &vm->results.reports.at[subject.report - 1] : NULL,
        .view = { .memory = memory,
                  .rows = { .kind = CELL_ROWS, .section = section },
                  .chains = { .kind = CELL_ROWS, .section = SECTION_CHAINS },
                  .class = list->class },
    };

    (viewer.report ? view_reported : list->make)(&viewer);
    builder_free_scratch(&viewer.builder);
    viewer.view.tables = viewer.builder.report;
    if (!viewer.has_one_row)
        viewer.view.rows.rows.count = report_row_count(&viewer.view.tables, section);
    if (section != SECTION_CHAINS)
        viewer.view.chains.rows.count = report_row_count(&viewer.view.tables, SECTION_CHAINS);
    return viewer.view;
}
