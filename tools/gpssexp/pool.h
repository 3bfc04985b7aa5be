/* The threads that do the runs (pool.c), and the main thread's watch over them (replicate.c). Each
 * has a worker, asks the experiment for stretches, and hands their batches back. It relies on
 * common/system/threads.h. */
#ifndef TOOLS_GPSSEXP_POOL_H
#define TOOLS_GPSSEXP_POOL_H

#include "tools/gpssexp/host.h"

/* Brings a loaded experiment to its end, and says why if it does not. The experiment may be
 * complete even then, if only the checkpoint has failed. */
enum exit_status replicate(struct gpssvm_experiment *experiment, const struct host *host,
                           const struct options *options);

struct pool {
    struct gpssvm_experiment *experiment;
    const struct host *host; /* the experiment's */

    struct gpssvm_bytes setup;
    struct thread threads[MOST_JOBS];
    unsigned thread_count;
    size_t max_memory; /* of each */
    /* Runs from this one on are no longer wanted, even if they have begun. It only ever falls. */
    _Atomic uint64_t limit;

    /* Guards the rest, and the experiment. */
    struct lock lock;
    struct condition has_room, has_ended;
    unsigned jobs, working;
    bool is_full; /* memory has run out, and the experiment cannot go on */
};

void pool_create(struct pool *pool, struct gpssvm_experiment *experiment, const struct host *host);
void pool_destroy(struct pool *pool);

/* Starts as many of the threads as it can, which share the host's memory evenly. If that is none,
 * it returns the cause as an errno. */
int pool_start(struct pool *pool, unsigned jobs);
/* Whether the threads have all ended, now or within that time. */
bool pool_wait(struct pool *pool, double seconds);
/* Gives up the runs that are under way. */
void pool_interrupt(struct pool *pool);
/* Waits for the threads to end. Then it may be started again, for all the unfinished runs. */
void pool_join(struct pool *pool);

#endif
