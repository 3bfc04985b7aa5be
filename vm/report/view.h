/* A part of the present state, or of the results so far, as tables of the kind that a report has.
 * Hosts read them as cells or JSON, and the debugger as text. Relies on build.h.
 *
 * view.c picks what a subject means; chains.c makes the rows of transactions and chains, which a
 * report lacks; listing.c writes the text. None of it changes anything that a run can tell. */
#ifndef VM_REPORT_VIEW_H
#define VM_REPORT_VIEW_H

#include "vm/gpssvm_view.h"
#include "vm/report/build.h"

struct view {
    struct memory *memory; /* which owns the tables */
    struct report tables;
    struct cell rows, chains; /* each is a CELL_ROWS */
    uint64_t omitted;         /* of the rows */
    enum role class;          /* of the entities that the list is of, or ROLE_NONE */
};

/* Call it under guards on both `memory` and the VM's. Errors: refuses a subject that stands for
 * nothing. */
struct view view_make(struct vm *vm, struct gpssvm_subject subject, struct memory *memory);

void view_write_json(const struct view *view, FILE *out);
/* Errors: refuses a list that has no form as text. */
void view_write_text(struct vm *vm, const struct view *view, struct gpssvm_subject subject,
                     FILE *out);

/* Rows of SECTION_TRANSACTIONS. Each returns how many the builder's `most_listed` has left out. */

size_t put_current_chain(struct builder *builder);
size_t put_future_chain(struct builder *builder);
/* Those in one block; or all, for block 0. */
size_t put_transactions_in(struct builder *builder, uint32_t block);
/* With its relations. Errors: refuses a number that no transaction has now. */
void put_numbered_transaction(struct builder *builder, int64_t number);

/* Rows of SECTION_CHAINS. */

/* Its chains that are not empty, and its members if it is a group. */
void put_chains_of(struct builder *builder, const struct entity *entity);
/* The transactions in it, and then its chains. */
void put_chains_of_block(struct builder *builder, uint32_t block);
void put_all_chains(struct builder *builder);

/* A word that a cell may hold, and what a listing says for it. */
struct wording {
    const char *key, *text;
};

/* Of a `place`, a chain's `kind` or a `relation`; each list ends with a null key. */
extern const struct wording place_wordings[], chain_wordings[], relation_wordings[];

#endif
