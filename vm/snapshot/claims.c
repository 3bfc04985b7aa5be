/* What transactions own and belong to. They are named by their place in the file, which on
 * restoring is their index. */
#include <stdlib.h>

#include "vm/core/chains/membership.h"
#include "vm/entities/facility.h"
#include "vm/snapshot/archive.h"

/* Slot 0 for none. */
static struct xact *archive_reference(struct archive *archive, uint32_t index)
{
    struct vm *vm = archive->vm;
    uint32_t ordinal = archive_index(archive, archive->in ? 0 : archive->ordinals[index],
                                     vm->xacts.slots.count, "transaction");

    return xact_at(vm, archive->in ? ordinal : index);
}

static void archive_owner(struct archive *archive, struct facility *facility)
{
    struct xact *owner = archive_reference(archive, facility->owner);

    facility->owner = xact_index(archive->vm, owner);
    if (!facility->owner)
        return;
    facility->owner_came_by_preempt = archive_bool(archive, facility->owner_came_by_preempt);
    archive_require(archive, owner->owned < MOST_OWNED, "a transaction owns too many facilities");
    if (archive->in && ++owner->owned == MOST_OWNED)
        scheduler_end_plainness(archive->vm);
}

/* Memberships are restored in the order in which a transaction keeps them, so each is added at the
 * head of its list in O(1). */
static struct membership *restore_membership(struct archive *archive, struct xact *xact,
                                             enum membership_kind kind, struct entity *entity)
{
    struct vm *vm = archive->vm;

    archive_require(archive,
                    xact->place != PLACE_FREE &&
                        membership_key(kind, entity->id) > membership_key_at(vm, xact->memberships),
                    "a membership is repeated, or has no transaction");
    return membership_at(vm, membership_begin(vm, xact, kind, entity));
}

struct stamp {
    uint32_t queue, ordinal, membership;
};

static int compare_stamps(const void *left, const void *right)
{
    const struct stamp *a = left, *b = right;

    if (a->ordinal != b->ordinal)
        return a->ordinal < b->ordinal ? -1 : 1;
    return (a->queue > b->queue) - (a->queue < b->queue);
}

static void archive_queue_stamps(struct archive *archive)
{
    struct vm *vm = archive->vm;
    VECTOR(struct stamp) stamps = { 0 };

    for (uint32_t index = 1; !archive->in && index < vm->xacts.slots.count; index++) {
        for (uint32_t at = xact_at(vm, index)->memberships; at;
             at = membership_at(vm, at)->sibling) {
            struct stamp stamp = { membership_at(vm, at)->entity, archive->ordinals[index], at };

            if (membership_at(vm, at)->kind == MEMBER_OF_QUEUE)
                vector_push(archive->out->memory, &stamps, stamp);
        }
    }
    if (stamps.count)
        qsort(stamps.at, stamps.count, sizeof *stamps.at, compare_stamps);

    uint32_t count = archive_count(archive, stamps.count, "queue entries");
    for (uint32_t i = 0; i < count; i++) {
        struct membership *stamp = membership_at(vm, stamps.at ? stamps.at[i].membership : 0);
        struct xact *xact = archive_reference(archive, stamp->xact);
        struct entity *queue =
            archive_entity(archive, vm->entities.at[stamp->entity], ROLE_QUEUE, false);

        if (archive->in)
            stamp = restore_membership(archive, xact, MEMBER_OF_QUEUE, queue);
        stamp->units = archive_amount(archive, stamp->units, 0, INT64_MAX, "a number of units");
        stamp->queued_at = archive_time(archive, stamp->queued_at, 0, vm->clock);
    }
}

static void archive_roster(struct archive *archive, struct entity *entity,
                           enum membership_kind kind)
{
    const struct roster *roster = entity_roster(entity, kind);
    uint32_t count = archive_count(archive, roster->count, "members");

    for (uint32_t at = roster->first; count--;) {
        struct membership *membership = membership_at(archive->vm, at);
        struct xact *xact = archive_reference(archive, membership->xact);

        if (archive->in)
            membership = restore_membership(archive, xact, kind, entity);
        if (kind == MEMBER_OF_INTERRUPT) {
            membership->continues = archive_bool(archive, membership->continues);
            membership->came_by_preempt = archive_bool(archive, membership->came_by_preempt);
            xact->flags |= XACT_PREEMPTED;
        } else if (kind == MEMBER_OF_REMOVED) {
            membership->is_on_record = !count && archive_bool(archive, membership->is_on_record);
        } else if (kind == MEMBER_OF_RETRY) {
            entity->has_sleepers |= xact->place == PLACE_RETRY;
            xact->flags |= XACT_RETRYING;
        }
        at = membership->behind;
    }
}

void archive_claims(struct archive *archive)
{
    struct vm *vm = archive->vm;

    archive_queue_stamps(archive);
    for (uint32_t id = 1; id < vm->entities.count; id++)
        archive_roster(archive, vm->entities.at[id], MEMBER_OF_RETRY);
    for (uint32_t id = 1; id < vm->entities.count; id++) {
        if (vm->entities.at[id]->class == ROLE_FACILITY) {
            archive_owner(archive, (struct facility *)vm->entities.at[id]);
            archive_roster(archive, vm->entities.at[id], MEMBER_OF_INTERRUPT);
        }
    }
    for (uint32_t id = 1; id < vm->entities.count; id++) {
        if (vm->entities.at[id]->class == ROLE_GROUP)
            archive_roster(archive, vm->entities.at[id], MEMBER_OF_GROUP);
    }
}

void archive_removed_owners(struct archive *archive)
{
    struct vm *vm = archive->vm;
    bool has_any = false;

    for (uint32_t id = 1; id < vm->entities.count; id++) {
        const struct facility *facility = (const struct facility *)vm->entities.at[id];

        has_any |= facility->entity.class == ROLE_FACILITY && facility->removed.count;
    }
    if (!archive_has_section(archive, has_any))
        return;
    for (uint32_t id = 1; id < vm->entities.count; id++) {
        if (vm->entities.at[id]->class == ROLE_FACILITY)
            archive_roster(archive, vm->entities.at[id], MEMBER_OF_REMOVED);
    }
}
