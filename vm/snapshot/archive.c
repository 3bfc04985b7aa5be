#include "vm/snapshot/archive.h"

#include <string.h>

#include "vm/core/evaluator/strings.h"
#include "vm/files/ledger.h"
#include "vm/snapshot/texts.h"

const char *archive_text(struct archive *archive, const char *text, uint32_t *length)
{
    if (archive->in)
        return read_string(archive->in, length);
    write_string(archive->out, text, *length);
    return text;
}

void archive_path(struct archive *archive, const char *path, char restored[PATH_MAX])
{
    uint32_t length = path ? (uint32_t)strlen(path) : 0;
    const char *text = archive_text(archive, path ? path : "", &length);

    archive_require(archive, length < PATH_MAX, "a path is too long");
    snprintf(restored, PATH_MAX, "%.*s", (int)length, text);
}

/* Equal strings are restored as one, which is pinned until all sections have been read. */
static struct value archive_string(struct archive *archive, struct value value,
                                   struct string_origin origin)
{
    struct known_text *text =
        archive_shared_text(archive, &archive->sharing->strings,
                            archive->in ? NULL : string_of(archive->vm, value).bytes);

    if (!archive->in)
        return value;

    const struct string *copy = text->copy ? &archive->vm->strings.slots.at[text->copy - 1] : NULL;
    if (!copy || copy->origin.input != origin.input || copy->origin.line != origin.line) {
        value = string_make(archive->vm, text->bytes, text->length);
        string_set_origin(archive->vm, value, origin);
        string_pin(archive->vm, value);
        text->copy = (uint32_t)value.string + 1;
    }
    return (struct value){ .type = VALUE_STRING, .string = text->copy - 1 };
}

/* A line of a file, or a part of one. */
static struct value archive_data(struct archive *archive, struct value value)
{
    struct vm *vm = archive->vm;
    struct string_origin origin =
        archive->in ? (struct string_origin){ 0 } : string_of(vm, value).origin;
    char path[PATH_MAX];

    archive_path(archive, archive->in ? NULL : vm->files.inputs.list.texts.at[origin.input - 1],
                 path);
    origin.line = archive_index(archive, origin.line, UINT64_C(1) << 32, "a line");
    if (archive->in)
        origin.input = path_set_add(&vm->memory, &vm->files.inputs, path);
    return archive_string(archive, value, origin);
}

struct value archive_value(struct archive *archive, struct value value)
{
    enum { VALUE_DATA = VALUE_UNSPECIFIED + 1 };
    bool is_data =
        !archive->in && value.type == VALUE_STRING && string_of(archive->vm, value).origin.input;

    switch (archive_index(archive, is_data ? VALUE_DATA : (uint32_t)value.type, VALUE_DATA + 1,
                          "a value's type")) {
    case VALUE_DATA:
        return archive_data(archive, value);
    case VALUE_INTEGER:
        return integer_value(archive_signed(archive, value.integer));
    case VALUE_REAL:
        return real_value(archive_real(archive, value.real));
    case VALUE_STRING:
        return archive_string(archive, value, (struct string_origin){ 0 });
    default:
        return unspecified_value();
    }
}

void *archive_entity(struct archive *archive, const void *entity, enum role class,
                     bool may_be_absent)
{
    const struct vm *vm = archive->vm;
    uint32_t id = entity ? ((const struct entity *)entity)->id : 0;
    struct entity *found =
        vm->entities.at[archive_index(archive, id, vm->entities.count, "entity")];

    archive_require(archive, found ? found->class == class : may_be_absent,
                    "an entity is of the wrong class");
    return found;
}
