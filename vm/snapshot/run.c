/* The options, the place in the commands, the names and the blocks. */
#include <float.h>

#include "vm/core/chains/agenda.h"
#include "vm/core/commands/commands.h"
#include "vm/core/evaluator/names.h"
#include "vm/core/load.h"
#include "vm/snapshot/archive.h"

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
        struct lost_delays *lost = agenda_lost_delays(vm, number);

        lost->count = archive_counter(archive, lost->count);
        lost->entries = archive_counter(archive, lost->entries);
    }
}
