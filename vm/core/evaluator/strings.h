/* String values. They never change, and are collected once nothing refers to them, so values
 * are copied freely. Making a string may free any other that only a C variable refers to. */
#ifndef VM_CORE_EVALUATOR_STRINGS_H
#define VM_CORE_EVALUATOR_STRINGS_H

#include "vm/core/vm.h"

/* Its bytes stay where they are for as long as it lives. */
static inline struct string string_of(const struct vm *vm, struct value value)
{
    return vm->strings.slots.at[value.string];
}

/* A string of `length` bytes, which the caller fills in. */
struct value string_allocate(struct vm *vm, size_t length, char **bytes);
struct value string_make(struct vm *vm, const char *bytes, size_t length);

/* Only for a string that has just been made. */
static inline void string_set_origin(struct vm *vm, struct value value, struct string_origin origin)
{
    vm->strings.slots.at[value.string].origin = origin;
}

/* A pinned string is kept although nothing in the state refers to it. */
void string_pin(struct vm *vm, struct value value);
void strings_unpin(struct vm *vm);

/* True the first time that it is asked about a file. */
bool is_first_warning_of(struct vm *vm, const char *path);

/* For a line of a file, or a part of one, that is used as a number, which ends at `end`, and is not
 * wholly one. Warns. Errors: the number is likely to be wrong, unless the model has asked for it.
 */
void string_doubt_number(struct vm *vm, struct string string, const char *end, bool is_asked_for);

#endif
