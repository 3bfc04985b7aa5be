#include "common/program/image.h"

#include "common/base/envelope.h"

/* Every section but the first is a list, whose items go on until it ends. */
enum image_section {
    SECTION_DIALECT,
    SECTION_FILES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_BLOCKS,
    SECTION_COMMANDS,
    SECTION_PROCEDURES,
    SECTION_COUNT,
};

/* Lines are stored as steps from the one before, so each section keeps track of that. */
struct encoder {
    const struct program *program;
    struct writer *out;
    uint32_t line;
};

static void write_line(struct encoder *encoder, uint32_t line)
{
    write_signed(encoder->out, (int64_t)line - encoder->line);
    encoder->line = line;
}

static void write_position(struct encoder *encoder, struct position position)
{
    write_unsigned(encoder->out, position.file);
    write_line(encoder, position.line);
}

static void write_text(struct encoder *encoder, struct text text)
{
    write_string(encoder->out, program_text(encoder->program, text), text.length);
}

/* Which fields of an instruction are stored. They follow its opcode in this order. */
struct fields {
    bool kind, address, count, index;
};

static const struct fields stored_fields[] = {
    [IMMEDIATE_STRING] = { .index = true },
    [IMMEDIATE_NAME_USE] = { .kind = true },
    [IMMEDIATE_NAME_COUNT] = { .count = true },
    [IMMEDIATE_SNA] = { .kind = true, .address = true },
    [IMMEDIATE_LIBRARY] = { .kind = true, .count = true },
    [IMMEDIATE_TARGET] = { .index = true },
    [IMMEDIATE_LOCAL] = { .index = true },
};

static bool has_integer(const struct instruction *instruction)
{
    return opcode_table[instruction->opcode].immediate == IMMEDIATE_INTEGER ||
           instruction->address == ADDRESS_NUMBER;
}

static void write_instruction(struct writer *out, const struct instruction *instruction)
{
    enum immediate immediate = opcode_table[instruction->opcode].immediate;
    struct fields fields = stored_fields[immediate];

    write_byte(out, instruction->opcode);
    if (fields.kind)
        write_byte(out, instruction->kind);
    if (fields.address)
        write_byte(out, instruction->address);
    if (fields.count)
        write_byte(out, instruction->count);
    if (fields.index)
        write_unsigned(out, instruction->index);
    if (instruction_has_name(instruction))
        write_unsigned(out, instruction->name);
    if (has_integer(instruction))
        write_signed(out, instruction->integer);
    if (immediate == IMMEDIATE_REAL)
        write_real(out, instruction->real);
}

static void write_operand(struct encoder *encoder, struct operand operand)
{
    write_byte(encoder->out, operand.kind);
    if (operand_has_code(operand)) {
        for (uint32_t i = 0; i < operand.code.length; i++)
            write_instruction(encoder->out, &encoder->program->code.at[operand.code.first + i]);
    } else if (operand.kind != OPERAND_EMPTY) {
        write_byte(encoder->out, operand.word);
    }
}

static void write_statement(struct encoder *encoder, const struct statement *statement)
{
    write_byte(encoder->out, statement->verb);
    write_byte(encoder->out, statement->mode);
    write_position(encoder, statement->position);
    write_unsigned(encoder->out, statement->operand_count);
    for (uint32_t i = 0; i < statement->operand_count; i++)
        write_operand(encoder, program_operand(encoder->program, statement, i));
}

static void write_procedure(struct encoder *encoder, const struct procedure *procedure)
{
    write_unsigned(encoder->out, procedure->name);
    write_byte(encoder->out, procedure->is_experiment);
    write_unsigned(encoder->out, procedure->argument_count);
    write_unsigned(encoder->out, procedure->local_count);
    write_position(encoder, procedure->position);
    write_unsigned(encoder->out, procedure->code.length);
    for (uint32_t i = 0; i < procedure->code.length; i++) {
        const struct instruction *instruction =
            &encoder->program->code.at[procedure->code.first + i];
        write_line(encoder, instruction->line);
        write_instruction(encoder->out, instruction);
    }
}

static void write_section(const struct program *program, struct writer *out,
                          enum image_section section)
{
    struct encoder encoder = { .program = program, .out = out };

    switch (section) {
    case SECTION_FILES:
        for (uint32_t i = 0; i < program->files.count; i++)
            write_text(&encoder, program->files.at[i]);
        break;
    case SECTION_STRINGS:
        for (uint32_t i = 0; i < program->strings.count; i++)
            write_text(&encoder, program->strings.at[i]);
        break;
    case SECTION_NAMES:
        for (uint32_t i = 0; i < program->names.count; i++) {
            write_text(&encoder, program->names.at[i].text);
            write_unsigned(out, program->names.at[i].block);
        }
        break;
    case SECTION_BLOCKS:
        for (uint32_t i = 0; i < program->blocks.count; i++)
            write_statement(&encoder, &program->blocks.at[i]);
        break;
    case SECTION_COMMANDS:
        for (uint32_t i = 0; i < program->commands.count; i++)
            write_statement(&encoder, &program->commands.at[i]);
        break;
    case SECTION_PROCEDURES:
        for (uint32_t i = 0; i < program->procedures.count; i++)
            write_procedure(&encoder, &program->procedures.at[i]);
        break;
    default:
        write_unsigned(out, program->dialect);
    }
}

void image_write(const struct program *program, struct writer *out)
{
    size_t file = envelope_begin(out, FILE_IMAGE);

    for (enum image_section section = 0; section < SECTION_COUNT; section++) {
        size_t mark = section_begin(out, (uint8_t)section);
        write_section(program, out, section);
        section_end(out, mark);
    }
    envelope_end(out, file);
}

/* Decoding checks only what it needs to go on; the rest is the verifier's. Nothing is allocated
 * for an item until its bytes have been read. */
struct decoder {
    struct program *program;
    struct reader *in;
    uint32_t line;
};

static uint32_t read_index(struct reader *in)
{
    return read_below(in, UINT32_MAX, "index");
}

static uint32_t read_line(struct decoder *decoder)
{
    if (__builtin_add_overflow(decoder->line, read_signed(decoder->in), &decoder->line))
        read_fail(decoder->in, "a line number is out of range");
    return decoder->line;
}

static struct position read_position(struct decoder *decoder)
{
    uint32_t file = read_index(decoder->in);

    return (struct position){ .file = file, .line = read_line(decoder) };
}

static struct text read_text(struct decoder *decoder)
{
    uint32_t length;
    const char *text = read_string(decoder->in, &length);

    return program_add_text(decoder->program, text, length);
}

static void read_name(struct decoder *decoder)
{
    uint32_t length;
    const char *text = read_string(decoder->in, &length);
    uint32_t name = decoder->program->names.count;

    if (program_intern(decoder->program, text, length) != name)
        read_fail(decoder->in, "a name is listed twice");
    decoder->program->names.at[name].block = read_index(decoder->in);
}

/* Appends it to the program's code, and returns its opcode. */
static enum opcode read_instruction(struct decoder *decoder, uint32_t line)
{
    struct reader *in = decoder->in;
    struct instruction instruction = { .opcode = read_byte(in), .line = line };
    enum immediate immediate = opcode_table[instruction.opcode].immediate;
    struct fields fields = stored_fields[immediate];

    if (fields.kind)
        instruction.kind = read_byte(in);
    if (fields.address)
        instruction.address = read_byte(in);
    if (fields.count)
        instruction.count = read_byte(in);
    if (fields.index)
        instruction.index = read_index(in);
    if (instruction_has_name(&instruction))
        instruction.name = read_index(in);
    if (has_integer(&instruction))
        instruction.integer = read_signed(in);
    if (immediate == IMMEDIATE_REAL)
        instruction.real = read_real(in);
    vector_push(decoder->program->memory, &decoder->program->code, instruction);
    return instruction.opcode;
}

static struct operand read_operand(struct decoder *decoder)
{
    struct operand operand = {
        .kind = (uint8_t)read_below(decoder->in, OPERAND_KIND_COUNT, "operand kind"),
    };

    if (operand_has_code(operand)) {
        operand.code.first = decoder->program->code.count;
        do
            operand.code.length++;
        while (read_instruction(decoder, 0) != OP_RETURN);
    } else if (operand.kind != OPERAND_EMPTY) {
        operand.word = read_byte(decoder->in);
    }
    return operand;
}

static struct statement read_statement(struct decoder *decoder)
{
    struct program *program = decoder->program;
    struct statement statement = { .first_operand = program->operands.count };

    statement.verb = read_byte(decoder->in);
    statement.mode = read_byte(decoder->in);
    statement.position = read_position(decoder);
    statement.operand_count = read_count(decoder->in, 1, "operands");
    for (uint32_t i = 0; i < statement.operand_count; i++) {
        struct operand operand = read_operand(decoder);
        vector_push(program->memory, &program->operands, operand);
    }
    return statement;
}

static struct procedure read_procedure(struct decoder *decoder)
{
    struct procedure procedure = { .code.first = decoder->program->code.count };

    procedure.name = read_index(decoder->in);
    procedure.is_experiment = read_bool(decoder->in);
    procedure.argument_count = read_index(decoder->in);
    procedure.local_count = read_index(decoder->in);
    procedure.position = read_position(decoder);
    procedure.code.length = read_count(decoder->in, 2, "instructions");
    for (uint32_t i = 0; i < procedure.code.length; i++)
        read_instruction(decoder, read_line(decoder));
    return procedure;
}

static void read_item(struct decoder *decoder, enum image_section section)
{
    struct program *program = decoder->program;

    switch (section) {
    case SECTION_FILES:
        vector_push(program->memory, &program->files, read_text(decoder));
        break;
    case SECTION_STRINGS:
        vector_push(program->memory, &program->strings, read_text(decoder));
        break;
    case SECTION_NAMES:
        read_name(decoder);
        break;
    case SECTION_BLOCKS:
        vector_push(program->memory, &program->blocks, read_statement(decoder));
        break;
    case SECTION_COMMANDS:
        vector_push(program->memory, &program->commands, read_statement(decoder));
        break;
    default:
        vector_push(program->memory, &program->procedures, read_procedure(decoder));
    }
}

static enum dialect read_dialect(struct reader *in)
{
    uint32_t dialect = read_index(in);

    if (dialect >= DIALECT_COUNT)
        refuse(in->memory, in->problem,
               "newer image: it is in dialect %u, which this program does not know", dialect);
    return dialect;
}

void image_read(struct program *program, const uint8_t *bytes, size_t size, struct problem *problem)
{
    struct reader file = reader_over(program->memory, problem, bytes, size);
    struct reader sections[SECTION_COUNT];

    envelope_open(file, FILE_IMAGE, sections, SECTION_COUNT);
    program->dialect = read_dialect(&sections[SECTION_DIALECT]);
    for (enum image_section section = SECTION_FILES; section < SECTION_COUNT; section++) {
        struct decoder decoder = { .program = program, .in = &sections[section] };
        while (reader_left(decoder.in))
            read_item(&decoder, section);
    }
    envelope_close(sections, SECTION_COUNT);
    program_verify(program, problem);
}

void image_read_sources(struct program *program, const uint8_t *bytes, size_t size,
                        struct problem *problem)
{
    struct reader file = reader_over(program->memory, problem, bytes, size);
    struct reader sections[SECTION_NUMBERS];

    if (envelope_kind(bytes, size) == FILE_SNAPSHOT) {
        envelope_open(file, FILE_SNAPSHOT, sections, SECTION_NUMBERS);
        file = reader_over(program->memory, problem, sections[0].at, reader_left(&sections[0]));
    }
    envelope_open(file, FILE_IMAGE, sections, SECTION_COUNT);

    struct decoder decoder = { .program = program, .in = &sections[SECTION_FILES] };
    while (reader_left(decoder.in))
        read_item(&decoder, SECTION_FILES);
}
