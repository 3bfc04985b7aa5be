#include "asm/check/references.h"

#include <math.h>

#include "asm/syntax/operand.h"

static unsigned type_count(const struct usage *usage)
{
    return usage->assembler->traits->has_typed_data ? TYPE_COUNT : 1;
}

static bool is_low_number(const struct usage *usage, double number)
{
    double within_type = fmod(number, RANGE_SIZE);

    return number < (double)range_start(type_count(usage)) && within_type >= 1 &&
           within_type < FIRST_AUTOMATIC_NUMBER;
}

static void note_value(struct usage *usage, uint32_t name, double value)
{
    if (usage->identities[name] != IDENTITY_UNKNOWN &&
        !usage->assembler->symbols.at[name].is_automatic)
        usage->identities[name] = is_low_number(usage, value) ? IDENTITY_ALIAS : IDENTITY_UNKNOWN;
}

static void identify_names(struct usage *usage)
{
    const struct program *program = &usage->assembler->program;

    for (uint32_t name = 0; name < program->names.count; name++) {
        usage->identities[name] = IDENTITY_AUTOMATIC;
        if (program->names.at[name].block)
            note_value(usage, name, program->names.at[name].block);
    }
    FOR_EACH (command, &program->commands) {
        if (command->verb == COMMAND_EQU || command->verb == COMMAND_INTEGRATE)
            note_value(usage, program_bare_name(program, program_operand(program, command, 0)),
                       command->verb == COMMAND_EQU ? statement_constant(program, command, 1)
                                                    : NAN);
    }
    FOR_EACH (instruction, &program->code) {
        if (instruction->opcode == OP_SET_NAME)
            note_value(usage, instruction->name, NAN);
    }
}

struct reference reference_by_name(const struct usage *usage, enum role role, uint32_t name)
{
    return (struct reference){ .name = name,
                               .role = (uint8_t)role,
                               .identity = usage->identities[name] };
}

/* The number is NaN if it is computed. */
static struct reference reference_by_number(const struct usage *usage, enum role role,
                                            double number)
{
    bool is_known = is_low_number(usage, number);

    return (struct reference){ .name = NO_NAME,
                               .number = is_known ? (uint32_t)number : 0,
                               .role = (uint8_t)role,
                               .identity = is_known ? IDENTITY_NUMBER : IDENTITY_UNKNOWN };
}

struct reference reference_by_sna(const struct usage *usage, const struct instruction *sna)
{
    enum role role = sna_subject(sna->kind);

    if (sna->address == ADDRESS_NAME)
        return reference_by_name(usage, role, sna->name);
    if (sna->address == ADDRESS_COMPUTED && sna->kind != SNA_MX && sna[-1].opcode == OP_NAME)
        return reference_by_name(usage, role, sna[-1].name);
    return reference_by_number(usage, role,
                               sna->address == ADDRESS_NUMBER ? (double)sna->integer : NAN);
}

static struct reference reference_by_operand(const struct usage *usage, enum role role,
                                             struct operand operand)
{
    const struct instruction *only = only_instruction(&usage->assembler->program, operand);

    if (only && only->opcode == OP_NAME)
        return reference_by_name(usage, role, only->name);

    struct reference reference = reference_by_number(usage, role, instruction_constant(only));
    reference.through = only && only->opcode == OP_SNA ? only : NULL;
    return reference;
}

uint8_t *acts_as_written(const struct usage *usage, const struct reference *reference)
{
    size_t row = reference->name;

    if (reference->name == NO_NAME)
        row = usage->assembler->program.names.count + reference->number % RANGE_SIZE +
              (size_t)(reference->number / RANGE_SIZE) * FIRST_AUTOMATIC_NUMBER;
    return &usage->acts[row][reference->role];
}

/* Whether two references that are written differently may be to one entity. */
static bool may_coincide(enum identity a, enum identity b)
{
    if (a == IDENTITY_UNKNOWN || b == IDENTITY_UNKNOWN)
        return true;
    return a != IDENTITY_AUTOMATIC && b != IDENTITY_AUTOMATIC &&
           (a == IDENTITY_ALIAS || b == IDENTITY_ALIAS);
}

unsigned possible_acts(const struct usage *usage, const struct reference *reference)
{
    unsigned acts = *acts_as_written(usage, reference);

    for (enum identity other = 0; other < IDENTITY_COUNT; other++) {
        if (may_coincide(reference->identity, other))
            acts |= usage->acts_by_identity[other][reference->role];
    }
    return acts;
}

bool is_formula(const struct statement *statement, uint32_t index)
{
    enum role role = defined_role(statement->verb);

    return index == 1 && (role == ROLE_VARIABLE || role == ROLE_BVARIABLE ||
                          role == ROLE_FUNCTION || statement->verb == COMMAND_TABLE);
}

bool may_be_evaluated(const struct usage *usage, const struct statement *definition)
{
    struct reference defined =
        reference_by_operand(usage, defined_role(definition->verb),
                             program_operand(&usage->assembler->program, definition, 0));

    return possible_acts(usage, &defined) & (defined.role == ROLE_TABLE ? ACT_TAKE : ACT_READ);
}

static void add_reference(struct usage *usage, struct reference reference, unsigned acts,
                          struct span span)
{
    reference.acts = (uint8_t)acts;
    reference.span = span;
    vector_push(usage->assembler->memory, &usage->references, reference);
}

static unsigned eviction_by(const struct program *program, const struct statement *statement)
{
    for (uint32_t index = 0; index < statement->operand_count; index++) {
        struct operand operand = program_operand(program, statement, index);
        if (operand.kind == OPERAND_KEYWORD && operand.word == KEYWORD_RE)
            return ACT_EVICT;
    }
    return 0;
}

/* On the entity in the first operand. */
static unsigned acts_on_entity(const struct program *program, const struct statement *statement)
{
    switch (verb_table[statement->verb].action) {
    case ACTION_TAKES:
        return ACT_READ | ACT_TAKE | eviction_by(program, statement);
    case ACTION_GIVES:
        return ACT_READ | ACT_GIVE;
    case ACTION_DISABLES:
        return ACT_READ | ACT_DISABLE | eviction_by(program, statement);
    case ACTION_ENABLES:
        return ACT_READ | ACT_ENABLE;
    case ACTION_SETS:
    case ACTION_DEFINES:
        return ACT_SET;
    case ACTION_GIVES_VALUE: /* a matrix must be there already */
        return statement->mode == KEYWORD_X || statement->mode == KEYWORD_LS ? ACT_SET : ACT_READ;
    case ACTION_READS:
    case ACTION_CONTROLS:
        break;
    }
    return ACT_READ;
}

static unsigned acts_on_parameter(const struct statement *statement, uint32_t index)
{
    enum { OPERAND_C = 2 };
    bool keeps_return = statement->verb == BLOCK_TRANSFER && index == OPERAND_C; /* of SBR */

    return keeps_return || (operand_uses(statement, index) & USE_SET) ? ACT_SET : ACT_READ;
}

/* In the list of a GETLIST, a keyword says what each item is. */
static enum keyword item_read_into(const struct program *program, const struct statement *statement,
                                   uint32_t index)
{
    if ((statement->verb != BLOCK_BGETLIST && statement->verb != COMMAND_GETLIST) || !index)
        return KEYWORD_NONE;

    struct operand before = program_operand(program, statement, index - 1);
    return before.kind == OPERAND_KEYWORD ? before.word : KEYWORD_NONE;
}

static void collect_operand(struct usage *usage, const struct statement *statement, uint32_t index)
{
    const struct program *program = &usage->assembler->program;
    enum role role = operand_role(program, statement, index);
    unsigned acts = ACT_SET;

    enum keyword item = item_read_into(program, statement, index);
    if (item == KEYWORD_P || item == KEYWORD_X)
        role = item == KEYWORD_P ? ROLE_PARAMETER : ROLE_SAVEVALUE;
    else if (statement->verb == COMMAND_DECLARE && index == 0)
        role = ROLE_MATRIX; /* as an array of ampervariables is */
    else if (role == ROLE_LABEL)
        role = defined_role(statement->verb);
    else if (role == ROLE_PARAMETER)
        acts = acts_on_parameter(statement, index);
    else
        acts = index ? ACT_READ : acts_on_entity(program, statement);
    if (!role_is_numbered(role))
        return;

    struct reference reference =
        reference_by_operand(usage, role, program_operand(program, statement, index));
    if (statement->verb == BLOCK_UNLINK && role == ROLE_PARAMETER && !reference.number &&
        reference.name == NO_NAME)
        return; /* it may be a BV instead */
    reference.is_whole_matrix = statement->verb == COMMAND_INITIAL && !statement->mode;
    add_reference(usage, reference, acts, operand_span(usage->assembler, statement, index));
}

static void collect_code(struct usage *usage, struct routine code, struct span span)
{
    const struct instruction *first = &usage->assembler->program.code.at[code.first];

    for (const struct instruction *at = first; at < first + code.length; at++) {
        if (at->opcode == OP_SNA && role_is_numbered(sna_table[at->kind].subject))
            add_reference(usage, reference_by_sna(usage, at), ACT_READ, span);
        if (at->opcode == OP_ELEMENT)
            add_reference(usage, reference_by_name(usage, ROLE_MATRIX, at->name), ACT_READ, span);
    }
}

static void collect_values(struct usage *usage, struct routine code, unsigned uses)
{
    const struct instruction *first = &usage->assembler->program.code.at[code.first];

    for (const struct instruction *at = first; at < first + code.length; at++) {
        if (at->opcode == OP_NAME)
            usage->value_uses[at->name] |= (uint8_t)uses;
    }
}

static unsigned use_of_values(const struct statement *statement, uint32_t index)
{
    switch (statement->verb) {
    case BLOCK_ASSIGN:
    case BLOCK_SAVEVALUE:
    case BLOCK_MSAVEVALUE:
    case COMMAND_INITIAL:
        return VALUE_STORED;
    case BLOCK_TEST:
        return VALUE_COMPARED;
    case COMMAND_FUNCTION:
        return index % 2 ? VALUE_STORED : VALUE_COMPARED; /* a Y, or an X */
    default:
        return VALUE_STORED | VALUE_COMPARED;
    }
}

static void collect_statement(struct usage *usage, const struct statement *statement)
{
    const struct assembler *assembler = usage->assembler;

    for (uint32_t index = 0; index < statement->operand_count; index++) {
        struct routine code = program_operand(&assembler->program, statement, index).code;
        uint32_t first = usage->references.count;

        if (!code.length)
            continue;
        collect_code(usage, code, operand_span(assembler, statement, index));
        collect_operand(usage, statement, index);

        enum role role = operand_role(&assembler->program, statement, index);
        if (role == ROLE_VALUE || role == ROLE_EXPRESSION || role == ROLE_ENTITY || code.length > 2)
            collect_values(usage, code, use_of_values(statement, index));
        while (is_formula(statement, index) && first < usage->references.count)
            usage->references.at[first++].formula_of = statement;
    }
    if (statement->verb == BLOCK_INDEX)
        add_reference(usage, reference_by_number(usage, ROLE_PARAMETER, 1), ACT_SET,
                      operand_span(assembler, statement, 0));
}

static void record(struct usage *usage, const struct reference *reference)
{
    *acts_as_written(usage, reference) |= reference->acts;
    usage->acts_by_identity[reference->identity][reference->role] |= reference->acts;
    usage->has_computed_entity |= reference->identity == IDENTITY_UNKNOWN;
}

static bool is_parameter_through_parameter(const struct reference *reference)
{
    return reference->role == ROLE_PARAMETER && reference->through &&
           reference->through->kind == SNA_P;
}

/* ASSIGN P1,5 could set any parameter, but only if something else has set parameter 1. */
static void record_references(struct usage *usage)
{
    FOR_EACH (reference, &usage->references) {
        if (!is_parameter_through_parameter(reference))
            record(usage, reference);
    }
    FOR_EACH (reference, &usage->references) {
        if (!is_parameter_through_parameter(reference))
            continue;

        struct reference pointer = reference_by_sna(usage, reference->through);
        if (possible_acts(usage, &pointer) & ACT_SET)
            record(usage, reference);
    }
}

void usage_collect(struct usage *usage, struct assembler *assembler)
{
    const struct program *program = &assembler->program;
    size_t names = program->names.count;

    *usage = (struct usage){
        .assembler = assembler,
        .identities = memory_zeroed(assembler->memory, names, 1),
        .value_uses = memory_zeroed(assembler->memory, names, 1),
    };
    usage->acts =
        memory_zeroed(assembler->memory, names + (size_t)type_count(usage) * FIRST_AUTOMATIC_NUMBER,
                      NUMBERED_ROLES);
    identify_names(usage);
    FOR_EACH (block, &program->blocks)
        collect_statement(usage, block);
    FOR_EACH (command, &program->commands)
        collect_statement(usage, command);

    uint32_t first_in_procedure = usage->references.count;
    FOR_EACH (place, &assembler->procedure_snas)
        collect_code(usage, (struct routine){ place->instruction, 1 }, place->span);
    while (first_in_procedure < usage->references.count)
        usage->references.at[first_in_procedure++].is_in_procedure = true;
    FOR_EACH (procedure, &program->procedures)
        collect_values(usage, procedure->code, VALUE_STORED | VALUE_COMPARED);
    record_references(usage);
}

void usage_free(struct usage *usage)
{
    struct memory *memory = usage->assembler->memory;

    vector_free(memory, &usage->references);
    memory_free(memory, usage->identities);
    memory_free(memory, usage->value_uses);
    memory_free(memory, usage->acts);
}
