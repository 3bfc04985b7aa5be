/* The mutator for images and snapshots, which keeps their frames sound. */
#include <stdlib.h>
#include <string.h>

#include "tools/fuzz/harness.h"

enum { GROWTH = 64, SMALL_NUMBERS = 20 };

static size_t pick(unsigned *seed, size_t bound)
{
    return (size_t)rand_r(seed) % bound;
}

/* Null if all are empty. */
static struct reader *pick_section(struct sections *sections, unsigned *seed)
{
    struct reader *chosen = NULL;

    for (unsigned number = 0, seen = 0; number < SECTION_NUMBERS; number++) {
        if (reader_left(&sections->at[number]) && pick(seed, ++seen) == 0)
            chosen = &sections->at[number];
    }
    return chosen;
}

/* Most fields are small indices and codes, and another small number often passes for one. */
static size_t mutate_contents(uint8_t *bytes, size_t size, unsigned *seed)
{
    if (pick(seed, 2))
        return LLVMFuzzerMutate(bytes, size, size + GROWTH);

    size_t at = pick(seed, size);
    while (at && (bytes[at] >= SMALL_NUMBERS || (!bytes[at] && pick(seed, 4))))
        at--;
    bytes[at] = (uint8_t)pick(seed, SMALL_NUMBERS);
    return size;
}

size_t fuzz_mutate(enum file_kind kind, uint8_t *data, size_t size, size_t most, unsigned seed)
{
    struct sections sections;

    seal_file(data, size);

    struct reader *section =
        sections_split(&sections, kind, data, size) ? pick_section(&sections, &seed) : NULL;
    if (!section || pick(&seed, 20) == 0)
        return LLVMFuzzerMutate(data, size, most);

    struct memory memory = { 0 };
    struct writer contents = { .memory = &memory }, file = { .memory = &memory };

    write_bytes(&contents, section->at, reader_left(section));
    writer_room(&contents, GROWTH);
    section->at = contents.bytes;
    section->end = section->at + mutate_contents(contents.bytes, contents.size, &seed);
    sections_join(&sections, kind, &file);
    if (file.size <= most) {
        size = file.size;
        memcpy(data, file.bytes, size);
    }
    memory_release(&memory);
    return size;
}
