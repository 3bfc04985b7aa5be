#ifndef TOOLS_GPSSDIS_DOT_H
#define TOOLS_GPSSDIS_DOT_H

#include <stdio.h>

#include "common/program/program.h"

/* The block diagram of a verified program, in Graphviz's language. */
void print_dot(const struct program *program, FILE *out);

#endif
