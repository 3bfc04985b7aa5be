/* The general handler of each block.
 *
 * A handler tries to take the active transaction into the block. It returns the block that the
 * transaction tries next, or null if the transaction has stopped: then the handler has set its
 * place and its next block. It checks first and changes state last, so that a run stopped by an
 * error can still be reported. */
#ifndef VM_BLOCKS_HANDLERS_H
#define VM_BLOCKS_HANDLERS_H

#include "vm/core/chains/chain.h"
#include "vm/core/chains/retry.h"
#include "vm/core/evaluator/term.h"
#include "vm/core/scheduler/movement.h"
#include "vm/core/scheduler/scan.h"

typedef struct block *block_handler(struct vm *vm, struct xact *xact, struct block *block);

block_handler block_generate, block_advance, block_terminate;
block_handler block_assign, block_index, block_mark, block_priority, block_buffer;
block_handler block_transfer, block_test, block_gate, block_loop, block_execute, block_displace;
block_handler block_seize, block_release, block_preempt, block_favail, block_funavail;
block_handler block_enter, block_leave, block_savail, block_sunavail;
block_handler block_queue, block_depart, block_tabulate;
block_handler block_savevalue, block_msavevalue, block_logic;
block_handler block_count, block_select;
block_handler block_integration;
block_handler block_split, block_assemble, block_gather, block_match, block_adopt;
block_handler block_plus, block_trace, block_untrace;
block_handler block_open, block_read, block_write, block_seek, block_close;
block_handler block_link, block_unlink;
block_handler block_join, block_remove, block_examine, block_scan, block_alter;

/* By verb. */
extern block_handler *const block_handlers[COMMAND_STORAGE];

static ALWAYS_INLINE struct block *block_run(struct vm *vm, struct xact *xact, struct block *block)
{
    return block_handlers[block->verb](vm, xact, block);
}

/* Enters the block, and names the one after it. */
static ALWAYS_INLINE struct block *pass(struct vm *vm, struct xact *xact, struct block *block)
{
    enter_block(vm, xact, block);
    return block + 1;
}

/* Enters the block, in which the transaction is about to stop. */
static ALWAYS_INLINE void enter_to_stay(struct vm *vm, struct xact *xact, struct block *block)
{
    enter_block(vm, xact, block);
    xact->next_block = block->number + 1;
}

/* The block that an operand names, or the next one if it is omitted. */
static ALWAYS_INLINE struct block *destination(struct vm *vm, struct block *block, int operand)
{
    if (!term_is_given(&block->terms[operand]))
        return block + 1;
    vm->chose_destination = true;
    return term_block(vm, &block->terms[operand]);
}

/* Follows enter_to_stay in a block that can displace the active transaction itself. */
static inline struct block *own_next_block(struct vm *vm, const struct xact *xact,
                                           const struct block *block)
{
    vm->chose_destination = xact->next_block != block->number + 1;
    return &vm->blocks[xact->next_block];
}

static ALWAYS_INLINE void mark_refused(struct xact *xact, const struct block *block)
{
    xact->flags |= XACT_DELAYED;
    xact->next_block = block->number;
}

/* Marks the transaction as refused by the block being tried. False if TRANSFER BOTH or ALL is
 * only probing: then the transaction must join no chain. */
static ALWAYS_INLINE bool refuse_entry(struct vm *vm, struct xact *xact, struct entity *cause)
{
    if (UNLIKELY(vm->probing)) {
        if (cause)
            retry_record(vm, cause);
        return false;
    }
    mark_refused(xact, vm->block);
    return true;
}

/* Puts a refused transaction on the entity's delay chain, or on a facility's pending chain. */
static ALWAYS_INLINE void wait_on_chain(struct vm *vm, struct xact *xact, enum place place,
                                        const struct entity *entity, struct chain *chain)
{
    xact_wait_on(xact, place, entity);
    if (vm->traits->rescans)
        scan_wait(vm, xact, chain);
    else if (place == PLACE_DELAY)
        chain_insert_by_priority(vm, chain, xact);
    else
        chain_insert(vm, chain, xact, 0);
}

static inline bool is_extreme(enum keyword mode)
{
    return mode == KEYWORD_MIN || mode == KEYWORD_MAX;
}

/* Runs a block's general handler, with what the policy adds to it. */
struct block *scan_run_block(struct vm *vm, struct xact *xact, struct block *block);

/* Whether this GENERATE plans no arrival until its transaction has got into the next block. */
bool scan_may_hold_back(const struct vm *vm, const struct block *block);

#endif
