#ifndef VM_REPORT_BUILD_H
#define VM_REPORT_BUILD_H

#include "vm/report/inspect.h"
#include "vm/state/results.h"

struct vm;

/* Adds a report of the present state to the results. Changes nothing else, and draws no numbers.
 * If memory runs out, no report is added. */
void report_build(struct vm *vm, enum report_cause cause);

/* One section of names, blocks or entities, in a report that the caller frees. */
struct report report_glance(struct vm *vm, enum report_section section);
/* The same report as report_build's, which the caller frees. */
struct report report_make(struct vm *vm, enum report_cause cause);

/* Fills a report's tables. Cells are put in the order of their section's columns; the key is there
 * to prove it. */

struct builder {
    struct vm *vm;
    struct report report;
    enum report_section section; /* where cells go */
    size_t most_listed;          /* of an event chain */

    /* Scratch arrays, kept here so that they can be freed if memory runs out. */
    void *list;
    struct parameter_value *parameters;
    uint32_t *texts; /* by the VM's string: its offset in the report + 1, once it is there */
};

/* Starts a section whose rows come from a scratch array, which the builder now owns. */
void builder_begin_section(struct builder *builder, enum report_section section, void *list);

void builder_free_scratch(struct builder *builder);

void put_none(struct builder *builder, const char *key);
void put_integer(struct builder *builder, const char *key, int64_t integer);
void put_real(struct builder *builder, const char *key, double real);
/* Null is no text. */
void put_text(struct builder *builder, const char *key, const char *text);
void put_value(struct builder *builder, const char *key, struct value value);
/* The number and the name. */
void put_identity(struct builder *builder, const struct entity *entity);

/* Puts the rows of one thing, which is of the type that the function expects. */
typedef void row_maker(struct builder *builder, const void *subject);

/* A cell that holds rows of another section. Its key is that section's. */
void put_rows(struct builder *builder, enum report_section inner, row_maker *make,
              const void *subject);

/* The rows of facilities, queues and the other entities. */

/* The section is one of entities. */
void report_add_entities(struct builder *builder, enum report_section section);
uint32_t report_entity_count(const struct vm *vm, enum report_section section);

#endif
