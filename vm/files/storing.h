/* From a data stream to its file, losing neither the stream's lines nor anyone else's. */
#ifndef VM_FILES_STORING_H
#define VM_FILES_STORING_H

#include "vm/core/vm.h"

struct stored {
    int cause; /* as in sandbox.h; 0 if all is well */
    char why[MESSAGE_SIZE / 4];
};

/* If the file has changed since OPEN, and the stream has only gained lines at its ends, the file
 * gains those. If the stream has changed otherwise, it goes beside the file, and this fails. */
struct stored stream_store(struct vm *vm, struct data_stream *stream);

/* Writes the lines beside the file, and tells the user where. */
struct stored stream_set_aside(struct vm *vm, struct data_stream *stream);

#endif
