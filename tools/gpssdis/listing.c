#include "tools/gpssdis/listing.h"

#include "common/base/text.h"
#include "common/program/unparse.h"

/* A statement's line has a number, a source line, a label and a verb. Details go below the verb. */
enum { LABEL_WIDTH = 14, DETAIL_INDENT = 16 + LABEL_WIDTH + 3 };

struct listing {
    const struct program *program;
    FILE *out;
    uint32_t file; /* of the last position shown */
};

static const char *file_name(const struct program *program, uint32_t file)
{
    return program_text(program, program->files.at[file]);
}

static void print_file_change(struct listing *listing, uint32_t file)
{
    if (file != listing->file)
        fprintf(listing->out, "; in %s\n", file_name(listing->program, file));
    listing->file = file;
}

static void print_heading(struct listing *listing, const char *heading, uint32_t count)
{
    if (count)
        fprintf(listing->out, "\n%s\n", heading);
    listing->file = 0;
}

static void print_label(const struct listing *listing, uint32_t name)
{
    const char *label = name == NO_NAME ? "" : program_name(listing->program, name);
    size_t width = printable_width(label);

    fprintf(listing->out, "%s%*s ", label, width < LABEL_WIDTH ? LABEL_WIDTH - (int)width : 0, "");
}

static void print_operand_name(const struct statement *statement, uint32_t index, FILE *out)
{
    bool is_definition = verb_table[statement->verb].operands[0].role == ROLE_LABEL;

    if (is_definition && index == 0)
        fputs("label", out);
    else if (statement->verb == COMMAND_FUNCTION && index >= 2)
        fprintf(out, "%c%u", index % 2 ? 'Y' : 'X', index / 2);
    else if (verb_list_start(statement->verb) && index >= verb_list_start(statement->verb))
        fputs("list", out);
    else if (is_definition && statement->verb != COMMAND_MATRIX)
        fputc('A' + (int)index - 1, out);
    else
        fputc('A' + (int)index, out);
}

static void print_bytecode(const struct listing *listing, const struct statement *statement,
                           uint32_t index)
{
    struct operand operand = program_operand(listing->program, statement, index);

    if (operand.kind < OPERAND_BARE)
        return;
    fprintf(listing->out, "%*s", DETAIL_INDENT, "");
    print_operand_name(statement, index, listing->out);
    for (uint32_t i = 0; i < operand.code.length; i++) {
        fputs(i ? "; " : ": ", listing->out);
        print_instruction(listing->program, &listing->program->code.at[operand.code.first + i],
                          listing->out);
    }
    fputc('\n', listing->out);
}

static void print_statement(struct listing *listing, const struct statement *statement,
                            uint32_t number, uint32_t label)
{
    const struct verb_info *verb = &verb_table[statement->verb];
    uint32_t first = 0;

    /* A definition's name goes in the label field, as in the source. */
    if (verb->operands[0].role == ROLE_LABEL) {
        label =
            program_bare_name(listing->program, program_operand(listing->program, statement, 0));
        first = label != NO_NAME;
    }
    print_file_change(listing, statement->position.file);
    fprintf(listing->out, "%7u %6u  ", number, statement->position.line);
    print_label(listing, label);
    fputs(verb->name, listing->out);
    print_operands(listing->program, statement, first, listing->out);
    fputc('\n', listing->out);
    fprintf(listing->out, "%*s; %s\n", DETAIL_INDENT, "", verb->summary);
    for (uint32_t i = first; i < statement->operand_count; i++)
        print_bytecode(listing, statement, i);
}

static void print_names(struct listing *listing)
{
    const struct program *program = listing->program;

    print_heading(listing, "  INDEX  BLOCK  NAME", program->names.count);
    for (uint32_t name = 0; name < program->names.count; name++) {
        if (program->names.at[name].block)
            fprintf(listing->out, "%7u %6u", name, program->names.at[name].block);
        else
            fprintf(listing->out, "%7u %6s", name, "");
        fprintf(listing->out, "  %s\n", program_name(program, name));
    }
}

static void print_blocks(struct listing *listing)
{
    const struct program *program = listing->program;
    uint32_t *labels = program_labels(program, program->memory);

    print_heading(listing, "  BLOCK   LINE  LABEL          STATEMENT", program->blocks.count);
    for (uint32_t i = 0; i < program->blocks.count; i++)
        print_statement(listing, &program->blocks.at[i], i + 1, labels[i + 1]);
    memory_free(program->memory, labels);
}

static void print_commands(struct listing *listing)
{
    const struct program *program = listing->program;

    print_heading(listing, "COMMAND   LINE  LABEL          STATEMENT", program->commands.count);
    for (uint32_t i = 0; i < program->commands.count; i++)
        print_statement(listing, &program->commands.at[i], i + 1, NO_NAME);
}

static void print_procedure(const struct listing *listing, const struct procedure *procedure)
{
    const struct program *program = listing->program;

    fprintf(listing->out,
            "\n%s %s\n; at %s:%u; arguments: %u, locals: %u\n     AT   LINE  INSTRUCTION\n",
            procedure->is_experiment ? "EXPERIMENT" : "PROCEDURE",
            program_name(program, procedure->name), file_name(program, procedure->position.file),
            procedure->position.line, procedure->argument_count, procedure->local_count);
    for (uint32_t i = 0; i < procedure->code.length; i++) {
        const struct instruction *instruction = &program->code.at[procedure->code.first + i];

        fprintf(listing->out, "%7u %6u  ", i, instruction->line);
        print_instruction(program, instruction, listing->out);
        fputc('\n', listing->out);
    }
}

void print_listing(const struct program *program, FILE *out)
{
    struct listing listing = { .program = program, .out = out };

    fprintf(out,
            "; image of %s, dialect %s\n; names: %u, blocks: %u, commands: %u, procedures: %u\n",
            file_name(program, 0), dialect_table[program->dialect].name, program->names.count,
            program->blocks.count, program->commands.count, program->procedures.count);
    print_names(&listing);
    print_blocks(&listing);
    print_commands(&listing);
    for (uint32_t i = 0; i < program->procedures.count; i++)
        print_procedure(&listing, &program->procedures.at[i]);
}
