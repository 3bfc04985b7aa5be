/* Ways to give up, and to say things. Giving up leaves through the guard of the public call, with
 * the cause in the VM both as a message and as data. Relies on the VM's state alone. */
#ifndef VM_STATE_FAULT_H
#define VM_STATE_FAULT_H

#include "vm/state/vm.h"

/* Saying things */

/* Text for a message, which lasts until the end of the full expression that asked for it. */
struct phrase {
    char text[4 * MAX_NAME_CHARACTERS + 64];
};

/* "facility CRANE", "queue 3" */
struct phrase entity_phrase(const struct vm *vm, const struct entity *entity);
struct phrase numbered_phrase(const struct vm *vm, enum role class, int64_t number, uint32_t name);
/* "block 7 (SEIZE)" */
struct phrase block_phrase(const struct vm *vm, uint32_t number);

/* Tells the user something that is no result. */
void vm_note(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a line to the results. */
void journal_add(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3);

/* Giving up */

/* An error stop. The message gains the line, block, transaction and clock. */
_Noreturn void fault(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3) COLD;
/* The same, where the cause is not simply the model's mistake. */
_Noreturn void fault_of_kind(struct vm *vm, enum gpssvm_failure_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4) COLD;

_Noreturn void fault_shortage(struct vm *vm, const char *verb, const struct entity *entity,
                              int64_t wanted, int64_t held) COLD;

/* Of the block being entered, or else of the command being carried out. */
struct position fault_position(const struct vm *vm);
/* Writes the message of an error stop, and returns. */
void fault_describe(struct vm *vm, enum gpssvm_failure_kind kind, const char *cause);
/* Adds a line to that message, about a block. */
void fault_add_note(struct vm *vm, uint32_t block, const char *format, ...) PRINTF_LIKE(3, 4);
/* Leaves with the message as it stands. */
_Noreturn void fault_raise(struct vm *vm);

/* PLUS's Exit: leaves in the same way, but the run is not at fault. */
_Noreturn void fault_exit(struct vm *vm);

/* Turns down a request of the caller's. */
_Noreturn void refuse_request(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3) COLD;
/* Writes the message of a refusal, and returns. */
void fault_refusal(struct vm *vm, enum gpssvm_failure_kind kind, const char *cause);

/* As the host sees it. */
struct gpssvm_failure fault_as_data(const struct vm *vm, const struct failure *failure);

/* Stopping a run whose clock stands still */

enum { STEPS_BETWEEN_URGES = 32 };

COLD _Noreturn void stall_fault(struct vm *vm);
/* Does as the host urges. */
COLD void stall_ask_host(struct vm *vm);

static ALWAYS_INLINE void stall_count(struct vm *vm, uint64_t work)
{
    if (vm->stall.clock != vm->clock) {
        vm->stall.clock = vm->clock;
        vm->stall.work = 0;
    } else if (UNLIKELY((vm->stall.work += work) >= vm->host.max_stall)) {
        stall_fault(vm);
    }
}

/* A step inside a block or a command, where no count of block entries can pause the run. */
static ALWAYS_INLINE void stall_step(struct vm *vm)
{
    stall_count(vm, 1);
    if (UNLIKELY(vm->stall.work % STEPS_BETWEEN_URGES == STEPS_BETWEEN_URGES - 1))
        stall_ask_host(vm);
}

#endif
