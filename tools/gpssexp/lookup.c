#include "tools/gpssexp/lookup.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>
#include <xxhash.h>

struct lookup_slot {
    const char *text; /* null if it is free */
    uint32_t hash, index;
};

static struct lookup_slot slot_for(const char *text, uint32_t index)
{
    return (struct lookup_slot){ text, (uint32_t)XXH3_64bits(text, strlen(text)), index };
}

/* Where it is, or would go. */
static struct lookup_slot *place_of(const struct lookup *lookup, struct lookup_slot wanted)
{
    for (size_t at = wanted.hash;; at++) {
        struct lookup_slot *slot = &lookup->slots[at & (lookup->capacity - 1)];

        if (!slot->text || (slot->hash == wanted.hash && strcmp(slot->text, wanted.text) == 0))
            return slot;
    }
}

uint32_t lookup_find(const struct lookup *lookup, const char *text)
{
    const struct lookup_slot *slot = lookup->count ? place_of(lookup, slot_for(text, 0)) : NULL;

    return slot && slot->text ? slot->index : NOT_FOUND;
}

static void grow(struct lookup *lookup, struct memory *memory)
{
    struct lookup old = *lookup;
    size_t capacity = old.capacity ? 2 * old.capacity : 8;

    lookup->slots = memory_zeroed(memory, capacity, sizeof *lookup->slots);
    lookup->capacity = capacity;
    for (size_t at = 0; at < old.capacity; at++) {
        if (old.slots[at].text)
            *place_of(lookup, old.slots[at]) = old.slots[at];
    }
    lookup_free(&old, memory);
}

void lookup_add(struct lookup *lookup, const char *text, uint32_t index, struct memory *memory)
{
    struct lookup_slot slot = slot_for(text, index);

    if (4 * lookup->count >= 3 * lookup->capacity)
        grow(lookup, memory);
    *place_of(lookup, slot) = slot;
    lookup->count++;
}

void lookup_free(struct lookup *lookup, struct memory *memory)
{
    memory_free(memory, lookup->slots);
    *lookup = (struct lookup){ 0 };
}

static int32_t to_upper(int32_t character, void *keeps_ascii)
{
    return *(bool *)keeps_ascii && character < 0x80 ? character : utf8proc_toupper(character);
}

char *upper_case(const char *text, bool keeps_ascii, struct memory *memory)
{
    uint8_t *upper;
    utf8proc_ssize_t length = utf8proc_map_custom((const uint8_t *)text, 0, &upper,
                                                  UTF8PROC_NULLTERM, to_upper, &keeps_ascii);

    if (length < 0)
        return memory_copy(memory, text, strlen(text));

    char *copy = memory_copy(memory, upper, (size_t)length);
    free(upper);
    return copy;
}
