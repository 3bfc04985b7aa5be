#include "vm/core/scheduler/movement.h"

#include "vm/core/chains/chain.h"
#include "vm/core/chains/membership.h"
#include "vm/core/evaluator/arithmetic.h"
#include "vm/core/parameters.h"
#include "vm/core/scheduler/observe.h"
#include "vm/entities/facility.h"
#include "vm/entities/meeting.h"
#include "vm/entities/storage.h"
#include "vm/entities/user_chain.h"

struct block *admit(struct vm *vm, struct xact *waiter)
{
    struct block *entered = &vm->blocks[waiter->next_block];
    struct sighting before = observe_before(waiter);

    /* One that waits in an EXECUTE has been counted into it already. */
    if (waiter->flags & XACT_INSIDE)
        entered = &vm->blocks[record_at(vm, waiter->record)->executed];
    xact_clear_flag(waiter, XACT_INSIDE | XACT_CONTINUES);
    entered->entries++;
    vm->fuel--;
    move_waiter(vm, waiter);
    agenda_ready(vm, waiter);
    observe_admission(vm, before, entered->number);
    return entered;
}

struct chain *chain_holding(const struct vm *vm, const struct xact *xact)
{
    if (xact->place == PLACE_MEETING)
        return &meeting_at(vm, xact->waits_on)->members;
    if (xact->place == PLACE_USER_CHAIN)
        return &((struct user_chain *)vm->entities.at[xact->waits_on])->members;
    if (xact->place == PLACE_PENDING)
        return &((struct facility *)vm->entities.at[xact->waits_on])->pending;
    if (xact->place != PLACE_DELAY)
        return NULL;

    struct entity *entity = vm->entities.at[xact->waits_on];
    return entity->class == ROLE_STORAGE ? &((struct storage *)entity)->delay
                                         : &((struct facility *)entity)->delay;
}

void interrupt_advance(struct vm *vm, struct xact *xact, const struct parameter *parameter)
{
    if (xact->place == PLACE_FUTURE)
        agenda_cancel(vm, xact);
    if (xact->place == PLACE_FROZEN && parameter)
        parameter_write(vm, xact, parameter, dialect_value(vm, real_value(xact->remaining)));
}

static void stop_waiting(struct vm *vm, struct xact *xact)
{
    switch (xact->place) {
    case PLACE_FUTURE:
        agenda_cancel(vm, xact);
        break;
    case PLACE_DELAY:
    case PLACE_PENDING:
        chain_remove(vm, chain_holding(vm, xact), xact);
        storage_forget_demand(vm, xact);
        break;
    case PLACE_USER_CHAIN:
        user_chain_remove(vm, (struct user_chain *)vm->entities.at[xact->waits_on], xact);
        break;
    case PLACE_MEETING:
        meeting_abandon(vm, xact);
        break;
    default:
        break;
    }
}

void displace(struct vm *vm, struct xact *xact, const struct block *destination)
{
    retry_leave(vm, xact);
    stop_waiting(vm, xact);
    xact_clear_flag(xact, XACT_INSIDE | XACT_CONTINUES);
    xact->next_block = destination->number;
    if (!xact->block) /* it has come before its time */
        xact->mark = vm->clock;
    if (xact->place != PLACE_ACTIVE && xact->place != PLACE_CURRENT && xact->place < PLACE_WOKEN)
        agenda_ready(vm, xact);
}

void xact_check_destructible(struct vm *vm, const struct xact *xact)
{
    uint32_t interrupt = membership_of_kind(vm, xact, MEMBER_OF_INTERRUPT);

    /* GPSS World's manual forbids this, but the program lets the claims lapse. */
    if (interrupt && !vm->traits->lets_claims_lapse)
        fault(vm,
              "cannot destroy a transaction that is preempted from %s; RELEASE or RETURN it "
              "first, or preempt with RE",
              entity_phrase(vm, vm->entities.at[membership_at(vm, interrupt)->entity]).text);
    for (uint32_t id = 1; xact->owned && id < vm->entities.count; id++) {
        const struct facility *facility = (const struct facility *)vm->entities.at[id];

        if (facility->entity.class == ROLE_FACILITY && facility->owner == xact_index(vm, xact) &&
            !facility_is_owned_on_record(vm, facility))
            fault(vm, "cannot destroy a transaction that owns %s; RELEASE or RETURN it first",
                  entity_phrase(vm, &facility->entity).text);
    }
}

void xact_end_memberships(struct vm *vm, struct xact *xact)
{
    while (xact->memberships) {
        struct membership ended = *membership_at(vm, xact->memberships);
        struct facility *facility = (struct facility *)vm->entities.at[ended.entity];
        bool owns = ended.is_on_record && facility->owner == ended.xact;

        membership_end(vm, xact->memberships);
        if (owns) {
            facility_vacate(vm, facility, xact);
            facility_hand_over(vm, facility);
        }
        if (owns || ended.kind == MEMBER_OF_INTERRUPT)
            entity_changed(vm, &facility->entity);
    }
}

/* The pending chain holds those refused by PREEMPT with PR, so its first has the best chance. */
static ALWAYS_INLINE void offer_facility(struct vm *vm, struct facility *facility)
{
    if (facility->unavailable)
        return;
    if (!facility->owner && facility->delay.first)
        scan_bring_back(vm, &facility->delay, facility->delay.first);
    if (UNLIKELY(facility->pending.first) &&
        (!facility->owner ||
         xact_at(vm, facility->pending.first)->priority > xact_at(vm, facility->owner)->priority))
        scan_bring_back(vm, &facility->pending, facility->pending.first);
}

static ALWAYS_INLINE void offer_storage(struct vm *vm, struct storage *storage)
{
    int64_t room = storage_free_units(storage);

    if (storage->unavailable || !storage->delay.first ||
        (!room && xact_demand(vm, xact_at(vm, storage->delay.first))))
        return;

    uint32_t fitting = chain_first_below(vm, &storage->delay, WEIGHT_DEMAND, (double)room + 1);
    if (fitting)
        scan_bring_back(vm, &storage->delay, fitting);
}

void scan_offer(struct vm *vm, struct entity *entity)
{
    if (entity->class == ROLE_FACILITY)
        offer_facility(vm, (struct facility *)entity);
    else if (entity->class == ROLE_STORAGE)
        offer_storage(vm, (struct storage *)entity);
}

void scan_reprioritise(struct vm *vm, struct xact *xact, bool has_fallen)
{
    xact->turn = vm->scan.next_turn++;
    if (!has_fallen || !xact->owned || !vm->scan.has_priority_preempts)
        return;
    /* As an owner, it may now be outranked. */
    for (uint32_t id = 1; id < vm->entities.count; id++) {
        if (vm->entities.at[id]->class == ROLE_FACILITY &&
            ((struct facility *)vm->entities.at[id])->owner == xact_index(vm, xact))
            scan_offer(vm, vm->entities.at[id]);
    }
}
