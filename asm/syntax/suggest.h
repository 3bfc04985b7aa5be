/* What a misspelt word was meant to be. It relies on word.h, and on the program's names. */
#ifndef ASM_SYNTAX_SUGGEST_H
#define ASM_SYNTAX_SUGGEST_H

#include "asm/state/assembler.h"

/* A search for the candidate nearest to a word. All are in upper case. */
struct nearest {
    const char *word;
    const char *best; /* null until one is near enough */
    int edits;        /* the most that a better one may need */
};

struct nearest nearest_to(const char *word);
void nearest_consider(struct nearest *nearest, const char *candidate);

typedef bool name_filter(const void *context, uint32_t name);

/* Considers each name of the program that `fits`. So that many mistakes among many names cost
 * little, only the first searches of an assembly are carried out. */
void nearest_consider_names(struct nearest *nearest, struct assembler *assembler, name_filter *fits,
                            const void *context);
/* The same among another table of names. */
void nearest_consider_among(struct nearest *nearest, struct assembler *assembler,
                            const struct program *table, name_filter *fits, const void *context);

/* The block or command that is nearest to the word, or that the word is cut short from. */
struct nearest nearest_verb(const char *word);

/* "; did you mean BEST?" for the end of a message, or nothing. */
const char *suggestion(struct memory *memory, struct nearest nearest);

#endif
