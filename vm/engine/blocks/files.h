/* GPSS/H's files, which are data streams that open at their first use. A file's name has its path
 * as its value. */
#ifndef VM_ENGINE_BLOCKS_FILES_H
#define VM_ENGINE_BLOCKS_FILES_H

#include "vm/model/files/data_stream.h"
#include "vm/model/term.h"

/* Valid until a string is made. */
const char *file_path(struct vm *vm, uint32_t name);

/* Errors: the sandbox refuses the file; it is open for the other purpose. */
struct data_stream *file_for_reading(struct vm *vm, uint32_t name);
/* What the file held before is dropped. */
struct data_request file_for_writing(struct vm *vm, uint32_t name);

/* If it is open. */
void file_close(struct vm *vm, uint32_t name);

/* PUTPIC and GETLIST, as blocks and as commands. The second returns the exit to take, or null. */
void put_picture(struct vm *vm, const struct statement *statement, struct term *terms);
struct term *get_list(struct vm *vm, const struct statement *statement, struct term *terms);

/* The lists of PUTPIC and GETLIST, whose loops repeat items. */

struct list {
    struct vm *vm;
    const struct statement *statement;
    uint32_t at; /* the next operand */

    /* Takes the operands of one item. False ends the walk. */
    bool (*visit)(struct list *list);
    void *context;
};

/* The next operand. Past the last it is empty, and to evaluate that is an error stop. */
struct term list_take(struct list *list);
struct value list_take_value(struct list *list);

/* Visits the items from `at` on. False if a visit ended it. */
bool list_walk(struct list *list);

#endif
