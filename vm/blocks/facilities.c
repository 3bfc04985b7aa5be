#include <inttypes.h>

#include "vm/blocks/handlers.h"
#include "vm/core/chains/membership.h"
#include "vm/entities/facility.h"

static struct block *capture(struct vm *vm, struct xact *xact, struct block *block,
                             struct facility *facility, bool by_preempt)
{
    facility_check_new_owner(vm, xact);
    facility_capture(vm, facility, handle_of(vm, xact), by_preempt);
    entity_changed(vm, &facility->entity);
    return pass(vm, xact, block);
}

static struct block *wait_for(struct vm *vm, struct xact *xact, struct facility *facility,
                              enum place place)
{
    if (UNLIKELY(xact->owned == MOST_OWNED)) /* handing over is then an error */
        scheduler_end_plainness(vm);
    if (refuse_entry(vm, xact, &facility->entity))
        wait_on_chain(vm, xact, place, &facility->entity,
                      place == PLACE_DELAY ? &facility->delay : &facility->pending);
    return NULL;
}

static void check_no_claim(struct vm *vm, const struct xact *xact, const struct facility *facility)
{
    bool owns =
        facility->owner == xact_index(vm, xact) && !facility_is_owned_on_record(vm, facility);

    if (owns || (xact->flags & XACT_PREEMPTED &&
                 membership_find(vm, xact, MEMBER_OF_INTERRUPT, &facility->entity)))
        fault(vm, "cannot take %s: this transaction %s", entity_phrase(vm, &facility->entity).text,
              owns ? "already owns it" : "is preempted from it");
}

/* SEIZE A
 * Waits: on the delay chain, while the facility is owned or unavailable.
 * Errors: the transaction owns it, or is preempted from it. */
struct block *block_seize(struct vm *vm, struct xact *xact, struct block *block)
{
    struct facility *facility = term_entity(vm, &block->terms[A], ROLE_FACILITY);

    if (xact_has_claims(xact))
        check_no_claim(vm, xact, facility);
    if (facility_is_free(facility))
        return capture(vm, xact, block, facility, false);
    return wait_for(vm, xact, facility, PLACE_DELAY);
}

static void release_claim(struct vm *vm, const struct xact *xact, struct facility *facility)
{
    uint32_t claim = membership_find(vm, xact, MEMBER_OF_INTERRUPT, &facility->entity);

    if (claim)
        facility_end_claim(vm, claim);
    else if (facility_removal(vm, facility, xact))
        return;
    else if (facility->owner)
        fault(vm,
              "cannot give up %s: this transaction does not own it; transaction %" PRId64 " does",
              entity_phrase(vm, &facility->entity).text, xact_at(vm, facility->owner)->number);
    else
        fault(vm, "cannot give up %s: it is idle, so this transaction does not own it",
              entity_phrase(vm, &facility->entity).text);
}

/* RELEASE A, RETURN A
 * The facility passes to the next claimant at once. One preempted from it drops its claim.
 * Waits: never.  Errors: the transaction neither owns it, nor is preempted from it, nor is an
 * owner that FUNAVAIL has removed. */
struct block *block_release(struct vm *vm, struct xact *xact, struct block *block)
{
    struct facility *facility = term_entity(vm, &block->terms[A], ROLE_FACILITY);

    if (facility->owner == xact_index(vm, xact)) {
        facility_vacate(vm, facility, xact);
        facility_hand_over(vm, facility);
    } else {
        release_claim(vm, xact, facility);
    }

    uint32_t removal = facility_removal(vm, facility, xact);
    if (removal)
        membership_end(vm, removal);
    entity_changed(vm, &facility->entity);
    return pass(vm, xact, block);
}

/* Null if the operand is omitted. */
static struct block *exit_for_others(struct vm *vm, struct term *term)
{
    return term_is_given(term) ? term_block(vm, term) : NULL;
}

static void require_exit(struct vm *vm, const struct term *terms, int option, int exit)
{
    if (terms[option].keyword == KEYWORD_RE && !term_is_given(&terms[exit]))
        fault(vm, "RE in operand %c needs a destination block in operand %c", 'A' + option,
              'A' + exit);
}

/* Operands C and D mean the same in PREEMPT and FUNAVAIL. */
static void disturb_owner(struct vm *vm, struct facility *facility, struct term *terms,
                          bool by_funavail)
{
    enum keyword option = terms[by_funavail ? B : E].keyword;
    struct xact *owner = xact_at(vm, facility->owner);
    const struct block *exit = exit_for_others(vm, &terms[C]);
    const struct parameter *remainder = term_parameter_or_null(vm, &terms[D]);

    if (by_funavail && option == KEYWORD_RE) {
        facility_remove_owner(vm, facility);
    } else if (facility_is_owned_on_record(vm, facility)) { /* it has nothing to lose */
        facility_clear_record(vm, facility);
        facility_oust_owner(vm, facility, false);
        return;
    } else if (option != KEYWORD_CO) {
        facility_oust_owner(vm, facility, option != KEYWORD_RE);
    }
    if (option != KEYWORD_CO || exit)
        interrupt_advance(vm, owner, remainder);
    if (exit)
        displace(vm, owner, exit);
}

/* GPSS/H has no such chains of its own, and uses ours as scan.c needs them. */
static struct block *wait_to_preempt(struct vm *vm, struct xact *xact, struct facility *facility,
                                     bool by_priority)
{
    if (!vm->traits->rescans)
        return wait_for(vm, xact, facility,
                        by_priority || facility->unavailable ? PLACE_DELAY : PLACE_PENDING);
    if (by_priority)
        return wait_for(vm, xact, facility, PLACE_PENDING);
    if (refuse_entry(vm, xact, &facility->entity)) {
        retry_forget(vm);
        retry_record(vm, &facility->entity);
        retry_sleep(vm, xact);
    }
    return NULL;
}

static bool can_preempt(const struct vm *vm, const struct xact *xact,
                        const struct facility *facility, bool by_priority)
{
    if (facility->unavailable || !facility->owner)
        return !facility->unavailable;
    return by_priority ? xact->priority > xact_at(vm, facility->owner)->priority
                       : !facility->interrupt.count;
}

/* PREEMPT A,[PR],[C],[D],[RE]
 * Waits: on the delay chain if the facility is unavailable, or with PR if the owner's priority is
 * not lower; without PR, on the pending chain if someone is preempted from it already.
 * Errors: as SEIZE; RE without C. */
struct block *block_preempt(struct vm *vm, struct xact *xact, struct block *block)
{
    struct term *terms = block->terms;
    struct facility *facility = term_entity(vm, &terms[A], ROLE_FACILITY);
    bool by_priority = terms[B].keyword == KEYWORD_PR;

    require_exit(vm, terms, E, C);
    if (xact_has_claims(xact))
        check_no_claim(vm, xact, facility);
    if (!can_preempt(vm, xact, facility, by_priority))
        return wait_to_preempt(vm, xact, facility, by_priority);
    retry_leave(vm, xact);
    if (facility->owner)
        disturb_owner(vm, facility, terms, false);
    return capture(vm, xact, block, facility, true);
}

static void let_waiters_continue(struct vm *vm, struct facility *facility, bool continues)
{
    const struct chain *chains[] = { &facility->pending, &facility->delay };

    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        for (uint32_t at = chains[i]->first; at; at = xact_at(vm, at)->behind) {
            xact_clear_flag(xact_at(vm, at), XACT_CONTINUES);
            xact_at(vm, at)->flags |= continues ? XACT_CONTINUES : 0;
        }
    }
}

/* FAVAIL A
 * An idle facility passes to its next claimant at once. */
struct block *block_favail(struct vm *vm, struct xact *xact, struct block *block)
{
    struct facility *facility = term_entity(vm, &block->terms[A], ROLE_FACILITY);

    if (!facility->unavailable)
        return pass(vm, xact, block);
    if (facility->has_continuers) {
        let_waiters_continue(vm, facility, false);
        for (uint32_t at = facility->interrupt.first; at; at = membership_at(vm, at)->behind)
            membership_at(vm, at)->continues = false;
    }
    facility->unavailable = facility->has_continuers = false;
    if (!facility->owner) {
        facility_reopen(vm, facility);
    } else {
        facility_clear_record(vm, facility);
        if (vm->traits->rescans)
            scan_offer(vm, &facility->entity);
    }
    entity_changed(vm, &facility->entity);
    return pass(vm, xact, block);
}

/* The first `count` on the interrupt chain, which the owner may just have joined. */
static void disturb_preempted(struct vm *vm, struct facility *facility, struct term *terms,
                              uint32_t count)
{
    enum keyword option = terms[E].keyword;
    const struct block *exit = count ? exit_for_others(vm, &terms[F]) : NULL;

    for (uint32_t claim = facility->interrupt.first, next; count--; claim = next) {
        next = membership_at(vm, claim)->behind;
        membership_at(vm, claim)->continues = option == KEYWORD_CO;
        if (exit)
            displace(vm, membership_xact(vm, claim), exit);
        if (option == KEYWORD_RE)
            facility_end_claim(vm, claim);
    }
}

static void disturb_waiters(struct vm *vm, struct facility *facility, struct term *terms)
{
    if (terms[G].keyword == KEYWORD_CO)
        let_waiters_continue(vm, facility, true);
    while (terms[G].keyword == KEYWORD_RE && (facility->pending.first || facility->delay.first)) {
        uint32_t first = facility->pending.first ? facility->pending.first : facility->delay.first;
        displace(vm, xact_at(vm, first), term_block(vm, &terms[H]));
    }
}

/* FUNAVAIL A,[RE|CO],[C],[D],[RE|CO],[F],[RE|CO],[H]
 * B, C and D treat the owner; E and F those preempted before; G and H those waiting. RE ends their
 * claims, CO lets them use the facility all the same, and the blocks are where they are sent.
 * Waits: never.  Errors: RE in B without C, or in G without H; H without RE. */
struct block *block_funavail(struct vm *vm, struct xact *xact, struct block *block)
{
    struct term *terms = block->terms;
    struct facility *facility = term_entity(vm, &terms[A], ROLE_FACILITY);
    uint32_t preempted_before = facility->interrupt.count;

    require_exit(vm, terms, B, C);
    require_exit(vm, terms, G, H);
    if (term_is_given(&terms[H]) && terms[G].keyword != KEYWORD_RE)
        fault(vm, "a destination block in operand H needs RE in operand G");
    if (facility->unavailable)
        return pass(vm, xact, block);

    enter_to_stay(vm, xact, block); /* it may be among those displaced */
    facility->unavailable = true;
    facility->has_continuers = terms[E].keyword == KEYWORD_CO || terms[G].keyword == KEYWORD_CO;
    if (facility->owner)
        disturb_owner(vm, facility, terms, true);
    disturb_preempted(vm, facility, terms, preempted_before);
    disturb_waiters(vm, facility, terms);
    if (!facility->owner)
        facility_hand_over(vm, facility);
    entity_changed(vm, &facility->entity);
    return own_next_block(vm, xact, block);
}
