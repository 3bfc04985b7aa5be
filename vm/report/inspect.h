/* A simulation's entities, transactions and parameters, in the order in which they are shown. This
 * only reads. Each array belongs to the `memory` that is given. Relies on vm/state and vm/model. */
#ifndef VM_REPORT_INSPECT_H
#define VM_REPORT_INSPECT_H

#include "vm/model/statistics.h"
#include "vm/state/arithmetic.h"
#include "vm/state/xact.h"

/* The entities of one class, by number. Each can be cast to its class's struct. */
struct entity **inspect_entities(struct vm *vm, struct memory *memory, enum role class,
                                 size_t *count);

/* Those waiting on a block's N, W or match chain. */
uint32_t inspect_block_retry_count(const struct vm *vm, uint32_t number);

struct xact_list {
    struct xact **xacts;
    size_t count; /* listed */
    size_t total; /* on the chain */
};

/* The first `most` transactions of a chain. The active one heads the current chain. */
struct xact_list inspect_current_chain(struct vm *vm, struct memory *memory, size_t most);
struct xact_list inspect_future_chain(struct vm *vm, struct memory *memory, size_t most);
/* The same, by number, of those in one block; or of all, for block 0. */
struct xact_list inspect_transactions(struct vm *vm, struct memory *memory, uint32_t block,
                                      size_t most);

struct parameter_value {
    const struct entity *parameter;
    struct value value;
};

/* The parameters that a transaction has, by number. */
struct parameter_value *inspect_parameters(struct vm *vm, struct memory *memory,
                                           const struct xact *xact, size_t *count);

#endif
