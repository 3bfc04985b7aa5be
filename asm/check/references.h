/* Every reference to an entity or a parameter, and from them what the model does to each, as far
 * as its text tells. It relies on the program, and on what verb_table says of each operand. */
#ifndef ASM_CHECK_REFERENCES_H
#define ASM_CHECK_REFERENCES_H

#include "asm/state/assembler.h"
#include "asm/syntax/word.h"
#include "common/program/typed.h"

enum { FIRST_AUTOMATIC_NUMBER = 10000 };

enum act {
    ACT_READ = 1 << 0,    /* or any other use that needs it to be there */
    ACT_SET = 1 << 1,     /* a definition, a stored value, LOGIC or JOIN */
    ACT_TAKE = 1 << 2,    /* SEIZE, PREEMPT, ENTER, QUEUE, LINK, TABULATE */
    ACT_GIVE = 1 << 3,    /* their opposites */
    ACT_EVICT = 1 << 4,   /* with RE, another transaction loses the facility */
    ACT_DISABLE = 1 << 5, /* FUNAVAIL, SUNAVAIL */
    ACT_ENABLE = 1 << 6,
    ACT_WARNED = 1 << 7, /* by us, which is enough once */
};

/* What is known of the number that a reference stands for. */
enum identity {
    IDENTITY_NUMBER,    /* it is written out, and is below the automatic ones */
    IDENTITY_ALIAS,     /* a name for some such number; --set may change which */
    IDENTITY_AUTOMATIC, /* a name that nothing assigns, which shares its number with no other */
    IDENTITY_UNKNOWN,
    IDENTITY_COUNT,
};

/* What is done with a name itself, as opposed to the entities that it names. */
enum value_use { VALUE_STORED = 1 << 0, VALUE_COMPARED = 1 << 1 };

struct reference {
    struct span span;
    uint32_t name;   /* or NO_NAME */
    uint32_t number; /* with its type's range; 0 unless its identity is IDENTITY_NUMBER */
    uint8_t role, identity, acts;
    bool is_whole_matrix; /* as INITIAL takes a bare name */
    bool is_in_procedure;
    const struct statement *formula_of; /* the definition whose formula holds it, or null */
    const struct instruction *through;  /* the SNA that gives the number, if that is all */
};

struct usage {
    struct assembler *assembler;
    VECTOR(struct reference) references;
    uint8_t *identities;             /* of each name */
    uint8_t *value_uses;             /* of each name: enum value_use */
    uint8_t (*acts)[NUMBERED_ROLES]; /* for each name, then for each number of each type */
    uint8_t acts_by_identity[IDENTITY_COUNT][NUMBERED_ROLES];
    bool has_computed_entity; /* so that any name that is kept as a value may be an entity's */
};

void usage_collect(struct usage *usage, struct assembler *assembler);
void usage_free(struct usage *usage);

struct reference reference_by_name(const struct usage *usage, enum role role, uint32_t name);
/* What an SNA reads. */
struct reference reference_by_sna(const struct usage *usage, const struct instruction *sna);

/* What is done under this very name or number. */
uint8_t *acts_as_written(const struct usage *usage, const struct reference *reference);
/* What may be done to the same entity, under any. */
unsigned possible_acts(const struct usage *usage, const struct reference *reference);

/* Whether the operand is a formula, which is evaluated only when what it defines is used. */
bool is_formula(const struct statement *statement, uint32_t index);
/* Whether anything may evaluate the definition's formula. */
bool may_be_evaluated(const struct usage *usage, const struct statement *definition);

#endif
