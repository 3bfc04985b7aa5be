#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "common/base/lines.h"

enum { MOST_LINES = 4000, LINE_SIZE = 16 };

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

Test(lines, agree_with_a_plain_array)
{
    static char expected[MOST_LINES][LINE_SIZE];
    struct memory memory = { 0 };
    struct lines lines = { 0 };
    size_t count = 0;
    uint64_t state = 1;

    for (unsigned step = 0; count + 4 < MOST_LINES; step++) {
        bool inserts = next_random(&state) % 8 == 0;
        size_t at = next_random(&state) % (count + (inserts ? 1 : 4));

        if (inserts)
            memmove(expected[at + 1], expected[at], (count++ - at) * LINE_SIZE);
        count = at < count ? count : at + 1;

        struct line line = { expected[at], (size_t)snprintf(expected[at], LINE_SIZE, "%u", step) };
        if (inserts)
            lines_insert(&memory, &lines, at, line);
        else
            lines_replace(&memory, &lines, at, line);
    }
    cr_assert_eq(lines.count, count);
    for (size_t at = 0; at < count; at++) {
        struct line line = lines_get(&lines, at);
        cr_assert(line.length == strlen(expected[at]) &&
                  memcmp(line.bytes, expected[at], line.length) == 0);
    }
    lines_free(&memory, &lines);
    cr_assert_eq(memory.used, 0);
}

Test(lines, replacing_one_line_takes_bounded_memory)
{
    struct memory memory = { 0 };
    struct lines lines = { 0 };

    for (int i = 0; i < 100000; i++)
        lines_replace(&memory, &lines, 0, (struct line){ "0123456789", 10 });
    cr_assert_lt(memory.used, 20000);
    memory_release(&memory);
}
