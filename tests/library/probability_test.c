#include <criterion/criterion.h>
#include <math.h>

#include "common/base/compiler.h"
#include "common/base/statistics.h"

static void expect_close(double found, double wanted, double share)
{
    cr_expect_leq(fabs(found - wanted), share * fabs(wanted), "%.17g is not %.17g", found, wanted);
}

Test(probability, t_matches_the_tables)
{
    static const double rows[][4] = {
        /* degrees of freedom; the 95%, 97.5% and 99.5% points */
        { 1, 6.314, 12.706, 63.657 }, { 2, 2.920, 4.303, 9.925 },  { 5, 2.015, 2.571, 4.032 },
        { 10, 1.812, 2.228, 3.169 },  { 30, 1.697, 2.042, 2.750 }, { 120, 1.658, 1.980, 2.617 },
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_expect_float_eq(student_t_quantile(0.95, rows[i][0]), rows[i][1], 0.0005);
        cr_expect_float_eq(student_t_quantile(0.975, rows[i][0]), rows[i][2], 0.0005);
        cr_expect_float_eq(student_t_quantile(0.005, rows[i][0]), -rows[i][3], 0.0005);
    }
    cr_expect_eq(student_t_quantile(0.5, 7), 0);
}

Test(probability, f_matches_the_tables)
{
    static const double rows[][4] = {
        /* both degrees of freedom; the 95% and 99% points */
        { 1, 1, 161.45, 4052.18 }, { 1, 4, 7.71, 21.20 },        { 3, 6, 4.76, 9.78 },
        { 5, 10, 3.33, 5.64 },     { 10, 20, 2.35, 3.37 },       { 20, 5, 4.56, 9.55 },
        { 120, 120, 1.35, 1.53 },  { 10, INFINITY, 1.83, 2.32 },
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_expect_float_eq(fisher_f_quantile(0.95, rows[i][0], rows[i][1]), rows[i][2], 0.005);
        cr_expect_float_eq(fisher_f_quantile(0.99, rows[i][0], rows[i][1]), rows[i][3], 0.005);
    }
}

Test(probability, matches_closed_forms_far_into_the_tails)
{
    static const double shares[] = { 1e-12, 1e-4, 0.1, 0.4 };
    static const double freedoms[] = { 0.5, 1, 7, 39, 41, 1e3, 1e6, 1e9, 1e14 };

    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        double p = shares[i];

        expect_close(student_t_quantile(p, 1), -1 / tan(M_PI * p), 1e-12);
        expect_close(student_t_quantile(p, 2), (2 * p - 1) / sqrt(2 * p * (1 - p)), 1e-12);
        for (size_t j = 0; j < COUNT_OF(freedoms); j++) {
            double half = freedoms[j] / 2;

            expect_close(fisher_f_quantile(p, 2, 2 * half), half * expm1(-log1p(-p) / half), 1e-11);
            expect_close(fisher_f_quantile(p, 2 * half, 2), 1 / (half * expm1(-log(p) / half)),
                         1e-11);
        }
    }
}

Test(probability, approaches_the_normal_distribution)
{
    const double z = 1.959963984540054;

    for (int power = 7; power < 20; power++) {
        double freedom = pow(10, power);

        expect_close(student_t_quantile(0.975, freedom), z + (z * z * z + z) / (4 * freedom),
                     1e-12);
    }
    /* log F has the variance 2/m + 2/n. */
    expect_close(log(fisher_f_quantile(0.975, 1e10, 1e10)), z * sqrt(4e-10), 1e-8);
}
