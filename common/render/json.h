/* JSON's scalars, written straight to a stream, so that their size costs no memory. */
#ifndef COMMON_RENDER_JSON_H
#define COMMON_RENDER_JSON_H

#include <stdint.h>
#include <stdio.h>

/* Any bytes as a string, with every control character escaped. JSON cannot hold bytes that are not
 * UTF-8, so such a string reads as printable_write shows it. */
void json_write_text(const char *text, FILE *out);

/* In the shortest form that reads back the same; null unless it is finite. */
void json_write_number(double number, FILE *out);
/* The same, but a whole number ends in ".0", for readers that tell reals from integers. */
void json_write_real(double real, FILE *out);

/* A number up to 2^53, and beyond that a string of digits, as most readers would round it. */
void json_write_seed(uint64_t seed, FILE *out);

#endif
