#include "vm/core/scheduler/diagnosis.h"

#include <inttypes.h>

#include "vm/core/chains/agenda.h"
#include "vm/core/chains/membership.h"
#include "vm/core/fault.h"
#include "vm/core/scheduler/census.h"
#include "vm/core/scheduler/stall.h"
#include "vm/entities/statistics.h"

enum { MOST_NOTES = 10 };

static int64_t holding(const struct vm *vm, uint32_t block)
{
    return block_current_count(vm, &vm->blocks[block]);
}

/* The block after `previous` in order of falling count, or 0 if no other holds anything. */
static uint32_t next_fullest(const struct vm *vm, uint32_t previous)
{
    int64_t ceiling = previous ? holding(vm, previous) : INT64_MAX, most = 0;
    uint32_t fullest = 0;

    for (uint32_t block = 1; block <= vm_block_count(vm); block++) {
        int64_t count = holding(vm, block);

        if (count > most && (count < ceiling || (count == ceiling && block > previous))) {
            most = count;
            fullest = block;
        }
    }
    return fullest;
}

static void note_holding(struct vm *vm, uint32_t block)
{
    static const char *const states[PLACE_COUNT] = {
        [PLACE_DELAY] = ", waiting for ",
        [PLACE_PENDING] = ", waiting to preempt ",
        [PLACE_USER_CHAIN] = ", linked on ",
        [PLACE_MEETING] = ", waiting for others of the assembly set",
        [PLACE_RETRY] = ", waiting for a change in ",
        [PLACE_FROZEN] = ", preempted from ",
        [PLACE_HELD] = ", preempted from ",
    };
    const struct xact *xact = vector_last(&vm->xacts.slots);
    uint32_t cause = 0;

    while (xact > vm->xacts.slots.at && xact->block != block)
        xact--;
    if (xact->place >= PLACE_DELAY && xact->place <= PLACE_USER_CHAIN)
        cause = xact->waits_on;
    else if (xact->place >= PLACE_RETRY && xact->place <= PLACE_HELD)
        cause =
            membership_at(vm, membership_of_kind(vm, xact,
                                                 xact->place == PLACE_RETRY ? MEMBER_OF_RETRY
                                                                            : MEMBER_OF_INTERRUPT))
                ->entity;

    const struct entity *entity = vm->entities.at[cause];
    fault_add_note(vm, block, "%" PRId64 " %s in %s%s%s", holding(vm, block),
                   holding(vm, block) == 1 ? "transaction is" : "transactions are",
                   block_phrase(vm, block).text, states[xact->place] ? states[xact->place] : "",
                   entity == vm->clock_entity ? "the clock"
                   : entity                   ? entity_phrase(vm, entity).text
                                              : "");
}

static void note_fullest_blocks(struct vm *vm, int most)
{
    census_take(vm);
    for (uint32_t block = next_fullest(vm, 0); block && most--; block = next_fullest(vm, block))
        note_holding(vm, block);
}

_Noreturn void diagnose_empty_chains(struct vm *vm)
{
    char cause[200];

    snprintf(cause, sizeof cause,
             "no transaction can move, as both event chains are empty, but the termination count "
             "is still %" PRId64,
             vm->run.termination_count);
    fault_describe(vm, cause);
    note_fullest_blocks(vm, MOST_NOTES);
    if (!next_fullest(vm, 0))
        fault_add_note(vm, 0, "no transactions are left, and no GENERATE will make more");
    fault_raise(vm);
}

void diagnose_out_of_memory(struct vm *vm)
{
    char cause[200] = GPSSVM_OUT_OF_MEMORY;

    if (vm->memory.limit)
        snprintf(cause, sizeof cause, GPSSVM_OUT_OF_MEMORY "; the limit (--max-memory) is %.6g MiB",
                 (double)vm->memory.limit / (1 << 20));
    fault_describe(vm, cause);
    note_fullest_blocks(vm, 3);
}
