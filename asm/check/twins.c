/* Names that look the same, but are two: one has a Cyrillic letter where the other has a Latin. */
#include "asm/check/check.h"
#include "asm/word.h"

/* Returns its length. */
static size_t read_as_latin(const char *name, char *latin)
{
    size_t length = 0;

    for (; *name; name += character_read(name).size)
        length += character_write(latin_reading(character_read(name).code), latin + length);
    return length;
}

static void warn_of_twins(struct checker *checker, uint32_t one, uint32_t other)
{
    struct assembler *assembler = checker->assembler;
    const struct symbol *symbols = assembler->symbols.at;

    /* A label of GPSS/H has no such place. */
    if (!symbols[other].first.line || (symbols[one].first.source == symbols[other].first.source &&
                                       symbols[one].first.line > symbols[other].first.line)) {
        uint32_t later = one;
        one = other;
        other = later;
    }

    struct span span = symbols[other].first;
    uint32_t line = symbols[one].first.line ? symbols[one].first.line : symbols[one].label_line;
    if (span.line && !line_has_message(assembler, span))
        warning_at(assembler, span,
                   "%s is not the %s of line %u: they differ in look-alike letters of the Latin "
                   "and Cyrillic alphabets",
                   unqualified(program_name(checker->program, other), ROLE_VALUE),
                   unqualified(program_name(checker->program, one), ROLE_VALUE), line);
}

static bool is_all_ascii(const struct program *program)
{
    FOR_EACH (byte, &program->characters) {
        if ((uint8_t)*byte >= FIRST_NON_ASCII)
            return false;
    }
    return true;
}

void check_twins(struct checker *checker)
{
    const struct program *program = checker->program;
    struct program readings = { .memory = checker->assembler->memory };
    VECTOR(uint32_t) first_names = { 0 }; /* of each reading */

    if (is_all_ascii(program))
        return;
    for (uint32_t name = 0; name < program->names.count; name++) {
        char *latin = memory_resize(readings.memory, NULL, program->names.at[name].text.length, 1);
        uint32_t reading =
            program_intern(&readings, latin, read_as_latin(program_name(program, name), latin));

        memory_free(readings.memory, latin);
        if (reading >= first_names.count)
            vector_push(readings.memory, &first_names, name);
        else
            warn_of_twins(checker, first_names.at[reading], name);
    }
    vector_free(readings.memory, &first_names);
    program_free(&readings);
}
