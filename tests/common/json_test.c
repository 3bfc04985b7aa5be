#include "common/render/json.h"

#include <criterion/criterion.h>
#include <math.h>

static FILE *out;

static void open_output(void)
{
    out = tmpfile();
}

static void close_output(void)
{
    fclose(out);
}

TestSuite(json, .init = open_output, .fini = close_output);

static void expect_written(const char *expected)
{
    char text[200] = "";
    size_t size = (size_t)ftell(out);

    rewind(out);
    cr_assert(size < sizeof text && fread(text, 1, size, out) == size);
    cr_expect_str_eq(text, expected);
    rewind(out);
}

Test(json, reals_are_short_and_stay_reals)
{
    static const struct {
        double real;
        const char *text;
    } cases[] = {
        { 0.1, "0.1" },     { 0.1 + 0.2, "0.30000000000000004" },
        { -480, "-480.0" }, { 1e100, "1e+100" },
        { NAN, "null" },    { INFINITY, "null" },
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_write_real(cases[i].real, out);
        expect_written(cases[i].text);
    }
    json_write_number(480, out);
    expect_written("480");
}

Test(json, a_seed_that_readers_would_round_is_a_string)
{
    json_write_seed(UINT64_C(9007199254740992), out);
    expect_written("9007199254740992");
    json_write_seed(UINT64_C(9007199254740993), out);
    expect_written("\"9007199254740993\"");
}

Test(json, no_control_character_is_raw)
{
    json_write_text("\"a\\\n\x1B\x7F\xC2\x9B\xC2\xA0\u0416", out);
    expect_written("\"\\\"a\\\\\\n\\u001B\\u007F\\u009B\xC2\xA0\u0416\"");
    json_write_text("\"\t\x9B\xC2", out);
    expect_written("\"\\\"\\t\\\\x9B\\\\xC2\"");
}
