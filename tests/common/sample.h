/* A small program, put together by hand, with every kind of operand and immediate:
 *
 *     1          GENERATE  2.5
 *     2  AGAIN   ADVANCE   (Abs(X$COST) + TWICE(P7))
 *     3          COUNT E   1,1,2,"text",Q
 *     4          TRANSFER  BOTH,AGAIN
 *     5  COST    EQU       -300
 *     6  COST    FUNCTION  P7,D1 / 1,2
 *     7          START     1
 *    10  PROCEDURE TWICE(COST) BEGIN ... END;    in a second file */
#ifndef TESTS_COMMON_SAMPLE_H
#define TESTS_COMMON_SAMPLE_H

#include "common/program/image.h"

enum { AGAIN, COST, TWICE, SAMPLE_NAMES };
enum { GENERATE, ADVANCE, COUNT, TRANSFER };
enum { EQU, FUNCTION, START };

extern struct memory memory;
extern struct program sample;

/* A suite's .init and .fini. */
void sample_make(void);
void sample_free(void);

/* Appends the instructions, and an OP_RETURN. */
struct routine sample_code(const struct instruction *code, size_t count);
#define CODE(...)                                      \
    sample_code((struct instruction[]){ __VA_ARGS__ }, \
                COUNT_OF(((struct instruction[]){ __VA_ARGS__ })))

struct writer sample_image(void);

/* Why the work was refused, or "" if it was not. It should refuse into `problem`. */
extern struct problem problem;
const char *refusal(void (*work)(void *), void *context);

/* The same for image_read, which fills `loaded`. */
extern struct program loaded;
const char *image_refusal(const uint8_t *bytes, size_t size);

#endif
