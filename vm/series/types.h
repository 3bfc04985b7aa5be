/* The state of the time series. */
#ifndef VM_SERIES_TYPES_H
#define VM_SERIES_TYPES_H

#include "common/program.h"
#include "vm/report/history.h"

enum { MOST_PLOTS = 64, MOST_FOLLOWED = 2000 /* queues and storages */ };

/* It stays outside the model's program, so that its names do not become the model's. */
struct plot {
    char *text;
    struct program program; /* it ends in a SHOW command */
};

/* Between changes of a content, its samples follow from its level. So they are worked out only when
 * that has changed, or when they are wanted, and a queue at rest costs next to nothing. */
struct follower {
    const struct level *level;
    int64_t content; /* these three as the level had them at the last sample */
    double area, since;
    uint32_t known; /* samples that are in its curve already */
};

/* All zeros is off. */
struct series {
    struct history history; /* of the present period */
    VECTOR(struct plot) plots;
    VECTOR(struct follower) followers; /* one for each curve after those of the plots */
    uint32_t entities_seen; /* those with lower ids have their curve, if they are to get one */
};

#endif
