/* The entities. Each starts with a struct entity, and never moves. */
#ifndef VM_ENTITIES_TYPES_H
#define VM_ENTITIES_TYPES_H

#include "common/limits.h"
#include "vm/core/block_types.h"
#include "vm/core/xact_types.h"
#include "vm/random/alias.h"
#include "vm/random/stream.h"

/* Parameters and blocks are entities too, so that every SNA finds its subject alike. */
enum { REGISTRY_COUNT = ROLE_BLOCK + 1 };

struct entity {
    int64_t number;
    uint32_t id;   /* index into the VM's entities, from 1 */
    uint32_t name; /* or NO_NAME */
    struct roster retry;
    uint8_t class;     /* an enum role */
    bool has_sleepers; /* some of the retry chain may be asleep */
    bool is_consulted; /* it is among the VM's `consulted` */
};

/* A content that changes over time, and its statistics. */
struct level {
    int64_t content, most, entries;
    double area; /* under the content, up to `since` */
    double since;
    int64_t earlier_entries; /* see warmup.h */
};

struct facility {
    struct entity entity;
    uint32_t owner;
    bool unavailable;
    bool owner_came_by_preempt;
    bool has_continuers; /* someone may take it while it is unavailable */
    int64_t entries;
    double busy_time; /* up to `since` */
    double since;
    struct chain delay, pending;
    struct roster interrupt;
    struct roster removed; /* owners that FUNAVAIL ...,RE has sent away */
    int64_t earlier_entries;
};

struct storage {
    struct entity entity;
    struct level level;
    int64_t capacity, least;
    bool unavailable;
    struct chain delay;
    double offered; /* the area under the capacity, up to `offered_until` */
    double offered_until;
    int64_t quick_floor; /* derived: see storage_set_quick_floor */
};

struct queue {
    struct entity entity;
    struct level level;
    int64_t zero_entries;
    struct table *first_table; /* of its Q-tables; derived */
    int64_t earlier_zero_entries;
};

struct user_chain {
    struct entity entity;
    struct level level;
    struct chain members;
    bool link_indicator;
};

/* What the entities that keep an operand of their defining command have in common. */
struct definition {
    struct entity entity;
    uint32_t command; /* index into the program's commands */
    uint32_t term_count;
    struct term *terms; /* the command's operands */
};

struct table {
    struct definition definition;
    double first_limit, width;
    double rounding; /* how far above a limit, for its size, a value still counts as on it */
    uint32_t class_count;
    int64_t *frequencies;
    int64_t entries;
    double sum;
    /* Sums about the first value, which do not cancel as sums about zero would. */
    double origin, shifted_sum, shifted_squares;
    struct queue *queue; /* of a Q-table */
    struct table *next_of_queue;
    int64_t earlier_entries;
};

struct function {
    struct definition definition;
    enum keyword type; /* KEYWORD_C, D, E, L or M */
    uint32_t point_count;
    double *xs;
    double *ys; /* null unless all are literals */
    bool is_random;
    struct alias_table alias;
};

struct matrix {
    struct entity entity;
    uint32_t dimension_count;
    int64_t sizes[MAX_DIMENSIONS]; /* 1 past the last dimension */
    size_t cell_count, column_stride;
    struct value *cells; /* the last index runs fastest */
};

struct savevalue {
    struct entity entity;
    struct value value;
};

struct logic_switch {
    struct entity entity;
    bool is_set;
};

struct group {
    struct entity entity;
    struct roster members;
};

struct numeric_group {
    struct entity entity;
    struct map members; /* keyed by the bits of a double */
};

struct random_stream {
    struct entity entity;
    struct stream stream;
};

struct parameter {
    struct entity entity;
    uint32_t slot; /* in order of first use */
};

/* A block as something to wait for. Number 0 stands for the clock. */
struct block_entity {
    struct entity entity;
    struct map meetings; /* assembly set to meeting index */
};

/* The members of one assembly set that wait at one ASSEMBLE, GATHER or MATCH. */
struct meeting {
    struct chain members;
    union {
        uint32_t block;
        uint32_t next_free;
    };
    int64_t assembly_set;
    int64_t missing; /* arrivals until they can go on */
};

enum { DIRECT_NUMBERS = 64 };

/* The entities of one class. */
struct registry {
    struct entity *direct[DIRECT_NUMBERS]; /* by number */
    struct map id_of;                      /* by number */
};

#endif
