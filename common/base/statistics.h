/* Quantiles for confidence intervals and tests. It relies on ISO C alone.
 *
 * Each gives the value below which a share `probability`, strictly between 0 and 1, of the
 * distribution lies. Degrees of freedom are positive, and may be fractional or infinite. */
#ifndef COMMON_BASE_STATISTICS_H
#define COMMON_BASE_STATISTICS_H

double student_t_quantile(double probability, double freedom);
double fisher_f_quantile(double probability, double numerator_freedom, double denominator_freedom);

#endif
