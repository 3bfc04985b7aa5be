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
struct lane {
    struct handle xact;
    struct block *block;
    int64_t fuel;
};

enum outcome { MOVED_ON, STOPPED, DECLINED };
/* PLAIN hands over too, in a run that scheduler_end_plainness has not been called for. */
enum policy { PLAIN, HANDS_OVER, RESCANS };

static ALWAYS_INLINE enum outcome lane_go_to(struct lane *lane, struct block *next)
{
    count_entry(lane->xact.at, lane->block);
    lane->fuel--;
    lane->block = next;
    return MOVED_ON;
}

static ALWAYS_INLINE enum outcome lane_pass(struct lane *lane)
{
    return lane_go_to(lane, lane->block + 1);
}

static ALWAYS_INLINE enum outcome pass_with_change(struct vm *vm, struct lane *lane,
                                                   enum policy policy)
{
    if (policy == RESCANS)
        vm->scan.restarts = true;
    return lane_pass(lane);
}

/* Entities */

static ALWAYS_INLINE void *known_entity(const struct block *block)
{
    if (!block->entity)
        __builtin_unreachable();
    return block->entity;
}

/* The number that the block's parameter holds; negative if that takes more than a look. */
static ALWAYS_INLINE int64_t pointed_number(const struct vm *vm, const struct lane *lane)
{
    struct value number = parameter_in_slot(vm, lane->xact.at, lane->block->slot);

    if (LIKELY(number.type == VALUE_INTEGER))
        return number.integer;
    return number.type == VALUE_REAL && real_fits_integer(number.real) ? (int64_t)number.real : -1;
}

/* Null if there is none, and then no route can be taken. */
static ALWAYS_INLINE void *pointed_entity(const struct vm *vm, const struct lane *lane,
                                          enum role class)
{
    return entity_lookup(vm, class, pointed_number(vm, lane));
}

static ALWAYS_INLINE bool is_unwatched(const void *entity, enum policy policy)
{
    return LIKELY(entity && (policy == PLAIN || !((const struct entity *)entity)->has_sleepers));
}

/* GENERATE, ADVANCE and TERMINATE */

static ALWAYS_INLINE bool can_generate(const struct vm *vm, const struct lane *lane)
{
    const struct block *block = lane->block;

    return LIKELY(!lane->xact.at->block && vm->xacts.first_free) &&
           (LIKELY(!block->is_limited) ||
            vm->created[block->number] < block->terms[D].constant.integer);
}

static ALWAYS_INLINE enum outcome do_generate(struct vm *vm, struct lane *lane,
                                              enum interval_kind kind)
{
    struct block *block = lane->block;

    if (UNLIKELY(block->is_limited))
        vm->created[block->number]++;
    generate_plan(vm, block, block->priority, interval_draw(&block->interval, kind));
    return lane_pass(lane);
}

static ALWAYS_INLINE bool can_advance(const struct lane *lane)
{
    return LIKELY(!(lane->xact.at->flags & XACT_PREEMPTED));
}

static ALWAYS_INLINE enum outcome do_advance(struct vm *vm, struct lane *lane,
                                             enum interval_kind kind)
{
    double delay = interval_draw(&lane->block->interval, kind);

    lane_pass(lane);
    if (UNLIKELY(delay <= 0))
        return MOVED_ON;
    lane->xact.at->next_block = lane->xact.at->block + 1;
    agenda_schedule(vm, lane->xact, vm->clock + delay);
    return STOPPED;
}

/* `releasing` is how many facilities it gives up on its way to the block. */
static ALWAYS_INLINE bool can_terminate(const struct vm *vm, const struct lane *lane,
                                        const struct block *block, int releasing)
{
    return LIKELY(lane->xact.at->owned == releasing && !lane->xact.at->memberships &&
                  vm->run.termination_count > block->amount);
}

static ALWAYS_INLINE enum outcome do_terminate(struct vm *vm, struct lane *lane)
{
    vm->run.termination_count -= lane->block->amount;
    lane_pass(lane);
    xact_free(vm, lane->xact);
    return STOPPED;
}

/* TRANSFER and SELECT, which always can */

static ALWAYS_INLINE enum outcome do_chance(struct vm *vm, struct lane *lane)
{
    struct block *block = lane->block;

    return lane_go_to(lane, block->targets[stream_chance(vm->block_stream, block->probability)]);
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

static ALWAYS_INLINE enum outcome do_select(struct vm *vm, struct lane *lane, int64_t number)
{
    parameter_put_in_slot(vm, lane->xact.at, lane->block->slot, integer_value(number));
    return lane_pass(lane);
}

static ALWAYS_INLINE enum outcome do_select_idle(struct vm *vm, struct lane *lane)
{
    int64_t number = selected_number(vm, lane->block, KEYWORD_NU);

    return !number && lane->block->exit ? lane_go_to(lane, lane->block->exit)
                                        : do_select(vm, lane, number);
}

/* QUEUE and DEPART */

static ALWAYS_INLINE bool can_queue(const struct lane *lane, enum policy policy,
                                    const struct queue *queue)
{
    return is_unwatched(queue, policy) && LIKELY(queue_stamp_is_free(lane->xact.at));
}

static ALWAYS_INLINE enum outcome do_queue(struct vm *vm, struct lane *lane, struct queue *queue)
{
    level_add(vm, &queue->level, 1);
    queue_stamp_directly(vm, queue, lane->xact.at);
    return lane_pass(lane);
}

static ALWAYS_INLINE bool can_depart(const struct lane *lane, enum policy policy,
                                     const struct queue *queue)
{
    return is_unwatched(queue, policy) && LIKELY(lane->xact.at->queue == queue->entity.id &&
                                                 !queue->first_table && queue->level.content);
}

static ALWAYS_INLINE enum outcome do_depart(struct vm *vm, struct lane *lane, struct queue *queue)
{
    level_lower(vm, &queue->level, 1);
    queue_count_zero_wait(vm, queue, lane->xact.at->queued_at, 1);
    lane->xact.at->queue = 0;
    return lane_pass(lane);
}

/* Delay chains */

static ALWAYS_INLINE bool can_wait(const struct vm *vm, const struct lane *lane, enum policy policy,
                                   const struct chain *delay)
{
    return policy != HANDS_OVER ||
           (LIKELY(!delay->index) && !chain_outranks_last(vm, delay, lane->xact.at));
}

static ALWAYS_INLINE enum outcome do_wait(struct vm *vm, struct lane *lane, enum policy policy,
                                          const struct entity *entity, struct chain *delay)
{
    mark_refused(lane->xact.at, lane->block);
    xact_wait_on(lane->xact.at, PLACE_DELAY, entity);
    if (policy == RESCANS)
        scan_wait(vm, lane->xact.at, delay);
    else
        chain_link(vm, delay, lane->xact, 0);
    return STOPPED;
}

/* The chain has a first member. */
static ALWAYS_INLINE bool can_admit(const struct vm *vm, const struct lane *lane,
                                    enum policy policy, const struct chain *delay)
{
    const struct xact *first = xact_at(vm, delay->first);

    return policy == PLAIN ||
           LIKELY(first->owned != MOST_OWNED && !delay->index && !(first->flags & XACT_INSIDE) &&
                  first->priority <= lane->xact.at->priority);
}

/* The caller has yet to make it ready. */
static ALWAYS_INLINE void do_admit(struct vm *vm, struct lane *lane, struct chain *delay,
                                   struct handle first)
{
    vm->blocks[first.at->next_block].entries++;
    lane->fuel--;
    chain_unlink(vm, delay, 0, first.at->behind);
    move_waiter(vm, first.at);
}

/* SEIZE and RELEASE */

static ALWAYS_INLINE bool can_seize(const struct vm *vm, const struct lane *lane,
                                    enum policy policy, const struct facility *facility)
{
    return is_unwatched(facility, policy) &&
           LIKELY(policy == PLAIN ? !lane->xact.at->owned : !xact_has_claims(lane->xact.at)) &&
           can_wait(vm, lane, policy, &facility->delay);
}

static ALWAYS_INLINE enum outcome do_seize(struct vm *vm, struct lane *lane, enum policy policy,
                                           struct facility *facility)
{
    if (!facility_is_free(facility))
        return do_wait(vm, lane, policy, &facility->entity, &facility->delay);
    facility_capture(vm, facility, lane->xact, false);
    return pass_with_change(vm, lane, policy);
}

static ALWAYS_INLINE bool can_release(const struct vm *vm, const struct lane *lane,
                                      enum policy policy, const struct facility *facility)
{
    return is_unwatched(facility, policy) && LIKELY(facility->owner == lane->xact.index) &&
           (policy == PLAIN ||
            LIKELY(!facility->unavailable && !(facility->pending.first | facility->interrupt.first |
                                               facility->removed.first))) &&
           (policy == RESCANS || !facility->delay.first ||
            can_admit(vm, lane, policy, &facility->delay));
}

/* Passes the facility to its first waiter, which the caller has yet to make ready. */
static ALWAYS_INLINE struct handle do_hand_over(struct vm *vm, struct lane *lane,
                                                enum policy policy, struct facility *facility)
{
    struct handle heir = handle_at(vm, facility->delay.first);
    bool by_preempt = policy != PLAIN && vm->blocks[heir.at->next_block].verb == BLOCK_PREEMPT;

    do_admit(vm, lane, &facility->delay, heir);
    facility_vacate(vm, facility, lane->xact.at);
    facility_capture(vm, facility, heir, by_preempt);
    return heir;
}

static ALWAYS_INLINE enum outcome do_release(struct vm *vm, struct lane *lane, enum policy policy,
                                             struct facility *facility)
{
    if (policy != RESCANS && facility->delay.first) {
        agenda_line_up(vm, do_hand_over(vm, lane, policy, facility), BEHIND_PEERS);
        return lane_pass(lane);
    }
    facility_vacate(vm, facility, lane->xact.at);
    if (policy == RESCANS && facility->delay.first)
        scan_offer(vm, &facility->entity);
    return pass_with_change(vm, lane, policy);
}

/* ENTER and LEAVE */

static ALWAYS_INLINE bool can_enter(const struct vm *vm, const struct lane *lane,
                                    enum policy policy, const struct storage *storage)
{
    return is_unwatched(storage, policy) && can_wait(vm, lane, policy, &storage->delay);
}

static ALWAYS_INLINE enum outcome do_enter(struct vm *vm, struct lane *lane, enum policy policy,
                                           struct storage *storage)
{
    if (!storage_admits(storage, 1))
        return do_wait(vm, lane, policy, &storage->entity, &storage->delay);
    level_add(vm, &storage->level, 1);
    return pass_with_change(vm, lane, policy);
}

static ALWAYS_INLINE bool can_leave(const struct vm *vm, const struct lane *lane,
                                    enum policy policy, const struct storage *storage)
{
    if (!is_unwatched(storage, policy) || UNLIKELY(storage->level.content <= storage->quick_floor))
        return false;
    if (policy == RESCANS || !storage->delay.first)
        return true;
    /* The one unit that comes free is just what the first waiter wants. */
    return can_admit(vm, lane, policy, &storage->delay) &&
           LIKELY(storage->level.content == storage->capacity && !storage->unavailable &&
                  xact_demand(vm, xact_at(vm, storage->delay.first)) == 1);
}

static ALWAYS_INLINE enum outcome do_leave(struct vm *vm, struct lane *lane, enum policy policy,
                                           struct storage *storage)
{
    uint32_t waiter = storage->delay.first;

    level_lower(vm, &storage->level, 1);
    if (waiter && policy == RESCANS) {
        scan_offer(vm, &storage->entity);
    } else if (waiter) {
        struct handle heir = handle_at(vm, waiter);

        level_add(vm, &storage->level, 1);
        do_admit(vm, lane, &storage->delay, heir);
        agenda_line_up(vm, heir, BEHIND_PEERS);
    }
    return pass_with_change(vm, lane, policy);
}

#endif
