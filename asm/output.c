/* A simulator's output, given in place of a model or pasted below one.
 *
 * A heading counts only on a line that is an error, so a model may quote one wherever it can have
 * a comment. */
#include <string.h>

#include "asm/message.h"

static const struct {
    const char *heading, *kind;
} outputs[] = {
    { "GPSS World Simulation Report", "a report of GPSS World" },
    { "GPSS Simulation Report", "a report of gpssvm" },
    { "END TIME  BLOCKS  FACILITIES", "a report" },
    { "END_TIME  BLOCKS", "a report of GPSS/PC" },
    { "LINE# STMT#", "a listing of GPSS/H" },
};

const char *output_kind(struct memory *memory, const char *line)
{
    char *copy = memory_copy(memory, line, strcspn(line, ";\n"));
    const char *kind = NULL;

    for (size_t i = 0; i < COUNT_OF(outputs) && !kind; i++)
        kind = strcasestr(copy, outputs[i].heading) ? outputs[i].kind : NULL;
    memory_free(memory, copy);
    return kind;
}

static const char *kind_at(const struct assembler *assembler, struct span span)
{
    const char *text = assembler->sources.at[span.source].text;
    const char *previous_end = memrchr(text, '\n', span.offset);

    return output_kind(assembler->memory, previous_end ? previous_end + 1 : text);
}

static bool follows_model(const struct assembler *assembler, struct span heading)
{
    FOR_EACH (clause, &assembler->clauses) {
        if (clause->verb == BLOCK_GENERATE && clause->verb_span.line < heading.line)
            return true;
    }
    return heading.source != 0;
}

struct output_text find_output(const struct assembler *assembler)
{
    FOR_EACH (message, &assembler->messages) {
        if (message->severity != GPSSASM_ERROR || !message->span.line)
            continue;

        const char *kind = kind_at(assembler, message->span);
        if (kind)
            return (struct output_text){ kind, message->span,
                                         !follows_model(assembler, message->span) };
    }
    return (struct output_text){ 0 };
}
