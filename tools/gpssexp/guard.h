#ifndef TOOLS_GPSSEXP_GUARD_H
#define TOOLS_GPSSEXP_GUARD_H

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/cli/tool.h"

/* gpssexp stays within twice --max-memory. The simulations may have all of it once; these are the
 * other shares, in eighths, with one left for the program itself. */
enum memory_share {
    SHARE_OF_SAMPLES = 3, /* that the threads are taking */
    SHARE_OF_TALLY = 4,   /* with its backlog, and the checkpoint that is being written */
    SHARE_WHEN_IDLE = 14, /* the tally's and the files', while nothing is simulated */
};

static inline size_t memory_share(size_t max_memory, enum memory_share share)
{
    enum { LEAST = 1 << 20 }; /* less would not show beside the program's own size */
    size_t eighth = max_memory / 8;

    return eighth > SIZE_MAX / share ? SIZE_MAX : eighth * share > LEAST ? eighth * share : LEAST;
}

#define TABLES_ARE_FULL \
    "out of memory for the results; raise --max-memory, or keep less with --metric"

/* Does work that only a lack of memory can stop. That ends the program, from whichever thread:
 * the last checkpoint stays whole. */
static inline void guard_or_exit(struct memory *memory, void (*work)(void *), void *context)
{
    if (memory_guard(memory, work, context) != GUARD_DONE)
        _Exit((int)tool_refuse(TABLES_ARE_FULL));
}

#endif
