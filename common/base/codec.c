#include "common/base/codec.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void writer_flush(struct writer *out)
{
    if (out->size)
        out->outlet.take(out->outlet.context, out->bytes, out->size);
    out->size = 0;
}

void writer_grow(struct writer *out, size_t extra)
{
    size_t capacity = out->capacity + out->capacity / 2 + extra;

    if (out->outlet.take && capacity > out->outlet.most_kept) {
        writer_flush(out);
        capacity = extra > out->capacity ? extra : out->capacity;
    }
    out->bytes = memory_resize(out->memory, out->bytes, capacity, 1);
    out->capacity = capacity;
}

void write_bytes(struct writer *out, const void *bytes, size_t size)
{
    if (out->outlet.take && size > out->outlet.most_kept) {
        writer_flush(out);
        out->outlet.take(out->outlet.context, bytes, size);
        return;
    }
    if (size)
        memcpy(writer_room(out, size), bytes, size);
    out->size += size;
}

void write_string(struct writer *out, const char *bytes, size_t length)
{
    write_unsigned(out, length);
    write_bytes(out, bytes, length);
}

_Noreturn void refuse(struct memory *memory, struct problem *problem, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    memory_abandon(memory);
}

_Noreturn void read_fail(struct reader *in, const char *format, ...)
{
    char cause[PROBLEM_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    refuse(in->memory, in->problem, "impossible contents at byte %td: %s", in->at - in->start,
           cause);
}

bool read_bool(struct reader *in)
{
    return read_below(in, 2, "truth value");
}

uint32_t read_count(struct reader *in, size_t least_bytes, const char *what)
{
    uint64_t count = read_unsigned(in);
    size_t room = reader_left(in) / least_bytes;

    if (count > room || count >= UINT32_MAX)
        read_fail(in, "it claims %" PRIu64 " %s but has room for %zu", count, what, room);
    return (uint32_t)count;
}

const char *read_string(struct reader *in, uint32_t *length)
{
    *length = read_count(in, 1, "bytes of text");

    const char *text = (const char *)read_bytes(in, *length);
    if (memchr(text, '\0', *length))
        read_fail(in, "a text holds a NUL byte");
    return text;
}
