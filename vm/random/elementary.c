/* A table takes each argument close to a known point, and a short Taylor series does the rest.
 * Only IEEE sums and products are used, in a fixed order. */
#include "vm/random/elementary.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

#define LN2 (log_table[LOG_INTERVALS].log)

union double_bits {
    double real;
    uint64_t bits;
};

static uint64_t bits_of(double real)
{
    return (union double_bits){ .real = real }.bits;
}

static double real_of(uint64_t bits)
{
    return (union double_bits){ .bits = bits }.real;
}

static double power_of_two(int exponent)
{
    return real_of((uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS);
}

/* The high part has 26 bits, so that the product of two of them is exact. */
static struct wide split(double x)
{
    double high = real_of(bits_of(x) & UINT64_MAX << 27);

    return (struct wide){ high, x - high };
}

/* The first term must be 0 or the larger. */
static struct wide exact_sum(double larger, double smaller)
{
    double sum = larger + smaller;

    return (struct wide){ sum, (larger - sum) + smaller };
}

/* ln x = known + ln(1 + r), where |r| < 2^-7. */
struct reduction {
    struct wide known;
    double r;
};

/* For a positive, finite x. The reciprocals are so short that r is exact. */
static ALWAYS_INLINE struct reduction reduce(double x)
{
    const uint64_t unit = (uint64_t)1 << FRACTION_BITS;
    const uint64_t interval = unit / LOG_INTERVALS;
    int twos = -EXPONENT_BIAS;

    if (UNLIKELY(x < DBL_MIN)) {
        x *= power_of_two(FRACTION_BITS);
        twos -= FRACTION_BITS;
    }
    twos += (int)(bits_of(x) / unit);

    uint64_t fraction = bits_of(x) % unit;
    const struct log_entry *entry = &log_table[(fraction + interval / 2) / interval];
    struct wide mantissa = split(real_of(bits_of(1) | fraction));

    return (struct reduction){
        .known = { twos * LN2.high + entry->log.high, twos * LN2.low + entry->log.low },
        .r = (mantissa.high * entry->reciprocal - 1) + mantissa.low * entry->reciprocal,
    };
}

/* ln(1 + r) - r + r^2 / 2. Pairing the terms lets the processor work on several at once. */
static ALWAYS_INLINE double log_series_from_cube(double r)
{
    double r2 = r * r;
    double early = (1.0 / 3 - r * (1.0 / 4)) + r2 * (1.0 / 5 - r * (1.0 / 6));
    double late = (1.0 / 7 - r * (1.0 / 8)) + r2 * (1.0 / 9);

    return r * r2 * (early + r2 * r2 * late);
}

double portable_log(double x)
{
    if (UNLIKELY(!(x > 0 && x <= DBL_MAX))) {
        if (x == 0)
            return -INFINITY;
        return x > 0 ? x : NAN;
    }
    struct reduction at = reduce(x);
    struct wide linear = exact_sum(at.known.high, at.r);

    return linear.high + (linear.low + at.known.low - at.r * at.r / 2 + log_series_from_cube(at.r));
}

/* A power magnifies the logarithm's error up to 745 times, so this keeps ten more bits. */
static struct wide wide_log(double x)
{
    struct reduction at = reduce(x);
    struct wide r = split(at.r);
    struct wide linear = exact_sum(at.known.high, at.r);
    struct wide square = exact_sum(linear.high, -r.high * r.high / 2);
    double rest_of_square = -r.low * (r.high + r.low / 2);

    return exact_sum(square.high, linear.low + square.low + rest_of_square + at.known.low +
                                      log_series_from_cube(at.r));
}

/* e^x = 2^(n / EXP_INTERVALS) e^r. */
static ALWAYS_INLINE double wide_exp(struct wide x)
{
    const double rounder = 0x1.8p52; /* a sum with this has no bits below the point */

    if (UNLIKELY(!(fabs(x.high) < 750))) {
        if (isnan(x.high))
            return NAN;
        return x.high > 0 ? INFINITY : 0;
    }
    double n = (x.high * (EXP_INTERVALS / M_LN2) + rounder) - rounder;
    double r = (x.high - n * (LN2.high / EXP_INTERVALS)) + (x.low - n * (LN2.low / EXP_INTERVALS));
    double r2 = r * r;
    double series = r + r2 * ((1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120)));

    int interval = (int)((unsigned)(int)n % EXP_INTERVALS);
    int twos = ((int)n - interval) / EXP_INTERVALS;
    struct wide known = exp_table[interval];
    double mantissa = known.high + (known.low + known.high * series);

    /* In two halves, as near overflow and underflow 2^twos is not itself a normal number. */
    return mantissa * power_of_two(twos / 2) * power_of_two(twos - twos / 2);
}

double portable_exp(double x)
{
    return wide_exp((struct wide){ x, 0 });
}

/* For a base that is not negative, and an exponent that is not 0. */
static double unsigned_pow(double base, double exponent)
{
    if (base == 1)
        return 1;
    if (UNLIKELY(!(base > 0 && base <= DBL_MAX && isfinite(exponent)))) {
        if (isnan(base) || isnan(exponent))
            return NAN;
        return (base > 1) == (exponent > 0) ? INFINITY : 0;
    }
    struct wide logarithm = wide_log(base);
    struct wide a = split(exponent);
    struct wide b = split(logarithm.high);

    return wide_exp(
        (struct wide){ a.high * b.high, a.low * b.high + exponent * (b.low + logarithm.low) });
}

static bool is_whole(double x)
{
    return floor(x) == x;
}

double portable_pow(double base, double exponent)
{
    if (exponent == 0)
        return 1;
    double magnitude = unsigned_pow(fabs(base), exponent);

    if (LIKELY(!signbit(base)))
        return magnitude;
    if (is_whole(exponent))
        return is_whole(exponent / 2) ? magnitude : -magnitude;
    return base == 0 || isinf(base) ? magnitude : NAN;
}
