/* A program as bytes. docs/image-format.md describes them. */
#ifndef COMMON_IMAGE_H
#define COMMON_IMAGE_H

#include "common/codec.h"
#include "common/program.h"

/* Appends the image of a program that program_verify accepts. */
void image_write(const struct program *program, struct writer *out);

/* Fills an empty program, and verifies it. Refuses (codec.h) what cannot be trusted. */
void image_read(struct program *program, const uint8_t *bytes, size_t size,
                struct problem *problem);

/* Fills in only the names of the source files, from an image or a snapshot. */
void image_read_sources(struct program *program, const uint8_t *bytes, size_t size,
                        struct problem *problem);

#endif
