#include "common/render/json.h"

#include <assert.h>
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

static void write_text(const char *text, FILE *out)
{
    static const struct escapes escapes = { { ['"'] = "\\\"", ['\\'] = "\\\\", ['\t'] = "\\t" } };

    fputc('"', out);
    if (is_utf8(text))
        write_utf8((const unsigned char *)text, out);
    else
        printable_write_escaped(text, &escapes, out);
    fputc('"', out);
}

static void begin_line(const struct json *json)
{
    fprintf(json->out, "\n%*s", 2 * (int)json->depth, "");
}

/* Returns the stream, ready for the item's value. */
static FILE *begin_item(struct json *json, const char *key)
{
    if (json->depth) {
        struct json_level *level = &json->levels[json->depth - 1];

        if (level->has_items)
            fputs(level->layout == JSON_LINES ? "," : ", ", json->out);
        if (level->layout == JSON_LINES)
            begin_line(json);
        level->has_items = true;
    }
    if (key) {
        write_text(key, json->out);
        fputs(": ", json->out);
    }
    return json->out;
}

static void open_level(struct json *json, const char *key, enum json_layout layout,
                       const char brackets[2])
{
    assert(json->depth < JSON_DEEPEST);
    fputc(brackets[0], begin_item(json, key));
    json->levels[json->depth++] = (struct json_level){ layout, brackets[1], false };
}

void json_open_object(struct json *json, const char *key, enum json_layout layout)
{
    open_level(json, key, layout, "{}");
}

void json_open_array(struct json *json, const char *key, enum json_layout layout)
{
    open_level(json, key, layout, "[]");
}

void json_close(struct json *json)
{
    struct json_level level = json->levels[--json->depth];

    if (level.layout == JSON_LINES && level.has_items)
        begin_line(json);
    fputc(level.closer, json->out);
    if (!json->depth)
        fputc('\n', json->out);
}

void json_put_literal(struct json *json, const char *key, const char *literal)
{
    fputs(literal, begin_item(json, key));
}

void json_put_text(struct json *json, const char *key, const char *text)
{
    if (text)
        write_text(text, begin_item(json, key));
    else
        json_put_literal(json, key, "null");
}

void json_put_integer(struct json *json, const char *key, int64_t integer)
{
    fprintf(begin_item(json, key), "%" PRId64, integer);
}

void json_put_count(struct json *json, const char *key, uint64_t count)
{
    fprintf(begin_item(json, key), "%" PRIu64, count);
}

void json_put_seed(struct json *json, const char *key, uint64_t seed)
{
    const char *quote = seed > UINT64_C(1) << 53 ? "\"" : "";

    fprintf(begin_item(json, key), "%s%" PRIu64 "%s", quote, seed, quote);
}

void json_put_number(struct json *json, const char *key, double number)
{
    json_put_literal(json, key, isfinite(number) ? printable_real(number).text : "null");
}

void json_put_real(struct json *json, const char *key, double real)
{
    struct real_digits digits = printable_real(real);

    json_put_literal(json, key, isfinite(real) ? digits.text : "null");
    if (isfinite(real) && !strpbrk(digits.text, ".e"))
        fputs(".0", json->out);
}
