#include "vm/core/load.h"

#include "vm/blocks/routes.h"
#include "vm/core/evaluator/evaluate.h"
#include "vm/core/evaluator/names.h"
#include "vm/core/evaluator/strings.h"
#include "vm/core/evaluator/term.h"

uint32_t load_term_count(enum verb verb)
{
    uint32_t count = 0;

    while (count < MAX_OPERANDS && verb_table[verb].operands[count].exists)
        count++;
    return count;
}

void load_block(struct vm *vm, struct block *block, const struct statement *statement,
                struct term *terms)
{
    block->verb = statement->verb;
    block->mode = statement->mode;
    block->terms = terms;
    vm->may_trace |= block->verb == BLOCK_TRACE;
    terms_decode(vm, statement, terms, load_term_count(block->verb));
    vm->scan.has_priority_preempts |= block->verb == BLOCK_PREEMPT && terms[1].keyword;
    if (block->verb == BLOCK_PREEMPT || block->verb == BLOCK_FUNAVAIL ||
        block->verb == BLOCK_EXECUTE)
        scheduler_end_plainness(vm);

    bool has_modifier = block->verb == BLOCK_GENERATE || block->verb == BLOCK_ADVANCE;
    if ((has_modifier && terms[1].bare_sna == SNA_FN) ||
        (block->verb == BLOCK_LINK && terms[1].bare_sna == SNA_P))
        term_name_subject(vm, &terms[1]);
}

static void load_blocks(struct vm *vm)
{
    uint32_t count = vm_block_count(vm), term_count = 0;

    FOR_EACH (statement, &vm->program.blocks)
        term_count += load_term_count(statement->verb);
    vm->block_terms = memory_resize(&vm->memory, NULL, term_count, sizeof *vm->block_terms);
    vm->blocks = memory_zeroed(&vm->memory, count + 2, sizeof *vm->blocks);
    vm->created = memory_zeroed(&vm->memory, count + 2, sizeof *vm->created);
    vm->earlier_entries = memory_zeroed(&vm->memory, count + 2, sizeof *vm->earlier_entries);
    vm->resting = memory_zeroed(&vm->memory, count + 2, sizeof *vm->resting);
    for (uint32_t number = 0; number < count + 2; number++)
        vm->blocks[number].number = number;
    for (uint32_t number = 1; number <= count; number++) {
        const struct statement *statement = &vm->program.blocks.at[number - 1];

        load_block(vm, &vm->blocks[number], statement, vm->block_terms + vm->block_term_count);
        vm->block_term_count += load_term_count(statement->verb);
    }
}

static void load_procedure(struct vm *vm, uint32_t index)
{
    const struct procedure *procedure = &vm->program.procedures.at[index];
    const struct instruction *code = &vm->program.code.at[procedure->code.first];

    vm->names.at[procedure->name].procedure = index + 1;
    name_number(vm, procedure->name);
    evaluator_reload(vm, procedure->code);
    for (uint32_t at = 0; at < procedure->code.length; at++) {
        if (code[at].opcode == OP_SET_NAME)
            name_let_vary(vm, code[at].name);
    }
}

void load_additions(struct vm *vm, uint32_t first_new_procedure)
{
    const struct program *program = &vm->program;

    while (vm->names.count < program->names.count) {
        uint32_t block = program->names.at[vm->names.count].block;
        struct name_value name = { .value = block ? integer_value(block) : unspecified_value(),
                                   .state = block ? NAME_IS_LABEL : NAME_IS_UNUSED };
        vector_push(&vm->memory, &vm->names, name);
    }
    vm->code.count = 0;
    vector_reserve(&vm->memory, &vm->code, program->code.count);
    vm->code.count = program->code.count;
    for (uint32_t index = first_new_procedure; index < program->procedures.count; index++)
        load_procedure(vm, index);
}

void load_generator(struct vm *vm)
{
    vm->generator.kind =
        vm->options.rng == GPSSVM_RNG_CLASSIC ? GENERATOR_CLASSIC : GENERATOR_MODERN;
    vm->generator.has_one_sequence = vm->traits->has_one_sequence;
    vm->generator.seeded = vm->options.seeded;
    vm->generator.seed = vm->options.seed;
    vm->generator.replication = vm->options.replication;
}

void load_program(struct vm *vm)
{
    vm->traits = &dialect_table[vm->program.dialect];
    vm->has_upkeep = vm->traits->rescans;
    if (vm->traits->rescans)
        vm->options.ties = GPSSVM_TIES_FIFO;
    load_generator(vm);
    vm->run.command = UINT32_MAX;
    vm->routes_until = INFINITY;
    vector_push(&vm->memory, &vm->entities, NULL);
    future_reset(&vm->memory, &vm->future);
    xacts_reset(vm);
    load_additions(vm, 0);
    load_blocks(vm);
}

static struct entity *standard_entity(struct vm *vm, enum role class, int64_t number)
{
    struct entity *entity = entity_lookup(vm, class, number);

    return entity ? entity : entity_create(vm, class, number, NO_NAME);
}

static struct stream *standard_stream(struct vm *vm, int64_t number)
{
    return &((struct random_stream *)standard_entity(vm, ROLE_STREAM, number))->stream;
}

void load_standard_entities(struct vm *vm)
{
    vm->clock_entity = standard_entity(vm, ROLE_BLOCK, 0);
    vm->block_stream = standard_stream(vm, 1);
    vm->tie_stream = standard_stream(vm, vm->generator.kind == GENERATOR_MODERN ? 0 : 1);
}
