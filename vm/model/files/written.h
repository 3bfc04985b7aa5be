/* Files as the model sees them.
 *
 * A run goes on changing files after a snapshot is taken. So this lists the files that the
 * model writes, a snapshot carries their contents, and in a resumed run those contents stand in
 * for each file until the model next writes it. The host hears of each file before it is listed,
 * so that it can add it to earlier snapshots. Relies on sandbox.h, whose causes it shares. */
#ifndef VM_MODEL_FILES_WRITTEN_H
#define VM_MODEL_FILES_WRITTEN_H

#include "vm/state/fault.h"

uint64_t contents_hash(struct contents contents);

/* Before the model's first line for a file. */
void written_files_enter(struct vm *vm, const char *path);
/* Lists a file of a snapshot, unless it is listed. */
void written_files_restore(struct vm *vm, const struct gpssvm_file *file);

int written_files_read(const struct vm *vm, const char *path, struct memory *memory,
                       struct contents *contents);

/* Reads the file of a name into memory from malloc. */
int written_files_export(struct vm *vm, const char *name, uint8_t **bytes, size_t *size);

/* From a data stream to its file, losing neither the stream's lines nor anyone else's. */

struct stored {
    int cause; /* as in sandbox.h; 0 if all is well */
    char why[sizeof(struct phrase)];
};

/* If the file has changed since OPEN, and the stream has only gained lines at its ends, the file
 * gains those. If the stream has changed otherwise, it goes beside the file, and this fails. */
struct stored stream_store(struct vm *vm, struct data_stream *stream);

/* Writes the lines beside the file, and tells the user where. */
struct stored stream_set_aside(struct vm *vm, struct data_stream *stream);

struct carried_files {
    VECTOR(struct gpssvm_file) files;
};

/* What a snapshot carries, in order of path: the listed files, and those that the model's text
 * names for writing. The result belongs to `scratch`. */
struct carried_files written_files_collect(const struct vm *vm, struct memory *scratch);

#endif
