/* Shards and checkpoints: files that hold a plan and what has been done of it.
 * docs/replications.md describes the bytes. Each call that takes a path complains if it fails. */
#ifndef TOOLS_GPSSEXP_STORE_H
#define TOOLS_GPSSEXP_STORE_H

#include "tools/gpssexp/backlog.h"
#include "tools/gpssexp/console.h"

void store_write_shard(const struct tally *tally, struct writer *out);
void store_write_checkpoint(const struct backlog *backlog, struct writer *out);

/* Tells one content of a file from another. All zeros if there is none. */
struct stamp {
    uint8_t bytes[24]; /* the first, which in a checkpoint hold its checksum */
};

/* Fills a new tally and its backlog, unless there is no such file yet. If an earlier version's runs
 * must be done again, it keeps a copy of the file, and says so. */
enum exit_status store_read_checkpoint(const char *path, struct backlog *backlog,
                                       struct console *console, struct stamp *stamp);
/* Replaces only the file that was last read or saved. Returns null, or why it failed. */
const char *store_save_checkpoint(const char *path, const struct writer *checkpoint,
                                  struct stamp *stamp);

/* Refuses to let a shard replace any but itself. */
enum exit_status store_check_output(const char *path, const struct tally *tally);

/* Sets the plan and starts the tally from the shards, which must be all those of one experiment.
 * The plan keeps its wish for rows. */
enum exit_status store_merge(const struct texts *paths, struct plan *plan, struct tally *tally,
                             struct memory *memory);

#endif
