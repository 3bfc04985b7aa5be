/* Files as the model sees them.
 *
 * A run goes on changing files after a snapshot is taken. So this lists the files that the
 * model writes, a snapshot carries their contents, and in a resumed run those contents stand in
 * for each file until the model next writes it. The host hears of each file before it is listed,
 * so that it can add it to earlier snapshots. Causes are those of sandbox.h. */
#ifndef VM_MODEL_FILES_WRITTEN_H
#define VM_MODEL_FILES_WRITTEN_H

#include "vm/state/vm.h"

uint64_t contents_hash(struct contents contents);

/* Before the model's first line for a file. */
void written_files_enter(struct vm *vm, const char *path);
/* Lists a file of a snapshot, unless it is listed. */
void written_files_restore(struct vm *vm, const struct gpssvm_file *file);

int written_files_read(const struct vm *vm, const char *path, struct memory *memory,
                       struct contents *contents);
int written_files_write(struct vm *vm, const char *path, struct contents contents);

/* Reads the file of a name into memory from malloc. */
int written_files_export(struct vm *vm, const char *name, uint8_t **bytes, size_t *size);

struct carried_files {
    VECTOR(struct gpssvm_file) files;
};

/* What a snapshot carries, in order of path: the listed files, and those that the model's text
 * names for writing. The result belongs to `scratch`. */
struct carried_files written_files_collect(const struct vm *vm, struct memory *scratch);

#endif
