/* A program as bytes, and the proof that one is safe to run. docs/image-format.md describes the
 * bytes. Relies on common/base/envelope for the frame, and on the tables of language.h. */
#ifndef COMMON_PROGRAM_IMAGE_H
#define COMMON_PROGRAM_IMAGE_H

#include "common/base/codec.h"
#include "common/program/program.h"

/* Appends the image of a program that program_verify accepts. */
void image_write(const struct program *program, struct writer *out);

/* Fills an empty program, and verifies it. Refuses (codec.h) what cannot be trusted. */
void image_read(struct program *program, const uint8_t *bytes, size_t size,
                struct problem *problem);

/* Fills in only the names of the source files, from an image or a snapshot. */
void image_read_sources(struct program *program, const uint8_t *bytes, size_t size,
                        struct problem *problem);

/* Proves what the VM relies on, or refuses (codec.h) the program:
 *  - every code is assigned, every index and jump is in range, and there is a file;
 *  - each statement has a mode and operands that its row of verb_table allows, a FUNCTION has
 *    whole points, and the label of an EQU or INTEGRATE and each ROLE_NAME operand is a bare name;
 *  - only blocks stand among the blocks, and no GENERATE among the commands;
 *  - an SNA has an address exactly if it selects something; a call has a fitting count;
 *  - each routine ends in OP_RETURN, and holds exactly one value at each OP_RETURN; an operand's
 *    has no other OP_RETURN; the stack stays between 0 and MAX_STACK_DEPTH values. */
void program_verify(const struct program *program, struct problem *problem);

#endif
