/* Experiments: replications of a model over a grid of settings, and what they add up to.
 *
 * One `experiment` plans the runs and gathers their statistics. Any number of `workers` do the
 * runs. Only plain data pass between them, so a worker may have a thread, a process or a machine of
 * its own, and the results are the same bytes however the work was shared out.
 *
 *     experiment                                            each worker
 *     create; set, sweep, do, metric; plan; load
 *     setup                      ---- bytes ---->           create
 *     hand_out                   --- stretch --->           begin; run, a slice at a time
 *     take                       <--- bytes -----           batch
 *     summarize, estimate; write
 *
 * A cell is one combination of swept values; cells count from 0, with the last sweep varying
 * fastest. A run is one replication of one cell. Runs count from 0 too: every cell's first
 * replication, then every cell's second, and so on.
 *
 * No call waits, and none may overlap another on the same experiment or worker. It relies on
 * gpssvm.h for the host, the options and failures. */
#ifndef GPSSVM_EXPERIMENT_H
#define GPSSVM_EXPERIMENT_H

#include "gpssvm.h"

#ifdef __cplusplus
extern "C" {
#endif

struct gpssvm_experiment;
struct gpssvm_worker;

struct gpssvm_bytes {
    const uint8_t *at;
    size_t size;
};

/* Where an INCLUDE of a running model leads. One of the first two is set. */
struct gpssvm_included {
    const char *path; /* in the model's folder, from where the library reads it */
    uint8_t *bytes;   /* of a file elsewhere, from malloc */
    size_t size;
};

/* What the host calls the parts of a plan that gpssvm_words lacks. A null gives the neutral words
 * that are shown. */
struct gpssvm_experiment_words {
    const char *replications; /* "raise [the number of replications]" */
    const char *ties;         /* "[the order of ties] differs" */
    const char *sweep;        /* "list all its values in one [sweep]" */
    const char *metric;       /* "no statistic fits [metric] 'queues/x'" */
    const char *confidence;   /* "[the confidence] differs" */
    const char *precision;    /* "[the precision] cannot be reached" */
    const char *rows;         /* "[the choice of rows] differs" */
    const char *shard;        /* "[the choice of a shard] differs" */
};

/* What the program lends an experiment or a worker, which keeps the address. Any member may be
 * zero. */
struct gpssvm_experiment_host {
    /* As for a single run, with these differences:
     * - An experiment uses `translate` only while loading, for the plan's values and commands. A
     *   worker uses it only for what a running model asks; see gpssvm_worker_include.
     * - A run writes in replication-K/, or cell-C/replication-K/, below `files` or among lent
     * files.
     * - A worker asks `urge` before each run and each slice too. GPSSVM_GIVE_UP ends its stretch.
     * - `max_memory` bounds each of a worker's runs, and 3/8 as much again holds their statistics.
     *   An experiment keeps to half of it while stretches are out, and else to 7/4.
     * - `input_read`, `before_first_write` and `own_folder` are not used. */
    struct gpssvm_host run;
    struct gpssvm_experiment_words words;

    /* Returns null, or why it cannot. Without this, a name is a path in the model's folder. */
    const char *(*locate)(void *context, const char *name, struct gpssvm_included *found);
    /* Told, while loading, that nothing would run the model, so that it is given a START 1. */
    void (*lacks_start)(void *context);
};

/* Null if there is no memory. Until the plan is given, the host need have only its words. */
struct gpssvm_experiment *gpssvm_experiment_create(const struct gpssvm_experiment_host *host);
void gpssvm_experiment_destroy(struct gpssvm_experiment *experiment);

/* Trouble */

enum gpssvm_trouble_kind {
    GPSSVM_TROUBLE_NONE,
    GPSSVM_TROUBLE_REFUSED,          /* a bad request, or bytes that cannot be trusted */
    GPSSVM_TROUBLE_FULL,             /* no memory for the results */
    GPSSVM_TROUBLE_BAD_IMAGE,        /* the message does not name the file */
    GPSSVM_TROUBLE_OTHER_EXPERIMENT, /* made the checkpoint */
    GPSSVM_TROUBLE_OTHER_DATA,       /* were read by the checkpoint's runs */
    /* Those of a run. */
    GPSSVM_TROUBLE_ERROR_STOP,
    GPSSVM_TROUBLE_RUN_REFUSED,
    GPSSVM_TROUBLE_RUN_FULL,     /* no memory for its statistics */
    GPSSVM_TROUBLE_CHANGED_DATA, /* it found a file otherwise than another run did */
};

struct gpssvm_trouble {
    enum gpssvm_trouble_kind kind;
    const char *message;
    /* The rest is only for a run. */
    uint64_t replication; /* from 1, as in gpssvm_options */
    uint32_t cell;
    /* As its VM gave it. After GPSSVM_FAILURE_MEMORY, it might succeed in a worker that has more.
     */
    struct gpssvm_failure failure;
};

/* Why the last call that gave false or null did so. The message lasts until the next such call. */
struct gpssvm_trouble gpssvm_experiment_trouble(const struct gpssvm_experiment *experiment);

/* Planning. Texts are copied. */

/* As gpssvm_set and gpssvm_do, in every run. */
bool gpssvm_experiment_set(struct gpssvm_experiment *experiment, const char *name,
                           const char *value);
bool gpssvm_experiment_do(struct gpssvm_experiment *experiment, const char *commands);
/* A cell for each value. They are expressions and ranges, between commas: "1,(2/3),5..9:0.5". */
bool gpssvm_experiment_sweep(struct gpssvm_experiment *experiment, const char *name,
                             const char *values);
/* Selects statistics by their keys, as "queues/LINE/average_time", with a shell's wildcards and in
 * any letter case. With no metric, all are given, but no paired differences. */
bool gpssvm_experiment_metric(struct gpssvm_experiment *experiment, const char *pattern);

#define GPSSVM_MOST_REPLICATIONS UINT64_C(1000000000000)
enum { GPSSVM_MOST_SHARDS = 1000000 };

/* One of several equal shares of the runs, from 1. All zeros is the whole. */
struct gpssvm_shard {
    uint32_t number, count;
};

/* Zeros are the defaults, but for the first. */
struct gpssvm_plan {
    uint64_t replications;     /* of each cell; with a precision, at most */
    struct gpssvm_options run; /* its seed, ties and warm-up */
    int64_t start;             /* as gpssvm_start */
    double confidence;         /* of the intervals; by default 0.95 */
    double precision;          /* stops once every half-width is within this share of its mean */
    bool wants_rows;           /* keeps each replication's values */
    struct gpssvm_shard shard;
};

/* Ends the planning. */
bool gpssvm_experiment_plan(struct gpssvm_experiment *experiment, const struct gpssvm_plan *plan);
/* Then takes a copy of the image, and tries the settings of every cell on it. */
bool gpssvm_experiment_load(struct gpssvm_experiment *experiment, const uint8_t *image,
                            size_t size);

struct gpssvm_setting {
    const char *name, *value; /* the name is in upper case */
};

/* What a cell's runs are given, in their order: the settings, then the swept values. Past the last,
 * all zeros. The strings are the experiment's. */
struct gpssvm_setting gpssvm_experiment_setting(const struct gpssvm_experiment *experiment,
                                                uint32_t cell, uint32_t index);
/* The same for the commands, which come after the START. */
const char *gpssvm_experiment_command(const struct gpssvm_experiment *experiment, uint32_t index);
/* "TELLERS=3, RATE=0.5", which lasts until the next call. */
const char *gpssvm_experiment_label(struct gpssvm_experiment *experiment, uint32_t cell);

/* Sharing out the runs */

/* All that a worker must know of a loaded experiment, whose bytes these are. */
struct gpssvm_bytes gpssvm_experiment_setup(const struct gpssvm_experiment *experiment);

/* Consecutive runs. Pass it on as it is. */
struct gpssvm_stretch {
    uint64_t first, end;
    uint64_t round; /* counts gpssvm_experiment_retry */
};

enum gpssvm_offer {
    GPSSVM_OFFER_STRETCH,
    GPSSVM_OFFER_LATER, /* too many batches wait for an earlier one; ask again after a take */
    GPSSVM_OFFER_NONE,  /* every run that is wanted has been handed out */
};

/* The next runs, from 1 to `most`, for one of that many workers. */
enum gpssvm_offer gpssvm_experiment_hand_out(struct gpssvm_experiment *experiment, uint64_t most,
                                             unsigned workers, struct gpssvm_stretch *stretch);
/* Takes a worker's batch; they may come in any order. One that is damaged or of another experiment
 * is refused, and one that is repeated or no longer wanted is ignored. A run that has failed is no
 * failure of this call: see `has_failed`. */
bool gpssvm_experiment_take(struct gpssvm_experiment *experiment, struct gpssvm_bytes batch);
/* Forgets a failed run and the stretches that are out, so that all the unfinished runs are handed
 * out again: after a stretch has been given up or lost, or for workers that have more memory. */
void gpssvm_experiment_retry(struct gpssvm_experiment *experiment);

struct gpssvm_experiment_progress {
    uint64_t finished, planned; /* runs */
    uint64_t limit; /* runs from this one on are no longer wanted, even if they have begun */
    bool is_complete;
    /* A run has failed, and all before it have finished, so it is the earliest that would. */
    bool has_failed;
    bool is_spoilt;   /* a call has failed halfway, and every other fails as it did */
    bool wants_rows;  /* by the plan, or by the shards that were merged */
    size_t free_room; /* for a shard or a checkpoint that it is to read */
};

struct gpssvm_experiment_progress
gpssvm_experiment_progress(const struct gpssvm_experiment *experiment);
/* The earliest so far, if there is one. The strings are the experiment's. */
struct gpssvm_trouble gpssvm_experiment_failed_run(const struct gpssvm_experiment *experiment);

/* A warning, if the runs so far suggest that the experiment is in vain; "" if they do not; and null
 * if it is too early to tell. It lasts until the next call. */
const char *gpssvm_experiment_doubt(struct gpssvm_experiment *experiment);

/* Workers */

/* The bytes must outlive it. Null if they are not a setup of this version, or there is no memory.
 */
struct gpssvm_worker *gpssvm_worker_create(const struct gpssvm_experiment_host *host,
                                           struct gpssvm_bytes setup);
void gpssvm_worker_destroy(struct gpssvm_worker *worker);

/* Drops any stretch that is under way. */
void gpssvm_worker_begin(struct gpssvm_worker *worker, struct gpssvm_stretch stretch);
/* Goes on for about that many block entries. True once the stretch is over: finished, given up, or
 * ended by a run that failed. */
bool gpssvm_worker_run(struct gpssvm_worker *worker, uint64_t block_entries);
/* What came of a stretch that is over, until the next begins. Empty if there was no memory even to
 * say so, which gpssvm_experiment_take refuses. */
struct gpssvm_bytes gpssvm_worker_batch(const struct gpssvm_worker *worker);

/* The run that is under way, or next. The host's `urge` may call this. */
uint64_t gpssvm_worker_present_run(const struct gpssvm_worker *worker);
/* For the host's `translate`: reads a file that the model includes, into memory from malloc, and
 * makes it one of the experiment's data files. Returns null, or why it cannot. */
const char *gpssvm_worker_include(struct gpssvm_worker *worker, const char *name, uint8_t **bytes,
                                  size_t *size);

/* Checkpoints and shards. A `name` stands for the bytes in messages. The host's word for commands
 * becomes a part of the model, so hosts that share these must agree on it, if the plan has any. */

/* All that has been finished; and a complete shard. Both are for gpssvm_bytes_free. */
struct gpssvm_bytes *gpssvm_experiment_checkpoint(struct gpssvm_experiment *experiment);
struct gpssvm_bytes *gpssvm_experiment_shard(struct gpssvm_experiment *experiment);
void gpssvm_bytes_free(struct gpssvm_bytes *bytes);

/* Goes on from a checkpoint, right after loading. `*caveat` is null; or if the checkpoint's runs
 * must be done again, where it is from and why: "gpssexp 0.1.0, which ...". */
bool gpssvm_experiment_resume(struct gpssvm_experiment *experiment, const char *name,
                              struct gpssvm_bytes checkpoint, const char **caveat);

/* What sets a sound shard apart from the one that this experiment makes; else null. */
const char *gpssvm_experiment_compare(struct gpssvm_experiment *experiment,
                                      struct gpssvm_bytes shard);

/* Instead of planning and loading: add all the shards of one experiment, in any order, and merge
 * them. Their bytes must last until then. */
bool gpssvm_experiment_add_shard(struct gpssvm_experiment *experiment, const char *name,
                                 struct gpssvm_bytes shard);
bool gpssvm_experiment_merge(struct gpssvm_experiment *experiment, bool wants_rows);

/* Results: of the runs so far, unless the experiment is a shard. */

struct gpssvm_summary {
    uint64_t replications; /* that every cell has had */
    uint32_t cell_count, metric_count;
    const char *const *labels; /* by cell */
    const char *const *keys;   /* by metric */
    bool has_differences;      /* in the cells after the first */
    bool is_precise;           /* a precision was asked for, and has been reached */
    /* What the reader should know of complete results, as "warning: ...". A null ends them. */
    const char *const *remarks;
};

/* It lasts until the next summary or writing. Once the experiment is complete, a metric that no
 * statistic fits is refused, with the nearest keys. */
const struct gpssvm_summary *gpssvm_experiment_summarize(struct gpssvm_experiment *experiment);

/* What is not finite is not known, as the spread of a single value. */
struct gpssvm_estimate {
    uint64_t observations;
    double mean, std_dev, half_width;
};

/* These three count cells and metrics as the last summary does. A difference is from the first
 * cell, replication by replication. A value is NaN unless the plan wants rows. */
struct gpssvm_estimate gpssvm_experiment_estimate(struct gpssvm_experiment *experiment,
                                                  uint32_t cell, uint32_t metric);
struct gpssvm_estimate gpssvm_experiment_difference(struct gpssvm_experiment *experiment,
                                                    uint32_t cell, uint32_t metric);
double gpssvm_experiment_value(const struct gpssvm_experiment *experiment, uint32_t cell,
                               uint32_t metric, uint64_t replication);

/* Only JSON and CSV give rows. The caller checks `out` for errors. */
bool gpssvm_experiment_write(struct gpssvm_experiment *experiment, enum gpssvm_format format,
                             FILE *out);

#ifdef __cplusplus
}
#endif

#endif
