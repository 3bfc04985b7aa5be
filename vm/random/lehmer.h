/* The classic generator, of GPSS World and GPSS/PC: x <- 397204094 x mod (2^31 - 1). A stream is
 * a stream of bytes, to which each step adds the low three of x, lowest first.
 *
 * GPSS/H's has the multiplier 742938285 and one sequence, in which a seed is a position. Each
 * draw takes one whole step, as the fraction x / (2^31 - 1).
 *
 * Relies on libm, whose logarithm decides the digits of a classic report. */
#ifndef VM_RANDOM_LEHMER_H
#define VM_RANDOM_LEHMER_H

#include <stdbool.h>
#include <stdint.h>

enum { LEHMER_MODULUS = 0x7FFFFFFF, LEHMER_PERIOD = LEHMER_MODULUS - 1 };

struct lehmer {
    uint64_t steps;
    uint32_t x;         /* 1 .. LEHMER_MODULUS - 1 */
    uint32_t pool;      /* bytes that wait for the next draw */
    uint32_t pool_bits; /* 0, 8 or 16 */
    bool is_gpssh;
};

struct lehmer lehmer_start(int64_t seed);
struct lehmer lehmer_start_gpssh(int64_t position);
bool lehmer_is_valid(const struct lehmer *state);
bool lehmer_seeds_related(int64_t a, int64_t b);

/* 0 .. n - 1, for n >= 2. */
uint64_t lehmer_below(struct lehmer *state, uint64_t n);
/* A whole number of millionths. */
double lehmer_fraction(struct lehmer *state);
/* The same, drawn again if it is 0. */
double lehmer_open_fraction(struct lehmer *state);
double lehmer_exponential(struct lehmer *state);

/* Exponentials worked out ahead, as logarithms go much faster side by side than one at a time.
 * It is no part of the state: any other draw voids it. All zeros is an empty one. */
enum { LEHMER_BATCH = 32 };
struct lehmer_batch {
    uint32_t next, count;
    uint32_t x, pool_bits; /* of the state from which the next one follows */
    struct {
        double exponential;
        uint32_t x;
        uint16_t pool, steps;
    } draws[LEHMER_BATCH];
};

/* The same as lehmer_exponential. */
double lehmer_batched_exponential(struct lehmer *state, struct lehmer_batch *batch);

/* The probability is rounded to thousandths. */
bool lehmer_chance(struct lehmer *state, double probability);

#endif
