/* What must have the same bits on every processor: elementary functions, as libm's do not, and
 * the constants of those and of the ziggurats. Relies on IEEE arithmetic alone. */
#ifndef VM_RANDOM_ELEMENTARY_H
#define VM_RANDOM_ELEMENTARY_H

#include <stdint.h>

/* Each is within one unit in the last place, and treats special values as C's does. */
double portable_log(double x);
double portable_exp(double x);
double portable_pow(double base, double exponent);

/* The constants. tools/tables writes their definitions. */

enum { ZIGGURAT_LAYERS = 256, LOG_INTERVALS = 128, EXP_INTERVALS = 128 };

/* Layer 0 is a rectangle as far as tail_start, and its overhang stands for the tail. */
struct ziggurat {
    struct ziggurat_layer {
        double step;           /* the layer's width / 2^53 */
        int64_t covered_steps; /* the width of the layer above, in those steps */
    } layers[ZIGGURAT_LAYERS];
    double heights[ZIGGURAT_LAYERS + 1]; /* layer i lies between heights i and i + 1 */
    double tail_start;
};

/* Under exp(-x) and exp(-x^2 / 2). */
extern const struct ziggurat exponential_ziggurat, normal_ziggurat;

/* The number high + low, with more precision than one double has. */
struct wide {
    double high, low;
};

/* Entry i serves the numbers nearest to 1 + i / LOG_INTERVALS. */
struct log_entry {
    double reciprocal; /* of those numbers, roughly: a multiple of 2^-8 */
    struct wide log;   /* -ln(reciprocal); the high part is a multiple of 2^-32 */
};

extern const struct log_entry log_table[LOG_INTERVALS + 1];

/* Entry i is 2^(i / EXP_INTERVALS). */
extern const struct wide exp_table[EXP_INTERVALS];

#endif
