/* The present state, as text for a debugger. Listing changes nothing that a run can tell. */
#ifndef VM_REPORT_LISTING_H
#define VM_REPORT_LISTING_H

#include "vm/state/vm.h"

/* Refuses a name or a number that stands for nothing. */
void listing_write(struct vm *vm, struct gpssvm_subject subject, FILE *out);

/* What the parts of a listing share. */

struct lister {
    struct vm *vm;
    FILE *out;
    size_t most; /* lines of any one chain */
};

/* As fprintf, but safe for the model's own text. */
void lister_print(const struct lister *lister, const char *format, ...) PRINTF_LIKE(2, 3);
/* Says how many of a chain's members have been left out, if any. */
void lister_omit(const struct lister *lister, size_t total);

/* transactions.c */

/* A title with the count, and the columns' names. */
void list_heading(const struct lister *lister, const char *title, size_t total);
void list_transaction_line(const struct lister *lister, const struct xact *xact);
/* Those in one block; or all, for block 0. */
void list_transactions(const struct lister *lister, uint32_t block);
void list_transaction(const struct lister *lister, int64_t number);

/* chains.c */

void list_current_chain(const struct lister *lister);
void list_future_chain(const struct lister *lister);
/* The entity's chains that are not empty, and its members if it is a group. */
void list_chains_of(const struct lister *lister, const struct entity *entity);
void list_all_chains(const struct lister *lister);

#endif
