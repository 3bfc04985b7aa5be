/* The ways between blocks, as far as a model's text spells them out. */
#ifndef COMMON_PROGRAM_GRAPH_H
#define COMMON_PROGRAM_GRAPH_H

#include "common/program/program.h"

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
