/* The vocabulary of GPSS, as the assembler, the verifier, the VM and the tools all see it.
 * Each table is indexed by image code; a null name marks a code that is not assigned. */
#ifndef COMMON_PROGRAM_LANGUAGE_H
#define COMMON_PROGRAM_LANGUAGE_H

#include <stdbool.h>
#include <stdint.h>

enum { CODE_COUNT = 256, KEYWORD_COUNT = 64, MAX_OPERANDS = 8 };

enum keyword {
    KEYWORD_NONE = 0,
#define KEYWORD(name, code, spelling) KEYWORD_##name = (code),
#include "common/program/keywords.def"
#undef KEYWORD
};

extern const char *const keyword_spellings[KEYWORD_COUNT];

#define KEYWORD_BIT(keyword) ((uint64_t)1 << (keyword))

/* What an operand or an SNA refers to. The classes of entity come first. */
enum role {
    ROLE_FACILITY,
    ROLE_QUEUE,
    ROLE_STORAGE,
    ROLE_TABLE,
    ROLE_USER_CHAIN,
    ROLE_GROUP, /* of transactions; as an operand, either kind */
    ROLE_NUMERIC_GROUP,
    ROLE_SWITCH,
    ROLE_SAVEVALUE,
    ROLE_MATRIX,
    ROLE_FUNCTION,
    ROLE_VARIABLE,
    ROLE_BVARIABLE,
    ROLE_STREAM, /* of random numbers */
    ROLE_PARAMETER,
    ROLE_BLOCK,
    ROLE_ENTITY, /* a number whose class something else decides */
    ROLE_VALUE,
    ROLE_EXPRESSION, /* written without outer parentheses */
    ROLE_LABEL,      /* the name that a definition defines, in the label field */
    ROLE_NAME,       /* a bare name */
    ROLE_SNA_CLASS,
    ROLE_NONE, /* only a keyword, if anything */
    ROLE_COUNT,
    ENTITY_CLASS_COUNT = ROLE_STREAM + 1,
};

/* As messages call them: "facility", "user chain". */
extern const char *const role_names[ROLE_COUNT];

enum verb {
#define STATEMENT(name, code, ...) BLOCK_##name = (code),
#include "common/program/blocks.def"
#undef STATEMENT
#define STATEMENT(name, code, ...) COMMAND_##name = (code),
#include "common/program/commands.def"
#undef STATEMENT
};

static inline bool verb_is_block(unsigned verb)
{
    return verb < COMMAND_STORAGE;
}

/* No other dialect knows it, even as a word. */
static inline bool verb_is_gpssh(unsigned verb)
{
    return verb >= (verb_is_block(verb) ? BLOCK_BPUTPIC : COMMAND_DECLARE);
}

/* The operand at which the list of a PUTPIC or a GETLIST starts; 0 for other verbs. */
static inline uint32_t verb_list_start(unsigned verb)
{
    if (verb == BLOCK_BPUTPIC || verb == COMMAND_PUTPIC)
        return 2;
    return verb == BLOCK_BGETLIST || verb == COMMAND_GETLIST ? 3 : 0;
}

struct operand_shape {
    uint64_t keywords; /* KEYWORD_BITs that may stand here */
    enum role role;
    bool exists; /* false past the last operand */
    bool required;
};

struct verb_info {
    const char *name, *summary;
    uint64_t modes; /* KEYWORD_BITs */
    struct operand_shape operands[MAX_OPERANDS];
};

extern const struct verb_info verb_table[CODE_COUNT];

/* The class of entity whose state a GATE, COUNT or SELECT operator tests, or ROLE_NONE. */
enum role state_subject(enum keyword state);

/* The class of entity that a command defines, or ROLE_NONE. */
enum role defined_role(enum verb verb);

enum sna {
#define SNA(name, code, subject, summary) SNA_##name = (code),
#include "common/program/snas.def"
#undef SNA
};

struct sna_info {
    const char *name, *summary;
    enum role subject;
};

extern const struct sna_info sna_table[CODE_COUNT];

enum library_code {
#define LIBRARY(name, code, spelling, arguments, summary) LIBRARY_##name = (code),
#include "common/program/library.def"
#undef LIBRARY
};

static inline bool library_is_distribution(unsigned code)
{
    return code >= LIBRARY_BETA && code <= LIBRARY_WEIBULL;
}

static inline bool library_is_gpssh(unsigned code)
{
    return code >= LIBRARY_ARCSINE;
}

struct library_info {
    const char *name; /* in upper case */
    const char *spelling, *arguments, *summary;
};

extern const struct library_info library_table[CODE_COUNT];

bool library_accepts(const struct library_info *procedure, unsigned argument_count);

enum opcode {
#define OPCODE(name, code, immediate, pops, pushes, effect) OP_##name = (code),
#include "common/program/opcodes.def"
#undef OPCODE
};

static inline bool opcode_needs_procedure(unsigned opcode)
{
    return opcode >= OP_POP;
}

/* Which fields of a struct instruction an opcode uses. */
enum immediate {
    IMMEDIATE_NONE,
    IMMEDIATE_INTEGER,    /* integer */
    IMMEDIATE_REAL,       /* real */
    IMMEDIATE_STRING,     /* index, into the strings */
    IMMEDIATE_NAME,       /* name */
    IMMEDIATE_NAME_USE,   /* name; kind, an enum name_use */
    IMMEDIATE_NAME_COUNT, /* name; count */
    IMMEDIATE_SNA,        /* kind, an enum sna; address; integer or name, as address says */
    IMMEDIATE_LIBRARY,    /* kind, an enum library_code; count */
    IMMEDIATE_TARGET,     /* index, of an instruction, counted from the procedure's first */
    IMMEDIATE_LOCAL,      /* index, among the procedure's locals; name, for messages */
};

struct opcode_info {
    const char *name, *effect;
    enum immediate immediate;
    uint8_t pops, pushes;
};

extern const struct opcode_info opcode_table[CODE_COUNT];

/* The bounds that the assembler enforces and the verifier checks. */

enum {
    MAX_SOURCE_BYTES = 256 << 20, /* a model with everything that it includes */
    MAX_BLOCKS = 10000000,
    MAX_NAME_CHARACTERS = 250,
    MAX_NESTING = 200, /* of parentheses, and of PLUS statements */
    MAX_INCLUDE_DEPTH = 32,
    MAX_STACK_DEPTH = 1024, /* values that one expression holds at once */
    MAX_ARGUMENTS = 255,
    MAX_DIMENSIONS = 6,
    MAX_LOCALS = 1 << 24, /* arguments and temporaries, each matrix element counted */
};

/* Everything in which the dialects differ, as one row each. */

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
    bool has_typed_data;        /* as common/program/typed.h describes */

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
