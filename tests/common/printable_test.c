#include "common/base/text.h"

#include <criterion/criterion.h>

Test(printable, counts_characters_and_rejects_controls)
{
    cr_assert_eq(printable_count("aЖ日"), 3);
    cr_assert_eq(printable_count("a\x1B"), -1);
    cr_assert_eq(printable_count("\xC2\x9B"), -1, "the one-character form of ESC [");
    cr_assert_eq(printable_count("\xD0"), -1);
    cr_assert_eq(printable_count("\xED\xA0\x80"), -1, "a surrogate");
}

Test(printable, escapes_what_could_steer_a_terminal)
{
    const char *text = "Ж\x1B[2J\t\n\xFF日";
    char shown[64] = "";
    FILE *out = fmemopen(shown, sizeof shown, "w");

    printable_write(text, out);
    fclose(out);
    cr_assert_str_eq(shown, "Ж\\x1B[2J\t\\x0A\\xFF日");
    cr_assert_eq(printable_width(text), 1 + 4 + 3 + 1 + 4 + 4 + 2);
}
