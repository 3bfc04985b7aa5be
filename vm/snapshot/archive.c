#include "vm/snapshot/archive.h"

#include "vm/core/evaluator/strings.h"
#include "vm/snapshot/texts.h"

const char *archive_text(struct archive *archive, const char *text, uint32_t *length)
{
    if (archive->in)
        return read_string(archive->in, length);
    write_string(archive->out, text, *length);
    return text;
}

/* Equal strings are restored as one, which is pinned until all sections have been read. */
static struct value archive_string(struct archive *archive, struct value value)
{
    struct known_text *text =
        archive_shared_text(archive, &archive->sharing->strings,
                            archive->in ? NULL : string_of(archive->vm, value).bytes);

    if (!archive->in)
        return value;
    if (!text->copy) {
        value = string_make(archive->vm, text->bytes, text->length);
        string_pin(archive->vm, value);
        text->copy = (uint32_t)value.string + 1;
    }
    return (struct value){ .type = VALUE_STRING, .string = text->copy - 1 };
}

struct value archive_value(struct archive *archive, struct value value)
{
    switch (archive_index(archive, (uint32_t)value.type, VALUE_UNSPECIFIED + 1, "a value's type")) {
    case VALUE_INTEGER:
        return integer_value(archive_signed(archive, value.integer));
    case VALUE_REAL:
        return real_value(archive_real(archive, value.real));
    case VALUE_STRING:
        return archive_string(archive, value);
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
