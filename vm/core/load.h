/* Deriving the forms in which a verified program runs. None of them is ever saved. */
#ifndef VM_CORE_LOAD_H
#define VM_CORE_LOAD_H

#include "vm/core/vm.h"

/* Sets up an empty simulation of the VM's program, with no entities. */
void load_program(struct vm *vm);

/* Sets the generator up as the options say. */
void load_generator(struct vm *vm);

/* Finds or makes the entities that every run uses. */
void load_standard_entities(struct vm *vm);

/* Takes in the names, code and procedures that have been added to the program. */
void load_additions(struct vm *vm, uint32_t first_new_procedure);

/* How many terms a block of this verb has. */
uint32_t load_term_count(enum verb verb);
void load_block(struct vm *vm, struct block *block, const struct statement *statement,
                struct term *terms);

#endif
