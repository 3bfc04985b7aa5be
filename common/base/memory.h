/* An owner of allocations, with a limit and one way out. It relies on malloc, and on the pages of
 * common/system/machine.h for what is large.
 *
 * Allocation never returns null: when it fails, control leaves through the innermost
 * memory_guard, and memory_release later frees whatever was held. So callers check nothing. */
#ifndef COMMON_BASE_MEMORY_H
#define COMMON_BASE_MEMORY_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* All zeros is an empty owner without a limit. It must not move while it owns anything. */
struct memory {
    struct allocation *newest;
    size_t used;
    size_t wasted; /* at the ends of huge pages */
    size_t limit;  /* 0 for none */
    jmp_buf *guard;
};

enum guard_result { GUARD_DONE, GUARD_ABANDONED, GUARD_OUT_OF_MEMORY };

/* Runs work(context). Guards may nest. */
enum guard_result memory_guard(struct memory *memory, void (*work)(void *), void *context);

/* Leave the innermost guard, which returns GUARD_ABANDONED or GUARD_OUT_OF_MEMORY. */
_Noreturn void memory_abandon(struct memory *memory);
_Noreturn void memory_exhausted(struct memory *memory);

/* As realloc, of count items. On failure the old allocation is untouched. */
void *memory_resize(struct memory *memory, void *old, size_t count, size_t item_size);
void *memory_zeroed(struct memory *memory, size_t count, size_t item_size);
/* The copy is followed by a NUL byte. */
char *memory_copy(struct memory *memory, const void *bytes, size_t size);
char *memory_format(struct memory *memory, const char *format, ...) PRINTF_LIKE(2, 3);
char *memory_vformat(struct memory *memory, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);
void memory_free(struct memory *memory, void *allocation);

/* Frees everything. */
void memory_release(struct memory *memory);

/* Growable arrays. All zeros is an empty one. The macros evaluate the vector more than once. */

#define VECTOR(type)              \
    struct {                      \
        type *at;                 \
        uint32_t count, capacity; \
    }

/* Makes room for `extra` more items. */
#define vector_reserve(memory, vector, extra)                                           \
    (UNLIKELY((uint64_t)(vector)->count + (extra) > (vector)->capacity)                 \
         ? (void)((vector)->at = vector_grow(memory, (vector)->at, &(vector)->capacity, \
                                             (uint64_t)(vector)->count + (extra),       \
                                             sizeof(__typeof__(*(vector)->at))))        \
         : (void)0)

/* Appends an item, which must not depend on the vector. */
#define vector_push(memory, vector, ...) \
    (vector_reserve(memory, vector, 1), (void)((vector)->at[(vector)->count++] = (__VA_ARGS__)))

#define vector_last(vector) (&(vector)->at[(vector)->count - 1])

#define vector_free(memory, vector)                          \
    (memory_free(memory, (vector)->at), (vector)->at = NULL, \
     (vector)->count = (vector)->capacity = 0)

/* Declares `item`, a pointer to each item in turn. The vector must not grow meanwhile. */
#define FOR_EACH(item, vector)                           \
    for (__typeof__(*(vector)->at) *item = (vector)->at; \
         (vector)->count && item != (vector)->at + (vector)->count; item++)

void *vector_grow(struct memory *memory, void *items, uint32_t *capacity, uint64_t needed,
                  size_t item_size);

#endif
