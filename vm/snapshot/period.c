/* What a warm-up and changes of capacity add to the statistics of a measurement period. */
#include "vm/core/fault.h"
#include "vm/core/scheduler/warmup.h"
#include "vm/entities/statistics.h"
#include "vm/snapshot/archive.h"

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

static bool runs_on_through_warmup(enum sna sna)
{
    return sna == SNA_C1 || sna == SNA_N || sna == SNA_FC || sna == SNA_QC || sna == SNA_QZ ||
           sna == SNA_SC || sna == SNA_CC || sna == SNA_TC;
}

static bool reads_counts(const struct vm *vm)
{
    FOR_EACH (instruction, &vm->program.code) {
        if (instruction->opcode == OP_SNA && runs_on_through_warmup(instruction->kind))
            return true;
    }
    FOR_EACH (operand, &vm->program.operands) {
        if (operand->kind == OPERAND_SNA_CLASS && runs_on_through_warmup(operand->word))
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
