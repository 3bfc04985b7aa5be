/* What the process may use of the machine: the hardware's, or less where a control group says so,
 * as in a container or a cluster's job. `root` goes before /proc and /sys; it is "" but in tests.
 */
#ifndef COMMON_SYSTEM_MACHINE_H
#define COMMON_SYSTEM_MACHINE_H

#include <stddef.h>

size_t machine_memory(const char *root);
/* At least 1. */
unsigned machine_cores(const char *root);

/* Large allocations, straight from the operating system: they grow without being copied,
 * and huge pages spare a million transactions their TLB misses. */

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

/* As realloc. New bytes are zero. */
void *pages_resize(void *old, size_t old_size, size_t size);
void pages_free(void *pages, size_t size);

#endif
