/* When and how --checkpoint saves, and which files a snapshot may replace. It relies on
 * common/base/file.h, so a save that fails leaves the one before it whole. */
#ifndef VM_CLI_CHECKPOINT_H
#define VM_CLI_CHECKPOINT_H

#include "common/cli/progress.h"
#include "vm/cli/invocation.h"

/* A snapshot of this run, which it has resumed or written. */
struct known_snapshot {
    struct known_snapshot *next;
    double time; /* of the file, when it became known */
    char path[];
};

struct checkpoint {
    struct invocation *invocation;
    const char *path; /* null without --checkpoint */
    bool is_periodic;
    struct autosave autosave;
    bool has_saved;
    double saved_clock;
    /* The state at the start, which is put in place if the model writes a file before the first
     * save. It may be in the middle of a procedure then, where no snapshot can be taken. */
    struct output first;
    struct known_snapshot *known;
};

/* Replaces a file by a snapshot. Returns why it failed, or null. */
const char *checkpoint_write(struct gpssvm *vm, const char *path);

/* Null if the file is absent, empty or a finished run's snapshot; or else why it must be kept. */
const char *checkpoint_objection(const char *path, size_t max_memory);
/* Complains on those grounds, unless the checkpoint is the snapshot that is being resumed. */
enum exit_status checkpoint_check_path(const struct options *options);

void checkpoint_start(struct checkpoint *checkpoint, struct invocation *invocation, double now);
void checkpoint_end(struct checkpoint *checkpoint);

void checkpoint_know(struct checkpoint *checkpoint, const char *path);
bool checkpoint_knows(const struct checkpoint *checkpoint, const char *path);
/* Adds a file, which the model is about to write, to each known snapshot that lacks it. */
void checkpoint_amend(struct checkpoint *checkpoint, const struct gpssvm_file *file);

/* Saves, if it is time to or SIGUSR1 has asked. A failure is reported, and that is all. */
void checkpoint_update(struct checkpoint *checkpoint, double now);

/* The last save, of a run that has ended or was stopped. */
enum exit_status checkpoint_finish(struct checkpoint *checkpoint);
/* After an error stop there is nothing to save. Says what the file holds. */
void checkpoint_abandon(const struct checkpoint *checkpoint);

#endif
