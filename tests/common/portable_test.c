/* The stand-ins, against the functions of the C library that they stand for. */
#include "common/base/portable.h"

#include <criterion/criterion.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Every text of the alphabet has a number; 0 is the empty one. */
static size_t spell(unsigned number, const char *alphabet, char text[16])
{
    size_t length = 0;

    for (; number; number = (number - 1) / (unsigned)strlen(alphabet))
        text[length++] = alphabet[(number - 1) % strlen(alphabet)];
    text[length] = '\0';
    return length;
}

static void compare_matches(const char *pattern)
{
    static const char *const texts[] = { "",   "a", "B", "c", "aB", "bab", ".a", "a.",
                                         "a/", "-", "]", "[", "!",  "*",   "\\", "7" };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        bool whole = fnmatch(pattern, texts[i], FNM_CASEFOLD) == 0;
        bool step = fnmatch(pattern, texts[i], FNM_CASEFOLD | FNM_PATHNAME | FNM_PERIOD) == 0;

        if (string_matches(pattern, texts[i]) != whole || step_matches(pattern, texts[i]) != step)
            cr_assert_fail("%s and %s", pattern, texts[i]);
    }
}

Test(portable, patterns_match_as_a_shells_do)
{
    static const char *const longer[] = { "[[:digit:]a]", "[![:alpha:]]*", "[^a-b]", "[a\\]]",
                                          "[A-B][!a]",    "[]-a]",         ".*",     "\\.?" };
    char pattern[16];

    for (unsigned number = 0; number < 70000; number++) {
        spell(number, "Ab*?[]!-\\", pattern);
        compare_matches(pattern);
    }
    for (size_t i = 0; i < COUNT_OF(longer); i++)
        compare_matches(longer[i]);
}

Test(portable, searches_find_the_same_place)
{
    char text[16], sought[16];

    for (unsigned pair = 0; pair < 400 * 40; pair++) {
        size_t size = spell(pair / 40, "aA\xE9", text), length = spell(pair % 40, "aA\xE9", sought);

        if (bytes_find(text, size, sought, length) != memmem(text, size, sought, length) ||
            string_find_any_case(text, sought) != strcasestr(text, sought))
            cr_assert_fail("%s in %s", sought, text);
    }
}

Test(portable, strings_are_made_and_split)
{
    char *text = string_format("%s,,%300d", "a", 7), *copy = string_copy(text, 4), *rest = copy;

    cr_assert_eq(strlen(text), 303);
    cr_assert_str_eq(string_split(&rest, ','), "a");
    cr_assert_str_eq(string_split(&rest, ','), "");
    cr_assert_str_eq(string_split(&rest, ','), " ");
    cr_assert_null(string_split(&rest, ','));
    free(text);
    free(copy);
}

Test(portable, lines_of_any_length_are_read)
{
    char *text = string_format("\n%1000s\nlast", ""), *line = NULL;
    FILE *in = fmemopen(text, strlen(text), "r");
    size_t capacity = 0;

    cr_assert(string_read_line(&line, &capacity, in) && strcmp(line, "\n") == 0);
    cr_assert(string_read_line(&line, &capacity, in) && strlen(line) == 1001);
    cr_assert(string_read_line(&line, &capacity, in) && strcmp(line, "last") == 0);
    cr_assert_not(string_read_line(&line, &capacity, in));
    fclose(in);
    free(line);
    free(text);
}

static int by_letter(const void *context, uint32_t left, uint32_t right)
{
    const char *text = context;

    return text[left] - text[right];
}

Test(portable, numbers_are_sorted_by_what_they_stand_for)
{
    char text[16];

    for (unsigned number = 0; number < 6000; number++) {
        uint32_t order[] = { 0, 1, 2, 3, 4, 5, 6, 7 }, seen = 0;
        size_t count = spell(number, "cadb", text);

        sort_numbers(order, count, by_letter, text);
        for (size_t i = 0; i < count; i++)
            seen |= (uint32_t)(!i || text[order[i - 1]] <= text[order[i]]) << order[i];
        if (seen != (1U << count) - 1)
            cr_assert_fail("%s", text);
    }
}
