#include "vm/core/chains/membership.h"

#include "vm/core/chains/retry.h"

uint32_t membership_of_kind(const struct vm *vm, const struct xact *xact, enum membership_kind kind)
{
    uint32_t index = xact->memberships;

    while (index && membership_at(vm, index)->kind != kind)
        index = membership_at(vm, index)->sibling;
    return index;
}

struct roster *entity_roster(struct entity *entity, enum membership_kind kind)
{
    if (kind == MEMBER_OF_INTERRUPT)
        return &((struct facility *)entity)->interrupt;
    if (kind == MEMBER_OF_REMOVED)
        return &((struct facility *)entity)->removed;
    return kind == MEMBER_OF_GROUP ? &((struct group *)entity)->members : &entity->retry;
}

static bool watches_block(const struct entity *entity, enum membership_kind kind)
{
    return kind == MEMBER_OF_RETRY && entity->class == ROLE_BLOCK && entity->number;
}

uint32_t membership_begin(struct vm *vm, struct xact *xact, enum membership_kind kind,
                          struct entity *entity)
{
    uint32_t index = vm->xacts.first_free_membership;

    if (index) {
        vm->xacts.first_free_membership = membership_at(vm, index)->sibling;
    } else {
        vector_reserve(&vm->memory, &vm->xacts.memberships, 1);
        index = vm->xacts.memberships.count++;
    }

    scheduler_end_plainness(vm);

    uint32_t *link = &xact->memberships;
    while (membership_key_at(vm, *link) > membership_key(kind, entity->id))
        link = &membership_at(vm, *link)->sibling;

    struct membership *membership = membership_at(vm, index);
    *membership = (struct membership){
        .xact = xact_index(vm, xact),
        .entity = entity->id,
        .sibling = *link,
        .kind = (uint8_t)kind,
    };
    *link = index;

    if (kind != MEMBER_OF_QUEUE) {
        struct roster *roster = entity_roster(entity, kind);

        membership->ahead = roster->last;
        *(roster->last ? &membership_at(vm, roster->last)->behind : &roster->first) = index;
        roster->last = index;
        roster->count++;
    }
    if (watches_block(entity, kind) && !vm->block_watchers++)
        scheduler_interrupt(vm);
    return index;
}

void membership_end(struct vm *vm, uint32_t index)
{
    struct membership *membership = membership_at(vm, index);
    struct entity *entity = vm->entities.at[membership->entity];

    if (membership->kind != MEMBER_OF_QUEUE) {
        struct roster *roster = entity_roster(entity, membership->kind);
        uint32_t ahead = membership->ahead, behind = membership->behind;

        *(ahead ? &membership_at(vm, ahead)->behind : &roster->first) = behind;
        *(behind ? &membership_at(vm, behind)->ahead : &roster->last) = ahead;
        roster->count--;
    }
    vm->block_watchers -= watches_block(entity, membership->kind);

    uint32_t *link = &xact_at(vm, membership->xact)->memberships;
    while (*link != index)
        link = &membership_at(vm, *link)->sibling;
    *link = membership->sibling;
    membership->sibling = vm->xacts.first_free_membership;
    vm->xacts.first_free_membership = index;
    if (membership->kind == MEMBER_OF_GROUP)
        entity_changed(vm, entity);
}
