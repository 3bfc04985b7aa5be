#include <string.h>

#include "common/render/chart.h"
#include "common/render/page.h"
#include "tools/gpssexp/summary.h"

/* More would not be read. The tables have everything. */
enum { MOST_CHART_ROWS = 60 };

static void write_facts(const struct summary *summary, FILE *out)
{
    struct facts facts = summary_facts(summary);
    struct texts footnotes = summary_footnotes(summary);

    html_facts(facts.items.at, facts.items.count, out);
    html_element("p", "note",
                 "Each bar, and each figure under +/-, reaches from a mean to the ends of its "
                 "confidence interval.",
                 out);
    FOR_EACH (note, &footnotes.items)
        html_element("p", "note", *note, out);
}

static void write_table(const struct summary *summary, uint32_t number, FILE *out)
{
    struct html_table table = html_table_begin(out);

    for (uint32_t at = 0; at < summary_line_count(summary); at++) {
        struct line line = summary_line(summary, number, at);

        html_cell(&table, ALIGN_TEXT, line.label);
        for (unsigned i = 0; i < summary_figure_count(summary); i++)
            html_cell(&table, ALIGN_NUMBER, line.figures[i].text);
        html_end_row(&table);
    }
    html_table_end(&table);
}

/* Estimates on one scale. */
struct intervals {
    struct chart_row rows[MOST_CHART_ROWS];
    size_t count;
    bool has_more, varies;
};

static void add_interval(struct intervals *intervals, const char *label, struct estimate estimate)
{
    struct chart_row row = { .label = label,
                             .value = estimate.mean,
                             .error = isfinite(estimate.half_width) ? estimate.half_width : 0 };

    if (!estimate.observations)
        return;
    intervals->has_more = intervals->count == MOST_CHART_ROWS;
    if (intervals->has_more)
        return;
    intervals->rows[intervals->count++] = row;
    intervals->varies |= row.error > 0 || row.value != intervals->rows[0].value;
}

static void draw(const struct intervals *intervals, const char *title, FILE *out)
{
    struct chart chart = { .title = title,
                           .note = intervals->has_more ? "The table has the rest." : NULL };

    if (intervals->varies)
        chart_intervals(chart, intervals->rows, intervals->count, out);
}

static void write_comparison(const struct summary *summary, uint32_t metric, FILE *out)
{
    struct intervals values = { 0 }, differences = { 0 };

    for (uint32_t cell = 0; cell < summary->cell_count; cell++) {
        const char *label = summary->labels[cell];

        add_interval(&values, label, summary_value(summary, cell, metric));
        if (tally_has_differences(summary->tally))
            add_interval(&differences, label,
                         cell ? summary_difference(summary, cell, metric)
                              : (struct estimate){ .observations = 1 });
    }
    html_element("h2", NULL, summary->metrics[metric].key, out);
    fputs("<div class=\"charts\">\n", out);
    draw(&values, "Mean", out);
    draw(&differences, "Difference from the first cell", out);
    fputs("</div>\n", out);
    write_table(summary, metric, out);
}

static bool are_alike(const struct metric *a, const struct metric *b)
{
    return a->section_place == b->section_place && a->key_place == b->key_place;
}

/* The same statistic of each entity of a section. It marks them as drawn. */
static void draw_alike(const struct summary *summary, uint32_t first, bool *is_drawn, FILE *out)
{
    const char *key = summary->metrics[first].key, *last_step = strrchr(key, '/');
    int section_length = (int)strcspn(key, "/");
    struct intervals intervals = { 0 };

    for (uint32_t metric = first; metric < summary->metric_count; metric++) {
        if (!are_alike(&summary->metrics[metric], &summary->metrics[first]))
            continue;

        const char *entity = summary->metrics[metric].key;
        entity += strcspn(entity, "/");
        entity += *entity == '/';
        is_drawn[metric] = true;
        add_interval(&intervals, memory_copy(summary->memory, entity, strcspn(entity, "/")),
                     summary_value(summary, 0, metric));
    }
    draw(&intervals,
         memory_format(summary->memory, "%.*s: %s", section_length, key,
                       last_step ? last_step + 1 : ""),
         out);
}

/* Unless they were asked for, counts of blocks and of what was left at the end get no chart. */
static bool deserves_chart(const struct summary *summary, const char *key)
{
    return summary->plan->metrics.items.count || strstr(key, "/average_") ||
           strstr(key, "/utilization") || strstr(key, "/mean") || strstr(key, "/value");
}

static void write_single_cell(const struct summary *summary, FILE *out)
{
    enum { MOST_CHARTS = 60 };
    bool *is_drawn = memory_zeroed(summary->memory, summary->metric_count, sizeof *is_drawn);

    fputs("<div class=\"charts\">\n", out);
    for (uint32_t metric = 0, charts = 0; metric < summary->metric_count && charts < MOST_CHARTS;
         metric++) {
        if (is_drawn[metric] || !deserves_chart(summary, summary->metrics[metric].key))
            continue;
        draw_alike(summary, metric, is_drawn, out);
        charts++;
    }
    fputs("</div>\n", out);
    html_element("h2", NULL, "Statistics", out);
    write_table(summary, 0, out);
}

void summary_write_html(const struct summary *summary, FILE *out)
{
    html_begin("GPSS experiment", summary->plan->model, "", out);
    write_facts(summary, out);
    if (!summary->plan->sweeps.items.count)
        write_single_cell(summary, out);
    else
        for (uint32_t metric = 0; metric < summary->metric_count; metric++)
            write_comparison(summary, metric, out);
    html_end(out);
}
