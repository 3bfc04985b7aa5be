/* The front end for GPSS/H, as the rest of the assembler sees it. It relies on syntax/, and
 * knows nothing of world/. */
#ifndef ASM_GPSSH_GPSSH_H
#define ASM_GPSSH_GPSSH_H

#include "asm/syntax/parser.h"

/* Turns the first source into the program. Its text is replaced by one with macros expanded. */
void gpssh_translate(struct assembler *assembler);

/* The name in the program of the entity that is written CLASS$WORD, or NO_NAME. */
uint32_t gpssh_find_name(const struct program *program, const char *class, const char *word);

/* Whether the word is a verb, a function or the start of an SNA that only GPSS/H has. */
bool gpssh_owns_verb(const struct word *word);
bool gpssh_owns_function(const struct word *word);
bool gpssh_owns_attribute(const struct word *word, enum token_kind next);

#endif
