/* What a report's figures imply: the traffic on each edge between blocks, and which queues keep
 * growing. Relies on the flow graph, and on the report alone of the run. */
#ifndef VM_REPORT_ANALYSIS_H
#define VM_REPORT_ANALYSIS_H

#include "common/program/graph.h"
#include "vm/state/results.h"

enum { FLOW_UNKNOWN = -1 };

/* How many transactions entered a block by each edge. The VM counts only entries into blocks. But
 * what enters a block came by its edges, and what has left it went by them; so wherever just one
 * edge of such a sum is unknown, it follows.
 *
 * A count or FLOW_UNKNOWN for each edge, in an array from the program's memory. The report has a
 * row for each block. */
int64_t *flow_counts(const struct program *program, const struct graph *graph,
                     const struct report *report);

/* Whether a queue rose by more than chance would explain, and was still rising at the end. */
bool queue_keeps_growing(struct row queue, const struct curve *curve);

#endif
