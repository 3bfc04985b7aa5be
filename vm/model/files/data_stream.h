/* Data streams: numbered lists of lines, which blocks and procedures share. Relies on
 * written.h and sandbox.h for their files.
 *
 * An operation that fails returns its code if the model handles errors there, or has a CLOSE that
 * keeps the stream's code, and is an error stop otherwise. What the sandbox refuses is always an
 * error stop. */
#ifndef VM_MODEL_FILES_DATA_STREAM_H
#define VM_MODEL_FILES_DATA_STREAM_H

#include "vm/state/vm.h"

/* The stream that an operation is for. */
struct data_request {
    int64_t number;
    bool handles_errors;
};

enum write_mode { WRITE_INSERTS, WRITE_REPLACES };

/* What a file is opened for. Only GPSS/H says; a missing file can be meant only for writing. */
enum open_purpose { OPEN_FOR_EITHER, OPEN_FOR_READING, OPEN_FOR_REPLACING };

/* An empty name makes a memory stream. A stream that is open already stays as it is. */
enum data_error data_stream_open(struct vm *vm, struct data_request request, const char *name,
                                 enum open_purpose purpose);
/* Returns the stream's first error. */
enum data_error data_stream_close(struct vm *vm, struct data_request request);

/* A string; unspecified at the end of the data, or after an error. */
struct value data_stream_read(struct vm *vm, struct data_request request);
enum data_error data_stream_write(struct vm *vm, struct data_request request, struct value text,
                                  enum write_mode mode);
/* Returns the position before. */
int64_t data_stream_seek(struct vm *vm, int64_t number, int64_t position);

bool data_stream_is_open(struct vm *vm, int64_t number);
/* The stream of that number, which starts out closed. Valid until another is made or closed. */
struct data_stream *data_stream_numbered(struct vm *vm, int64_t number);

/* At the end of a run, writes the files of the streams that are still open, and leaves them open.
 * False if any failed: the VM's message then says which, after that of an error stop. */
bool data_streams_save(struct vm *vm);

/* For a run that is given up: their lines go beside those files. Fails in the same way. */
bool data_streams_set_aside(struct vm *vm);

/* What a model's text shows about its data streams, without running it: stream_uses.c */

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
