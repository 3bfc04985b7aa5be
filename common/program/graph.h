/* The ways between blocks, as far as a model's text spells them out. The assembler's checks, the
 * reports and the disassembler all take them from here. It relies on the flow and the operands'
 * uses in verb_table. */
#ifndef COMMON_PROGRAM_GRAPH_H
#define COMMON_PROGRAM_GRAPH_H

#include "common/program/program.h"

/* The ways out of one statement, as it is written. */

#define NO_OPERAND UINT32_MAX

struct way {
    uint32_t operand;   /* that names the block; if it is empty or NO_OPERAND, the next is meant */
    bool is_for_others; /* copies, unlinked or displaced transactions */
    bool is_unused;     /* written, but without effect, as C in TRANSFER ,B,C */
};

enum choice {
    CHOICE_LISTED,   /* one of the ways */
    CHOICE_DETOUR,   /* the same, but it may lead elsewhere too: EXECUTE, TRANSFER SBR */
    CHOICE_RANGE,    /* any block from the first way to the second */
    CHOICE_COMPUTED, /* any block */
};

struct ways {
    enum choice choice;
    uint32_t count;
    struct way at[MAX_OPERANDS + 1];
};

struct ways ways_out_of(const struct program *program, const struct statement *statement);

/* The block that a label or a number stands for, which need not exist. NaN for any other
 * instruction, or for null. */
double named_block(const struct program *program, const struct instruction *instruction);

/* The ways of all statements, between blocks that exist. */

enum edge_kind {
    EDGE_NEXT, /* the transaction goes on to the block below */
    EDGE_JUMP, /* or to another */
    EDGE_SEND, /* the block sends other transactions: copies, unlinked or displaced ones */
};

/* In place of a block's number. */
enum { COMPUTED_BLOCK = 0 };

struct edge {
    uint32_t from, to;
    enum edge_kind kind;
};

struct edges {
    const struct edge *at;
    uint32_t count;
};

struct graph {
    VECTOR(struct edge) edges; /* by `from`; no two are alike */
    uint32_t *first_edge;      /* by block number, and one more */
    uint32_t *labels;          /* by block number, a name or NO_NAME */
};

/* Of a verified program. It lasts as long as `memory`. */
struct graph graph_build(const struct program *program, struct memory *memory);

/* Block 0 stands for the commands, which send transactions at the thresholds of an INTEGRATE. */
static inline struct edges graph_edges_from(const struct graph *graph, uint32_t block)
{
    uint32_t first = graph->first_edge[block], count = graph->first_edge[block + 1] - first;

    return (struct edges){ count ? graph->edges.at + first : NULL, count };
}

#endif
