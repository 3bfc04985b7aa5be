/* Read-only views of a simulation, for reports and snapshots.
 * The caller gives each array back with memory_free. */
#ifndef VM_REPORT_INSPECT_H
#define VM_REPORT_INSPECT_H

#include "vm/model/statistics.h"
#include "vm/state/arithmetic.h"
#include "vm/state/xact.h"

/* The entities of one class, by number. Each can be cast to its class's struct. */
struct entity **inspect_entities(struct vm *vm, enum role class, size_t *count);

/* Null for an entity that has only a number. */
const char *inspect_entity_name(const struct vm *vm, const struct entity *entity);

/* Those waiting on a block's N, W or match chain. */
uint32_t inspect_block_retry_count(const struct vm *vm, uint32_t number);

struct xact_list {
    struct xact **xacts;
    size_t count; /* listed */
    size_t total; /* on the chain */
};

/* The first `most` transactions of a chain. The active one heads the current chain. */
struct xact_list inspect_current_chain(struct vm *vm, size_t most);
struct xact_list inspect_future_chain(struct vm *vm, size_t most);

struct parameter_value {
    const struct entity *parameter;
    struct value value;
};

/* The parameters that a transaction has, by number. */
struct parameter_value *inspect_parameters(struct vm *vm, const struct xact *xact, size_t *count);

#endif
