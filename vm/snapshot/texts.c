#include "vm/snapshot/texts.h"

#include <string.h>
#include <xxhash.h>

/* Repeating it takes no more room than a value has in memory. */
enum { LONGEST_REPEATED = 12 };

/* The place in the table that has the text, or the vacant one where it belongs. */
static uint32_t *place_of(const struct text_set *set, const char *bytes, uint32_t length)
{
    for (size_t at = XXH3_64bits(bytes, length);; at++) {
        uint32_t *place = &set->table[at & (set->capacity - 1)];
        const struct known_text *known = *place ? &set->texts.at[*place - 1] : NULL;

        if (!known || (known->length == length && memcmp(known->bytes, bytes, length) == 0))
            return place;
    }
}

static void grow_table(struct memory *scratch, struct text_set *set)
{
    memory_free(scratch, set->table);
    set->capacity = set->capacity ? 2 * set->capacity : 64;
    set->table = memory_zeroed(scratch, set->capacity, sizeof *set->table);
    for (uint32_t index = 0; index < set->texts.count; index++)
        *place_of(set, set->texts.at[index].bytes, set->texts.at[index].length) = index + 1;
}

/* Adds the text if it is new. */
static uint32_t index_of(struct memory *scratch, struct text_set *set, const char *bytes,
                         uint32_t length)
{
    if (set->texts.count >= set->capacity / 4 * 3)
        grow_table(scratch, set);

    uint32_t *place = place_of(set, bytes, length);
    if (!*place) {
        vector_push(scratch, &set->texts, (struct known_text){ bytes, length, 0 });
        *place = set->texts.count;
    }
    return *place - 1;
}

void text_set_empty(struct memory *scratch, struct text_set *set)
{
    if (!set->table)
        return;
    vector_free(scratch, &set->texts);
    memory_free(scratch, set->table);
    *set = (struct text_set){ 0 };
}

static struct known_text *save_text(struct archive *archive, struct text_set *set, const char *text)
{
    struct sharing *sharing = archive->sharing;
    struct recent_text *recent =
        &set->recent[((uintptr_t)text * UINT64_C(0x9E3779B97F4A7C15) >> 32) % RECENT_TEXTS];
    uint32_t known_before = set->texts.count;

    if (recent->bytes != text)
        *recent = (struct recent_text){ text, index_of(sharing->scratch, set, text,
                                                       (uint32_t)strlen(text)) };

    struct known_text *known = &set->texts.at[recent->index];
    bool is_repeat =
        recent->index < known_before && known->length > LONGEST_REPEATED && !sharing->is_over;
    write_string(archive->out, text, is_repeat ? 0 : known->length);
    if (is_repeat || !known->length)
        write_unsigned(&sharing->out, is_repeat ? recent->index + 1 : 0);
    sharing->has_repeats |= is_repeat;
    return known;
}

static struct known_text *restore_text(struct archive *archive, struct text_set *set)
{
    struct sharing *sharing = archive->sharing;
    uint32_t length, repeated = 0;
    const char *bytes = read_string(archive->in, &length);

    if (!length && sharing->in && !sharing->is_over)
        repeated = read_below(sharing->in, (uint64_t)set->texts.count + 1, "repeated text");

    uint32_t index = repeated ? repeated - 1 : index_of(sharing->scratch, set, bytes, length);
    return &set->texts.at[index];
}

struct known_text *archive_shared_text(struct archive *archive, struct text_set *set,
                                       const char *text)
{
    return archive->in ? restore_text(archive, set) : save_text(archive, set, text);
}

/* On restoring, the sections before it have read it. */
void archive_repeats(struct archive *archive)
{
    struct sharing *sharing = archive->sharing;

    if (sharing->has_repeats)
        write_bytes(archive->out, sharing->out.bytes, sharing->out.size);
    sharing->is_over = true;
}
