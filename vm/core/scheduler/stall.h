/* Stopping a run whose clock stands still. */
#ifndef VM_CORE_SCHEDULER_STALL_H
#define VM_CORE_SCHEDULER_STALL_H

#include "vm/core/vm.h"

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
