/* The standard variates that the distributions are made of, from a stream of either kind. */
#ifndef VM_RANDOM_SAMPLERS_H
#define VM_RANDOM_SAMPLERS_H

#include <stdbool.h>

#include "vm/random/lehmer.h"
#include "vm/random/stream.h"
#include "vm/random/xoshiro.h"

double variate_normal(struct generator *generator, struct stream *stream);
double variate_laplace(struct stream *stream);
double variate_logistic(struct stream *stream);
double variate_gamma(struct stream *stream, double shape);
double variate_gamma_ratio(struct stream *stream, double top_shape, double bottom_shape);

/* Counts, as arguments and as results, are whole numbers. */
double variate_below(struct stream *stream, double count);
double variate_poisson(struct stream *stream, double mean);
double variate_binomial(struct stream *stream, double trials, double probability);
double variate_negative_binomial(struct stream *stream, double successes, double probability);

/* GPSS World's methods for the distributions that are not a formula in one draw. Each that cannot
 * serve all arguments, as it would underflow or take too long, says which it can. */

/* Two independent standard normals. Returns the first. */
double classic_normal_pair(struct lehmer *state, double *second);

bool classic_gamma_serves(double shape);
double classic_gamma(struct lehmer *state, double shape);

bool classic_poisson_serves(double mean);
double classic_poisson(struct lehmer *state, double mean);

bool classic_binomial_serves(double trials);
double classic_binomial(struct lehmer *state, double trials, double probability);

/* With one success, this is the geometric distribution. */
bool classic_negative_binomial_serves(double successes, double probability);
double classic_negative_binomial(struct lehmer *state, double successes, double probability);

/* Exact methods for the distributions that are not a formula in one draw. Each takes about the
 * same time whatever its arguments, and gives the same bits on every processor. */

double modern_gamma(struct xoshiro *state, double shape);
/* One gamma variate over another; right even when both would underflow. */
double modern_gamma_ratio(struct xoshiro *state, double top_shape, double bottom_shape);

double modern_poisson(struct xoshiro *state, double mean);
double modern_binomial(struct xoshiro *state, double trials, double probability);
/* With one success, this is the geometric distribution. */
double modern_negative_binomial(struct xoshiro *state, double successes, double probability);

#endif
