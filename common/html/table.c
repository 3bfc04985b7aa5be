#include "common/html/table.h"

#include <string.h>

#include "common/printable.h"

struct html_table html_table_begin(FILE *out)
{
    fputs("<div class=\"table\"><table>\n<thead>", out);
    return (struct html_table){ .out = out };
}

size_t html_cell_width(const char *text)
{
    enum { SURELY_LONG = 4096 }; /* bytes */

    return strnlen(text, SURELY_LONG) < SURELY_LONG ? printable_width(text) : SURELY_LONG;
}

void html_cell_begin(struct html_table *table, enum html_align align, size_t width)
{
    if (!table->has_cell)
        fputs("<tr>", table->out);
    table->has_cell = true;
    fputs(table->has_body ? "<td" : "<th", table->out);
    if (align == ALIGN_TEXT)
        fputs(width > LONGEST_UNBROKEN ? " class=\"text long\"" : " class=\"text\"", table->out);
    fputc('>', table->out);
}

void html_cell_end(struct html_table *table)
{
    fputs(table->has_body ? "</td>" : "</th>", table->out);
}

void html_cell(struct html_table *table, enum html_align align, const char *text)
{
    html_cell_begin(table, align, align == ALIGN_TEXT ? html_cell_width(text) : 0);
    html_text(text, table->out);
    html_cell_end(table);
}

void html_end_row(struct html_table *table)
{
    fputs(table->has_body ? "</tr>\n" : "</tr></thead>\n<tbody>\n", table->out);
    table->has_cell = false;
    table->has_body = true;
}

void html_table_end(struct html_table *table)
{
    fputs("</tbody></table></div>\n", table->out);
}
