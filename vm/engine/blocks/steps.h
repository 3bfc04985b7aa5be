/* The routes: the everyday case of the commonest blocks, with their operands filled in.
 *
 * Each is made of the same inline steps as its block's general handler. Its `can_` function makes
 * sure that nothing out of the ordinary can follow: an error, a wake-up, a yield. So its `do_`
 * function need not tell the VM which transaction and block it is at. */
#ifndef VM_ENGINE_BLOCKS_STEPS_H
#define VM_ENGINE_BLOCKS_STEPS_H

#include "vm/engine/blocks/blocks.h"
#include "vm/model/queue.h"
#include "vm/model/resources.h"
#include "vm/state/scan.h"

/* The moving transaction. This lives in registers. */
struct mover {
    struct xact_ref xact;
    struct block *block;
    int64_t fuel;
};

enum outcome { MOVED_ON, STOPPED, DECLINED };
/* PLAIN hands over too, in a run that scheduler_end_plainness has not been called for. */
enum policy { PLAIN, HANDS_OVER, RESCANS };

static ALWAYS_INLINE enum outcome mover_go_to(struct mover *mover, struct block *next)
{
    count_entry(mover->xact.at, mover->block);
    mover->fuel--;
    mover->block = next;
    return MOVED_ON;
}

static ALWAYS_INLINE enum outcome mover_pass(struct mover *mover)
{
    return mover_go_to(mover, mover->block + 1);
}

static ALWAYS_INLINE enum outcome pass_with_change(struct vm *vm, struct mover *mover,
                                                   enum policy policy)
{
    if (policy == RESCANS)
        vm->scan.restarts = true;
    return mover_pass(mover);
}

/* Entities */

static ALWAYS_INLINE void *known_entity(const struct block *block)
{
    if (!block->entity)
        __builtin_unreachable();
    return block->entity;
}

/* The number that the block's parameter holds; negative if that takes more than a look. */
static ALWAYS_INLINE int64_t pointed_number(const struct vm *vm, const struct mover *mover)
{
    struct value number = parameter_in_slot(vm, mover->xact.at, mover->block->slot);

    if (LIKELY(number.type == VALUE_INTEGER))
        return number.integer;
    return number.type == VALUE_REAL && real_fits_integer(number.real) ? (int64_t)number.real : -1;
}

/* Null if there is none, and then no route can be taken. */
static ALWAYS_INLINE void *pointed_entity(const struct vm *vm, const struct mover *mover,
                                          enum role class)
{
    return entity_lookup(vm, class, pointed_number(vm, mover));
}

static ALWAYS_INLINE bool is_unwatched(const void *entity, enum policy policy)
{
    return LIKELY(entity && (policy == PLAIN || !((const struct entity *)entity)->has_sleepers));
}

/* GENERATE, ADVANCE and TERMINATE */

static ALWAYS_INLINE bool can_generate(const struct vm *vm, const struct mover *mover)
{
    const struct block *block = mover->block;

    return LIKELY(!mover->xact.at->block && vm->xacts.first_free) &&
           (LIKELY(!block->is_limited) ||
            vm->created[block->number] < block->terms[D].constant.integer);
}

static ALWAYS_INLINE enum outcome do_generate(struct vm *vm, struct mover *mover,
                                              enum interval_kind kind)
{
    struct block *block = mover->block;

    if (UNLIKELY(block->is_limited))
        vm->created[block->number]++;
    generate_plan(vm, block, block->priority, interval_draw(&block->interval, kind));
    return mover_pass(mover);
}

static ALWAYS_INLINE bool can_advance(const struct mover *mover)
{
    return LIKELY(!(mover->xact.at->flags & XACT_PREEMPTED));
}

static ALWAYS_INLINE enum outcome do_advance(struct vm *vm, struct mover *mover,
                                             enum interval_kind kind)
{
    double delay = interval_draw(&mover->block->interval, kind);

    mover_pass(mover);
    if (UNLIKELY(delay <= 0))
        return MOVED_ON;
    mover->xact.at->next_block = mover->xact.at->block + 1;
    events_schedule(vm, mover->xact, vm->clock + delay);
    return STOPPED;
}

/* `releasing` is how many facilities it gives up on its way to the block. */
static ALWAYS_INLINE bool can_terminate(const struct vm *vm, const struct mover *mover,
                                        const struct block *block, int releasing)
{
    return LIKELY(mover->xact.at->owned == releasing && !mover->xact.at->memberships &&
                  vm->run.termination_count > block->amount);
}

static ALWAYS_INLINE enum outcome do_terminate(struct vm *vm, struct mover *mover)
{
    vm->run.termination_count -= mover->block->amount;
    mover_pass(mover);
    xact_free(vm, mover->xact);
    return STOPPED;
}

/* TRANSFER and SELECT, which always can */

static ALWAYS_INLINE enum outcome do_chance(struct vm *vm, struct mover *mover)
{
    struct block *block = mover->block;

    return mover_go_to(mover, block->targets[stream_chance(vm->block_stream, block->probability)]);
}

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

static ALWAYS_INLINE enum outcome do_select(struct vm *vm, struct mover *mover, int64_t number)
{
    parameter_put_in_slot(vm, mover->xact.at, mover->block->slot, integer_value(number));
    return mover_pass(mover);
}

static ALWAYS_INLINE enum outcome do_select_idle(struct vm *vm, struct mover *mover)
{
    int64_t number = selected_number(vm, mover->block, KEYWORD_NU);

    return !number && mover->block->exit ? mover_go_to(mover, mover->block->exit)
                                         : do_select(vm, mover, number);
}

/* QUEUE and DEPART */

static ALWAYS_INLINE bool can_queue(const struct mover *mover, enum policy policy,
                                    const struct queue *queue)
{
    return is_unwatched(queue, policy) && LIKELY(queue_stamp_is_free(mover->xact.at));
}

static ALWAYS_INLINE enum outcome do_queue(struct vm *vm, struct mover *mover, struct queue *queue)
{
    level_add(vm, &queue->level, 1);
    queue_stamp_directly(vm, queue, mover->xact.at);
    return mover_pass(mover);
}

static ALWAYS_INLINE bool can_depart(const struct mover *mover, enum policy policy,
                                     const struct queue *queue)
{
    return is_unwatched(queue, policy) && LIKELY(mover->xact.at->queue == queue->entity.id &&
                                                 !queue->first_table && queue->level.content);
}

static ALWAYS_INLINE enum outcome do_depart(struct vm *vm, struct mover *mover, struct queue *queue)
{
    level_lower(vm, &queue->level, 1);
    queue_count_zero_wait(vm, queue, mover->xact.at->queued_at, 1);
    mover->xact.at->queue = 0;
    return mover_pass(mover);
}

/* Delay chains */

static ALWAYS_INLINE bool can_wait(const struct vm *vm, const struct mover *mover,
                                   enum policy policy, const struct chain *delay)
{
    return policy != HANDS_OVER ||
           (LIKELY(!delay->index) && !chain_outranks_last(vm, delay, mover->xact.at));
}

static ALWAYS_INLINE enum outcome do_wait(struct vm *vm, struct mover *mover, enum policy policy,
                                          const struct entity *entity, struct chain *delay)
{
    mark_refused(mover->xact.at, mover->block);
    xact_wait_on(mover->xact.at, PLACE_DELAY, entity);
    if (policy == RESCANS)
        scan_wait(vm, mover->xact.at, delay);
    else
        chain_link(vm, delay, mover->xact, 0);
    return STOPPED;
}

/* The chain has a first member. */
static ALWAYS_INLINE bool can_admit(const struct vm *vm, const struct mover *mover,
                                    enum policy policy, const struct chain *delay)
{
    const struct xact *first = xact_at(vm, delay->first);

    return policy == PLAIN ||
           LIKELY(first->owned != MOST_OWNED && !delay->index && !(first->flags & XACT_INSIDE) &&
                  first->priority <= mover->xact.at->priority);
}

/* The caller has yet to make it ready. */
static ALWAYS_INLINE void do_admit(struct vm *vm, struct mover *mover, struct chain *delay,
                                   struct xact_ref first)
{
    vm->blocks[first.at->next_block].entries++;
    mover->fuel--;
    chain_unlink(vm, delay, 0, first.at->behind);
    move_waiter(vm, first.at);
}

/* SEIZE and RELEASE */

static ALWAYS_INLINE bool can_seize(const struct vm *vm, const struct mover *mover,
                                    enum policy policy, const struct facility *facility)
{
    return is_unwatched(facility, policy) &&
           LIKELY(policy == PLAIN ? !mover->xact.at->owned : !xact_has_claims(mover->xact.at)) &&
           can_wait(vm, mover, policy, &facility->delay);
}

static ALWAYS_INLINE enum outcome do_seize(struct vm *vm, struct mover *mover, enum policy policy,
                                           struct facility *facility)
{
    if (!facility_is_free(facility))
        return do_wait(vm, mover, policy, &facility->entity, &facility->delay);
    facility_capture(vm, facility, mover->xact, false);
    return pass_with_change(vm, mover, policy);
}

static ALWAYS_INLINE bool can_release(const struct vm *vm, const struct mover *mover,
                                      enum policy policy, const struct facility *facility)
{
    return is_unwatched(facility, policy) && LIKELY(facility->owner == mover->xact.index) &&
           (policy == PLAIN ||
            LIKELY(!facility->unavailable && !(facility->pending.first | facility->interrupt.first |
                                               facility->removed.first))) &&
           (policy == RESCANS || !facility->delay.first ||
            can_admit(vm, mover, policy, &facility->delay));
}

/* Passes the facility to its first waiter, which the caller has yet to make ready. */
static ALWAYS_INLINE struct xact_ref do_hand_over(struct vm *vm, struct mover *mover,
                                                  enum policy policy, struct facility *facility)
{
    struct xact_ref heir = xact_ref_at(vm, facility->delay.first);
    bool by_preempt = policy != PLAIN && vm->blocks[heir.at->next_block].verb == BLOCK_PREEMPT;

    do_admit(vm, mover, &facility->delay, heir);
    facility_vacate(vm, facility, mover->xact.at);
    facility_capture(vm, facility, heir, by_preempt);
    return heir;
}

static ALWAYS_INLINE enum outcome do_release(struct vm *vm, struct mover *mover, enum policy policy,
                                             struct facility *facility)
{
    if (policy != RESCANS && facility->delay.first) {
        events_line_up(vm, do_hand_over(vm, mover, policy, facility), BEHIND_PEERS);
        return mover_pass(mover);
    }
    facility_vacate(vm, facility, mover->xact.at);
    if (policy == RESCANS && facility->delay.first)
        scan_offer(vm, &facility->entity);
    return pass_with_change(vm, mover, policy);
}

/* ENTER and LEAVE */

static ALWAYS_INLINE bool can_enter(const struct vm *vm, const struct mover *mover,
                                    enum policy policy, const struct storage *storage)
{
    return is_unwatched(storage, policy) && can_wait(vm, mover, policy, &storage->delay);
}

static ALWAYS_INLINE enum outcome do_enter(struct vm *vm, struct mover *mover, enum policy policy,
                                           struct storage *storage)
{
    if (!storage_admits(storage, 1))
        return do_wait(vm, mover, policy, &storage->entity, &storage->delay);
    level_add(vm, &storage->level, 1);
    return pass_with_change(vm, mover, policy);
}

static ALWAYS_INLINE bool can_leave(const struct vm *vm, const struct mover *mover,
                                    enum policy policy, const struct storage *storage)
{
    if (!is_unwatched(storage, policy) || UNLIKELY(storage->level.content <= storage->quick_floor))
        return false;
    if (policy == RESCANS || !storage->delay.first)
        return true;
    /* The one unit that comes free is just what the first waiter wants. */
    return can_admit(vm, mover, policy, &storage->delay) &&
           LIKELY(storage->level.content == storage->capacity && !storage->unavailable &&
                  xact_demand(vm, xact_at(vm, storage->delay.first)) == 1);
}

static ALWAYS_INLINE enum outcome do_leave(struct vm *vm, struct mover *mover, enum policy policy,
                                           struct storage *storage)
{
    uint32_t waiter = storage->delay.first;

    level_lower(vm, &storage->level, 1);
    if (waiter && policy == RESCANS) {
        scan_offer(vm, &storage->entity);
    } else if (waiter) {
        struct xact_ref heir = xact_ref_at(vm, waiter);

        level_add(vm, &storage->level, 1);
        do_admit(vm, mover, &storage->delay, heir);
        events_line_up(vm, heir, BEHIND_PEERS);
    }
    return pass_with_change(vm, mover, policy);
}

#endif
