#include "vm/gpssh/files.h"

#include "vm/blocks/handlers.h"
#include "vm/core/evaluator/names.h"
#include "vm/core/evaluator/strings.h"
#include "vm/gpssh/data.h"

static struct data_request request_for(uint32_t name)
{
    return (struct data_request){ .number = (int64_t)name + 1 };
}

const char *file_path(struct vm *vm, uint32_t name)
{
    struct value path = vm->names.at[name].value;

    return path.type == VALUE_STRING ? string_of(vm, path).bytes : unqualified_name(vm, name);
}

struct data_stream *file_for_reading(struct vm *vm, uint32_t name)
{
    struct data_request request = request_for(name);

    data_stream_open(vm, request, file_path(vm, name), OPEN_FOR_READING);

    struct data_stream *stream = data_stream_numbered(vm, request.number);
    if (stream->is_unsaved)
        fault(vm, "cannot read \"%s\" while it is being written; CLOSE it first",
              file_path(vm, name));
    return stream;
}

struct data_request file_for_writing(struct vm *vm, uint32_t name)
{
    struct data_request request = request_for(name);

    data_stream_open(vm, request, file_path(vm, name), OPEN_FOR_REPLACING);

    struct data_stream *stream = data_stream_numbered(vm, request.number);
    if ((uint64_t)stream->position <= stream->lines.count)
        fault(vm, "cannot write \"%s\" while it is being read; CLOSE it first",
              file_path(vm, name));
    return request;
}

void file_close(struct vm *vm, uint32_t name)
{
    if (map_get(&vm->files.stream_by_number, request_for(name).number))
        data_stream_close(vm, request_for(name));
}
