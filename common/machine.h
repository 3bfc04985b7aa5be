/* What the process may use of the machine: the hardware's, or less where a control group says so,
 * as in a container or a cluster's job. `root` goes before /proc and /sys; it is "" but in tests.
 */
#ifndef COMMON_MACHINE_H
#define COMMON_MACHINE_H

#include <stddef.h>

size_t machine_memory(const char *root);
/* At least 1. */
unsigned machine_cores(const char *root);

#endif
