/* What a model's text shows about its data streams, without running it. Relies on the
 * program, and on the values that its names have. */
#ifndef VM_MODEL_FILES_STREAM_USES_H
#define VM_MODEL_FILES_STREAM_USES_H

#include "vm/state/vm.h"

/* The files that the model names literally, each on a stream that it writes and opens on nothing
 * else. The list belongs to `scratch`. */
struct name_list stream_uses_named_outputs(const struct program *program, struct memory *scratch);

/* Whether some statement could write to that stream, or close it and keep its error code. */
bool stream_uses_may_write(struct vm *vm, int64_t number);
bool stream_uses_may_keep_code(struct vm *vm, int64_t number);

/* Spares the user a run in vain. Errors: the host allows no writing, and some WRITE can only be
 * meant for a file. */
void stream_uses_check(struct vm *vm);

#endif
