#include "vm/report/builder.h"

#include <assert.h>
#include <string.h>

#include "vm/gpssh/data.h"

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
