/* A hash table from texts to indices, whose memory counts towards the limit. */
#ifndef TOOLS_GPSSEXP_LOOKUP_H
#define TOOLS_GPSSEXP_LOOKUP_H

#include "common/base/memory.h"

#define NOT_FOUND UINT32_MAX

/* All zeros is empty. */
struct lookup {
    struct lookup_slot *slots;
    size_t count, capacity;
};

uint32_t lookup_find(const struct lookup *lookup, const char *text);
/* The text must be new, and outlive the table. */
void lookup_add(struct lookup *lookup, const char *text, uint32_t index, struct memory *memory);
void lookup_free(struct lookup *lookup, struct memory *memory);

/* A copy in upper case, to find a name however it is spelled. Bytes that are not UTF-8 stay. */
char *upper_case(const char *text, bool keeps_ascii, struct memory *memory);

#endif
