#include "vm/core/evaluator/strings.h"

#include <string.h>

#include "vm/core/fault.h"
#include "vm/core/parameters.h"
#include <inttypes.h>

enum { LEAST_ALLOWANCE = 1 << 18, STRING_OVERHEAD = 96 };

/* Marks what is in use, and returns the work that took, as bytes. */
static size_t mark(struct vm *vm, const struct value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (values[i].type == VALUE_STRING)
            vm->strings.slots.at[values[i].string].is_live = true;
    }
    return (count + 1) * sizeof *values;
}

static size_t mark_entity(struct vm *vm, const struct entity *entity)
{
    const struct matrix *matrix = (const struct matrix *)entity;

    if (entity->class == ROLE_SAVEVALUE)
        return mark(vm, &((const struct savevalue *)entity)->value, 1);
    return entity->class == ROLE_MATRIX ? mark(vm, matrix->cells, matrix->cell_count) : 1;
}

static size_t mark_parameters(struct vm *vm, const struct xact *xact)
{
    size_t work = 1;

    for (uint32_t place = parameter_places(vm, xact); place--;) {
        struct value value = parameter_in_place(vm, xact, place).value;
        work += mark(vm, &value, 1);
    }
    return work;
}

static size_t mark_all(struct vm *vm)
{
    size_t work = mark(vm, vm->stack.at, vm->stack.count);

    FOR_EACH (name, &vm->names)
        work += mark(vm, &name->value, 1);
    for (uint32_t id = 1; id < vm->entities.count; id++)
        work += mark_entity(vm, vm->entities.at[id]);
    FOR_EACH (xact, &vm->xacts.slots)
        work += mark_parameters(vm, xact);
    return work;
}

static void collect(struct vm *vm)
{
    struct strings *strings = &vm->strings;
    size_t kept = mark_all(vm);

    vector_reserve(&vm->memory, &strings->free_slots,
                   strings->slots.count - strings->free_slots.count);
    for (uint32_t slot = 0; slot < strings->slots.count; slot++) {
        struct string *string = &strings->slots.at[slot];

        if (string->is_live || string->is_pinned) {
            kept += string->length + STRING_OVERHEAD;
        } else if (string->bytes) {
            memory_free(&vm->memory, string->bytes);
            string->bytes = NULL;
            strings->free_slots.at[strings->free_slots.count++] = slot;
        }
        string->is_live = false;
    }
    /* In proportion to the work, so that collecting costs O(1) for each byte made. */
    strings->allowance = LEAST_ALLOWANCE + kept / 2 + strings->slots.count;
}

struct value string_allocate(struct vm *vm, size_t length, char **bytes)
{
    struct strings *strings = &vm->strings;

    if (length > SIZE_MAX / 2)
        memory_exhausted(&vm->memory);
    if (strings->allowance < length + STRING_OVERHEAD)
        collect(vm);
    else
        strings->allowance -= length + STRING_OVERHEAD;

    vector_reserve(&vm->memory, &strings->slots, 1);
    *bytes = memory_resize(&vm->memory, NULL, length + 1, 1);
    (*bytes)[length] = '\0';

    uint32_t slot = strings->free_slots.count ? strings->free_slots.at[--strings->free_slots.count]
                                              : strings->slots.count++;
    strings->slots.at[slot] = (struct string){ .bytes = *bytes, .length = length };
    return (struct value){ .type = VALUE_STRING, .string = slot };
}

struct value string_make(struct vm *vm, const char *bytes, size_t length)
{
    char *copy;
    struct value value = string_allocate(vm, length, &copy);

    memcpy(copy, bytes, length);
    return value;
}

void string_pin(struct vm *vm, struct value value)
{
    vm->strings.slots.at[value.string].is_pinned = true;
}

void strings_unpin(struct vm *vm)
{
    FOR_EACH (string, &vm->strings.slots)
        string->is_pinned = false;
}

bool is_first_warning_of(struct vm *vm, const char *path)
{
    uint32_t known = vm->files.warned.list.texts.count;

    return path_set_add(&vm->memory, &vm->files.warned, path) > known;
}

void string_doubt_number(struct vm *vm, struct string string, const char *end, bool is_asked_for)
{
    const char *path = vm->files.inputs.list.texts.at[string.origin.input - 1];
    const char *rest = end + strspn(end, " \t");
    bool has_number = end != string.bytes;
    bool is_grouped = *end == ' ' && strspn(end + 1, "0123456789") == 3;
    /* A blank line, a remark and further columns are common, and mostly mean no harm. */
    bool is_mild = has_number ? (rest > end && !is_grouped) || *end == ';' : !*rest;
    const char *cause = !*rest                        ? "it is empty, and counts as 0"
                        : *rest == '"' && !has_number ? "it is in quotation marks"
                        : !has_number                 ? "it does not start with one"
                        : *end == ',' ? "a comma could mark decimals, thousands or another number; "
                                        "write numbers as 1200.5"
                        : is_grouped  ? "a blank could mark thousands, or another number"
                        : is_mild     ? "only the number that it starts with counts"
                                      : "it goes on after its number";
    char message[MESSAGE_SIZE / 4];

    snprintf(message, sizeof message,
             "line %" PRIu32 " of \"%.400s\" has \"%.60s\", which is used as a number: %s",
             string.origin.line, path, string.bytes, cause);
    if (!is_mild && !is_asked_for)
        fault(vm, "%s", message);
    if (is_first_warning_of(vm, path))
        vm_note(vm, "warning: %s", message);
}
