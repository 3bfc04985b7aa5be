/* What the code does with a value once it is pushed. */
#ifndef ASM_CHECK_USES_H
#define ASM_CHECK_USES_H

#include "common/program/program.h"

/* What a procedure does with each of its arguments. */
struct arguments {
    const uint8_t *uses;
    uint32_t count;
};

/* One for each of the program's names. */
struct arguments *survey_arguments(const struct program *program);

/* Whether the value is an argument with which its procedure plainly does arithmetic. */
bool is_computed_with(const struct arguments *all, const struct instruction *value);
/* Whether the value is all of its expression, or a part of some arithmetic. */
bool is_term(const struct instruction *value);

#endif
