/* From moments to confidence intervals, and the rule by which --precision stops. */
#ifndef COMMON_ESTIMATE_H
#define COMMON_ESTIMATE_H

#include <stdbool.h>

#include "common/moments.h"

struct estimator {
    double confidence;
    double precision; /* 0 for a fixed number of replications */
    double normal_quantile;
    double least_count; /* fewer observations are never precise */

    /* Student's t is slow to work out, and most statistics share a few counts. */
    struct quantile {
        uint64_t count;
        double t;
    } known[256];
};

void estimator_init(struct estimator *estimator, double confidence, double precision);

/* What is not finite is not known, as the spread of a single value. */
struct estimate {
    uint64_t observations;
    double mean, std_dev, half_width;
};

struct estimate estimate_of(struct estimator *estimator, struct moments moments);

/* When that many observations are all equal, the share of replications that could still give
 * another value, at the estimator's confidence. */
double estimate_unseen_share(const struct estimator *estimator, uint64_t observations);

/* Whether so few values carry the spread that an interval means little. */
bool estimate_is_too_skewed(struct moments moments);

enum verdict {
    VERDICT_PRECISE,
    VERDICT_ALL_ZERO,
    VERDICT_TOO_FEW,
    VERDICT_TOO_WIDE,
    VERDICT_TOO_SKEWED,
};

/* A quick verdict spares Student's t, and may say "precise" a few observations early. */
enum verdict estimate_judge(struct estimator *estimator, struct moments moments, bool is_quick);

#endif
