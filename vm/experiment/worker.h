/* Workers, and the batches in which they say what came of a stretch. Relies on model.h for each
 * run, and on samples.h for its statistics.
 *
 *     batch:  samples; the report; fixed: the size of the samples; fixed: the checksum
 *     report: the round; the first run; the count of those finished; their inputs; the inputs of
 *             the run after them, if that failed; its trouble's kind, and then the rest of that
 *
 * The checksum is seeded with a hash of the setup, so it tells a foreign batch too. Batches are
 * never stored, so this may change from version to version. */
#ifndef VM_EXPERIMENT_WORKER_H
#define VM_EXPERIMENT_WORKER_H

#include "vm/experiment/model.h"
#include "vm/experiment/samples.h"

/* A process keeps within twice the host's `max_memory`. The simulations may have all of it once;
 * these are the other shares, in eighths, with one left for the program itself. */
enum memory_share {
    SHARE_OF_SAMPLES = 3, /* that the workers are taking */
    SHARE_OF_TALLY = 4,   /* with its backlog, and the checkpoint that is being written */
    SHARE_WHEN_IDLE = 14, /* the tally's and the files', while nothing is simulated */
};

/* 0, for no limit, if the host has none. */
size_t memory_share(const struct gpssvm_experiment_host *host, enum memory_share share);

uint64_t setup_hash(struct gpssvm_bytes setup);

/* A batch that has been opened. Before that, give the inputs their memory. */
struct delivery {
    uint64_t round;
    struct stretch runs; /* that were finished */
    struct reader samples;
    struct inputs inputs, failed_inputs;
    struct reader trouble; /* of the run after them; empty if there was none */
};

/* Refuses a batch that is damaged, or does not come from that setup. */
void delivery_open(struct delivery *delivery, struct reader batch, uint64_t setup_hash);
/* Without its replication and cell. The strings belong to the reader's memory. */
struct gpssvm_trouble delivery_trouble(struct delivery *delivery);

#endif
