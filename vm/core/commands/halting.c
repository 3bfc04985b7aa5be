#include "vm/core/commands/halting.h"

#include <inttypes.h>

#include "vm/blocks/timing.h"
#include "vm/core/commands/commands.h"
#include "vm/core/commands/experiment.h"
#include "vm/core/commands/one_shot.h"
#include "vm/core/journal.h"
#include "vm/core/scheduler/observe.h"

struct stop_condition halting_condition(struct vm *vm, struct term *terms)
{
    struct stop_condition given = {
        .xact =
            term_is_given(&terms[A]) ? term_count(vm, &terms[A], 0, 1, "a transaction's number") : 0
    };

    given.block = term_is_given(&terms[B]) ? term_block(vm, &terms[B])->number : 0;
    return given;
}

void command_stop(struct vm *vm, const struct statement *command, struct term *terms)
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

void command_step(struct vm *vm, const struct statement *command, struct term *terms)
{
    int64_t entries = term_count(vm, &terms[A], 0, 1, "the number of block entries");

    (void)command;
    generate_prime_all(vm);
    vm->run.step_until = vm_block_entries(vm) + (uint64_t)entries;
    vm->run.state = RUN_STEPPING;
}

void command_continue(struct vm *vm, const struct statement *command, struct term *terms)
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

void command_halt(struct vm *vm, const struct statement *command, struct term *terms)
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
    observe_halt(vm, "Stepped");
}

void halting_recover(struct vm *vm)
{
    if (vm->active && vm->active->place == PLACE_ACTIVE && vm->block && vm->block != vm->one_shot)
        vm->active->next_block = vm->block->number;
    one_shot_dismiss(vm);
    vm->subject = vm->active;
    vm->block = NULL;
    vm->nesting = 0;
    vm->recording = vm->probing = vm->run.is_exiting = false;
    command_halt(vm, NULL, NULL);
}
