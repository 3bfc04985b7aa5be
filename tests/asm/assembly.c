#include "tests/asm/assembly.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "asm/cli/model_file.h"
#include "common/program/image.h"

/* Criterion gives each test a process of its own. */
static struct memory memory;
static struct memory outcome_memory;
static struct assembly outcome;
static VECTOR(struct example) files;
static bool checks_models;

struct memory *test_memory(void)
{
    return &memory;
}

void assembly_release(void)
{
    memory_release(&memory);
    memory_release(&outcome_memory);
}

void assembly_with_checks(void)
{
    checks_models = true;
}

void offer_file(const char *path, const char *text)
{
    vector_push(&memory, &files, (struct example){ path, text });
}

static const char *include(void *context, const char *path, uint8_t **bytes, size_t *size)
{
    (void)context;
    FOR_EACH (file, &files) {
        if (strcmp(file->source, path) == 0) {
            *bytes = (uint8_t *)strdup(file->expected);
            *size = strlen(file->expected);
            return NULL;
        }
    }
    return "not offered";
}

static void keep_message(void *context, const struct gpssasm_message *message)
{
    static const char *const severities[] = { "error", "warning", "note" };

    fprintf(context, "%s:%u:%u: %s: %s\n", message->file, message->line, message->column,
            severities[message->severity], message->text);
    outcome.last_message =
        (struct gpssasm_message){ .caret = message->caret, .width = message->width };
    if (message->source_line)
        outcome.last_message.source_line =
            memory_format(&outcome_memory, "%s", message->source_line);
}

static void show_sna(const struct instruction *sna, FILE *out)
{
    fputs(sna_table[sna->kind].name, out);
    if (sna->address == ADDRESS_NUMBER)
        fprintf(out, "%" PRId64, sna->integer);
    if (sna->address == ADDRESS_NAME)
        fprintf(out, "$%s", program_name(&outcome.program, sna->name));
    if (sna->address == ADDRESS_COMPUTED)
        fputc('*', out);
}

static void show_operation(const struct instruction *instruction, FILE *out)
{
    const struct opcode_info *info = &opcode_table[instruction->opcode];

    fputs(info->name, out);
    if (instruction_has_name(instruction))
        fprintf(out, ":%s", program_name(&outcome.program, instruction->name));
    if (info->immediate == IMMEDIATE_NAME_COUNT)
        fprintf(out, "/%d", instruction->count);
    if (info->immediate == IMMEDIATE_TARGET || info->immediate == IMMEDIATE_LOCAL)
        fprintf(out, ":%u", instruction->index);
    if (info->immediate == IMMEDIATE_INTEGER)
        fprintf(out, ":%" PRId64, instruction->integer);
}

static void show_instruction(const struct instruction *instruction, FILE *out)
{
    static const char *const uses[NAME_USE_COUNT] = { "", "!", "@", "?" };
    const struct program *program = &outcome.program;

    switch (instruction->opcode) {
    case OP_INTEGER:
        fprintf(out, "%" PRId64, instruction->integer);
        break;
    case OP_REAL:
        fprintf(out, "%gr", instruction->real);
        break;
    case OP_STRING:
        fprintf(out, "\"%s\"", program_text(program, program->strings.at[instruction->index]));
        break;
    case OP_NAME:
        fprintf(out, "%s%s", program_name(program, instruction->name), uses[instruction->kind]);
        break;
    case OP_SNA:
        show_sna(instruction, out);
        break;
    case OP_LIBRARY:
        fprintf(out, "%s/%d", library_table[instruction->kind].spelling, instruction->count);
        break;
    default:
        show_operation(instruction, out);
    }
}

/* Without the last OP_RETURN. */
static void show_code(struct routine code, FILE *out)
{
    for (uint32_t i = 0; i + 1 < code.length; i++) {
        fputs(i ? " " : "", out);
        show_instruction(&outcome.program.code.at[code.first + i], out);
    }
}

static void show_operand(struct operand operand, FILE *out)
{
    if (operand.kind == OPERAND_KEYWORD)
        fprintf(out, "<%s>", keyword_spellings[operand.word]);
    if (operand.kind == OPERAND_SNA_CLASS)
        fprintf(out, "[%s]", sna_table[operand.word].name);
    fputs(operand.kind == OPERAND_EXPRESSION ? "(" : "", out);
    show_code(operand.code, out);
    fputs(operand.kind == OPERAND_EXPRESSION ? ")" : "", out);
}

static void start_item(FILE *out)
{
    fputs(ftell(out) ? "; " : "", out);
}

static void show_statement(const struct statement *statement, FILE *out)
{
    start_item(out);
    fputs(verb_table[statement->verb].name, out);
    if (statement->mode)
        fprintf(out, ":%s", keyword_spellings[statement->mode]);
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        fputc(i ? ',' : ' ', out);
        show_operand(program_operand(&outcome.program, statement, i), out);
    }
}

static void show_program(FILE *out)
{
    FOR_EACH (block, &outcome.program.blocks)
        show_statement(block, out);
    FOR_EACH (command, &outcome.program.commands)
        show_statement(command, out);
    FOR_EACH (procedure, &outcome.program.procedures) {
        start_item(out);
        fprintf(out, "%s/%u/%u ", program_name(&outcome.program, procedure->name),
                procedure->argument_count, procedure->local_count);
        show_code(procedure->code, out);
    }
}

static void show_names(FILE *out)
{
    FOR_EACH (name, &outcome.program.names) {
        fprintf(out, "%s%s", ftell(out) ? " " : "", program_text(&outcome.program, name->text));
        if (name->block)
            fprintf(out, "=%u", name->block);
    }
}

struct recording {
    FILE *stream;
    char *text;
    size_t size;
};

static FILE *recording_start(struct recording *recording)
{
    recording->stream = open_memstream(&recording->text, &recording->size);
    return recording->stream;
}

static const char *recording_finish(struct recording *recording)
{
    fclose(recording->stream);

    const char *copy = memory_copy(&outcome_memory, recording->text, recording->size);
    free(recording->text);
    return copy;
}

static void read_back(void *problem)
{
    image_read(&outcome.program, outcome.image, outcome.image_size, problem);
}

const struct assembly *assemble_bytes(const void *bytes, size_t size,
                                      struct gpssasm_options options)
{
    struct recording recording;
    struct problem problem = { "" };
    uint8_t *image;

    memory_release(&outcome_memory);
    outcome = (struct assembly){ .program.memory = &outcome_memory };
    options.path = options.path ? options.path : "m.gps";
    options.context = recording_start(&recording);
    options.message = keep_message;
    options.include = include;
    options.words = ASM_OPTION_WORDS;
    options.skips_checks = !checks_models;
    outcome.status = gpssasm_assemble(bytes, size, &options, &image, &outcome.image_size);
    outcome.messages = recording_finish(&recording);
    if ((image != NULL) != (outcome.status == GPSSASM_OK))
        cr_assert_fail("there must be an image exactly on success");
    if (image) {
        outcome.image = (const uint8_t *)memory_copy(&outcome_memory, image, outcome.image_size);
        free(image);
        if (memory_guard(&outcome_memory, read_back, &problem) != GUARD_DONE)
            cr_assert_fail("%s", problem.text);
    }
    show_program(recording_start(&recording));
    outcome.listing = recording_finish(&recording);
    show_names(recording_start(&recording));
    outcome.names = recording_finish(&recording);
    return &outcome;
}

const struct assembly *assemble_as(const char *dialect, const char *text)
{
    return assemble_bytes(text, strlen(text), (struct gpssasm_options){ .dialect = dialect });
}

const struct assembly *assemble(const char *text)
{
    return assemble_as(NULL, text);
}

void expect_listings(const char *dialect, const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        assemble_as(dialect, example->source);
        cr_expect(!*outcome.messages && strcmp(outcome.listing, example->expected) == 0,
                  "%s\n  gave   %s\n  not    %s\n%s", example->source, outcome.listing,
                  example->expected, outcome.messages);
    }
}

void expect_silence(const char *dialect, const char *const *sources, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cr_expect(!*assemble_as(dialect, sources[i])->messages, "%s\n  gave   %s", sources[i],
                  outcome.messages);
}

void expect_messages(const char *dialect, const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        assemble_as(dialect, example->source);

        const char *end = strchr(outcome.messages, '\n');
        bool is_error = strstr(outcome.messages, ": error: ") != NULL;
        cr_expect(end && !end[1] && strstr(outcome.messages, example->expected) &&
                      outcome.status == (is_error ? GPSSASM_WRONG_MODEL : GPSSASM_OK),
                  "%.200s\n  gave   %s  not    %s", example->source, outcome.messages,
                  example->expected);
    }
}

char *repeat(const char *head, const char *piece, size_t count, const char *tail)
{
    char *text =
        memory_resize(&memory, NULL, strlen(head) + count * strlen(piece) + strlen(tail) + 1, 1);
    char *end = stpcpy(text, head);

    while (count--)
        end = stpcpy(end, piece);
    stpcpy(end, tail);
    return text;
}
