#include <criterion/criterion.h>

#include "common/system/machine.h"
#include "tests/common/sample.h"

TestSuite(memory, .fini = sample_free);

Test(memory, contents_survive_the_move_to_pages_and_back)
{
    const size_t sizes[] = { 100, HUGE_PAGE_SIZE, 3 * HUGE_PAGE_SIZE, 10 };
    char *before = memory_copy(&memory, "before", 6);
    char *text = memory_format(&memory, "%s %d", "kept", 42);
    char *after = memory_copy(&memory, "after", 5);

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        text = memory_resize(&memory, text, sizes[i], 1);
        text[sizes[i] - 1] = '!';
        cr_assert_str_eq(text, "kept 42");
    }
    memory_free(&memory, text);
    memory_free(&memory, after);
    memory_free(&memory, before);
    cr_assert_eq(memory.used, 0);
    cr_assert_null(memory.newest);
}

static void allocate_words(void *count)
{
    memory_zeroed(&memory, *(size_t *)count, sizeof(uint64_t));
}

Test(memory, the_limit_counts_everything_that_is_held)
{
    size_t count = 1000;

    memory.limit = 12000;
    cr_assert_eq(memory_guard(&memory, allocate_words, &count), GUARD_DONE);
    cr_assert_eq(memory_guard(&memory, allocate_words, &count), GUARD_OUT_OF_MEMORY);
    memory_release(&memory);
    cr_assert_eq(memory_guard(&memory, allocate_words, &count), GUARD_DONE);
}

Test(memory, a_size_that_overflows_is_out_of_memory)
{
    size_t count = SIZE_MAX / sizeof(uint64_t) + 2;

    cr_assert_eq(memory_guard(&memory, allocate_words, &count), GUARD_OUT_OF_MEMORY);
}

static void fail_inside_then_abandon(void *inner_result)
{
    size_t count = SIZE_MAX;

    *(enum guard_result *)inner_result = memory_guard(&memory, allocate_words, &count);
    memory_abandon(&memory);
}

Test(memory, guards_nest)
{
    enum guard_result inner = GUARD_DONE;

    cr_assert_eq(memory_guard(&memory, fail_inside_then_abandon, &inner), GUARD_ABANDONED);
    cr_assert_eq(inner, GUARD_OUT_OF_MEMORY);
    cr_assert_null(memory.guard);
}

Test(memory, a_vector_keeps_its_items_as_it_grows)
{
    VECTOR(uint64_t) numbers = { 0 };
    uint64_t sum = 0;

    for (uint64_t n = 1; n <= 1000000; n++)
        vector_push(&memory, &numbers, n);
    FOR_EACH (number, &numbers)
        sum += *number;
    cr_assert_eq(sum, 1000000ULL * 1000001 / 2);
}

static void fill_with_odd_sizes(void *owner)
{
    for (;;)
        memory_resize(owner, NULL, HUGE_PAGE_SIZE + 1, 1);
}

Test(memory, half_empty_huge_pages_count_against_the_limit)
{
    memory.limit = 64 * HUGE_PAGE_SIZE;
    cr_assert_eq(memory_guard(&memory, fill_with_odd_sizes, &memory), GUARD_OUT_OF_MEMORY);
    cr_expect(memory.used > 32 * HUGE_PAGE_SIZE && memory.used < 40 * HUGE_PAGE_SIZE);
}
