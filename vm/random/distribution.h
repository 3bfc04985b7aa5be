/* The 24 distributions of the procedure library. `arguments` are those after the stream. */
#ifndef VM_RANDOM_DISTRIBUTION_H
#define VM_RANDOM_DISTRIBUTION_H

#include <stdbool.h>

#include "common/program/language.h"
#include "vm/random/stream.h"

/* Null, or what is wrong, such as "the scale must be positive". */
const char *distribution_check(enum library_code code, const double *arguments);

/* The arguments must have passed the check. The result may be infinite, but is never NaN. */
double distribution_draw(struct generator *generator, struct stream *stream, enum library_code code,
                         const double *arguments);

/* Whether results are whole numbers. They may still be too large for an int64_t. */
bool distribution_is_integer(enum library_code code);

#endif
