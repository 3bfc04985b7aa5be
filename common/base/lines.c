#include "common/base/lines.h"

#include <string.h>

#include "common/base/text.h"

enum { END_OF_FILE_MARK = 0x1A, LEAST_WORTH_COMPACTING = 4096 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

struct extent {
    size_t offset, length;
};

static size_t spare_room(const struct lines *lines)
{
    return lines->capacity - lines->count;
}

static struct extent *extent_of(const struct lines *lines, size_t at)
{
    return &lines->index[at < lines->gap ? at : at + spare_room(lines)];
}

struct line lines_get(const struct lines *lines, size_t at)
{
    struct extent extent = *extent_of(lines, at);

    return (struct line){ extent.length ? (const char *)lines->text.bytes + extent.offset : "",
                          extent.length };
}

static void move_gap(struct lines *lines, size_t to)
{
    struct extent *index = lines->index;
    size_t from = lines->gap, spare = spare_room(lines);

    if (to < from)
        memmove(index + to + spare, index + to, (from - to) * sizeof *index);
    else if (to > from)
        memmove(index + from, index + from + spare, (to - from) * sizeof *index);
    lines->gap = to;
}

/* Adds empty lines, and returns the last of them. */
static struct extent *add_lines(struct memory *memory, struct lines *lines, size_t at, size_t added)
{
    if (spare_room(lines) < added) {
        size_t capacity = lines->capacity + lines->capacity / 2 + added;

        move_gap(lines, lines->count);
        lines->index = memory_resize(memory, lines->index, capacity, sizeof *lines->index);
        lines->capacity = capacity;
    }
    move_gap(lines, at);
    memset(lines->index + at, 0, added * sizeof *lines->index);
    lines->count += added;
    lines->gap += added;
    return &lines->index[lines->gap - 1];
}

static void reserve_text(struct memory *memory, struct line_text *text, size_t length)
{
    if (text->bytes && text->capacity - text->size >= length)
        return;

    size_t capacity = text->capacity + text->capacity / 2 + length;
    text->bytes = memory_resize(memory, text->bytes, capacity, 1);
    text->capacity = capacity;
}

static struct extent store(struct line_text *text, struct line line)
{
    struct extent extent = { text->size, line.length };

    memcpy(text->bytes + text->size, line.bytes, line.length);
    text->size += line.length;
    return extent;
}

void lines_insert(struct memory *memory, struct lines *lines, size_t at, struct line line)
{
    reserve_text(memory, &lines->text, line.length);

    struct extent *extent = add_lines(memory, lines, at, 1);
    *extent = store(&lines->text, line);
}

static void compact(struct memory *memory, struct lines *lines)
{
    struct line_text text = { 0 };

    reserve_text(memory, &text, lines->text.size - lines->unused_text);
    for (size_t at = 0; at < lines->count; at++)
        *extent_of(lines, at) = store(&text, lines_get(lines, at));
    memory_free(memory, lines->text.bytes);
    lines->text = text;
    lines->unused_text = 0;
}

void lines_replace(struct memory *memory, struct lines *lines, uint64_t at, struct line line)
{
    if (at > SIZE_MAX / 2)
        memory_exhausted(memory);
    /* Only once the waste pays for the work. */
    if (lines->unused_text > lines->text.size / 2 + lines->count + LEAST_WORTH_COMPACTING)
        compact(memory, lines);
    reserve_text(memory, &lines->text, line.length);
    if (at >= lines->count)
        add_lines(memory, lines, lines->count, (size_t)at + 1 - lines->count);

    struct extent *extent = extent_of(lines, (size_t)at);
    lines->unused_text += extent->length;
    *extent = store(&lines->text, line);
}

/* Passes LF, CR, CR LF, or the CR CR LF that a second conversion leaves. */
static size_t skip_line_end(const uint8_t *bytes, size_t at, size_t size)
{
    size_t end = at;

    while (end < size && end < at + 2 && bytes[end] == '\r')
        end++;
    return end < size && bytes[end] == '\n' ? end + 1 : at + 1;
}

const char *lines_parse(struct memory *memory, struct lines *lines, struct contents contents)
{
    const uint8_t *bytes = contents.bytes;
    size_t size = contents.size, mark_size = strlen(byte_order_mark);

    lines->text = (struct line_text){ contents.bytes, size, size };

    const char *refusal = decode_marked_text(memory, &bytes, &size);
    if (!refusal && size > 1 && !bytes[0] != !bytes[1] && memchr(bytes + 2, 0, size - 2))
        refusal = "it is not text, or is in UTF-16 without a byte-order mark; save it as UTF-8";
    if (refusal) {
        lines_free(memory, lines);
        return refusal;
    }

    bool is_marked = size >= mark_size && memcmp(bytes, byte_order_mark, mark_size) == 0;
    lines->has_byte_order_mark = is_marked || bytes != contents.bytes;
    if (bytes != contents.bytes) {
        memory_free(memory, contents.bytes);
        lines->text = (struct line_text){ (uint8_t *)bytes, size, size };
    }
    while (size && bytes[size - 1] == END_OF_FILE_MARK)
        size--;
    for (size_t at = is_marked ? mark_size : 0; at < size;) {
        size_t end = at;

        while (end < size && bytes[end] != '\r' && bytes[end] != '\n')
            end++;
        *add_lines(memory, lines, lines->count, 1) = (struct extent){ at, end - at };
        at = skip_line_end(bytes, end, size);
    }
    return NULL;
}

struct contents lines_join(struct memory *memory, const struct lines *lines)
{
    size_t size = lines->has_byte_order_mark ? sizeof byte_order_mark - 1 : 0;
    uint8_t *bytes = memory_resize(memory, NULL, size + lines->text.size + 2 * lines->count, 1);

    memcpy(bytes, byte_order_mark, size);
    for (size_t at = 0; at < lines->count; at++) {
        struct line line = lines_get(lines, at);

        memcpy(bytes + size, line.bytes, line.length);
        size += line.length;
        bytes[size++] = '\r';
        bytes[size++] = '\n';
    }
    return (struct contents){ bytes, size };
}

void lines_free(struct memory *memory, struct lines *lines)
{
    memory_free(memory, lines->text.bytes);
    memory_free(memory, lines->index);
    *lines = (struct lines){ 0 };
}
