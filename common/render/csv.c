#include "common/render/csv.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/compiler.h"
#include "common/base/text.h"

void csv_empty(struct csv *csv)
{
    if (csv->has_cell)
        fputc(',', csv->out);
    csv->has_cell = true;
}

/* Spreadsheets skip leading blanks, and some take the full-width signs too. */
static bool looks_like_formula(const char *text)
{
    static const char *const signs[] = {
        "=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"
    };

    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return true;
    }
    return false;
}

void csv_text(struct csv *csv, const char *text)
{
    static const struct escapes doubled = { { ['"'] = "\"\"" } };
    const char *quote = strpbrk(text, "\",; ") ? "\"" : "";

    csv_empty(csv);
    fputs(quote, csv->out);
    if (looks_like_formula(text))
        fputc('\'', csv->out);
    printable_write_escaped(text, &doubled, csv->out);
    fputs(quote, csv->out);
}

void csv_integer(struct csv *csv, int64_t integer)
{
    csv_empty(csv);
    fprintf(csv->out, "%" PRId64, integer);
}

void csv_real(struct csv *csv, double real)
{
    csv_empty(csv);
    fputs(printable_real(real).text, csv->out);
}

void csv_end_row(struct csv *csv)
{
    fputc('\n', csv->out);
    csv->has_cell = false;
}
