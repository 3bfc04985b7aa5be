/* The calls of gpssvm_view.h. */
#include <stdlib.h>

#include "common/system/machine.h"
#include "vm/api/handle.h"
#include "vm/report/view.h"

struct gpssvm_view {
    struct memory memory;
    struct view view;
};

struct viewing {
    struct gpssvm_subject subject;
    FILE *text; /* or null */
    struct gpssvm_view *result;
    struct vm *vm;
};

static void fill(void *context)
{
    struct viewing *job = context;

    job->result->view = view_make(job->vm, job->subject, &job->result->memory);
    if (job->text)
        view_write_text(job->vm, &job->result->view, job->subject, job->text);
}

static void look(struct vm *vm, void *context)
{
    struct viewing *job = context;

    job->vm = vm;
    job->result = calloc(1, sizeof *job->result);
    if (job->result)
        job->result->memory.limit = vm->host.max_memory;
    if (!job->result || memory_guard(&job->result->memory, fill, job) != GUARD_DONE)
        memory_exhausted(&vm->memory);
}

enum gpssvm_status gpssvm_view(struct gpssvm *handle, struct gpssvm_subject subject,
                               struct gpssvm_view **view)
{
    struct viewing job = { .subject = subject };
    enum gpssvm_status status = handle_request(handle, look, &job);

    *view = status == GPSSVM_OK ? job.result : NULL;
    if (!*view)
        gpssvm_view_free(job.result);
    return status;
}

enum gpssvm_status gpssvm_list(struct gpssvm *handle, struct gpssvm_subject subject, FILE *out)
{
    struct viewing job = { .subject = subject, .text = out };
    enum gpssvm_status status = handle_request(handle, look, &job);

    gpssvm_view_free(job.result);
    return status;
}

void gpssvm_view_free(struct gpssvm_view *view)
{
    if (view)
        memory_release(&view->memory);
    free(view);
}

static struct gpssvm_table table_of(const struct gpssvm_view *view, struct cell rows)
{
    return (struct gpssvm_table){ .keys = section_table[rows.section].columns,
                                  .row_count = rows.rows.count,
                                  .view = view,
                                  .section = rows.section,
                                  .first_row = rows.rows.first };
}

struct gpssvm_table gpssvm_view_rows(const struct gpssvm_view *view)
{
    struct gpssvm_table table = table_of(view, view->view.rows);

    table.omitted = view->view.omitted;
    return table;
}

struct gpssvm_table gpssvm_view_chains(const struct gpssvm_view *view)
{
    return table_of(view, view->view.chains);
}

struct gpssvm_cell gpssvm_cell(struct gpssvm_table table, uint32_t row, const char *key)
{
    if (row >= table.row_count)
        return (struct gpssvm_cell){ .kind = GPSSVM_CELL_NONE };

    const struct report *tables = &table.view->view.tables;
    struct cell cell = row_cell(report_row(tables, table.section, table.first_row + row), key);

    switch (cell.kind) {
    case CELL_INTEGER:
        return (struct gpssvm_cell){ GPSSVM_CELL_INTEGER, cell.integer,
                                     .real = (double)cell.integer };
    case CELL_REAL:
        return (struct gpssvm_cell){ GPSSVM_CELL_REAL, .real = cell.real };
    case CELL_TEXT:
        return (struct gpssvm_cell){ GPSSVM_CELL_TEXT, .text = report_text(tables, cell) };
    case CELL_ROWS:
        return (struct gpssvm_cell){ GPSSVM_CELL_TABLE, .table = table_of(table.view, cell) };
    case CELL_NONE:
        break;
    }
    return (struct gpssvm_cell){ .kind = GPSSVM_CELL_NONE };
}

void gpssvm_view_write_json(const struct gpssvm_view *view, FILE *out)
{
    void *locale = plain_locale_enter();

    view_write_json(&view->view, out);
    plain_locale_leave(locale);
}
