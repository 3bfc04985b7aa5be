#include "common/base/statistics.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#include "common/base/compiler.h"

/* More degrees of freedom than this are as good as infinitely many. */
#define MOST_FREEDOM 1e15
#define LARGEST_F 1e280

enum { MOST_TERMS = 1000000 };

/* Both, as the smaller cannot be had accurately from the larger. */
struct tails {
    double lower, upper;
};

/* What Stirling's formula lacks of log Gamma(z). Working with this, and not with lgamma, lets the
 * large parts of log Beta(a, b) cancel on paper. */
static double stirling_remainder(double z)
{
    if (z < 20)
        return stirling_remainder(z + 1) + (z + 0.5) * log1p(1 / z) - 1;

    double w = 1 / (z * z);
    return (1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w * (1.0 / 1680 - w / 1188)))) / z;
}

/* `excess` is ratio - 1, worked out without cancellation. */
static double log_ratio(double ratio, double excess)
{
    return fabs(excess) < 0.5 ? log1p(excess) : log(ratio);
}

/* x^a y^b / Beta(a, b) */
static double beta_kernel(double a, double b, double x, double y)
{
    double lambda = a * y - b * x;
    double exponent = a * log_ratio(x * (a + b) / a, -lambda / a) +
                      b * log_ratio(y * (a + b) / b, lambda / b) + stirling_remainder(a + b) -
                      stirling_remainder(a) - stirling_remainder(b);

    return sqrt(a * b / (2 * M_PI * (a + b))) * exp(exponent);
}

/* The regularised incomplete beta function, for x below about the mean, and y = 1 - x. This is
 * DiDonato and Morris's continued fraction, evaluated by Lentz's method. */
static double incomplete_beta(double a, double b, double x, double y)
{
    double lambda = a * y - b * x;
    double fraction = a * (lambda + 1) / (a + 1), c = fraction, d = 0;

    for (int term = 1; term <= MOST_TERMS; term++) {
        double m = term, span = a + 2 * m - 1, shared = m * (b - m) * x / span;
        double above = shared * (a + m - 1) * (a + b + m - 1) * x / span;
        double below = m + shared + (a + m) * (lambda + 1 + m * (1 + y)) / (span + 2);

        d = 1 / (below + above * d);
        c = below + above / c;
        fraction *= c * d;
        if (fabs(c * d - 1) <= 2 * DBL_EPSILON)
            break;
    }
    return beta_kernel(a, b, x, y) / fraction;
}

/* With 2a and 2b degrees of freedom. */
static struct tails f_tails(double f, double a, double b)
{
    double x = a * f / (a * f + b), y = b / (a * f + b);
    bool is_low = x * (b + 1) < y * (a + 1);
    double tail = is_low ? incomplete_beta(a, b, x, y) : incomplete_beta(b, a, y, x);

    return is_low ? (struct tails){ tail, 1 - tail } : (struct tails){ 1 - tail, tail };
}

/* Bisects the logarithm, which takes some 60 rounds whatever the arguments. */
static double f_with_tails(struct tails wanted, double numerator_freedom,
                           double denominator_freedom)
{
    double a = fmin(numerator_freedom, MOST_FREEDOM) / 2;
    double b = fmin(denominator_freedom, MOST_FREEDOM) / 2;

    for (double low = 1 / LARGEST_F, high = LARGEST_F;;) {
        double f = sqrt(low) * sqrt(high);

        if (f <= low || f >= high)
            return f;

        struct tails found = f_tails(f, a, b);
        if (wanted.lower < wanted.upper ? found.lower < wanted.lower : found.upper > wanted.upper)
            low = f;
        else
            high = f;
    }
}

double fisher_f_quantile(double probability, double numerator_freedom, double denominator_freedom)
{
    return f_with_tails((struct tails){ probability, 1 - probability }, numerator_freedom,
                        denominator_freedom);
}

/* The square of t follows F, with one degree of freedom in the numerator. */
double student_t_quantile(double probability, double freedom)
{
    double outside = 2 * fmin(probability, 1 - probability);

    if (outside == 1)
        return 0;
    return copysign(sqrt(f_with_tails((struct tails){ 1 - outside, outside }, 1, freedom)),
                    probability - 0.5);
}

/* Stopping as soon as Student's interval looks tight picks the very samples that have missed the
 * large values, whose mean and spread are both too low. So under --precision the interval is wider
 * than Student's, and some samples are not trusted at all. tests/gpssexp/coverage_test.c measures
 * what these constants achieve. */

enum {
    LEAST_COUNT = 50,     /* fewer say too little about the skewness */
    COUNT_PER_SKEW = 10,  /* times its square; for a rare event, about how often it must be seen */
    STOPPING_PENALTY = 3, /* over the count: the share by which stopping understates the spread */
};

/* A spread below this share of the mean is the rounding of equal values. */
static const double ROUNDING = 1e-9;

static double quantile_for(double confidence, double freedom)
{
    return -student_t_quantile((1 - confidence) / 2, freedom);
}

/* The rule of three: what has not happened in n replications has a chance of under 3/n, at 95%. */
static double least_count_for(double confidence, double precision)
{
    double count = precision > 0 ? fmax(3, -log1p(-confidence)) / precision : 0;

    return fmax(LEAST_COUNT, ceil(count * (1 - ROUNDING)));
}

void estimator_init(struct estimator *estimator, double confidence, double precision)
{
    *estimator = (struct estimator){ .confidence = confidence,
                                     .precision = precision,
                                     .normal_quantile = quantile_for(confidence, INFINITY),
                                     .least_count = least_count_for(confidence, precision) };
}

static double student_quantile(struct estimator *estimator, uint64_t count)
{
    struct quantile *known = &estimator->known[count % COUNT_OF(estimator->known)];

    if (known->count != count)
        *known =
            (struct quantile){ count, quantile_for(estimator->confidence, (double)(count - 1)) };
    return known->t;
}

static double std_dev_of(struct moments moments)
{
    return sqrt(moments.squares / (double)(moments.count - 1));
}

/* That of the mean, not of one value, and without its sign. 0 if there is no telling. */
static double skewness_of_mean(struct moments moments)
{
    double skewness = fabs(moments.cubes) / moments.squares / sqrt(moments.squares);

    return isfinite(skewness) && std_dev_of(moments) > ROUNDING * fabs(moments.mean) ? skewness : 0;
}

/* Skewness moves both ends of the true interval one way, by the first term of the Edgeworth
 * expansion of t. The half-width reaches the farther end. */
static double half_width_of(const struct estimator *estimator, struct moments moments,
                            double quantile)
{
    double count = (double)moments.count, z = estimator->normal_quantile;

    if (estimator->precision > 0)
        quantile = quantile * (1 + STOPPING_PENALTY / count) +
                   skewness_of_mean(moments) * (2 * z * z + 1) / 6;
    return quantile * std_dev_of(moments) / sqrt(count);
}

struct estimate estimate_of(struct estimator *estimator, struct moments moments)
{
    if (moments.count < 2)
        return (struct estimate){ moments.count, moments.count ? moments.mean : NAN, NAN, NAN };
    return (struct estimate){ moments.count, moments.mean, std_dev_of(moments),
                              half_width_of(estimator, moments,
                                            student_quantile(estimator, moments.count)) };
}

double estimate_unseen_share(const struct estimator *estimator, uint64_t observations)
{
    return -expm1(log1p(-estimator->confidence) / (double)observations);
}

bool estimate_is_too_skewed(struct moments moments)
{
    double skewness = skewness_of_mean(moments);

    return COUNT_PER_SKEW * skewness * skewness > 1;
}

enum verdict estimate_judge(struct estimator *estimator, struct moments moments, bool is_quick)
{
    if (moments.count && moments.mean == 0 && moments.squares == 0)
        return VERDICT_ALL_ZERO;
    if ((double)moments.count < estimator->least_count)
        return VERDICT_TOO_FEW;

    double quantile =
        is_quick ? estimator->normal_quantile : student_quantile(estimator, moments.count);
    if (!(half_width_of(estimator, moments, quantile) <= estimator->precision * fabs(moments.mean)))
        return VERDICT_TOO_WIDE;
    return estimate_is_too_skewed(moments) ? VERDICT_TOO_SKEWED : VERDICT_PRECISE;
}
