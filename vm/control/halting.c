/* Stopping a run before its termination count is used up, and what a user can do with it then. */
#include <inttypes.h>

#include "vm/control/commands.h"
#include "vm/control/load.h"
#include "vm/engine/blocks/blocks.h"
#include "vm/engine/scheduler.h"
#include "vm/model/movement.h"
#include "vm/model/watch.h"
#include "vm/state/fault.h"

struct stop_condition halting_condition(struct vm *vm, struct term *terms)
{
    struct stop_condition given = {
        .xact =
            term_is_given(&terms[A]) ? term_count(vm, &terms[A], 0, 1, "a transaction's number") : 0
    };

    given.block = term_is_given(&terms[B]) ? term_block(vm, &terms[B])->number : 0;
    return given;
}

void command_STOP(struct vm *vm, const struct statement *command, struct term *terms)
{
    struct stop_condition given = halting_condition(vm, terms);
    bool removes = terms[C].keyword == KEYWORD_OFF;
    uint32_t kept = 0;

    (void)command;
    FOR_EACH (stop, &vm->run.stops) {
        bool is_given =
            removes ? stop_matches(given.xact, stop->xact) && stop_matches(given.block, stop->block)
                    : given.xact == stop->xact && given.block == stop->block;
        if (!is_given)
            vm->run.stops.at[kept++] = *stop;
    }
    vm->run.stops.count = kept;
    if (!removes)
        vector_push(&vm->memory, &vm->run.stops, given);
}

void command_STEP(struct vm *vm, const struct statement *command, struct term *terms)
{
    int64_t entries = term_count(vm, &terms[A], 0, 1, "the number of block entries");

    (void)command;
    generate_prime_all(vm);
    vm->run.step_until = vm_block_entries(vm) + (uint64_t)entries;
    vm->run.state = RUN_STEPPING;
}

void command_CONTINUE(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    (void)terms;
    if (vm->run.termination_count <= 0) {
        run_report(vm);
        return;
    }
    generate_prime_all(vm);
    vm->run.state = RUN_COUNTING;
}

void command_HALT(struct vm *vm, const struct statement *command, struct term *terms)
{
    (void)command;
    (void)terms;
    vm->run.is_halted |= vm->run.state != RUN_NONE;
    vm->run.state = RUN_NONE;
    vm->run.queue.count = vm->run.queue_head = 0;
    experiment_abandon(vm);
}

void halting_end_step(struct vm *vm)
{
    watch_halt(vm, "Stepped");
}

/* Removes the transaction that stood in for a missing active one, if there is one. */
static void one_shot_dismiss(struct vm *vm)
{
    if (!vm->active || vm->active->number)
        return;
    xact_destroy(vm, xact_ref_of(vm, vm->active));
    vm->active = vm->subject = NULL;
}

void halting_recover(struct vm *vm)
{
    if (vm->active && vm->active->place == PLACE_ACTIVE && vm->block && vm->block != vm->one_shot)
        vm->active->next_block = vm->block->number;
    one_shot_dismiss(vm);
    vm->subject = vm->active;
    vm->block = NULL;
    vm->nesting = 0;
    vm->recording = vm->is_trying = vm->run.is_exiting = false;
    command_HALT(vm, NULL, NULL);
}

/* A block statement given as a command */

static bool needs_place_in_model(const struct block *block)
{
    enum keyword mode = block->terms[A].keyword;

    return verb_table[block->verb].as_command == AS_COMMAND_NEEDS_PLACE || mode == KEYWORD_BOTH ||
           mode == KEYWORD_ALL;
}

/* Whether the block means something with no transaction to carry the result. */
static bool acts_on_model(const struct block *block)
{
    return verb_table[block->verb].as_command != AS_COMMAND_NEEDS_XACT ||
           (block->verb == BLOCK_JOIN && term_is_given(&block->terms[B]));
}

/* The block takes the number before the transaction's next, so "the next block" is its own. */
static void enter_once(struct vm *vm, struct block *block)
{
    uint32_t home = vm->active->block;

    block[0].number = vm->active->next_block - 1;
    block[1].number = vm->active->next_block;
    retry_forget(vm);
    vm->is_trying = true;

    const struct block *next = block_run(vm, vm->active, block);
    struct xact *xact = vm->active;
    vm->is_trying = false;
    if (!next && xact->place == PLACE_ACTIVE)
        fault(vm, "the %s refuses entry, and a block given as a command cannot be waited for",
              verb_table[block->verb].name);
    if (xact->place != PLACE_FREE)
        xact->block = home;
    if (next != block + 1)
        xact_clear_flag(xact, XACT_INSIDE);
    if (next)
        xact->next_block = next->number;
    else
        burst_rest(vm);
}

/* A stand-in has no number, and its attributes cannot be read. */
static void enter_with_stand_in(struct vm *vm, struct block *block)
{
    struct xact *stand_in = xact_create(vm, 0, 1).at;

    map_remove(&vm->xacts.by_number, vm->xacts.last_number--);
    *stand_in = (struct xact){ .record = stand_in->record, .next_block = 1, .place = PLACE_ACTIVE };
    vm->active = stand_in;
    enter_once(vm, block);
    one_shot_dismiss(vm);
}

void one_shot_run(struct vm *vm, const struct statement *statement)
{
    struct term terms[MAX_OPERANDS] = { 0 };
    struct block *block = vm->one_shot;

    *block = (struct block){ 0 };
    load_block(vm, block, statement, terms);
    vm->block = block;
    vm->series.history.conserves_flow &=
        verb_table[block->verb].as_command == AS_COMMAND_SETS_VALUES;
    if (needs_place_in_model(block))
        fault(vm, "this %s cannot be given as a command", verb_table[block->verb].name);
    if (vm->active)
        enter_once(vm, block);
    else if (acts_on_model(block))
        enter_with_stand_in(vm, block);
    else
        fault(vm, "a %s given as a command needs an active transaction; STEP or STOP first",
              verb_table[block->verb].name);
    vm->block = NULL;
}
