/* Ways to give up, and to say things. Giving up leaves through the guard of the public call. */
#ifndef VM_CORE_FAULT_H
#define VM_CORE_FAULT_H

#include "vm/core/vm.h"

/* An error stop. The message gains the line, block, transaction and clock. */
_Noreturn void fault(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

_Noreturn void fault_shortage(struct vm *vm, const char *verb, const struct entity *entity,
                              int64_t wanted, int64_t held) COLD;

/* Of the block being entered, or else of the command being carried out. */
struct position fault_position(const struct vm *vm);
/* Writes the message of an error stop, and returns. */
void fault_describe(struct vm *vm, const char *cause);
/* Adds a line to that message, about a block. */
void fault_add_note(struct vm *vm, uint32_t block, const char *format, ...) PRINTF_LIKE(3, 4);
/* Leaves with the message as it stands. */
_Noreturn void fault_raise(struct vm *vm);

/* Turns down a request of the caller's. */
_Noreturn void refuse_request(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3) COLD;

/* Tells the user something that is no result. */
void vm_note(struct vm *vm, const char *format, ...) PRINTF_LIKE(2, 3);

/* Text for a message, which lasts until the end of the full expression that asked for it. */
struct phrase {
    char text[4 * MAX_NAME_CHARACTERS + 64];
};

/* "facility CRANE", "queue 3" */
struct phrase entity_phrase(const struct vm *vm, const struct entity *entity);
struct phrase numbered_phrase(const struct vm *vm, enum role class, int64_t number, uint32_t name);
/* "block 7 (SEIZE)" */
struct phrase block_phrase(const struct vm *vm, uint32_t number);

/* PLUS's Exit: leaves in the same way, but the run is not at fault. */
_Noreturn void fault_exit(struct vm *vm);

#endif
