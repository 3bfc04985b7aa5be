/* The state of continuous integration. */
#ifndef VM_CONTINUOUS_TYPES_H
#define VM_CONTINUOUS_TYPES_H

#include "vm/core/block_types.h"

enum { THRESHOLDS = 2, FEHLBERG_STAGES = 6 };

/* The operands of INTEGRATE. Each threshold is followed by its block. */
enum { INTEGRAL_LABEL, INTEGRAL_DERIVATIVE, INTEGRAL_THRESHOLDS, INTEGRAL_TERMS = 6 };

/* Points of a step, equally far apart, at which thresholds are looked at. */
enum sample { SAMPLE_START, SAMPLE_EARLY, SAMPLE_LATE, SAMPLE_END, SAMPLE_COUNT };

/* One differential equation. */
struct integral {
    uint32_t name;
    uint32_t command; /* index into the program's commands */
    bool is_on;
    double peak; /* its largest size so far, while that is small; then 1 */
    struct term terms[INTEGRAL_TERMS];

    /* Scratch for one step. */
    double start, slopes[FEHLBERG_STAGES];
    double gaps[THRESHOLDS][SAMPLE_COUNT]; /* the variable less the threshold */
};

/* The variables themselves are names, and the time that they have reached is the clock. */
struct continuous {
    VECTOR(struct integral) integrals;
    uint32_t on_count;
    double step;       /* the length to try next; 0 at first */
    uint64_t attempts; /* at a step, since a transaction last moved */
};

#endif
