#ifndef TOOLS_GPSSDIS_LISTING_H
#define TOOLS_GPSSDIS_LISTING_H

#include <stdio.h>

#include "common/program/program.h"

/* Lists a verified program: its names, blocks, commands and procedures. */
void print_listing(const struct program *program, FILE *out);

#endif
