/* Shards and checkpoints of 0.1.0. It counted a mean of no observations as 0, kept no record of
 * data files, and ran a few models otherwise. Relies on the program's tables to tell which. */
#ifndef VM_EXPERIMENT_UPGRADE_H
#define VM_EXPERIMENT_UPGRADE_H

#include "common/program/program.h"
#include "vm/experiment/tally.h"

/* What a model, and then each of the plan's commands, is seen to use. Starts as all zeros. */
struct usage {
    bool reads_files, reads_counts, stores_text;
    bool has_started, changes_capacity, ends_unreported;
};

void upgrade_scan(struct usage *usage, const struct program *program);
/* Why runs of 0.1.0 cannot stand beside this version's, or null if they can. */
const char *upgrade_obstacle(const struct usage *usage, const struct plan *plan);
/* What the reader of results must know, if they come from shards of 0.1.0; or null. */
const char *upgrade_caveat(const struct plan *plan, const struct words *words,
                           struct memory *memory);

/* The samples as this version would have taken them. Their bytes belong to the reader's memory. */
struct writer upgrade_samples(struct reader samples);
/* Makes sums that have just been read what this version's would be. If they do not say enough for
 * that, it returns why, and the tally is of no more use. */
const char *upgrade_sums(struct tally *tally, const struct words *words);

#endif
