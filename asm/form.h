/* How a statement is written, for messages. */
#ifndef ASM_FORM_H
#define ASM_FORM_H

#include "common/base/memory.h"
#include "common/program/language.h"

/* The modes that follow operand A, where the others precede it. */
#define ACCUMULATION (KEYWORD_BIT(KEYWORD_ADD) | KEYWORD_BIT(KEYWORD_SUBTRACT))

/* "E, NE or G" */
const char *list_keywords(struct memory *memory, uint64_t keywords);

/* "the form is LEAVE A,[B]: free B units (default 1) of storage A" */
const char *describe_form(struct memory *memory, enum verb verb);

#endif
