/* Turns the state of a simulation into a report's tables, once for every writer. build.c makes
 * whole reports, and rows.c each section's rows. Relies on vm/state and vm/model. */
#ifndef VM_REPORT_BUILD_H
#define VM_REPORT_BUILD_H

#include "vm/model/statistics.h"
#include "vm/state/arithmetic.h"
#include "vm/state/results.h"
#include "vm/state/xact.h"

/* The entities, transactions and parameters, in the order in which they are shown. These only read.
 * Each array belongs to the `memory` that is given. */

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

/* Tables */

/* Adds a report of the present state to the results. Changes nothing else, and draws no numbers.
 * If memory runs out, no report is added. */
void report_build(struct vm *vm, enum report_cause cause);

/* The same report, which the caller frees. */
struct report report_make(struct vm *vm, enum report_cause cause);

/* Fills a report's tables. Cells are put in the order of their section's columns; the key is there
 * to prove it. */

struct builder {
    struct vm *vm;
    struct memory *memory; /* of the report and the scratch */
    struct report report;
    enum report_section section; /* where cells go */
    size_t most_listed;          /* of a chain */

    /* Scratch arrays, kept here so that they can be freed if memory runs out. */
    void *list;
    struct parameter_value *parameters;
    uint32_t *texts; /* by the VM's string: its offset in the report + 1, once it is there */
};

/* A whole section of a report, as it is now. For blocks, block_counts_take goes first. */
void builder_add_section(struct builder *builder, enum report_section section);
/* How many rows that would add, to any but an event chain. */
uint32_t report_rows_due(const struct vm *vm, enum report_section section);

void builder_free_scratch(struct builder *builder);

void put_none(struct builder *builder, const char *key);
void put_integer(struct builder *builder, const char *key, int64_t integer);
void put_real(struct builder *builder, const char *key, double real);
/* Null is no text. */
void put_text(struct builder *builder, const char *key, const char *text);
/* The number and the name. */
void put_identity(struct builder *builder, const struct entity *entity);
/* The file and the line. */
void put_position(struct builder *builder, struct position position);

/* Puts the rows of one thing, which is of the type that the function expects. */
typedef void row_maker(struct builder *builder, const void *subject);

/* A cell that holds rows of another section. Its key is that section's. */
void put_rows(struct builder *builder, enum report_section inner, row_maker *make,
              const void *subject);

/* The cells of a row of an event chain. */
void put_transaction(struct builder *builder, const struct xact *xact);
/* Its row, in the section for its class. False for one that memory ran out in defining. */
bool put_entity(struct builder *builder, const struct entity *entity);

#endif
