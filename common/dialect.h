/* Everything in which the dialects differ, as one row each. */
#ifndef COMMON_DIALECT_H
#define COMMON_DIALECT_H

#include <stdbool.h>

/* The values are stored in images. */
enum dialect { DIALECT_WORLD, DIALECT_PC, DIALECT_H, DIALECT_COUNT };

struct dialect_traits {
    const char *name;  /* as --dialect takes it */
    const char *title; /* the system that defined it */

    /* Syntax */
    bool line_numbers_order;   /* statements are sorted, and replaced, by line number */
    bool blank_starts_comment; /* no ';' is needed after the operands */
    bool logic_binds_tightest; /* 'AND', 'OR' and the comparisons go before arithmetic */
    bool reserves_plus_words;  /* BEGIN, NORMAL, A1 and the like cannot be names */
    bool has_screen_commands;  /* PLOT, WINDOW and the like are read and ignored; END ends */

    /* Arithmetic */
    bool integer_clock;         /* and A+-B is one of 2B+1 integers */
    bool truncates;             /* SNAs, stored values and each step of a VARIABLE */
    bool parameters_start_at_0; /* instead of being an error to read */
    bool has_typed_data;        /* as common/typed.h describes */

    /* Running */
    bool clear_reseeds;        /* and leaves the GENERATE blocks for the next START to prime */
    bool simulate_limits_time; /* SIMULATE A */
    bool preempted_means_by_preempt; /* GATE I asks how the owner came, not who waits */
    bool classic_ties_newest_first;
    bool lets_claims_lapse; /* a preempted transaction may be destroyed; and a classic run keeps a
                               removed owner on record */
    bool rescans;           /* refused transactions keep their places, and nothing is handed over */
    bool has_one_sequence;  /* of random numbers, in which the classic streams are positions */
};

extern const struct dialect_traits dialect_table[DIALECT_COUNT];

/* False if there is no dialect of that name, in any letter case. */
bool dialect_from_name(const char *name, enum dialect *dialect);

#endif
