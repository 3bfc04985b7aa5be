/* The front end for GPSS World and GPSS/PC: its passes, in the order in which they run. It
 * relies on syntax/, and on source/ for INCLUDE. */
#ifndef ASM_WORLD_WORLD_H
#define ASM_WORLD_WORLD_H

#include "asm/state/assembler.h"

/* outline.c: divides the text into clauses, following INCLUDE and compiling procedures. */
void outline_model(struct assembler *assembler);

/* arrange.c: sorts the clauses by line number, and drops those that are replaced. */
void arrange_clauses(struct assembler *assembler);
/* The first block whose line number is below that of one before it, `*highest`; or null. */
const struct clause *find_disorder(const struct assembler *assembler, double *highest);

/* statement.c: declares the labels, then turns each clause into a statement of the program. */
void parse_clauses(struct assembler *assembler);

/* fractions.c: for a clock of whole numbers, notes and warns of the times that have a fraction. */
void find_fractional_times(struct assembler *assembler);

#endif
