/* The binary files that GPSS World saves: a header, then the model's text as RTF. */
#ifndef ASM_CONTAINER_H
#define ASM_CONTAINER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct container {
    const char *refusal;      /* why the file holds no model, or null */
    const uint8_t *rtf;       /* runs to the end of the file; null if the file is no container */
    const uint8_t *stray_nul; /* why a file of no known kind is no text either, or null */
    const char *caution;      /* why its settings may not be the defaults, or null */
};

struct container container_open(const uint8_t *bytes, size_t size);

#endif
