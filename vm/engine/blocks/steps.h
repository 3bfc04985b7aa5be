/* The one definition of each common block: what it does once its operands are known.
 *
 * A `do_` step is compiled once for each form (model/policy.h). The block's handler evaluates the
 * operands, and takes the general form. A route has them filled in, and takes a fast form if the
 * `can_` guard shows that no branch of the general one is needed. So a fast form need not tell the
 * VM which transaction and block it is at. Relies on the policy, and on what all handlers share. */
#ifndef VM_ENGINE_BLOCKS_STEPS_H
#define VM_ENGINE_BLOCKS_STEPS_H

#include "vm/engine/blocks/blocks.h"
#include "vm/model/queue.h"

enum outcome { MOVED_ON, STOPPED, DECLINED };

/* A handler takes a step with this mover, and returns what mover_next gives. */
static ALWAYS_INLINE struct mover mover_at(const struct vm *vm, struct xact *xact,
                                           struct block *block)
{
    return (struct mover){ .xact = xact_ref_of(vm, xact), .block = block };
}

static ALWAYS_INLINE struct block *mover_next(const struct mover *mover, enum outcome outcome)
{
    return outcome == MOVED_ON ? mover->block : NULL;
}

/* Enters the block, and makes for another. */
static ALWAYS_INLINE enum outcome mover_go_to(struct vm *vm, struct mover *mover, enum form form,
                                              struct block *next)
{
    count_entry(mover->xact.at, mover->block);
    spend_fuel(vm, mover, form);
    mover->block = next;
    return MOVED_ON;
}

static ALWAYS_INLINE enum outcome mover_pass(struct vm *vm, struct mover *mover, enum form form)
{
    return mover_go_to(vm, mover, form, mover->block + 1);
}

/* The same, for a block that has changed an entity. */
static ALWAYS_INLINE enum outcome mover_pass_changed(struct vm *vm, struct mover *mover,
                                                     enum form form, struct entity *entity)
{
    if (form == FORM_GENERAL)
        entity_changed(vm, entity);
    else if (form == FORM_SCANS)
        vm->scan.restarts = true; /* which scan_run_block does for the general form */
    return mover_pass(vm, mover, form);
}

/* The guard of that. Without an entity no route can be taken. */
static ALWAYS_INLINE bool is_unwatched(const void *entity, enum form form)
{
    return LIKELY(entity &&
                  (form == FORM_SIMPLE || !((const struct entity *)entity)->has_sleepers));
}

/* As refuse_entry. */
static ALWAYS_INLINE bool mover_is_refused(struct vm *vm, struct mover *mover, enum form form,
                                           struct entity *cause)
{
    if (form == FORM_GENERAL)
        return refuse_entry(vm, mover->xact.at, cause);
    mark_refused(mover->xact.at, mover->block);
    return true;
}

/* The guards of wait_on_chain, and of admit for a chain's first member. */

static ALWAYS_INLINE bool can_wait(const struct vm *vm, const struct mover *mover, enum form form,
                                   const struct chain *delay)
{
    return form != FORM_HANDS_OVER ||
           (LIKELY(!delay->index) && !chain_outranks_last(vm, delay, mover->xact.at));
}

static ALWAYS_INLINE bool can_admit(const struct vm *vm, const struct mover *mover, enum form form,
                                    const struct chain *delay)
{
    const struct xact *first = xact_at(vm, delay->first);

    return form == FORM_SIMPLE ||
           LIKELY(first->owned != MOST_OWNED && !delay->index && !(first->flags & XACT_INSIDE) &&
                  first->priority <= mover->xact.at->priority);
}

/* GENERATE. Its handler, which has limits and offsets to evaluate, also ends in generate_plan. */

static ALWAYS_INLINE bool can_generate(const struct vm *vm, const struct mover *mover)
{
    const struct block *block = mover->block;

    return LIKELY(!mover->xact.at->block && vm->xacts.first_free) &&
           (LIKELY(!block->is_limited) ||
            vm->created[block->number] < block->terms[D].constant.integer);
}

static ALWAYS_INLINE enum outcome do_generate(struct vm *vm, struct mover *mover, enum form form,
                                              enum interval_kind kind)
{
    struct block *block = mover->block;

    if (UNLIKELY(block->is_limited))
        vm->created[block->number]++;
    generate_plan(vm, block, block->priority, interval_draw(&block->interval, kind));
    return mover_pass(vm, mover, form);
}

/* ADVANCE */

static ALWAYS_INLINE bool can_advance(const struct mover *mover)
{
    return LIKELY(!(mover->xact.at->flags & XACT_PREEMPTED));
}

static ALWAYS_INLINE enum outcome do_advance(struct vm *vm, struct mover *mover, enum form form,
                                             double delay)
{
    struct xact *xact = mover->xact.at;

    if (form == FORM_GENERAL && delay > 0 && !can_advance(mover)) {
        uint32_t claim = membership_of_kind(vm, xact, MEMBER_OF_INTERRUPT);

        if (refuse_entry(vm, xact, vm->entities.at[membership_at(vm, claim)->entity]))
            xact->place = PLACE_HELD;
        return STOPPED;
    }
    mover_pass(vm, mover, form);
    if (UNLIKELY(delay <= 0))
        return MOVED_ON;
    xact->next_block = xact->block + 1;
    events_schedule(vm, mover->xact, vm->clock + delay);
    return STOPPED;
}

/* TERMINATE */

/* `releasing` is how many facilities it gives up on its way to the block. */
static ALWAYS_INLINE bool can_terminate(const struct vm *vm, const struct mover *mover,
                                        const struct block *block, int releasing)
{
    return LIKELY(mover->xact.at->owned == releasing && !mover->xact.at->memberships &&
                  vm->run.termination_count > block->amount);
}

static ALWAYS_INLINE enum outcome do_terminate(struct vm *vm, struct mover *mover, enum form form,
                                               int64_t amount)
{
    int64_t *count = &vm->run.termination_count;

    if (form == FORM_GENERAL && UNLIKELY(xact_has_claims(mover->xact.at)))
        xact_check_destructible(vm, mover->xact.at);
    *count = form == FORM_GENERAL && *count < INT64_MIN + amount ? INT64_MIN : *count - amount;
    mover_pass(vm, mover, form);
    if (form == FORM_GENERAL && mover->xact.at->memberships)
        xact_end_memberships(vm, mover->xact.at);
    xact_free(vm, mover->xact);
    return STOPPED;
}

/* TRANSFER by chance */

static ALWAYS_INLINE enum outcome do_chance(struct vm *vm, struct mover *mover, enum form form)
{
    struct block *block = mover->block;

    return mover_go_to(vm, mover, form,
                       block->targets[stream_chance(vm->block_stream, block->probability)]);
}

/* SELECT. The search is that of the handler, with a condition that the compiler knows. */

/* NU finds an idle facility, or 0; MIN the shortest queue. */
static ALWAYS_INLINE int64_t selected_number(struct vm *vm, const struct block *block,
                                             enum keyword condition)
{
    static const struct value unused;
    const struct search search = {
        .low = block->low,
        .high = block->high,
        .condition = condition,
        .class = condition == KEYWORD_NU ? ROLE_FACILITY : ROLE_QUEUE,
        .sna = condition == KEYWORD_NU ? 0 : SNA_Q,
        .reference = &unused,
        .is_direct = true,
    };

    return search_run(vm, &search, true).first;
}

static ALWAYS_INLINE enum outcome do_select(struct vm *vm, struct mover *mover, enum form form,
                                            int64_t number)
{
    parameter_put_in_slot(vm, mover->xact.at, mover->block->slot, integer_value(number));
    return mover_pass(vm, mover, form);
}

static ALWAYS_INLINE enum outcome do_select_idle(struct vm *vm, struct mover *mover, enum form form)
{
    int64_t number = selected_number(vm, mover->block, KEYWORD_NU);

    return !number && mover->block->exit ? mover_go_to(vm, mover, form, mover->block->exit)
                                         : do_select(vm, mover, form, number);
}

/* QUEUE and DEPART. The fast forms of these, and of ENTER and LEAVE, are for one unit. */

static ALWAYS_INLINE bool can_queue(const struct vm *vm, const struct mover *mover, enum form form,
                                    const struct queue *queue)
{
    (void)vm;
    return is_unwatched(queue, form) && LIKELY(queue_stamp_is_free(mover->xact.at));
}

static ALWAYS_INLINE enum outcome do_queue(struct vm *vm, struct mover *mover, enum form form,
                                           struct queue *queue, int64_t units)
{
    struct xact *xact = mover->xact.at;

    level_raise(vm, &queue->level, units);
    if (form == FORM_GENERAL && (units != 1 || !queue_stamp_is_free(xact)))
        queue_stamp(vm, queue, xact, units);
    else
        queue_stamp_directly(vm, queue, xact);
    return mover_pass_changed(vm, mover, form, &queue->entity);
}

static ALWAYS_INLINE bool can_depart(const struct vm *vm, const struct mover *mover, enum form form,
                                     const struct queue *queue)
{
    (void)vm;
    return is_unwatched(queue, form) && LIKELY(mover->xact.at->queue == queue->entity.id &&
                                               !queue->first_table && queue->level.content);
}

static ALWAYS_INLINE enum outcome do_depart(struct vm *vm, struct mover *mover, enum form form,
                                            struct queue *queue, int64_t units)
{
    struct xact *xact = mover->xact.at;

    if (form == FORM_GENERAL && UNLIKELY(units > queue->level.content))
        fault_shortage(vm, "DEPART", &queue->entity, units, queue->level.content);
    level_lower(vm, &queue->level, units);
    if (form == FORM_GENERAL && UNLIKELY(xact->queue != queue->entity.id || !units)) {
        queue_leave_other(vm, queue, xact, units);
    } else {
        queue_count_zero_wait(vm, queue, xact->queued_at, units);
        xact->queue = 0;
        if (form == FORM_GENERAL && queue->first_table)
            queue_tabulate(vm, queue, vm->clock - xact->queued_at, units);
    }
    return mover_pass_changed(vm, mover, form, &queue->entity);
}

/* SEIZE and RELEASE */

static ALWAYS_INLINE bool can_seize(const struct vm *vm, const struct mover *mover, enum form form,
                                    const struct facility *facility)
{
    return is_unwatched(facility, form) &&
           LIKELY(form == FORM_SIMPLE ? !mover->xact.at->owned
                                      : !xact_has_claims(mover->xact.at)) &&
           can_wait(vm, mover, form, &facility->delay);
}

static ALWAYS_INLINE enum outcome do_seize(struct vm *vm, struct mover *mover, enum form form,
                                           struct facility *facility)
{
    if (form == FORM_GENERAL && xact_has_claims(mover->xact.at))
        facility_check_no_claim(vm, mover->xact.at, facility);
    if (!facility_is_free(facility)) {
        if (mover_is_refused(vm, mover, form, &facility->entity))
            wait_on_chain(vm, mover->xact, form, PLACE_DELAY, &facility->entity, &facility->delay);
        return STOPPED;
    }
    if (form == FORM_GENERAL)
        facility_check_new_owner(vm, mover->xact.at);
    facility_capture(vm, facility, mover->xact, false);
    return mover_pass_changed(vm, mover, form, &facility->entity);
}

static ALWAYS_INLINE bool can_release(const struct vm *vm, const struct mover *mover,
                                      enum form form, const struct facility *facility)
{
    return is_unwatched(facility, form) && LIKELY(facility->owner == mover->xact.index) &&
           (form == FORM_SIMPLE ||
            LIKELY(!facility->unavailable && !(facility->pending.first | facility->interrupt.first |
                                               facility->removed.first))) &&
           (form == FORM_SCANS || !facility->delay.first ||
            can_admit(vm, mover, form, &facility->delay));
}

/* `heir` is as for admit. */
static ALWAYS_INLINE enum outcome do_release(struct vm *vm, struct mover *mover, enum form form,
                                             struct facility *facility, struct xact_ref *heir)
{
    if (form == FORM_GENERAL && facility->owner != mover->xact.index) {
        facility_drop_claim(vm, mover->xact.at, facility);
    } else {
        facility_vacate(vm, facility, mover->xact.at);
        facility_pass_on(vm, mover, form, facility, heir);
    }

    uint32_t removal = form == FORM_GENERAL ? facility_removal(vm, facility, mover->xact.at) : 0;
    if (removal)
        membership_end(vm, removal);
    return mover_pass_changed(vm, mover, form, &facility->entity);
}

/* ENTER and LEAVE */

static ALWAYS_INLINE bool can_enter(const struct vm *vm, const struct mover *mover, enum form form,
                                    const struct storage *storage)
{
    return is_unwatched(storage, form) && can_wait(vm, mover, form, &storage->delay);
}

static ALWAYS_INLINE enum outcome do_enter(struct vm *vm, struct mover *mover, enum form form,
                                           struct storage *storage, int64_t units)
{
    if (storage_admits(storage, units)) {
        level_raise(vm, &storage->level, units);
        return mover_pass_changed(vm, mover, form, &storage->entity);
    }
    if (form == FORM_GENERAL && units > storage->capacity)
        storage_check_demand(vm, storage, units);
    if (!mover_is_refused(vm, mover, form, &storage->entity))
        return STOPPED;
    if (units != 1)
        record_for_writing(vm, mover->xact.at)->extra_demand = units - 1;
    wait_on_chain(vm, mover->xact, form, PLACE_DELAY, &storage->entity, &storage->delay);
    return STOPPED;
}

static ALWAYS_INLINE bool can_leave(const struct vm *vm, const struct mover *mover, enum form form,
                                    const struct storage *storage)
{
    if (!is_unwatched(storage, form) || UNLIKELY(storage->level.content <= storage->quick_floor))
        return false;
    if (form == FORM_SCANS || !storage->delay.first)
        return true;
    /* The one unit that comes free is just what the first waiter wants. */
    return can_admit(vm, mover, form, &storage->delay) &&
           LIKELY(storage->level.content == storage->capacity && !storage->unavailable &&
                  xact_demand(vm, xact_at(vm, storage->delay.first)) == 1);
}

static ALWAYS_INLINE enum outcome do_leave(struct vm *vm, struct mover *mover, enum form form,
                                           struct storage *storage, int64_t units)
{
    if (form == FORM_GENERAL && UNLIKELY(units > storage->level.content))
        fault_shortage(vm, "LEAVE", &storage->entity, units, storage->level.content);
    if (form == FORM_GENERAL && UNLIKELY(storage->level.content > storage->capacity))
        storage_sum_capacity(vm, storage);
    level_lower(vm, &storage->level, units);
    if (form == FORM_GENERAL) {
        if (storage->level.content < storage->least)
            storage->least = storage->level.content;
        storage_set_quick_floor(storage);
    }
    if (storage->delay.first)
        storage_pass_on(vm, mover, form, storage, 1);
    return mover_pass_changed(vm, mover, form, &storage->entity);
}

#endif
