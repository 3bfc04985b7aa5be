/* Turns the state of a simulation into a report's tables, once for every writer. build.c makes
 * whole reports, and rows.c each section's rows. Relies on inspect.h and vm/state/results.h. */
#ifndef VM_REPORT_BUILD_H
#define VM_REPORT_BUILD_H

#include "vm/report/inspect.h"
#include "vm/state/results.h"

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
