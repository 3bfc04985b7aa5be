/* Names that have no value where one is needed, and values that come too late. */
#include <math.h>

#include "asm/check/check.h"
#include "asm/gpssh/gpssh.h"
#include "asm/syntax/suggest.h"

/* What the code does with a value once it is pushed. */

enum {
    FOR_ARITHMETIC = 1 << 0,
    FOR_OTHER = 1 << 1, /* it selects an entity, or another value replaces it */
};

/* What a procedure does with each of its arguments. */
struct arguments {
    const uint8_t *uses;
    uint32_t count;
};

/* The instruction that pops a value, and the value's place among those that it pops. */
struct use {
    const struct instruction *by;
    unsigned place;
};

/* No jump comes between, since the stack is empty at each. */
static struct use use_of(const struct instruction *value)
{
    unsigned above = 0;

    for (const struct instruction *at = value + 1;; at++) {
        unsigned pops = instruction_pops(at);

        if (pops > above)
            return (struct use){ at, pops - 1 - above };
        above = above - pops + opcode_table[at->opcode].pushes;
    }
}

static bool is_arithmetic(const struct instruction *instruction)
{
    static const uint8_t opcodes[] = { OP_NEGATE,   OP_TRUNCATE,  OP_ADD,
                                       OP_SUBTRACT, OP_MULTIPLY,  OP_DIVIDE,
                                       OP_QUOTIENT, OP_REMAINDER, OP_POWER };

    return memchr(opcodes, instruction->opcode, sizeof opcodes) != NULL;
}

static uint8_t *uses_in_procedure(const struct program *program, const struct procedure *procedure)
{
    const struct instruction *first = &program->code.at[procedure->code.first];
    uint8_t *uses = memory_zeroed(program->memory, procedure->argument_count, 1);

    for (const struct instruction *at = first; at < first + procedure->code.length; at++) {
        if ((at->opcode != OP_LOCAL && at->opcode != OP_SET_LOCAL) ||
            at->index >= procedure->argument_count)
            continue;
        if (at->opcode == OP_SET_LOCAL || use_of(at).by->opcode == OP_SNA)
            uses[at->index] |= FOR_OTHER;
        else if (is_arithmetic(use_of(at).by))
            uses[at->index] |= FOR_ARITHMETIC;
    }
    return uses;
}

struct arguments *find_argument_uses(const struct program *program)
{
    struct arguments *all = memory_zeroed(program->memory, program->names.count, sizeof *all);

    FOR_EACH (procedure, &program->procedures)
        all[procedure->name] =
            (struct arguments){ uses_in_procedure(program, procedure), procedure->argument_count };
    return all;
}

static bool is_computed_with(const struct arguments *all, const struct instruction *value)
{
    struct use use = use_of(value);

    return use.by->opcode == OP_CALL && use.place < all[use.by->name].count &&
           all[use.by->name].uses[use.place] == FOR_ARITHMETIC;
}

static bool is_term(const struct instruction *value)
{
    const struct instruction *by = use_of(value).by;

    return by->opcode == OP_RETURN || is_arithmetic(by);
}

/* Names, and whether they have a value. */

/* Whether an operand is a count or a time, and so cannot be the number of a name. */
static bool is_measure(const struct program *program, struct operand operand)
{
    const struct instruction *only = only_instruction(program, operand);

    if (!only || only->opcode != OP_SNA)
        return instruction_constant(only) < FIRST_AUTOMATIC_NUMBER;

    enum role subject = sna_table[only->kind].subject;
    return subject == ROLE_FACILITY || subject == ROLE_QUEUE || subject == ROLE_STORAGE ||
           subject == ROLE_USER_CHAIN || subject == ROLE_BLOCK ||
           (subject == ROLE_NONE && sna_table[only->kind].nature == NATURE_TIME);
}

/* Elsewhere a bare name may stand for its number, as in ASSIGN 1,Pump. */
static bool is_amount(const struct program *program, const struct statement *statement,
                      uint32_t index)
{
    unsigned uses = operand_uses(statement, index);

    if (operand_role(program, statement, index) != ROLE_VALUE)
        return false;
    if (statement->mode == KEYWORD_ADD || statement->mode == KEYWORD_SUBTRACT)
        return !(uses & USE_WHOLE); /* what is added, but no row or column */
    if (statement->verb == BLOCK_TRANSFER)
        return index == 0 && statement->operand_count > 1;
    if (statement->verb == BLOCK_TEST)
        return is_measure(program, program_operand(program, statement, 1 - index));
    return (uses & USE_AMOUNT) || (statement->verb == COMMAND_FUNCTION && index == 1);
}

static bool is_set(const struct checker *checker, enum role role, uint32_t name)
{
    if (name == NO_NAME)
        return false;

    struct reference reference = reference_by_name(&checker->usage, role, name);
    return *acts_as_written(&checker->usage, &reference) & ACT_SET;
}

/* The SNA that reads what the model keeps under this name, or null. */
static const char *reading_sna(const struct checker *checker, uint32_t name)
{
    static const enum sna classes[] = { SNA_V, SNA_FN, SNA_X, SNA_P, SNA_BV };
    struct memory *memory = checker->assembler->memory;
    const char *text = program_name(checker->program, name);
    bool is_typed = checker->assembler->traits->has_typed_data;

    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        const struct sna_info *sna = &sna_table[classes[i]];

        if (!is_typed && is_set(checker, sna->subject, name))
            return memory_format(memory, "%s$%s", sna->name, text);
        for (enum range range = 0; is_typed && range < TYPE_COUNT; range++) {
            const char *class = class_prefix(sna->subject, range);
            if (class &&
                is_set(checker, sna->subject, gpssh_find_name(checker->program, class, text)))
                return memory_format(memory, "%s(%s)", class, text);
        }
    }
    return NULL;
}

static bool has_value(const void *assembler, uint32_t name)
{
    const struct symbol *symbol = &((const struct assembler *)assembler)->symbols.at[name];

    return symbol->is_assigned && !symbol->is_automatic;
}

/* Ends the message about a name without a value, which is somewhere in the span. */
static void advise_on(struct checker *checker, uint32_t name, struct span span)
{
    struct assembler *assembler = checker->assembler;
    const char *text = program_name(checker->program, name);
    const char *sna = reading_sna(checker, name);
    struct nearest nearest = nearest_to(text);

    if (sna) {
        struct span word = find_word(assembler, text, span);

        message_append(assembler, memory_format(assembler->memory, "; did you mean %s?", sna));
        if (word.length)
            offer_fix(assembler, word, "%.*s%.*s%s", (int)strcspn(sna, "$(") + 1, sna,
                      (int)word.length, span_text(assembler, word), assembler->gpssh ? ")" : "");
        return;
    }
    nearest_consider_names(&nearest, assembler, has_value, assembler);
    suggest(assembler, nearest, span);
    if (!nearest.best && !assembler->gpssh)
        message_append(assembler,
                       memory_format(assembler->memory,
                                     "; give it one with EQU, or write V$%s, X$%s or FN$%s", text,
                                     text, text));
}

static const char *consequence_of(const struct checker *checker, const struct instruction *use)
{
    if (use->kind != NAME_ANY && !checker->assembler->gpssh)
        return "this is an error stop";
    if (checker->program->names.at[use->name].block)
        return "it counts as the number of the block that it labels";
    return checker->assembler->gpssh ? "it counts as the number of the entity that it names"
                                     : "it counts as 10000 or so";
}

/* ASSIGN 1,Load or TEST G P1,Load, where V$Load exists. The name could instead pass an entity on,
 * or be a token that is stored in one place and looked for in another. */
static bool lacks_its_sna(const struct checker *checker, const struct statement *statement,
                          uint32_t index, uint32_t name)
{
    unsigned uses = checker->usage.value_uses[name];
    bool may_be_passed_on =
        (uses & VALUE_STORED) && ((uses & VALUE_COMPARED) || checker->usage.has_computed_entity);

    return operand_role(checker->program, statement, index) == ROLE_VALUE &&
           !checker->program->names.at[name].block && !may_be_passed_on &&
           reading_sna(checker, name);
}

/* Whether the name at `use` is meant as a quantity, not as the number of what it names. */
static bool needs_value(const struct checker *checker, const struct statement *statement,
                        uint32_t index, const struct instruction *use)
{
    const struct program *program = checker->program;
    bool is_whole = only_instruction(program, program_operand(program, statement, index));
    bool is_label = program->names.at[use->name].block;

    /* GPSS/H numbers entities from 1, so its models may well count and compute with them. */
    if (checker->assembler->gpssh)
        return (is_label || checker->assembler->symbols.at[use->name].is_automatic) &&
               is_amount(program, statement, index) && is_term(use) &&
               ((is_whole &&
                 (statement->verb == BLOCK_ADVANCE || statement->verb == BLOCK_GENERATE)) ||
                reading_sna(checker, use->name));
    if (use->kind == NAME_INDEX)
        return true;
    if (use->kind == NAME_ASSIGNED)
        return !is_label;
    return is_whole ? is_amount(program, statement, index) ||
                          lacks_its_sna(checker, statement, index, use->name)
                    : !is_label && is_computed_with(checker->arguments, use);
}

/* What another system means by a name such as PH1 or K4, unless the model names an entity so. */
static const char *foreign_meaning(const struct checker *checker, const struct statement *statement,
                                   uint32_t name)
{
    const char *text = program_name(checker->program, name);
    struct word word;

    if (checker->assembler->gpssh || checker->program->names.at[name].block)
        return NULL;
    for (enum role role = 0; role_is_numbered(role); role++) {
        struct reference reference = reference_by_name(&checker->usage, role, name);
        if (*acts_as_written(&checker->usage, &reference))
            return NULL;
    }
    word_fold(&word, text, strlen(text));
    if (is_old_constant(text))
        return memory_format(checker->assembler->memory, "the constant %s only in GPSS/360",
                             text + 1);
    if (statement->verb == COMMAND_TABLE && (word_is(&word, "IA") || word_is(&word, "RT")))
        return "a mode of TABLE only in GPSS/360";
    if (!gpssh_owns_attribute(&word, TOKEN_END))
        return NULL;
    return memory_format(checker->assembler->memory, "an SNA only in GPSS/H (%s)",
                         dialect_choice(checker->assembler, DIALECT_H));
}

static void check_name(struct checker *checker, const struct statement *statement, uint32_t index,
                       const struct instruction *use)
{
    struct assembler *assembler = checker->assembler;
    struct span span = operand_span(assembler, statement, index);
    uint32_t name = use->name;
    bool is_label = checker->program->names.at[name].block;

    if (has_value(assembler, name) || checker->makes_commands)
        return;

    bool is_needed = needs_value(checker, statement, index, use);
    bool may_be_entity = !is_needed && checker->usage.has_computed_entity;
    const char *meaning = foreign_meaning(checker, statement, name);
    bool is_token = !is_needed && is_old_constant(program_name(checker->program, name)) &&
                    checker->usage.value_uses[name] == (VALUE_STORED | VALUE_COMPARED);
    if (meaning && !may_be_entity && !is_token) {
        warning_at(assembler, MSG_OTHER_DIALECT, span,
                   "%s is %s; here it is a name without a value, so %s",
                   program_name(checker->program, name), meaning, consequence_of(checker, use));
    } else if (is_needed &&
               (is_label || !checker->may_be_completed || reading_sna(checker, name))) {
        warning_at(assembler, MSG_NO_VALUE, span, "nothing gives %s a value, so %s",
                   program_name(checker->program, name), consequence_of(checker, use));
        advise_on(checker, name, span);
    }
}

static void check_block_name(struct checker *checker, uint32_t name, struct span span)
{
    struct assembler *assembler = checker->assembler;

    if (checker->program->names.at[name].block || has_value(assembler, name) ||
        checker->makes_commands)
        return;

    struct nearest nearest = nearest_label(assembler, name);
    if (!nearest.best && checker->may_be_completed)
        return;
    warning_at(assembler, MSG_UNKNOWN_LABEL, span, "no block has the label %s", nearest.word);
    suggest(assembler, nearest, span);
}

static void check_operand(struct checker *checker, const struct statement *statement,
                          uint32_t index)
{
    const struct program *program = checker->program;
    struct operand operand = program_operand(program, statement, index);
    struct span span = operand_span(checker->assembler, statement, index);
    uint32_t bare = program_bare_name(program, operand);

    if (bare != NO_NAME && operand_role(program, statement, index) == ROLE_BLOCK)
        check_block_name(checker, bare, span);
    for (uint32_t i = 0; i < operand.code.length; i++) {
        const struct instruction *at = &program->code.at[operand.code.first + i];

        if (at->opcode == OP_NAME)
            check_name(checker, statement, index, at);
        if (at->opcode == OP_SNA && at->address == ADDRESS_NAME &&
            sna_table[at->kind].subject == ROLE_BLOCK)
            check_block_name(checker, at->name, span);
    }
}

static void check_equ(struct checker *checker, const struct statement *command)
{
    const struct program *program = checker->program;
    uint32_t name = program_bare_name(program, program_operand(program, command, 0));

    if (program->names.at[name].block)
        warning_at(checker->assembler, MSG_LABEL_CLASH,
                   operand_span(checker->assembler, command, 0),
                   "%s labels the block on line %u, so to give it a value is an error stop",
                   program_name(program, name), checker->assembler->symbols.at[name].label_line);
}

void check_values(struct checker *checker, const struct statement *statement)
{
    if (statement->verb == COMMAND_EQU)
        check_equ(checker, statement);
    for (uint32_t index = 0; index < statement->operand_count; index++) {
        if (!is_formula(statement, index) || may_be_evaluated(&checker->usage, statement))
            check_operand(checker, statement, index);
    }
}

/* To miss any other definition is an error stop. */
static bool is_missed_silently(const struct program *program, const struct statement *command)
{
    if (command->verb == COMMAND_EQU)
        return !isnan(statement_constant(program, command, 1));
    return command->operand_count &&
           (command->verb == COMMAND_INITIAL || command->verb == COMMAND_RMULT ||
            command->verb == COMMAND_QTABLE);
}

void check_late_settings(struct checker *checker)
{
    const struct program *program = checker->program;
    const struct statement *late = NULL;

    for (uint32_t i = program->commands.count; i-- > 0;) {
        const struct statement *command = &program->commands.at[i];

        if (is_missed_silently(program, command)) {
            late = command;
        } else if (defined_role(command->verb) == ROLE_NONE) {
            if (late && command->verb == COMMAND_START)
                warning_at(checker->assembler, MSG_LATE_SETTING,
                           operand_span(checker->assembler, late, 0),
                           "this %s comes after the last START, so that run does not see it; move "
                           "it up",
                           verb_table[late->verb].name);
            return;
        }
    }
}
