/* What must hold in any model, at any moment. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/random_model.h"
#include "tests/support/simulation.h"
#include "tests/support/time_limit.h"
#include "vm/report/build.h"

enum { MODELS = 300 };

TestSuite(random_models, .timeout = TIME_LIMIT);

/* Passing assertions are costly in Criterion, and these run millions of times. */
#define REQUIRE(simulation, condition)                                              \
    do {                                                                            \
        if (!(condition))                                                           \
            cr_assert_fail("%s breaks %s\n%s%s", (simulation)->path, #condition,    \
                           gpssvm_message((simulation)->vm), (simulation)->source); \
    } while (0)

static struct simulation *load(uint64_t seed, bool unspecialised)
{
    char path[32];
    char *source = random_model(seed);

    snprintf(path, sizeof path, "seed-%u.gps", (unsigned)seed);

    struct simulation *simulation =
        simulation_load(path, source, &(struct gpssvm_host){ .unspecialised = unspecialised });
    free(source);
    return simulation;
}

static struct vm *state_of(const struct simulation *simulation)
{
    return (struct vm *)simulation->vm;
}

static int64_t destroyed_at(const struct block *block, int64_t inside)
{
    if (block->verb == BLOCK_ASSEMBLE)
        return block->entries - inside - block[1].entries;
    return block->verb == BLOCK_TERMINATE ? block->entries : 0;
}

static void check_transactions(const struct simulation *simulation)
{
    struct vm *vm = state_of(simulation);
    int64_t *inside = memory_zeroed(&vm->memory, vm_block_count(vm) + 1, sizeof *inside);
    int64_t accounted_for = 0;

    FOR_EACH (xact, &vm->xacts.slots) {
        if (xact->place == PLACE_FREE)
            continue;
        accounted_for++;
        inside[xact->block]++;
        REQUIRE(simulation, xact->place != PLACE_FUTURE || xact->due >= vm->clock);
        REQUIRE(simulation, xact->place != PLACE_FUTURE || !(xact->flags & XACT_PREEMPTED));
    }
    for (uint32_t number = 1; number <= vm_block_count(vm); number++)
        accounted_for += destroyed_at(&vm->blocks[number], inside[number]);
    /* RESET forgets the entries. */
    REQUIRE(simulation, vm->period_start > 0 || accounted_for == vm->xacts.last_number);
    memory_free(&vm->memory, inside);
}

static void check_chain(const struct simulation *simulation, const struct chain *chain,
                        enum place place)
{
    const struct vm *vm = state_of(simulation);
    uint32_t count = 0;

    for (uint32_t at = chain->first; at; at = xact_at(vm, at)->behind, count++)
        REQUIRE(simulation, xact_at(vm, at)->place == place && count < chain->count);
    REQUIRE(simulation, count == chain->count);
}

static void check_level(const struct simulation *simulation, const struct level *level)
{
    REQUIRE(simulation, 0 <= level->content && level->content <= level->most);
    REQUIRE(simulation, level->most <= level->entries && level->area >= 0);
}

static void check_facility(const struct simulation *simulation, const struct facility *facility)
{
    const struct vm *vm = state_of(simulation);
    uint32_t waiters = facility->delay.count + facility->pending.count + facility->interrupt.count;

    REQUIRE(simulation, facility->owner || facility->unavailable || waiters == 0);
    REQUIRE(simulation, !facility->owner || xact_at(vm, facility->owner)->owned > 0);
    REQUIRE(simulation, facility_utilization(vm, facility) <= 1 + 1e-9);
    check_chain(simulation, &facility->delay, PLACE_DELAY);
    check_chain(simulation, &facility->pending, PLACE_PENDING);
}

static void check_storage(const struct simulation *simulation, const struct storage *storage)
{
    const struct vm *vm = state_of(simulation);
    int64_t room = storage->capacity - storage->level.content;
    /* Only the second works shifts, with 4 at most. */
    int64_t largest = vm->has_bstorage && storage->entity.number == 2 ? 4 : storage->capacity;

    check_level(simulation, &storage->level);
    check_chain(simulation, &storage->delay, PLACE_DELAY);
    REQUIRE(simulation, storage->level.most <= largest);
    for (uint32_t at = storage->delay.first; at; at = xact_at(vm, at)->behind)
        REQUIRE(simulation, storage->unavailable || xact_demand(vm, xact_at(vm, at)) > room);
}

static void check_user_chain(const struct simulation *simulation, const struct user_chain *chain)
{
    check_level(simulation, &chain->level);
    check_chain(simulation, &chain->members, PLACE_USER_CHAIN);
    REQUIRE(simulation, chain->level.content == chain->members.count);
}

static void check_entities(const struct simulation *simulation)
{
    const struct vm *vm = state_of(simulation);

    for (uint32_t id = 1; id < vm->entities.count; id++) {
        const struct entity *entity = vm->entities.at[id];

        if (entity->class == ROLE_FACILITY)
            check_facility(simulation, (const struct facility *)entity);
        else if (entity->class == ROLE_STORAGE)
            check_storage(simulation, (const struct storage *)entity);
        else if (entity->class == ROLE_QUEUE)
            check_level(simulation, &((const struct queue *)entity)->level);
        else if (entity->class == ROLE_USER_CHAIN)
            check_user_chain(simulation, (const struct user_chain *)entity);
    }
}

Test(random_models, keep_the_invariants_at_every_pause)
{
    for (uint64_t seed = 1; seed <= MODELS; seed++) {
        struct simulation *simulation = load(seed, false);
        const struct vm *vm = state_of(simulation);
        uint64_t choices = seed;
        enum gpssvm_status status;

        do {
            double before = vm->clock;
            uint32_t command = vm->run.command;

            status = gpssvm_run(simulation->vm, 1 + random_below(&choices, 30), INFINITY);
            REQUIRE(simulation, vm->clock >= before || vm->run.command != command);
            check_transactions(simulation);
            check_entities(simulation);
        } while (status == GPSSVM_PAUSED);
        REQUIRE(simulation, status == GPSSVM_OK);
        simulation_free(simulation);
    }
}

static void finish_alike(struct simulation *simulation, uint64_t seed)
{
    struct simulation *plain = load(seed, false);

    simulation_finish(plain);
    simulation_finish(simulation);
    assert_same_outcome(plain, simulation);
    simulation_free(plain);
    simulation_free(simulation);
}

Test(random_models, give_the_same_unspecialised)
{
    for (uint64_t seed = 1; seed <= MODELS; seed++)
        finish_alike(load(seed, true), seed);
}

Test(random_models, give_the_same_wherever_they_pause)
{
    for (uint64_t seed = 1; seed <= MODELS; seed++) {
        struct simulation *paused = load(seed, false);
        uint64_t choices = seed;
        enum gpssvm_status status;

        do {
            double time = state_of(paused)->clock + random_below(&choices, 8) / 2.0;

            status = gpssvm_run(paused->vm, 1 + random_below(&choices, 20), time);
            REQUIRE(paused, status != GPSSVM_AT_TIME || state_of(paused)->clock <= time);
        } while (status == GPSSVM_PAUSED || status == GPSSVM_AT_TIME);
        finish_alike(paused, seed);
    }
}

/* The order of scheduling is a 32-bit count, which the VM renumbers before it runs out. */
Test(random_models, give_the_same_when_the_order_of_events_runs_out)
{
    for (uint64_t seed = 1; seed <= MODELS / 3; seed++) {
        struct simulation *aged = load(seed, false);
        uint64_t choices = seed;

        for (int round = 0; round < 3; round++) {
            struct future *future = &state_of(aged)->future;

            gpssvm_run(aged->vm, 300, INFINITY);

            uint32_t late = (UINT32_C(1) << 31) - random_below(&choices, 20);
            future->next_order = future->next_order > late ? future->next_order : late;
        }
        finish_alike(aged, seed);
    }
}
