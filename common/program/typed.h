/* GPSS/H's typed parameters, savevalues and matrices, and its ampervariables.
 *
 * Each type has a range of entity numbers to itself, so the blocks need not know of types. An
 * entity's name is qualified by its class and type, as in Q$LINE and XL$COST. An ampervariable
 * is a savevalue, or a matrix of one column, whose name starts with '&'.
 *
 * Relies on language.h for the classes. */
#ifndef COMMON_PROGRAM_TYPED_H
#define COMMON_PROGRAM_TYPED_H

#include "common/program/language.h"

/* The types come first, and the ampervariables last. Images hold the numbers. */
enum range {
    RANGE_USUAL, /* PH, XF, MX, and every class that has no types */
    RANGE_OTHER, /* PF, XH, MH */
    RANGE_BYTE,
    RANGE_FLOAT,
    RANGE_INTEGER_AMPERVARIABLE,
    RANGE_REAL_AMPERVARIABLE,
    RANGE_COUNT,
    TYPE_COUNT = RANGE_INTEGER_AMPERVARIABLE,
};

enum { RANGE_SIZE = 1000000000, LARGEST_TYPED_NUMBER = RANGE_SIZE / 2 - 1 };

static inline int64_t range_start(enum range range)
{
    return (int64_t)range * RANGE_SIZE;
}

static inline bool range_is_real(enum range range)
{
    return range == RANGE_FLOAT || range == RANGE_REAL_AMPERVARIABLE;
}

static inline bool role_is_typed(enum role role)
{
    return role == ROLE_PARAMETER || role == ROLE_SAVEVALUE || role == ROLE_MATRIX;
}

/* What stands before the '$' of a qualified name. The range is below TYPE_COUNT. */
static inline const char *class_prefix(enum role role, enum range range)
{
    static const char *const prefixes[ROLE_PARAMETER + 1][TYPE_COUNT] = {
        [ROLE_FACILITY] = { "F" },
        [ROLE_QUEUE] = { "Q" },
        [ROLE_STORAGE] = { "S" },
        [ROLE_TABLE] = { "T" },
        [ROLE_USER_CHAIN] = { "C" },
        [ROLE_GROUP] = { "G" },
        [ROLE_SWITCH] = { "L" },
        [ROLE_SAVEVALUE] = { "XF", "XH", "XB", "XL" },
        [ROLE_MATRIX] = { "MX", "MH", "MB", "ML" },
        [ROLE_FUNCTION] = { "FN" },
        [ROLE_VARIABLE] = { "V" },
        [ROLE_BVARIABLE] = { "BV" },
        [ROLE_STREAM] = { "RN" },
        [ROLE_PARAMETER] = { "PH", "PF", "PB", "PL" },
    };

    return prefixes[role][range];
}

#endif
