/* A running mean, variance and skewness, by Welford's method, which does not cancel. */
#ifndef COMMON_MOMENTS_H
#define COMMON_MOMENTS_H

#include <math.h>
#include <stdint.h>

/* A value of NaN is no observation, and is left out. */
struct moments {
    uint64_t replications; /* that have been accounted for */
    uint64_t count;        /* of observations among them */
    double mean;
    double squares, cubes; /* of the deviations from the mean, summed */
};

/* With `filler` for each replication that is missing from that many. So a statistic costs nothing
 * in the replications that lack it. */
static inline struct moments moments_padded(struct moments moments, uint64_t replications,
                                            double filler)
{
    if (moments.replications >= replications)
        return moments;

    uint64_t missing = isnan(filler) ? 0 : replications - moments.replications;
    moments.replications = replications;
    if (!missing)
        return moments;

    double before = (double)moments.count, added = (double)missing, after = before + added;
    double gap = moments.mean - filler, between = gap * gap * before * added / after;

    moments.count += missing;
    moments.mean = filler + gap * before / after;
    moments.cubes += gap * (3 * added * moments.squares + between * (added - before)) / after;
    moments.squares += between;
    return moments;
}

/* The replication counts from 1, and is later than any before. */
static inline void moments_add(struct moments *moments, uint64_t replication, double value,
                               double filler)
{
    *moments = moments_padded(*moments, replication - 1, filler);
    moments->replications = replication;
    if (isnan(value))
        return;

    double count = (double)++moments->count;
    double deviation = value - moments->mean, step = deviation / count;

    moments->mean += step;

    double square = deviation * (value - moments->mean);
    moments->cubes += step * (square * (count - 2) - 3 * moments->squares);
    moments->squares += square;
}

#endif
