#include "vm/model/resources.h"

#include "vm/state/scan.h"
#include "vm/state/xact.h"

void facility_oust_owner(struct vm *vm, struct facility *facility, bool keeps_claim)
{
    struct xact *owner = xact_at(vm, facility->owner);

    if (keeps_claim) {
        uint32_t claim = membership_begin(vm, owner, MEMBER_OF_INTERRUPT, &facility->entity);

        membership_at(vm, claim)->came_by_preempt = facility->owner_came_by_preempt;
        owner->flags |= XACT_PREEMPTED;
    }
    facility_vacate(vm, facility, owner);
}

uint32_t facility_removal(const struct vm *vm, const struct facility *facility,
                          const struct xact *xact)
{
    return facility->removed.first ? membership_find(vm, xact, MEMBER_OF_REMOVED, &facility->entity)
                                   : 0;
}

/* Only the last to be removed can be on record. Membership 0 never is. */
static struct membership *last_removal(const struct vm *vm, const struct facility *facility)
{
    return membership_at(vm, facility->removed.last);
}

bool facility_is_owned_on_record(const struct vm *vm, const struct facility *facility)
{
    return last_removal(vm, facility)->is_on_record &&
           last_removal(vm, facility)->xact == facility->owner;
}

void facility_clear_record(struct vm *vm, struct facility *facility)
{
    last_removal(vm, facility)->is_on_record = false;
}

void facility_remove_owner(struct vm *vm, struct facility *facility)
{
    struct xact *owner = xact_at(vm, facility->owner);
    uint32_t removal = facility_removal(vm, facility, owner);

    facility_clear_record(vm, facility);
    if (removal)
        membership_end(vm, removal);
    removal = membership_begin(vm, owner, MEMBER_OF_REMOVED, &facility->entity);
    membership_at(vm, removal)->is_on_record =
        vm->generator.kind == GENERATOR_CLASSIC && vm->traits->lets_claims_lapse;
    facility_vacate(vm, facility, owner);
}

void facility_reopen(struct vm *vm, struct facility *facility)
{
    const struct membership *removal = last_removal(vm, facility);

    if (!removal->is_on_record) {
        facility_hand_over(vm, facility);
        return;
    }
    facility_check_new_owner(vm, xact_at(vm, removal->xact));
    facility_install(vm, facility, xact_ref_at(vm, removal->xact), false);
}

void facility_end_claim(struct vm *vm, uint32_t membership)
{
    struct xact *xact = membership_xact(vm, membership);

    membership_end(vm, membership);
    if (membership_of_kind(vm, xact, MEMBER_OF_INTERRUPT))
        return;
    xact_clear_flag(xact, XACT_PREEMPTED);
    if (xact->place == PLACE_FROZEN)
        events_schedule(vm, xact_ref_of(vm, xact), events_time_after(vm, xact->remaining));
    else if (xact->place == PLACE_HELD)
        events_ready(vm, xact);
}

/* While the facility is unavailable, only those that FUNAVAIL let continue may take it. */
static bool grant_to_first(struct vm *vm, struct facility *facility, struct chain *chain)
{
    uint32_t waiter = chain->first;

    while (waiter && facility->unavailable && !(xact_at(vm, waiter)->flags & XACT_CONTINUES))
        waiter = xact_at(vm, waiter)->behind;
    if (!waiter)
        return false;

    struct xact *heir = xact_at(vm, waiter);
    facility_check_new_owner(vm, heir);
    chain_remove(vm, chain, heir);
    facility_capture(vm, facility, xact_ref_of(vm, heir), admit(vm, heir)->verb == BLOCK_PREEMPT);
    return true;
}

static bool restore_latest(struct vm *vm, struct facility *facility)
{
    uint32_t claim = facility->interrupt.last;

    while (claim && facility->unavailable && !membership_at(vm, claim)->continues)
        claim = membership_at(vm, claim)->ahead;
    if (claim) {
        facility_check_new_owner(vm, membership_xact(vm, claim));
        facility_install(vm, facility, xact_ref_of(vm, membership_xact(vm, claim)),
                         membership_at(vm, claim)->came_by_preempt);
        facility_end_claim(vm, claim);
    }
    return claim;
}

void facility_hand_over(struct vm *vm, struct facility *facility)
{
    if (facility->unavailable && !facility->has_continuers)
        return;
    if (vm->traits->scans && !facility->unavailable) {
        restore_latest(vm, facility);
        scan_offer(vm, &facility->entity);
        return;
    }
    if (!grant_to_first(vm, facility, &facility->pending) && !restore_latest(vm, facility))
        grant_to_first(vm, facility, &facility->delay);
}

static void grant(struct vm *vm, struct storage *storage, struct xact *waiter, int64_t units)
{
    level_raise(vm, &storage->level, units);
    chain_remove(vm, &storage->delay, waiter);
    storage_forget_demand(vm, waiter);
    admit(vm, waiter);
}

void storage_serve(struct vm *vm, struct storage *storage, int64_t least)
{
    if (vm->traits->scans) {
        scan_offer(vm, &storage->entity);
        return;
    }
    while (!storage->unavailable && storage_free_units(storage) >= least) {
        double too_many = (double)storage_free_units(storage) + 1;
        uint32_t fitting = chain_first_below(vm, &storage->delay, WEIGHT_DEMAND, too_many);

        if (!fitting)
            return;
        grant(vm, storage, xact_at(vm, fitting), xact_demand(vm, xact_at(vm, fitting)));
    }
}

static void sum_capacity(const struct vm *vm, struct storage *storage)
{
    storage->offered = storage_capacity_area(vm, storage);
    storage->offered_until = vm->clock;
}

void storage_set_capacity(struct vm *vm, struct storage *storage, int64_t capacity)
{
    if (capacity != storage->capacity)
        sum_capacity(vm, storage);
    storage->capacity = capacity;
    storage_set_quick_floor(storage);
    storage_serve(vm, storage, 1);
    entity_changed(vm, &storage->entity);
}

void storage_take_back(struct vm *vm, struct storage *storage, int64_t units)
{
    if (UNLIKELY(storage->level.content > storage->capacity))
        sum_capacity(vm, storage);
    level_lower(vm, &storage->level, units);
    if (storage->level.content < storage->least)
        storage->least = storage->level.content;
    storage_set_quick_floor(storage);
    if (storage->delay.first)
        storage_serve(vm, storage, 1);
    entity_changed(vm, &storage->entity);
}
