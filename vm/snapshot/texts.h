/* Any number of values may share one string, in memory and so in a snapshot too. A long text is
 * written once, and after that as an empty one, which a later section explains. */
#ifndef VM_SNAPSHOT_TEXTS_H
#define VM_SNAPSHOT_TEXTS_H

#include "vm/snapshot/archive.h"

struct known_text {
    const char *bytes;
    uint32_t length;
    uint32_t copy; /* restoring: where the caller has put it, plus 1; at first 0 */
};

enum { RECENT_TEXTS = 256 };

/* The different texts so far, in order. All zeros is empty. */
struct text_set {
    VECTOR(struct known_text) texts;
    uint32_t *table; /* indices + 1, by hash */
    size_t capacity;
    struct recent_text {
        const char *bytes;
        uint32_t index;
    } recent[RECENT_TEXTS]; /* saving: by address, which spares reading a shared string again */
};

struct sharing {
    struct memory *scratch;
    struct text_set strings, cells; /* of the state, and of the report at hand */
    struct writer out;              /* for each empty text, the index + 1 of what it stands for */
    struct reader *in;              /* the same; null if there are no repeats */
    bool has_repeats;
    bool is_over; /* the sections that follow that of the repeats share nothing */
};

/* The text to save ends in a NUL. The result lasts until the next call. */
struct known_text *archive_shared_text(struct archive *archive, struct text_set *set,
                                       const char *text);
void text_set_empty(struct memory *scratch, struct text_set *set);

#endif
