/* The run: its options, its place in the commands, names and blocks, halts, the experiment,
 * integration and the measurement period. */
#include <float.h>

#include "vm/control/commands.h"
#include "vm/control/load.h"
#include "vm/engine/continuous.h"
#include "vm/engine/period.h"
#include "vm/model/evaluate.h"
#include "vm/model/statistics.h"
#include "vm/snapshot/archive.h"
#include "vm/state/events.h"
#include "vm/state/fault.h"

/* The options, the commands, the names and the blocks */

void archive_options(struct archive *archive)
{
    struct gpssvm_options *options = &archive->vm->options;
    struct generator *generator = &archive->vm->generator;

    options->rng = archive_index(archive, options->rng, GPSSVM_RNG_CLASSIC + 1, "generator");
    options->ties = archive_index(archive, options->ties, GPSSVM_TIES_FIFO + 1, "tie order");
    options->chains = archive_index(archive, options->chains, GPSSVM_CHAINS_FULL + 1, "listing");
    options->seeded = archive_bool(archive, options->seeded);
    options->seed = archive_fixed(archive, options->seed);
    options->replication = archive_fixed(archive, options->replication);
    if (archive->in)
        load_generator(archive->vm);
    generator->seed = archive_fixed(archive, generator->seed);
    generator->has_spare = archive_bool(archive, generator->has_spare);
    if (generator->has_spare)
        generator->spare = archive_real(archive, generator->spare);
    archive_require(archive, generator->spare > -100 && generator->spare < 100,
                    "the spare normal variate is out of range");
    options->warmup = archive_time(archive, options->warmup, 0, DBL_MAX);
    if (options->warmup > 0)
        archive->vm->run.is_cold = archive_bool(archive, archive->vm->run.is_cold);
}

static struct span archive_span(struct archive *archive, struct span span)
{
    uint32_t count = archive->vm->program.commands.count;

    span.next = archive_index(archive, span.next, count, "command");
    span.end = (uint32_t)archive_unsigned(archive, span.end, span.next + 1, count, "a command");
    return span;
}

static void archive_queue(struct archive *archive)
{
    struct run *run = &archive->vm->run;
    uint32_t count = archive_count(archive, run->queue.count - run->queue_head, "commands");

    for (uint32_t i = 0, end = 0; i < count; i++) {
        struct span span = archive_span(archive, archive->in ? (struct span){ 0 }
                                                             : run->queue.at[run->queue_head + i]);

        archive_require(archive, span.next >= end, "a command is queued twice");
        end = span.end;
        if (archive->in)
            commands_enqueue(archive->vm, span);
    }
}

void archive_run(struct archive *archive)
{
    struct vm *vm = archive->vm;
    struct run *run = &vm->run;

    vm->clock = archive_time(archive, vm->clock, 0, DBL_MAX);
    vm->period_start = archive_time(archive, vm->period_start, 0, vm->clock);
    vm->entries_at_empty = (uint64_t)archive_counter(archive, (int64_t)vm_block_entries(vm));
    vm->fuel = 0;
    vm->stall.clock = archive_time(archive, vm->stall.clock, 0, DBL_MAX);
    vm->stall.work = (uint64_t)archive_counter(archive, (int64_t)vm->stall.work);
    vm->stall.next_check = archive_unsigned(archive, vm->stall.next_check, 0,
                                            vm_block_entries(vm) + LONGEST_BURST, "a count");

    run->state = archive_index(archive, run->state, RUN_STATE_COUNT, "run state");
    run->wants_report = archive_bool(archive, run->wants_report);
    run->termination_count = archive_signed(archive, run->termination_count);
    run->first_count = archive_amount(archive, run->first_count, 0, INT64_MAX, "a count");
    run->start_clock = archive_time(archive, run->start_clock, 0, DBL_MAX);
    run->time_limit = archive_time(archive, run->time_limit, 0, DBL_MAX);
    run->told_of_related_seeds = archive_bool(archive, run->told_of_related_seeds);
    run->told_of_used_period = archive_bool(archive, run->told_of_used_period);
    run->command = archive_index(archive, run->command + 1,
                                 (uint64_t)vm->program.commands.count + 1, "command") -
                   1;
    archive_queue(archive);
}

/* Those that have a value, in the order in which they got their automatic numbers. */
void archive_names(struct archive *archive)
{
    struct vm *vm = archive->vm;
    uint32_t count = archive_count(archive, vm->numbered_names.count, "names");

    if (archive->in)
        names_forget_numbers(vm);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t name = archive_index(archive, archive->in ? 0 : vm->numbered_names.at[i],
                                      vm->names.count, "name");
        struct name_value *known = &vm->names.at[name];

        archive_require(archive, known->state == NAME_IS_UNUSED, "a name is numbered twice");
        name_number(vm, name);
        if (archive_bool(archive, known->state == NAME_IS_ASSIGNED)) {
            known->value = archive_value(archive, known->value);
            known->state = NAME_IS_ASSIGNED;
            archive_require(archive, known->value.type != VALUE_UNSPECIFIED, "a name has no value");
        }
    }
}

void archive_blocks(struct archive *archive)
{
    for (uint32_t number = 1; number <= vm_block_count(archive->vm); number++) {
        struct block *block = &archive->vm->blocks[number];

        block->entries = archive_counter(archive, block->entries);
        if (block->verb == BLOCK_GENERATE) {
            block->primed = archive_bool(archive, block->primed);
            archive->vm->created[number] = archive_counter(archive, archive->vm->created[number]);
        }
    }
}

void archive_lost_delays(struct archive *archive)
{
    struct vm *vm = archive->vm;

    if (!archive_has_section(archive, vm->run.told_of_lost_delay || vm->lost_delays))
        return;
    vm->run.told_of_lost_delay = archive_bool(archive, vm->run.told_of_lost_delay);
    for (uint32_t number = 1; !vm->run.told_of_lost_delay && number <= vm_block_count(vm);
         number++) {
        struct lost_delays *lost = events_lost_delays(vm, number);

        lost->count = archive_counter(archive, lost->count);
        lost->entries = archive_counter(archive, lost->entries);
    }
}

/* Halts, stop conditions, and the experiment that is under way. */

void archive_halting(struct archive *archive)
{
    struct run *run = &archive->vm->run;
    uint32_t count = archive_count(archive, run->stops.count, "stop conditions");

    for (uint32_t i = 0; i < count; i++) {
        if (archive->in)
            vector_push(&archive->vm->memory, &run->stops, (struct stop_condition){ 0 });

        struct stop_condition *stop = &run->stops.at[i];
        stop->xact = archive_amount(archive, stop->xact, 0, INT64_MAX, "a transaction's number");
        stop->block = archive_index(archive, stop->block, vm_block_count(archive->vm) + 1, "block");
    }
    run->has_met_stop = archive_bool(archive, run->has_met_stop);
    run->is_halted = archive_bool(archive, run->is_halted);
    if (run->state == RUN_STEPPING)
        run->step_until = archive_unsigned(archive, run->step_until, 0, UINT64_MAX, "a count");
}

/* By instruction of a procedure: how many values it holds before that one. The verifier has proved
 * that this does not depend on the way there. */
static uint16_t *stack_depths(const struct program *program, struct memory *memory)
{
    uint16_t *depths = memory_zeroed(memory, program->code.count, sizeof *depths);

    FOR_EACH (procedure, &program->procedures) {
        for (uint32_t i = 1, at = procedure->code.first; i < procedure->code.length; i++, at++) {
            const struct instruction *instruction = &program->code.at[at];

            depths[at + 1] = (uint16_t)(depths[at] + opcode_table[instruction->opcode].pushes -
                                        instruction_pops(instruction));
        }
    }
    return depths;
}

/* A frame's size follows from its procedure and its place in it, so a file cannot get it wrong. */
static void archive_frame(struct archive *archive, const uint16_t *depths, uint32_t level,
                          bool is_innermost)
{
    struct vm *vm = archive->vm;
    struct experiment *experiment = &vm->run.experiment;

    if (archive->in)
        vector_push(
            &vm->memory, &vm->frames,
            (struct frame){ .locals = vm->stack.count, .return_to = experiment->resume_at });

    struct frame *frame = &vm->frames.at[level];
    frame->procedure =
        archive_index(archive, frame->procedure, vm->program.procedures.count, "procedure");

    const struct procedure *procedure = &vm->program.procedures.at[frame->procedure];
    uint32_t next = archive->in || is_innermost ? experiment->resume_at : frame[1].return_to;
    next = procedure->code.first + archive_index(archive, next - procedure->code.first,
                                                 procedure->code.length, "instruction");
    archive_require(archive, is_innermost || depths[next], "a procedure waits for no call");
    if (archive->in)
        experiment->resume_at = next;

    /* A caller has yet to get the result of its call. */
    uint32_t values = procedure->local_count + depths[next] - !is_innermost;
    for (uint32_t i = 0; i < values; i++) {
        struct value value = archive_value(archive, archive->in ? unspecified_value()
                                                                : vm->stack.at[frame->locals + i]);

        if (archive->in)
            vector_push(&vm->memory, &vm->stack, value);
    }
}

void archive_experiment(struct archive *archive)
{
    struct vm *vm = archive->vm;
    struct experiment *experiment = &vm->run.experiment;
    const struct program *program = &vm->program;

    if (archive->in ? !reader_left(archive->in) : !experiment->is_running)
        return;
    experiment->is_running = true;
    experiment->conducted_by =
        archive_index(archive, experiment->conducted_by, program->commands.count, "command");

    struct span *commands = &experiment->commands;
    commands->end =
        archive_index(archive, commands->end, (uint64_t)program->commands.count + 1, "command");
    commands->next = archive_index(archive, commands->next, (uint64_t)commands->end + 1, "command");

    /* The other arrays have been laid out afresh, so their ends stay. */
    struct program_mark mark = archive->in ? extend_mark(vm) : experiment->mark;
    mark.commands =
        (uint32_t)archive_unsigned(archive, mark.commands, 0, program->commands.count, "a command");
    mark.procedures = (uint32_t)archive_unsigned(archive, mark.procedures, 0,
                                                 program->procedures.count, "a procedure");
    experiment->mark = mark;

    struct memory *memory = archive->in ? &vm->memory : archive->out->memory;
    uint16_t *depths = stack_depths(program, memory);
    uint32_t frames =
        (uint32_t)archive_unsigned(archive, vm->frames.count, 1, MOST_FRAMES, "a depth of calls");
    for (uint32_t level = 0; level < frames; level++)
        archive_frame(archive, depths, level, level + 1 == frames);
    memory_free(memory, depths);
}

/* The equations, and the length of the next step. The section is empty if there are none. */

static void archive_integral(struct archive *archive, uint32_t index)
{
    struct vm *vm = archive->vm;
    struct integral *integral = archive->in ? NULL : &vm->continuous.integrals.at[index];
    uint32_t command = archive_index(archive, integral ? integral->command : 0,
                                     vm->program.commands.count, "command");

    if (integral) {
        archive_bool(archive, integral->is_on);
        return;
    }
    archive_require(archive, vm->program.commands.at[command].verb == COMMAND_INTEGRATE,
                    "an equation's command is no INTEGRATE");
    integral_switch(vm, integral_define(vm, command), archive_bool(archive, false));
    archive_require(archive, vm->continuous.integrals.count == index + 1,
                    "a variable has two equations");
}

void archive_continuous(struct archive *archive)
{
    struct continuous *continuous = &archive->vm->continuous;

    if (!archive_has_section(archive, continuous->integrals.count))
        return;

    uint32_t count = archive_count(archive, continuous->integrals.count, "equations");
    archive_require(archive, count && !archive->vm->traits->integer_clock,
                    "the run cannot have this integration");
    for (uint32_t index = 0; index < count; index++)
        archive_integral(archive, index);
    continuous->step = archive_time(archive, continuous->step, 0, DBL_MAX);
    continuous->attempts = (uint64_t)archive_counter(archive, (int64_t)continuous->attempts);
}

void archive_small_variables(struct archive *archive)
{
    struct continuous *continuous = &archive->vm->continuous;
    bool has_any = false;

    FOR_EACH (integral, &continuous->integrals)
        has_any |= integral_is_small(integral);
    has_any = archive_has_section(archive, has_any);
    FOR_EACH (integral, &continuous->integrals)
        integral->peak = has_any ? archive_time(archive, integral->peak, 0, 1) : 1;
}

/* What a warm-up and changes of capacity add to the statistics of a measurement period. */

/* Negative where the period began with more inside than had been counted. */
static void archive_earlier(struct archive *archive, int64_t *count)
{
    *count = archive_signed(archive, *count);
}

static void archive_earlier_counts(struct archive *archive, struct entity *entity)
{
    struct queue *queue = (struct queue *)entity; /* storages and user chains begin alike */

    if (entity->class == ROLE_FACILITY)
        archive_earlier(archive, &((struct facility *)entity)->earlier_entries);
    if (entity->class == ROLE_TABLE)
        archive_earlier(archive, &((struct table *)entity)->earlier_entries);
    if (entity->class == ROLE_QUEUE || entity->class == ROLE_STORAGE ||
        entity->class == ROLE_USER_CHAIN)
        archive_earlier(archive, &queue->level.earlier_entries);
    if (entity->class == ROLE_QUEUE)
        archive_earlier(archive, &queue->earlier_zero_entries);
}

static bool reads_counts(const struct vm *vm)
{
    FOR_EACH (instruction, &vm->program.code) {
        if (instruction->opcode == OP_SNA && sna_runs_on(instruction->kind))
            return true;
    }
    FOR_EACH (operand, &vm->program.operands) {
        if (operand->kind == OPERAND_SNA_CLASS && sna_runs_on(operand->word))
            return true;
    }
    return vm->run.time_limit > 0;
}

void archive_warmup(struct archive *archive)
{
    struct vm *vm = archive->vm;
    bool began_period = vm->period_start > 0 && vm->period_start == warmup_length(vm);

    if (archive->in)
        vm->reset_clock = vm->period_start;
    if (!archive_has_section(archive, began_period)) {
        if (began_period && reads_counts(vm))
            vm_note(vm,
                    "warning: version 0.1.0 saved this run, and its warm-up restarted C1 and the "
                    "counting SNAs; start again from the model to have them run on");
        return;
    }
    archive_require(archive, began_period, "no warm-up has just ended");
    vm->reset_clock = archive_time(archive, vm->reset_clock, 0, vm->period_start);
    for (uint32_t number = 1; number <= vm_block_count(vm); number++)
        archive_earlier(archive, &vm->earlier_entries[number]);
    for (uint32_t id = 1; id < vm->entities.count; id++)
        archive_earlier_counts(archive, vm->entities.at[id]);
}

/* Null if that entity is none. */
static struct storage *storage_with_id(const struct vm *vm, uint32_t id)
{
    return vm->entities.at[id]->class == ROLE_STORAGE ? (struct storage *)vm->entities.at[id]
                                                      : NULL;
}

/* Without the section, only a maximum above the capacity tells that the capacity was larger. */
static void assume_capacity(struct vm *vm, struct storage *storage)
{
    storage->offered_until = vm->period_start;
    if (storage->level.most <= storage->capacity || vm->generator.kind == GENERATOR_CLASSIC)
        return;
    storage->offered = fmax(level_area(&storage->level, vm->clock),
                            (double)storage->capacity * vm_period_length(vm));
    storage->offered_until = vm->clock;
    vm_note(
        vm,
        "warning: version 0.1.0 saved this run, without the earlier capacity of %s; until the next "
        "RESET its utilisation is an estimate",
        entity_phrase(vm, &storage->entity).text);
}

void archive_capacities(struct archive *archive)
{
    struct vm *vm = archive->vm;
    bool has_changes = false;

    for (uint32_t id = 1; id < vm->entities.count; id++) {
        const struct storage *storage = storage_with_id(vm, id);

        has_changes |=
            storage && (!storage_is_steady(vm, storage) || storage->level.most > storage->capacity);
    }
    has_changes = archive_has_section(archive, has_changes);
    for (uint32_t id = 1; id < vm->entities.count; id++) {
        struct storage *storage = storage_with_id(vm, id);

        if (storage && has_changes) {
            storage->offered = archive_time(archive, storage->offered, 0, INFINITY);
            storage->offered_until =
                archive_time(archive, storage->offered_until, vm->period_start, vm->clock);
        } else if (storage && archive->in) {
            assume_capacity(vm, storage);
        }
    }
}
