#include "asm/state/place.h"

#include <string.h>

#include "asm/state/character.h"

enum { LAST_SINGLE_UNIT = 0xFFFF }; /* of UTF-16 */

static uint32_t origin(const struct source *source, uint32_t offset)
{
    if (!source->written)
        return offset;
    return offset < source->origins.count ? source->origins.at[offset]
                                          : *vector_last(&source->origins);
}

struct extent first_piece_of(const struct assembler *assembler, struct span span)
{
    const struct source *source = &assembler->sources.at[span.source];
    uint32_t start = origin(source, span.offset);
    uint32_t length = source->written ? 0 : span.length;

    while (length < span.length && origin(source, span.offset + length) == start + length)
        length++;
    return (struct extent){ span.source, start, start + length, length == span.length };
}

struct extent extent_of(const struct assembler *assembler, struct span span)
{
    struct extent extent = first_piece_of(assembler, span);

    if (!extent.is_verbatim)
        extent.end = origin(&assembler->sources.at[span.source], span_end(span) - 1) + 1;
    return extent;
}

static void enter_source(struct cursor *cursor, uint32_t index)
{
    const struct source *source = &cursor->assembler->sources.at[index];
    const char *text = source->written ? source->written : source->text;

    if (cursor->text != text)
        *cursor = (struct cursor){ cursor->assembler, text, .line = 1, .column = 1 };
}

/* To the start of the line that holds the byte before. */
static void step_back(struct cursor *cursor)
{
    const char *before = cursor->text + cursor->offset - 1;

    cursor->line -= *before == '\n';
    cursor->column = 1;
    cursor->offset = (uint32_t)(line_start(cursor->text, before) - cursor->text);
}

static void step_on(struct cursor *cursor)
{
    struct character character = character_read(cursor->text + cursor->offset);
    bool takes_two = character.code > LAST_SINGLE_UNIT && cursor->assembler->options->counts_utf16;

    cursor->offset += character.size;
    cursor->line += character.code == '\n';
    cursor->column = character.code == '\n' ? 1 : cursor->column + 1 + takes_two;
}

static void move_to(struct cursor *cursor, uint32_t offset)
{
    while (cursor->offset > offset)
        step_back(cursor);
    while (cursor->offset < offset && cursor->text[cursor->offset])
        step_on(cursor);
}

struct gpssasm_range range_of(struct cursor *cursor, struct extent extent)
{
    enter_source(cursor, extent.source);
    move_to(cursor, extent.start);

    struct cursor end = *cursor;
    move_to(&end, extent.end);
    return (struct gpssasm_range){ cursor->line, cursor->column, end.line, end.column };
}

struct gpssasm_range range_of_line(struct cursor *cursor, uint32_t source, unsigned line)
{
    enter_source(cursor, source);
    while (cursor->line > line)
        step_back(cursor);
    while (cursor->line < line && cursor->text[cursor->offset])
        step_on(cursor);

    const char *start = line_start(cursor->text, cursor->text + cursor->offset);
    start += strspn(start, " \t");
    return range_of(cursor, (struct extent){ source, (uint32_t)(start - cursor->text),
                                             .end = (uint32_t)(line_end(start) - cursor->text) });
}
