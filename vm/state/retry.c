#include "vm/state/retry.h"

#include "vm/state/entity.h"
#include "vm/state/events.h"
#include "vm/state/fault.h"
#include "vm/state/scan.h"
#include "vm/state/xact.h"

void retry_wake(struct vm *vm, struct entity *entity)
{
    for (uint32_t at = entity->retry.first; at; at = membership_at(vm, at)->behind) {
        struct xact *xact = membership_xact(vm, at);

        if (xact->place != PLACE_RETRY)
            continue;
        if (vm->traits->scans)
            scan_wake(vm, xact);
        else
            events_ready(vm, xact);
    }
    entity->has_sleepers = false;
}

void retry_wake_all(struct vm *vm)
{
    for (uint32_t id = 1; vm->xacts.memberships.count > 1 && id < vm->entities.count; id++)
        entity_changed(vm, vm->entities.at[id]);
}

void retry_block_changed(struct vm *vm, uint32_t number)
{
    struct entity *block = number ? entity_lookup(vm, ROLE_BLOCK, number) : NULL;

    if (block)
        entity_changed(vm, block);
}

void retry_record(struct vm *vm, struct entity *entity)
{
    if (entity->is_consulted)
        return;
    vector_push(&vm->memory, &vm->consulted, entity);
    entity->is_consulted = true;
}

void retry_sleep(struct vm *vm, struct xact *xact)
{
    if (!vm->consulted.count && vm->traits->retries_anything)
        retry_record(vm, vm->clock_entity);
    if (!vm->consulted.count)
        fault(vm, "the transaction would wait for ever, as the condition reads no entity whose "
                  "change could wake it; give the block an exit for when it fails");

    for (uint32_t at = xact->memberships; at; at = membership_at(vm, at)->sibling) {
        if (membership_at(vm, at)->kind == MEMBER_OF_RETRY) {
            struct entity *entity = vm->entities.at[membership_at(vm, at)->entity];
            entity->has_sleepers = true;
            entity->is_consulted = false;
        }
    }
    FOR_EACH (consulted, &vm->consulted) {
        if ((*consulted)->is_consulted)
            membership_begin(vm, xact, MEMBER_OF_RETRY, *consulted);
        (*consulted)->has_sleepers = true;
    }
    if (vm->clock_entity->has_sleepers)
        scheduler_distrust_clock(vm);
    xact->flags |= XACT_RETRYING;
    xact->place = PLACE_RETRY;
}

void retry_leave_all(struct vm *vm, struct xact *xact)
{
    for (uint32_t at = xact->memberships, next; at; at = next) {
        next = membership_at(vm, at)->sibling;
        if (membership_at(vm, at)->kind == MEMBER_OF_RETRY)
            membership_end(vm, at);
    }
    xact_clear_flag(xact, XACT_RETRYING);
}
