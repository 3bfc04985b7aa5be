/* GPSS/H's places on the current events chain. Other dialects write nothing here. */
#include "vm/core/scheduler/scan.h"
#include "vm/blocks/handlers.h"
#include "vm/core/parameters.h"
#include "vm/snapshot/archive.h"

static uint64_t archive_turn(struct archive *archive, uint64_t turn)
{
    return archive_unsigned(archive, turn, 0, archive->vm->scan.next_turn, "a turn");
}

static uint32_t archive_origin(struct archive *archive, uint32_t entity)
{
    return archive_index(archive, entity, archive->vm->entities.count, "entity");
}

void archive_standing(struct archive *archive, struct xact *xact)
{
    struct vm *vm = archive->vm;

    archive_require(archive, vm->traits->rescans || xact->place < PLACE_WOKEN,
                    "a transaction is in a place that its dialect lacks");
    if (!vm->traits->rescans)
        return;
    if (xact->place == PLACE_DELAY || xact->place == PLACE_PENDING) {
        uint64_t turn = archive_turn(archive, record_at(vm, xact->record)->turn);
        record_for_writing(vm, xact)->turn = turn;
    } else if (xact->place != PLACE_FROZEN && xact->place != PLACE_HELD) {
        xact->turn = archive_turn(archive, xact->turn);
    }
    if (xact->place < PLACE_WOKEN)
        return;
    xact->waits_on = archive_origin(archive, xact->waits_on);
    if (archive->in)
        scan_enlist(vm, handle_of(vm, xact));
}

void archive_scan(struct archive *archive)
{
    struct vm *vm = archive->vm;
    struct scan *scan = &vm->scan;

    if (!vm->traits->rescans)
        return;
    scan->next_turn = (uint64_t)archive_counter(archive, (int64_t)scan->next_turn);
    scan->origin = archive_origin(archive, scan->origin);
    scan->restarts = archive_bool(archive, scan->restarts);
    for (uint32_t number = 1; number <= vm_block_count(vm); number++) {
        struct block *block = &vm->blocks[number];

        if (scan_may_hold_back(vm, block))
            block->is_held_back = archive_bool(archive, block->is_held_back);
    }
}
