#include <string.h>

#include "common/base/text.h"
#include "tools/gpssexp/summary.h"

enum { FACT_WIDTH = 14, FIGURE_WIDTH = 10, GAP = 2 };

struct widths {
    size_t label, figures[MOST_FIGURES];
};

static void widen(size_t *width, size_t needed)
{
    *width = needed > *width ? needed : *width;
}

/* Of all the tables, so that their columns line up. */
static struct widths measure(const struct summary *summary)
{
    struct widths widths = { 0 };

    for (uint32_t table = 0; table < summary_table_count(summary); table++) {
        for (uint32_t at = 0; at < summary_line_count(summary); at++) {
            struct line line = summary_line(summary, table, at);

            widen(&widths.label, printable_width(line.label));
            for (unsigned i = 0; i < MOST_FIGURES; i++) {
                widen(&widths.figures[i], FIGURE_WIDTH);
                widen(&widths.figures[i], strlen(line.figures[i].text));
            }
        }
    }
    return widths;
}

static void write_line(const struct line *line, const struct widths *widths, unsigned figure_count,
                       FILE *out)
{
    printable_write(line->label, out);
    fprintf(out, "%*s", (int)(widths->label - printable_width(line->label)), "");
    for (unsigned i = 0; i < figure_count && *line->figures[i].text; i++)
        fprintf(out, "%*s", (int)widths->figures[i] + GAP, line->figures[i].text);
    fputc('\n', out);
}

static void write_fact(struct html_fact fact, FILE *out)
{
    fprintf(out, "%-*s", FACT_WIDTH, fact.name);
    printable_write(fact.value, out);
    fputc('\n', out);
}

void summary_write_text(const struct summary *summary, FILE *out)
{
    struct facts facts = summary_facts(summary);
    struct texts footnotes = summary_footnotes(summary);
    struct widths widths = measure(summary);

    write_fact((struct html_fact){ "Model", summary->plan->model }, out);
    FOR_EACH (fact, &facts.items)
        write_fact(*fact, out);
    for (uint32_t table = 0; table < summary_table_count(summary); table++) {
        fputc('\n', out);
        if (summary->plan->sweeps.items.count) {
            printable_write(summary->metrics[table].key, out);
            fputc('\n', out);
        }
        for (uint32_t at = 0; at < summary_line_count(summary); at++) {
            struct line line = summary_line(summary, table, at);

            write_line(&line, &widths, summary_figure_count(summary), out);
        }
    }
    FOR_EACH (note, &footnotes.items)
        fprintf(out, "%s%s\n", note == footnotes.items.at ? "\n" : "", *note);
}
