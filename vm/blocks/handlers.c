#include "vm/blocks/handlers.h"

#include "vm/blocks/timing.h"
#include "vm/gpssh/files.h"

/* The dummy after the last block has verb 0. */
static struct block *past_the_end(struct vm *vm, struct xact *xact, struct block *block)
{
    vm->block = xact->block ? &vm->blocks[xact->block] : block;
    fault(vm, "the transaction runs off the end of the model, as no block follows this one");
}

block_handler *const block_handlers[COMMAND_STORAGE] = {
    [0] = past_the_end,
    [BLOCK_GENERATE] = block_generate,
    [BLOCK_ADVANCE] = block_advance,
    [BLOCK_TERMINATE] = block_terminate,
    [BLOCK_ASSIGN] = block_assign,
    [BLOCK_INDEX] = block_index,
    [BLOCK_MARK] = block_mark,
    [BLOCK_PRIORITY] = block_priority,
    [BLOCK_BUFFER] = block_buffer,
    [BLOCK_TRANSFER] = block_transfer,
    [BLOCK_TEST] = block_test,
    [BLOCK_GATE] = block_gate,
    [BLOCK_LOOP] = block_loop,
    [BLOCK_EXECUTE] = block_execute,
    [BLOCK_DISPLACE] = block_displace,
    [BLOCK_SEIZE] = block_seize,
    [BLOCK_RELEASE] = block_release,
    [BLOCK_PREEMPT] = block_preempt,
    [BLOCK_RETURN] = block_release,
    [BLOCK_FAVAIL] = block_favail,
    [BLOCK_FUNAVAIL] = block_funavail,
    [BLOCK_ENTER] = block_enter,
    [BLOCK_LEAVE] = block_leave,
    [BLOCK_SAVAIL] = block_savail,
    [BLOCK_SUNAVAIL] = block_sunavail,
    [BLOCK_QUEUE] = block_queue,
    [BLOCK_DEPART] = block_depart,
    [BLOCK_TABULATE] = block_tabulate,
    [BLOCK_SAVEVALUE] = block_savevalue,
    [BLOCK_MSAVEVALUE] = block_msavevalue,
    [BLOCK_LOGIC] = block_logic,
    [BLOCK_COUNT] = block_count,
    [BLOCK_SELECT] = block_select,
    [BLOCK_SPLIT] = block_split,
    [BLOCK_ASSEMBLE] = block_assemble,
    [BLOCK_GATHER] = block_gather,
    [BLOCK_MATCH] = block_match,
    [BLOCK_ADOPT] = block_adopt,
    [BLOCK_LINK] = block_link,
    [BLOCK_UNLINK] = block_unlink,
    [BLOCK_JOIN] = block_join,
    [BLOCK_REMOVE] = block_remove,
    [BLOCK_EXAMINE] = block_examine,
    [BLOCK_SCAN] = block_scan,
    [BLOCK_ALTER] = block_alter,
    [BLOCK_PLUS] = block_plus,
    [BLOCK_INTEGRATION] = block_integration,
    [BLOCK_TRACE] = block_trace,
    [BLOCK_UNTRACE] = block_untrace,
    [BLOCK_OPEN] = block_open,
    [BLOCK_READ] = block_read,
    [BLOCK_WRITE] = block_write,
    [BLOCK_SEEK] = block_seek,
    [BLOCK_CLOSE] = block_close,
    [BLOCK_BPUTPIC] = block_bputpic,
    [BLOCK_BGETLIST] = block_bgetlist,
};

static bool changes_status(enum verb verb)
{
    return (verb >= BLOCK_SEIZE && verb <= BLOCK_SUNAVAIL) ||
           (verb >= BLOCK_SPLIT && verb <= BLOCK_MATCH) || verb == BLOCK_PRIORITY ||
           verb == BLOCK_BUFFER || verb == BLOCK_UNLINK || verb == BLOCK_LOGIC;
}

bool scan_may_hold_back(const struct vm *vm, const struct block *block)
{
    const struct block *next = block + 1;

    if (!vm->traits->rescans || block->verb != BLOCK_GENERATE)
        return false;
    if (next->verb == BLOCK_TEST || next->verb == BLOCK_GATE)
        return !term_is_given(&next->terms[next->verb == BLOCK_TEST ? C : B]);
    return next->verb == BLOCK_SEIZE || next->verb == BLOCK_PREEMPT || next->verb == BLOCK_ENTER;
}

struct block *scan_run_block(struct vm *vm, struct xact *xact, struct block *block)
{
    struct block *from = &vm->blocks[xact->block];
    uint64_t entries = vm_block_entries(vm);

    vm->scan.position = standing_of(handle_of(vm, xact));

    struct block *next = block_run(vm, xact, block);
    if (vm_block_entries(vm) == entries)
        return next;
    vm->scan.restarts |= changes_status(vm->block->verb);
    if (UNLIKELY(from->is_held_back) && from != block)
        generate_resume(vm, from);
    return next;
}
