/* The threads that do the runs. Each claims a batch of consecutive runs, and hands their samples to
 * the backlog. */
#ifndef TOOLS_GPSSEXP_POOL_H
#define TOOLS_GPSSEXP_POOL_H

#include <stdatomic.h>

#include "tools/gpssexp/backlog.h"
#include "tools/gpssexp/model.h"

#define NO_RUN UINT64_MAX

enum failure_kind { FAILURE_ERROR_STOP, FAILURE_REFUSED, FAILURE_CHANGED_DATA };

struct failure {
    uint64_t run; /* or NO_RUN */
    enum failure_kind kind;
    char message[4096];
};

struct pool {
    const struct model *model;
    pthread_t threads[MOST_JOBS];
    unsigned thread_count;

    /* Runs from this one on are no longer wanted, even if they have begun. It only ever falls. */
    _Atomic uint64_t limit;

    /* Guards the rest, and the backlog's tally and memory. */
    pthread_mutex_t lock;
    pthread_cond_t has_room, has_ended;
    struct backlog *backlog;
    uint64_t next_run;
    unsigned jobs, working;
    struct failure failure; /* the earliest; every run before it gets finished */
};

/* Starts as many of the threads as it can. If that is none, it returns the cause as an errno. */
int pool_start(struct pool *pool, const struct model *model, struct backlog *backlog,
               unsigned jobs);

/* Whether the threads have all ended, now or within that time. */
bool pool_wait(struct pool *pool, double seconds);
/* Does work on the backlog or the tally, while no thread changes them. */
void pool_inspect(struct pool *pool, void (*work)(void *), void *context);
/* Gives up the runs that are under way. */
void pool_interrupt(struct pool *pool);

/* Waits for the threads to end. */
void pool_finish(struct pool *pool);

#endif
