/* What the fuzz targets share. Whatever they find wrong ends in abort(). Relies on the two
 * libraries, and on seal.h for damaged files. */
#ifndef TOOLS_FUZZ_HARNESS_H
#define TOOLS_FUZZ_HARNESS_H

#include "tools/fuzz/seal.h"
#include "vm/gpssvm_debug.h"

/* libFuzzer calls the first two, and provides the third. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* From malloc. */
struct bytes {
    uint8_t *at;
    size_t size;
};

void require(bool holds, const char *otherwise, const char *detail);

/* Null if the source is refused. No file is read: an INCLUDE gets a text from memory. */
struct bytes fuzz_assemble(const uint8_t *source, size_t size);

/* A new VM with tight limits. */
struct gpssvm *fuzz_vm(void);

/* Whether the VM's last failure was for want of memory. */
bool fuzz_lacked_memory(const struct gpssvm *vm);

/* Null after an error stop. */
struct bytes fuzz_save(struct gpssvm *vm);

/* A copy with its checksums repaired. */
struct bytes fuzz_sealed(const uint8_t *data, size_t size);

/* Options that the size of an input chooses, so that every kind is met. */
struct gpssvm_options fuzz_options(size_t size);

/* Runs a model for a while, and writes its results. The state on the way must restore and save to
 * the same bytes; unless it is forged, the restored run must also go on as the first does. */
void fuzz_exercise(struct gpssvm *vm, bool is_forged);

#endif
