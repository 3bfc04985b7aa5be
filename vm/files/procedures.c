#include "vm/files/procedures.h"

#include <inttypes.h>

#include "vm/core/evaluator/arithmetic.h"
#include "vm/core/evaluator/strings.h"
#include "vm/files/data_stream.h"

/* A call that is a statement, or all of a PLUS block, has nowhere to leave its error code. */
static bool result_is_used(const struct vm *vm)
{
    uint8_t next = vm->instruction[1].opcode;
    bool is_in_plus_block = !vm->frames.count && vm->block && vm->block->verb == BLOCK_PLUS;

    return next != OP_POP && !(next == OP_RETURN && is_in_plus_block);
}

/* GPSS World's own sample of an experiment swaps the arguments, and people have copied it. */
static struct value seek(struct vm *vm, int64_t number, int64_t position)
{
    if (data_stream_is_open(vm, number))
        return integer_value(data_stream_seek(vm, number, position));
    if (!vm->files.told_of_idle_seek)
        vm_note(vm,
                "warning: Seek did nothing, as data stream %" PRId64
                " is not open (error code 51); "
                "its arguments are the stream, then the line",
                number);
    vm->files.told_of_idle_seek = true;
    return integer_value(0);
}

/* Read returns no code, so its errors are never handled. */
struct value data_stream_call(struct vm *vm, enum library_code code, const struct value *arguments)
{
    struct data_request request = { to_integer(vm, arguments[0]), result_is_used(vm) };
    char digits[NUMBER_TEXT_SIZE];

    switch (code) {
    case LIBRARY_OPEN:
        return integer_value(data_stream_open(vm, request, to_text(vm, arguments[1], digits).bytes,
                                              OPEN_FOR_EITHER));
    case LIBRARY_CLOSE:
        return integer_value(data_stream_close(vm, request));
    case LIBRARY_WRITE:
        return integer_value(data_stream_write(vm, request, arguments[1], WRITE_INSERTS));
    case LIBRARY_SEEK:
        return seek(vm, request.number, to_integer(vm, arguments[1]));
    default: {
        struct value line = data_stream_read(vm, (struct data_request){ .number = request.number });
        return line.type == VALUE_STRING ? line : string_make(vm, "", 0);
    }
    }
}
