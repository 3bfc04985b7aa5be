/* The plan of an experiment: everything that shapes its results, and nothing that does not.
 * gpssvm_experiment.h says how its cells and runs are numbered. Relies on common/base, and
 * on vm/api for the neutral words of messages. */
#ifndef VM_EXPERIMENT_PLAN_H
#define VM_EXPERIMENT_PLAN_H

#include "common/base/codec.h"
#include "vm/gpssvm_experiment.h"

enum { MOST_CELLS = 10000 };
#define DEFAULT_CONFIDENCE 0.95

struct texts {
    VECTOR(const char *) items;
};

/* What a setting or a sweep gives a name. */
struct factor {
    const char *name; /* in upper case */
    struct texts values;
};

struct factors {
    VECTOR(struct factor) items;
};

/* Counts the versions that changed what some stored figure means. */
enum { FIRST_RULES = 1, PRESENT_RULES = 2 };

struct plan {
    /* Those that its runs followed; and the earliest that would have given the same figures. */
    uint32_t rules, earliest_rules;
    const char *obstacle; /* to any earlier ones, as in upgrade.h; or null. It is not stored. */
    const char *version, *model;
    uint64_t image_hash;
    uint64_t replications;
    struct gpssvm_options run; /* but for the replication's number */
    uint64_t start;            /* 0 if not given */
    struct factors settings, sweeps;
    struct texts commands, metrics;
    double confidence;
    double precision; /* 0 if not given */
    bool wants_rows;
};

uint32_t plan_cell_count(const struct plan *plan);
uint64_t plan_run_count(const struct plan *plan);

/* Which of a sweep's values a cell has. */
uint32_t plan_level(const struct plan *plan, uint32_t cell, uint32_t sweep);
const char *plan_value(const struct plan *plan, uint32_t cell, uint32_t sweep);
/* "TELLERS=3, RATE=0.5" */
char *plan_cell_label(const struct plan *plan, uint32_t cell, struct memory *memory);

/* Consecutive runs. */
struct stretch {
    uint64_t first, end;
};

struct stretch plan_stretch(const struct plan *plan, struct gpssvm_shard shard);

/* Adds the values of a sweep: between commas, expressions and ranges of the form FROM..TO[:STEP].
 * Returns null, or what is wrong. */
const char *sweep_expand(const char *list, struct texts *values, struct memory *memory);

/* A copy in upper case, to find a name however it is spelled. Bytes that are not UTF-8 stay. */
char *upper_case(const char *text, bool keeps_ascii, struct memory *memory);

/* The host's, with neutral ones where it has none. */
struct words {
    struct gpssvm_words run;
    struct gpssvm_experiment_words own;
};

struct words words_of(const struct gpssvm_experiment_host *host);

/* What sets two plans apart, as the host calls it, or null. Versions and rules are left aside. */
const char *plan_difference(const struct plan *a, const struct plan *b, const struct words *words,
                            struct memory *memory);

void plan_write(const struct plan *plan, struct writer *out);
struct plan plan_read(struct reader *in);

/* Strings of shards, checkpoints and batches. The copy belongs to the reader's memory. */
void write_text(struct writer *out, const char *text);
char *read_text(struct reader *in);

/* Unlike read_real, it takes NaN and the infinities. */
static inline double read_any_real(struct reader *in)
{
    return (union real_bits){ .bits = read_fixed(in) }.real;
}

#endif
