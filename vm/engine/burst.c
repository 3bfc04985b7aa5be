#include "vm/engine/fused.h"
#include "vm/engine/routes.h"
#include "vm/engine/scheduler.h"
#include "vm/model/watch.h"
#include "vm/state/scan.h"

static ALWAYS_INLINE void activate(struct vm *vm, struct xact *xact)
{
    xact->place = PLACE_ACTIVE;
    vm->active = vm->subject = xact;
}

static ALWAYS_INLINE void deactivate(struct vm *vm)
{
    vm->active = vm->subject = NULL;
}

/* An event alone at its time bypasses the current chain. */
static ALWAYS_INLINE uint32_t take_lone_event(struct vm *vm, struct event event)
{
    future_take_first(&vm->future);
    vm->clock = event_time(event);
    return event_xact(event);
}

/* For a heap that is large or holds cancelled events, for ties, and at the horizon; then 0. */
static NO_INLINE uint32_t take_event_with_care(struct vm *vm, struct event event)
{
    struct future *future = &vm->future;

    if (event_time(event) > vm->horizon || future_first_is_tied(future) ||
        (future->cancelled && events_is_cancelled(vm, event)))
        return ties_move_clock(vm) ? current_take(&vm->current) : 0;
    __builtin_prefetch(xact_at(vm, event_xact(future->heap[2])));
    __builtin_prefetch(xact_at(vm, event_xact(future->heap[3])));
    return take_lone_event(vm, event);
}

/* The bits of the first time that needs care. */
static ALWAYS_INLINE uint64_t fast_limit(const struct vm *vm)
{
    if (vm->horizon < 0 || vm->future.cancelled || vm->future.count > FUTURE_LARGE)
        return 0;
    return event_make(vm->horizon, 0, 0).time;
}

/* False if the clock would pass the horizon. */
static ALWAYS_INLINE bool take_next(struct vm *vm, struct mover *mover)
{
    uint32_t index;

    if (vm->current.first) {
        index = current_take(&vm->current);
    } else {
        struct event event = future_first(&vm->future);

        if (LIKELY(event.time < vm->fast_until) && LIKELY(!future_first_is_tied(&vm->future)))
            index = take_lone_event(vm, event);
        else if (!(index = take_event_with_care(vm, event)))
            return false;
    }
    mover->xact = xact_ref_at(vm, index);
    return true;
}

static ALWAYS_INLINE uint32_t take_ready(struct vm *vm)
{
    uint32_t index = vm->traits->scans ? scan_take(vm) : current_take(&vm->current);

    block_counts_remove(vm, xact_at(vm, index));
    return index;
}

static ALWAYS_INLINE void end_turn(struct vm *vm, const struct xact *xact)
{
    block_counts_add(vm, xact);
    if (vm->traits->scans)
        scan_end_turn(vm);
}

/* take_next, for a run that has more to do between transactions. */
static ALWAYS_INLINE bool end_turn_and_take_next(struct vm *vm, struct mover *mover)
{
    end_turn(vm, mover->xact.at);
    if (mover->fuel <= 0)
        return false;
    if (vm->current.first || vm->scan.woken.count) {
        mover->xact = xact_ref_at(vm, take_ready(vm));
        return true;
    }
    if (vm->scan.passed.count || !take_next(vm, mover))
        return false;
    if (mover->xact.at->place == PLACE_FUTURE)
        mover->xact.at->turn = vm->scan.next_turn++;
    block_counts_remove(vm, mover->xact.at);
    return true;
}

static ALWAYS_INLINE struct block *run_handler(struct vm *vm, struct xact *xact,
                                               struct block *block)
{
    return vm->traits->scans ? scan_run_block(vm, xact, block) : block_run(vm, xact, block);
}

static void label_blocks(struct vm *vm, uint32_t first, uint32_t last, const void *const *labels)
{
    for (uint32_t number = first; number <= last; number++)
        vm->blocks[number].label = labels[route_with_followers(vm, &vm->blocks[number])];
}

/* The block's route may complete a fusion that starts before it. */
static NO_INLINE void decide(struct vm *vm, struct block *block, const void *const *labels)
{
    route_choose(vm, block);
    if (block->route != ROUTE_UNDECIDED)
        label_blocks(vm, block->number < MOST_FUSED ? 0 : block->number + 1 - MOST_FUSED,
                     block->number, labels);
}

static ALWAYS_INLINE enum outcome run_general(struct vm *vm, struct mover *mover,
                                              const void *const *labels)
{
    struct block *block = mover->block;

    activate(vm, mover->xact.at);
    vm->block = block;
    vm->fuel = mover->fuel;
    mover->block = run_handler(vm, mover->xact.at, block);
    if (UNLIKELY(block->route == ROUTE_UNDECIDED))
        decide(vm, block, labels);
    mover->xact.at = vm->active; /* the pool may have moved */
    mover->fuel = vm->fuel;
    deactivate(vm);
    return mover->block ? MOVED_ON : STOPPED;
}

/* What the tables of routes and fusions are written in. */
#define NO_ENTITY NULL
#define KNOWN known_entity(mover->block)
#define POINTED(class) pointed_entity(vm, mover, ROLE_##class)

#define ROUTE(name, entity, guard, step)                                              \
    static ALWAYS_INLINE enum outcome take_##name(struct vm *vm, struct mover *mover) \
    {                                                                                 \
        void *it = (entity);                                                          \
        (void)it, (void)vm;                                                           \
        return (guard) ? (step) : DECLINED;                                           \
    }
#include "vm/engine/routes.def"
#undef ROUTE

#define FUSION(name, step, ...)                                                       \
    static ALWAYS_INLINE enum outcome take_##name(struct vm *vm, struct mover *mover) \
    {                                                                                 \
        return LIKELY(mover->fuel >= MOST_FUSED) ? (step) : DECLINED;                 \
    }
#include "vm/engine/fusions.def"
#undef FUSION

/* Each route jumps to the next itself, so that each jump is predicted apart. */
#define GO_ON(step, otherwise)         \
    switch (step) {                    \
    case MOVED_ON:                     \
        if (UNLIKELY(mover.fuel <= 0)) \
            goto out_of_fuel;          \
        goto *mover.block->label;      \
    case STOPPED:                      \
        goto stopped;                  \
    case DECLINED:                     \
        goto otherwise;                \
    }

void burst_run(struct vm *vm)
{
    static const void *const labels[] = {
        [ROUTE_UNDECIDED] = &&general,
        [ROUTE_GENERAL] = &&general,
#define ROUTE(name, ...) [ROUTE_##name] = &&route_##name,
#define FUSION ROUTE
#include "vm/engine/fusions.def"
#include "vm/engine/routes.def"
#undef FUSION
#undef ROUTE
    };
    struct mover mover = { .fuel = vm->fuel };

    if (!vm->has_labels)
        label_blocks(vm, 0, vm_block_count(vm) + 1, labels);
    vm->has_labels = true;
    vm->fast_until = fast_limit(vm);
    mover.xact = xact_ref_at(vm, vm->active ? xact_index(vm, vm->active) : take_ready(vm));
    deactivate(vm);

moving:
    mover.block = &vm->blocks[mover.xact.at->next_block];
    goto *mover.block->label;

#define FUSION(name, ...) route_##name : GO_ON(take_##name(vm, &mover), unfused)
#include "vm/engine/fusions.def"
#undef FUSION

unfused:
    goto *labels[mover.block->route];

#define ROUTE(name, ...) route_##name : GO_ON(take_##name(vm, &mover), general)
#include "vm/engine/routes.def"
#undef ROUTE

general:
    GO_ON(run_general(vm, &mover, labels), general)

stopped:
    if (UNLIKELY(vm->has_work_between_turns) ? end_turn_and_take_next(vm, &mover)
                                             : LIKELY(mover.fuel > 0) && take_next(vm, &mover))
        goto moving;
    vm->fuel = mover.fuel;
    return;

out_of_fuel:
    mover.xact.at->next_block = mover.block->number;
    activate(vm, mover.xact.at);
    vm->fuel = mover.fuel;
}

void burst_rest(struct vm *vm)
{
    const struct xact *xact = vm->active;

    deactivate(vm);
    end_turn(vm, xact);
}

void burst_step(struct vm *vm)
{
    if (!vm->active)
        activate(vm, xact_at(vm, take_ready(vm)));
    if (watch_holds_up(vm, vm->active->number, vm->active->next_block) || watch_meets_stop(vm)) {
        scheduler_interrupt(vm);
        return;
    }

    struct block_entry before = watch_before(vm->active);
    uint64_t entries = vm_block_entries(vm);
    struct block *tried = vm->block = &vm->blocks[vm->active->next_block];
    const struct block *next = run_handler(vm, vm->active, tried);
    uint32_t entered = vm_block_entries(vm) != entries ? vm->block->number : 0;

    if (entered)
        watch_entry(vm, before, entered);
    if (next)
        vm->active->next_block = next->number;
    else
        burst_rest(vm);
    /* Which block a TRANSFER BOTH or ALL or an EXECUTE leads to is known only afterwards. */
    if (entered && entered != tried->number &&
        (watch_has_met_stop(vm, before.xact, entered) || watch_holds_up(vm, before.xact, entered)))
        scheduler_interrupt(vm);
}

void burst_yield(struct vm *vm)
{
    events_join_current(vm, xact_ref_of(vm, vm->active), AHEAD_OF_PEERS);
    burst_rest(vm);
}
