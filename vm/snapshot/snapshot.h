/* The whole state as bytes. docs/snapshot-format.md describes them.
 *
 * Nothing derived is saved: no links, counts of members, free slots, routes or settled operands.
 * Restoring builds all that by the operations that a run uses, so most impossible states cannot
 * be written.
 *
 * Relies on vm/control to load the program, on the layers below it for those operations, and on
 * common/base/envelope for the frame. */
#ifndef VM_SNAPSHOT_SNAPSHOT_H
#define VM_SNAPSHOT_SNAPSHOT_H

#include "common/base/codec.h"
#include "vm/state/vm.h"

/* As envelope_write. The caller releases the scratch. */
bool snapshot_write(struct vm *vm, struct memory *scratch, struct outlet outlet);

/* Fills a new VM, or refuses (codec.h) the file. */
void snapshot_read(struct vm *vm, const uint8_t *bytes, size_t size, struct problem *problem);

/* Copies a snapshot, with a file added to those that it carries. `blank` is a VM without a model,
 * which is good for nothing afterwards. */
void snapshot_amend(struct vm *blank, struct reader snapshot, const struct gpssvm_file *file,
                    struct writer *out);

#endif
