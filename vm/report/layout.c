#include "vm/report/layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/printable.h"

struct field {
    char key[32];
    int width, decimals;
};

/* Returns what follows the field. */
static const char *parse_field(const char *brace, struct field *field)
{
    size_t length = strcspn(brace + 1, ":");
    char *end;

    *field = (struct field){ .width = (int)strtol(brace + length + 2, &end, 10) };
    memcpy(field->key, brace + 1, length);
    if (*end == '.')
        field->decimals = (int)strtol(end + 1, &end, 10);
    return end + 1;
}

static struct cell field_cell(struct row row, const char *key)
{
    return strcmp(key, "label") == 0 ? row_identity(row) : row_cell(row, key);
}

/* Whether the first digit to be dropped is a 5, of the 17 that GPSS World rounds to first. */
static bool drops_a_five(double size, int decimals)
{
    char digits[sizeof "1.2345678901234567e+308"];
    double scaled = size * pow(10, decimals);

    if (!(fabs(scaled - floor(scaled) - 0.5) < 0.05)) /* spares most numbers the conversion */
        return false;
    snprintf(digits, sizeof digits, "%.16e", size);

    long place = strtol(strchr(digits, 'e') + 1, NULL, 10) + decimals + 1;
    return place >= 0 && place < 17 && digits[place + (place > 0)] == '5';
}

/* GPSS World rounds a half away from zero, where printf would go to the even digit. */
static void write_real(double value, int width, int decimals, FILE *out)
{
    if (drops_a_five(fabs(value), decimals))
        value = nextafter(value, 2 * value);
    fprintf(out, "%*.*f", width, decimals, value == 0 ? 0.0 : value);
}

/* Not by way of a double, which would lose the last digits of a large one. */
static void write_integer(int64_t value, int width, int decimals, FILE *out)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%" PRId64 "%s%.*d", value, decimals ? "." : "", decimals, 0);
    fprintf(out, "%*s", width, digits);
}

static void write_text(const char *text, int width, const char *quote, FILE *out)
{
    enum { FILLS_ANY_FIELD = 4096 }; /* bytes; measuring a huge string would be slow */
    size_t used = strnlen(text, FILLS_ANY_FIELD);

    if (used < FILLS_ANY_FIELD)
        used = printable_width(text) + 2 * strlen(quote);

    int padding = used < (size_t)abs(width) ? abs(width) - (int)used : 0;

    fprintf(out, "%*s%s", width > 0 ? padding : 0, "", quote);
    printable_write(text, out);
    fprintf(out, "%s%*s", quote, width < 0 ? padding : 0, "");
}

static void write_field(const struct field *field, struct row row, FILE *out)
{
    struct cell cell = field_cell(row, field->key);

    switch (cell.kind) {
    case CELL_INTEGER:
        write_integer(cell.integer, field->width, field->decimals, out);
        break;
    case CELL_REAL:
        write_real(cell.real, field->width, field->decimals, out);
        break;
    case CELL_TEXT:
        write_text(report_text(row.report, cell), field->width, field->decimals ? "\"" : "", out);
        break;
    default:
        fprintf(out, "%*s", field->width, field->decimals ? "UNSPECIFIED" : "");
    }
}

void layout_write(const char *layout, struct row row, FILE *out)
{
    for (const char *brace; (brace = strchr(layout, '{'));) {
        struct field field;

        fwrite(layout, 1, (size_t)(brace - layout), out);
        layout = parse_field(brace, &field);
        write_field(&field, row, out);
    }
    fputs(layout, out);
}
