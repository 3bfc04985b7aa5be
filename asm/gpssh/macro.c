/* Putting a macro's arguments into its body. Each byte keeps its origin, so that an editor can
 * be shown the place where a name was written. */
#include <string.h>

#include "asm/gpssh/front.h"

enum { MOST_MACRO_ARGUMENTS = 'Z' - 'A' + 1 };

struct traced traced_copy(struct memory *memory, struct traced from, uint32_t offset,
                          uint32_t length)
{
    uint32_t *copy = memory_resize(memory, NULL, (size_t)length + 1, sizeof *copy);

    for (uint32_t i = 0; i < length; i++)
        copy[i] = origin_of(from, from.text + offset + i);
    copy[length] = length ? copy[length - 1] + 1 : 0;
    return (struct traced){ memory_copy(memory, from.text + offset, length), copy };
}

void traced_free(struct memory *memory, struct traced traced)
{
    memory_free(memory, (void *)traced.text);
    memory_free(memory, (void *)traced.origins);
}

struct argument {
    const char *text;
    size_t length;
};

/* Commas within parentheses or apostrophes belong to an argument. */
static void split_arguments(const char *text, struct argument arguments[MOST_MACRO_ARGUMENTS])
{
    for (int index = 0; index < MOST_MACRO_ARGUMENTS; index++) {
        const char *end = text;
        bool is_quoted = false;

        for (int depth = 0; *end && (*end != ',' || depth > 0 || is_quoted); end++) {
            is_quoted ^= *end == '\'';
            depth += is_quoted ? 0 : (*end == '(') - (*end == ')');
        }
        arguments[index] = (struct argument){ text, (size_t)(end - text) };
        text = *end ? end + 1 : end;
    }
}

struct traced expand_macro(struct memory *memory, struct traced body, struct traced arguments,
                           size_t most)
{
    struct argument list[MOST_MACRO_ARGUMENTS];
    VECTOR(char) text = { 0 };
    VECTOR(uint32_t) origins = { 0 };
    const char *at = body.text;

    split_arguments(arguments.text, list);
    for (; *at; at++) {
        struct argument piece = { at, 1 };
        const struct traced *from = &body;

        if (*at == '#' && is_ascii_letter(at[1])) {
            at++;
            piece = list[*at - (*at >= 'a' ? 'a' : 'A')];
            from = &arguments;
        }
        if (text.count + piece.length > most)
            return (struct traced){ 0 };
        for (const char *byte = piece.text; byte < piece.text + piece.length; byte++) {
            vector_push(memory, &text, *byte);
            vector_push(memory, &origins, origin_of(*from, byte));
        }
    }
    vector_push(memory, &text, '\0');
    vector_push(memory, &origins, origin_of(body, at));
    return (struct traced){ text.at, origins.at };
}
