/* Tables that scroll sideways on a narrow screen, with their first column held in place.
 * Begin, write the headings and end their row, then do the same for each row of cells. */
#ifndef COMMON_HTML_TABLE_H
#define COMMON_HTML_TABLE_H

#include "common/html/page.h"

struct html_table {
    FILE *out;
    bool has_cell; /* in this row */
    bool has_body;
};

enum html_align { ALIGN_NUMBER, ALIGN_TEXT };

struct html_table html_table_begin(FILE *out);
/* A heading, if it is in the first row. */
void html_cell(struct html_table *table, enum html_align align, const char *text);

/* A cell in pieces. Its text may break across lines if it is wider than this. */
enum { LONGEST_UNBROKEN = 24 };
/* In display cells; exact unless it is far wider than that. */
size_t html_cell_width(const char *text);
void html_cell_begin(struct html_table *table, enum html_align align, size_t width);
void html_cell_end(struct html_table *table);

void html_end_row(struct html_table *table);
void html_table_end(struct html_table *table);

#endif
