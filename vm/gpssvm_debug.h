/* Tracing and debugging a simulation of gpssvm.h. */
#ifndef GPSSVM_DEBUG_H
#define GPSSVM_DEBUG_H

#include "gpssvm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The strings last until the next call that changes the VM. */
struct gpssvm_block {
    uint32_t number; /* 0 if there is no such block; then the rest is null */
    uint32_t line;
    const char *type, *file;
    const char *label; /* or null */
};

struct gpssvm_block gpssvm_block(struct gpssvm *handle, uint32_t number);

/* Watching changes no result, and no snapshot holds it. All zeros watches nothing. */
struct gpssvm_watch {
    /* Told of each block entry while the clock is between `from` and `until`, both included. At
     * other times the run has its full speed. */
    void (*entered)(void *tracer, double clock, int64_t transaction,
                    const struct gpssvm_block *block);
    void *tracer;
    double from, until;

    /* Asked whenever a transaction is about to try a block, or has got into one from inside a
     * TRANSFER or an EXECUTE. If it says so, gpssvm_run pauses; the next call asks again. */
    bool (*pauses)(void *debugger, int64_t transaction, uint32_t block);
    void *debugger;

    bool pauses_after_run; /* once a START or a STEP is over, if more commands follow */
};

void gpssvm_watch(struct gpssvm *handle, const struct gpssvm_watch *watch);

/* Another VM with the same host and state, which watches nothing and has forgotten any error stop.
 * Null if there is no memory, or an error stop has left a state that no run can go on from. */
struct gpssvm *gpssvm_copy(struct gpssvm *handle);

/* Numbers of commands, which hold in copies and snapshots too. `end` is past the last. */
struct gpssvm_commands {
    uint32_t first, end;
};

/* Adds commands to the program, for gpssvm_obey; only declarations take effect now. `origin` names
 * the text in messages. */
enum gpssvm_status gpssvm_translate(struct gpssvm *handle, const char *origin, const char *text,
                                    struct gpssvm_commands *commands);

/* What a command leaves for the debugger to do. */
enum gpssvm_wish {
    GPSSVM_WISH_NONE,
    GPSSVM_WISH_STEP, /* run for `block_entries` */
    GPSSVM_WISH_CONTINUE,
    GPSSVM_WISH_FINISH_RUN,
    GPSSVM_WISH_STOP_ON, /* pause when `transaction` is about to try `block`; 0 matches any */
    GPSSVM_WISH_STOP_OFF,
};

struct gpssvm_effect {
    enum gpssvm_wish wish;
    bool changes_run; /* on purpose, as SHOW does not, nor STEP while the model has commands left */
    uint64_t block_entries;
    int64_t transaction;
    uint32_t block;
};

/* Carries out one command at once, ahead of the model's own; one that runs the model only begins.
 * Give it a copy, and go on with that only if the call succeeds and `changes_run` is set. */
enum gpssvm_status gpssvm_obey(struct gpssvm *handle, uint32_t command,
                               struct gpssvm_effect *effect);

/* Who moves next. Of several that are due at one time, another may turn out to go first. */
struct gpssvm_place {
    int64_t transaction; /* 0 if both event chains are empty */
    uint32_t block;      /* that it will try */
    double time;
    bool is_active; /* it is moving already */
    bool is_in_experiment;
};

/* This may take a pass over the future events chain. */
struct gpssvm_place gpssvm_place(struct gpssvm *handle);
/* Whether a START or a STEP is under way. */
bool gpssvm_is_running(const struct gpssvm *handle);

/* How much the results hold. */
struct gpssvm_news {
    uint32_t lines, reports;
};

struct gpssvm_news gpssvm_news(const struct gpssvm *handle);
/* Writes, as text, the journal lines and the reports that have been added since, but for the
 * report of an error stop. */
void gpssvm_write_news(struct gpssvm *handle, struct gpssvm_news since, FILE *out);

enum gpssvm_list {
    GPSSVM_LIST_NAMES,
    GPSSVM_LIST_BLOCKS,
    GPSSVM_LIST_FACILITIES,
    GPSSVM_LIST_QUEUES,
    GPSSVM_LIST_STORAGES,
    GPSSVM_LIST_TABLES,
    GPSSVM_LIST_USER_CHAINS,
    GPSSVM_LIST_GROUPS,
    GPSSVM_LIST_NUMERIC_GROUPS,
    GPSSVM_LIST_SWITCHES,
    GPSSVM_LIST_SAVEVALUES,
    GPSSVM_LIST_MATRICES,
    GPSSVM_LIST_FUNCTIONS,
    GPSSVM_LIST_VARIABLES,
    GPSSVM_LIST_BVARIABLES,
    GPSSVM_LIST_TRANSACTIONS,
    GPSSVM_LIST_CURRENT_CHAIN, /* from here on they take no name */
    GPSSVM_LIST_FUTURE_CHAIN,
    GPSSVM_LIST_CHAINS, /* every chain and group that holds anything */
};

struct gpssvm_subject {
    enum gpssvm_list list;
    const char *name; /* or number, of the one to show with its chains; null for a table of all */
    size_t most;      /* transactions of any one chain */
};

/* Writes a part of the present state as text, even after an error stop. It changes no result. */
enum gpssvm_status gpssvm_list(struct gpssvm *handle, struct gpssvm_subject subject, FILE *out);

#ifdef __cplusplus
}
#endif

#endif
