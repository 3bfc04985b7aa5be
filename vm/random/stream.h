/* Streams of random numbers, and the draws that blocks make from them. Relies on the two
 * generators, and hides which of them a stream has. */
#ifndef VM_RANDOM_STREAM_H
#define VM_RANDOM_STREAM_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "vm/random/lehmer.h"
#include "vm/random/xoshiro.h"

enum generator_kind { GENERATOR_MODERN, GENERATOR_CLASSIC };

/* What all the streams of one simulation share. */
struct generator {
    enum generator_kind kind;
    bool has_one_sequence; /* the classic generator is GPSS/H's */
    bool seeded;           /* whether seed counts */
    uint64_t seed, replication;
    bool has_spare; /* classic normals come in pairs, and any stream may take the second */
    double spare;
};

struct stream {
    union {
        struct xoshiro modern;
        struct lehmer classic;
    };
    enum generator_kind kind;
    int64_t seed; /* as last given */
    /* The modern generator works one draw ahead, so that a delay is at hand the moment that the
     * heap needs it. */
    double next_fraction, next_exponential;
    struct lehmer_batch batch; /* of the classic one */
};

/* Seeds */

/* The seed that a stream has until RMULT says otherwise. */
int64_t stream_default_seed(const struct generator *generator, int64_t number);

/* Starts a stream afresh.
 * Number 0 is the modern generator's stream for time ties. */
void stream_seed(struct stream *stream, const struct generator *generator, int64_t number,
                 int64_t seed);

/* Whether a state read from outside is safe to draw from. */
bool stream_is_valid(const struct stream *stream);

/* Both are about classic streams, and count from the last stream_seed. */
bool stream_was_used(const struct stream *stream);
bool stream_used_up_period(const struct stream *stream);

/* Whether classic streams with these seeds depend measurably on one another. */
bool stream_seeds_related(int64_t a, int64_t b);

/* Whether one of two GPSS/H streams has run on into numbers that the other began with. */
bool streams_overlap(const struct stream *a, const struct stream *b);

/* Draws */

static ALWAYS_INLINE bool stream_is_modern(const struct stream *stream)
{
    return LIKELY(stream->kind == GENERATOR_MODERN);
}

/* Uniform in [0, 1). */
static ALWAYS_INLINE double stream_fraction(struct stream *stream)
{
    if (!stream_is_modern(stream))
        return lehmer_fraction(&stream->classic);

    double fraction = stream->next_fraction;
    stream->next_fraction = xoshiro_fraction(&stream->modern);
    return fraction;
}

/* Uniform in (0, 1), for taking logarithms. */
static ALWAYS_INLINE double stream_open_fraction(struct stream *stream)
{
    if (stream_is_modern(stream))
        return xoshiro_open_fraction(&stream->modern);
    return lehmer_open_fraction(&stream->classic);
}

/* Uniform in 0 .. n - 1, for n >= 1. With only one choice, nothing is drawn. */
static ALWAYS_INLINE uint64_t stream_below(struct stream *stream, uint64_t n)
{
    if (n <= 1)
        return 0;
    if (stream_is_modern(stream))
        return xoshiro_below(&stream->modern, n);
    return lehmer_below(&stream->classic, n);
}

/* Exponential with mean 1. */
static ALWAYS_INLINE double stream_exponential(struct stream *stream)
{
    if (!stream_is_modern(stream))
        return lehmer_batched_exponential(&stream->classic, &stream->batch);

    double exponential = stream->next_exponential;
    stream->next_exponential = ziggurat_exponential(&stream->modern);
    return exponential;
}

/* True with the given probability. Only GPSS World's generator spares the draw for 0. */
static ALWAYS_INLINE bool stream_chance(struct stream *stream, double probability)
{
    if (stream_is_modern(stream))
        return stream_fraction(stream) < probability;
    return lehmer_chance(&stream->classic, probability);
}

#endif
