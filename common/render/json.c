#include "common/render/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

#include "common/base/text.h"

static bool is_utf8(const char *text)
{
    while (*text && !(*text & 0x80)) /* far quicker */
        text++;
    return utf8proc_decompose((const utf8proc_uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

/* The bytes of the first character, if it needs an escape. C1 controls take two in UTF-8. */
static size_t special_size(const unsigned char *text)
{
    if (*text == 0xC2)
        return text[1] < 0xA0 ? 2 : 0;
    return *text < ' ' || *text == 0x7F || *text == '"' || *text == '\\';
}

static void write_escape(unsigned char character, FILE *out)
{
    static const char shorter[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *found = strchr(shorter, character);

    if (found)
        fprintf(out, "\\%c", letters[found - shorter]);
    else
        fprintf(out, "\\u%04X", character);
}

static void write_utf8(const unsigned char *text, FILE *out)
{
    while (*text) {
        const unsigned char *plain = text;

        while (!special_size(text))
            text++;
        fwrite(plain, 1, (size_t)(text - plain), out);
        if (*text) {
            text += special_size(text);
            write_escape(text[-1], out);
        }
    }
}

void json_write_text(const char *text, FILE *out)
{
    static const struct escapes escapes = { { ['"'] = "\\\"", ['\\'] = "\\\\", ['\t'] = "\\t" } };

    fputc('"', out);
    if (is_utf8(text))
        write_utf8((const unsigned char *)text, out);
    else
        printable_write_escaped(text, &escapes, out);
    fputc('"', out);
}

void json_write_number(double number, FILE *out)
{
    fputs(isfinite(number) ? printable_real(number).text : "null", out);
}

void json_write_real(double real, FILE *out)
{
    struct real_digits digits = printable_real(real);

    if (isfinite(real))
        fprintf(out, "%s%s", digits.text, strpbrk(digits.text, ".e") ? "" : ".0");
    else
        fputs("null", out);
}

void json_write_seed(uint64_t seed, FILE *out)
{
    const char *quote = seed > UINT64_C(1) << 53 ? "\"" : "";

    fprintf(out, "%s%" PRIu64 "%s", quote, seed, quote);
}
