/* The HTML page as a whole. */
#include "vm/report/html/page.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/render/page.h"
#include "vm/report/analysis.h"

enum { MOST_OPEN_REPORTS = 2, MOST_OPEN_LINES = 60 };

void page_fold_begin(const struct page *page, bool is_open, const char *title, uint64_t count)
{
    fprintf(page->out, "<details%s><summary>", is_open ? " open=\"\"" : "");
    html_element("b", NULL, title, page->out);
    fprintf(page->out, " <span class=\"note\">%s</span></summary>\n",
            numeral_of_integer((int64_t)count).text);
}

void page_fold_end(const struct page *page)
{
    fputs("</details>\n", page->out);
}

static void write_description(const struct page *page)
{
    const struct gpssvm_options *options = &page->run->options;
    struct numeral seed = { "default" }, replication, warmup = numeral_brief(options->warmup);

    if (options->seeded)
        snprintf(seed.text, sizeof seed.text, "%" PRIu64, options->seed);
    snprintf(replication.text, sizeof replication.text, "%" PRIu64, options->replication);

    const struct html_fact facts[] = {
        { "Dialect", dialect_table[page->run->dialect].title },
        { "Generator", run_generator(page->run) },
        { "Seed", seed.text },
        { "Time ties", run_ties(page->run) },
        { "Replication", options->replication ? replication.text : NULL },
        { "Warm-up", options->warmup > 0 ? warmup.text : NULL },
    };
    html_facts(facts, COUNT_OF(facts), page->out);
}

static void write_settings(const struct page *page, const struct results *results)
{
    uint32_t count = results->settings.count;

    if (!count)
        return;

    struct html_fact *facts = memory_zeroed(page->memory, count, sizeof *facts);
    for (uint32_t i = 0; i < count; i++) {
        const struct setting *setting = &results->settings.at[i];

        facts[i].name = setting->is_late ? memory_format(page->memory, "Setting from time %s",
                                                         numeral_brief(setting->clock).text)
                                         : "Setting";
        facts[i].value = memory_format(page->memory, "%s=%s", setting->name, setting->text);
    }
    html_facts(facts, count, page->out);
}

static void write_report(struct page *page)
{
    if (page->report->cause != REPORT_COMPLETE)
        fprintf(page->out, "<p class=\"alert\"><b>Incomplete:</b> the run %s.</p>\n",
                report_shortfall(page->report->cause));
    page_write_summary(page);
    page_write_utilisation(page);
    page_write_plots(page);
    page_write_contents(page);
    page_write_histograms(page);
    page_write_tables(page);
    page_write_diagram(page);
}

static void write_leader(struct html_table *table, const struct ranking *ranking, bool is_share)
{
    const struct ranked *first = ranking->items.count ? ranking->items.at : NULL;

    html_cell(table, ALIGN_TEXT, first ? row_label(first->row).text : "");
    if (!first)
        html_cell(table, ALIGN_NUMBER, "");
    else
        html_cell(
            table, ALIGN_NUMBER,
            (is_share ? numeral_percent(first->figure) : numeral_of_real(first->figure, 3)).text);
}

static void write_overview(struct page *page, const struct results *results)
{
    static const struct {
        enum html_align align;
        const char *text;
    } headings[] = {
        { ALIGN_NUMBER, "Report" },
        { ALIGN_NUMBER, "Start" },
        { ALIGN_NUMBER, "End" },
        { ALIGN_TEXT, "Busiest resource" },
        { ALIGN_NUMBER, "Utilisation" },
        { ALIGN_TEXT, "Worst queue" },
        { ALIGN_NUMBER, "Average content" },
    };

    page_fold_begin(page, results->reports.count <= MOST_OPEN_LINES, "Reports",
                    results->reports.count);

    struct html_table table = html_table_begin(page->out);
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        html_cell(&table, headings[i].align, headings[i].text);
    html_end_row(&table);
    for (uint32_t index = 0; index < results->reports.count; index++) {
        struct row clock = report_row(&results->reports.at[index], SECTION_CLOCK, 0);

        page_turn_to(page, results, index);
        html_cell(&table, ALIGN_NUMBER, numeral_of_integer(page->report_number).text);
        html_cell(&table, ALIGN_NUMBER, numeral_brief(row_number(clock, "start")).text);
        html_cell(&table, ALIGN_NUMBER, numeral_brief(row_number(clock, "end")).text);
        write_leader(&table, &page->findings.resources, true);
        write_leader(&table, &page->findings.queues, false);
        html_end_row(&table);
    }
    html_table_end(&table);
    page_fold_end(page);
}

static void write_reports(struct page *page, const struct results *results)
{
    uint32_t count = results->reports.count;

    write_overview(page, results);
    for (uint32_t index = 0; index < count; index++) {
        page_turn_to(page, results, index);
        fprintf(page->out,
                "<details class=\"report\"%s><summary><h2>Report %" PRIu32 "</h2></summary>\n",
                count <= MOST_OPEN_REPORTS || index + 1 == count ? " open=\"\"" : "", index + 1);
        write_report(page);
        page_fold_end(page);
    }
}

static void write_lines(const struct page *page, const struct results *results, uint32_t first,
                        uint32_t end)
{
    fputs("<pre>", page->out);
    for (uint32_t line = first; line < end; line++) {
        html_text(results->journal.at[line], page->out);
        fputc('\n', page->out);
    }
    fputs("</pre>\n", page->out);
}

static void write_journal(const struct page *page, const struct results *results)
{
    uint32_t written = 0, count = results->journal.count;

    if (!count)
        return;
    page_fold_begin(page, count <= MOST_OPEN_LINES || !results->reports.count, "Journal", count);
    for (uint32_t index = 0; results->reports.count > 1 && index < results->reports.count;
         index++) {
        uint32_t end = results->reports.at[index].lines_before;

        if (end == written)
            continue;
        fprintf(page->out, "<p class=\"note\">Before report %" PRIu32 "</p>", index + 1);
        write_lines(page, results, written, end);
        written = end;
    }
    if (written < count && results->reports.count > 1)
        fputs("<p class=\"note\">After the last report</p>", page->out);
    if (written < count)
        write_lines(page, results, written, count);
    page_fold_end(page);
}

struct job {
    struct page page;
    const struct results *results;
};

static void write_page(void *context)
{
    struct job *job = context;
    struct page *page = &job->page;
    const struct results *results = job->results;

    page->graph = graph_build(&page->program, page->memory);
    html_begin("GPSS simulation report", page->run->model, diagram_style, page->out);
    write_description(page);
    write_settings(page, results);
    write_journal(page, results);
    if (results->reports.count > 1) {
        write_reports(page, results);
    } else if (results->reports.count) {
        page_turn_to(page, results, 0);
        write_report(page);
    } else {
        html_element("p", "note", "The run made no report.", page->out);
    }
    html_end(page->out);
}

bool results_write_html(const struct results *results, const struct run_description *run, FILE *out)
{
    struct memory scratch = { 0 };
    struct job job = { { .out = out, .memory = &scratch, .run = run, .program = *run->program },
                       results };

    job.page.program.memory = &scratch;

    bool is_done = memory_guard(&scratch, write_page, &job) == GUARD_DONE;
    memory_release(&scratch);
    return is_done;
}

/* What stands out in a report. */

enum { WIDEST_NAME = 32, MOST_NAMED = 4 };

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    if (a->is_growing != b->is_growing)
        return b->is_growing - a->is_growing;
    if (a->figure != b->figure)
        return a->figure < b->figure ? 1 : -1;
    if (a->row.section != b->row.section)
        return a->row.section < b->row.section ? -1 : 1;
    return (a->row.cells > b->row.cells) - (a->row.cells < b->row.cells);
}

static void sort_ranking(struct ranking *ranking)
{
    if (ranking->items.count)
        qsort(ranking->items.at, ranking->items.count, sizeof *ranking->items.at, compare_ranked);
}

static void add_section(struct page *page, struct ranking *ranking, enum report_section section,
                        const char *key)
{
    for (uint32_t index = 0; index < report_row_count(page->report, section); index++) {
        struct row row = report_row(page->report, section, index);

        vector_push(page->memory, &ranking->items,
                    (struct ranked){ .row = row, .figure = fmax(row_number(row, key), 0) });
    }
}

static int compare_with_number(const void *curve, const void *ranked)
{
    int64_t wanted = ((const struct curve *)curve)->number;
    int64_t number = row_cell(((const struct ranked *)ranked)->row, "number").integer;

    return (wanted > number) - (wanted < number);
}

static void rank_contents(struct page *page, struct ranking *ranking, enum report_section section,
                          enum curve_kind kind)
{
    ranking->items.count = 0;
    add_section(page, ranking, section, "average_content");
    FOR_EACH (curve, &page->report->history.curves) {
        struct ranked *item = curve->kind == kind && ranking->items.count
                                  ? bsearch(curve, ranking->items.at, ranking->items.count,
                                            sizeof *item, compare_with_number)
                                  : NULL;
        if (!item)
            continue;
        item->curve = curve;
        item->is_growing = kind == CURVE_OF_QUEUE && queue_keeps_growing(item->row, curve);
    }
    sort_ranking(ranking);
}

void page_turn_to(struct page *page, const struct results *results, uint32_t index)
{
    struct findings *findings = &page->findings;

    page->report = &results->reports.at[index];
    page->report_number = index + 1;
    page->report_count = results->reports.count;
    findings->resources.items.count = 0;
    add_section(page, &findings->resources, SECTION_FACILITIES, "utilization");
    add_section(page, &findings->resources, SECTION_STORAGES, "utilization");
    sort_ranking(&findings->resources);
    rank_contents(page, &findings->queues, SECTION_QUEUES, CURVE_OF_QUEUE);
    rank_contents(page, &findings->storages, SECTION_STORAGES, CURVE_OF_STORAGE);
}

struct excerpt page_entity_phrase(struct row row)
{
    static const char *const classes[TOP_SECTION_COUNT] = {
        [SECTION_FACILITIES] = "Facility", [SECTION_QUEUES] = "Queue",
        [SECTION_STORAGES] = "Storage",    [SECTION_TABLES] = "Table",
        [SECTION_MATRICES] = "Matrix",
    };
    struct excerpt phrase;

    if (row_identity(row).kind == CELL_TEXT)
        return printable_excerpt(row_label(row).text, WIDEST_NAME);
    snprintf(phrase.text, sizeof phrase.text, "%s %.24s", classes[row.section],
             row_label(row).text);
    return phrase;
}

static void write_card(const struct page *page, const char *topic, const char *finding,
                       char *detail, bool is_alert)
{
    html_card(topic, finding, detail, is_alert, page->out);
    memory_free(page->memory, detail);
}

static void write_period(const struct page *page)
{
    struct row clock = report_row(page->report, SECTION_CLOCK, 0);
    double start = row_number(clock, "start"), end = row_number(clock, "end");
    double length = end - start;

    write_card(page, "Time measured", numeral_brief(length < 1000 ? length : round(length)).text,
               memory_format(page->memory, "Clock from %s to %s", numeral_brief(start).text,
                             numeral_brief(end).text),
               false);
}

static void write_busiest(const struct page *page)
{
    const struct ranked *busiest = page->findings.resources.items.at;

    if (!page->findings.resources.items.count || busiest->figure == 0)
        return;
    write_card(page, "Busiest resource", page_entity_phrase(busiest->row).text,
               memory_format(page->memory,
                             busiest->row.section == SECTION_STORAGES
                                 ? "%s of its capacity in use, on average"
                                 : "Busy %s of the time",
                             numeral_percent(busiest->figure).text),
               false);
}

static void write_longest(const struct page *page)
{
    const struct ranked *longest = NULL;

    FOR_EACH (queue, &page->findings.queues.items) {
        if (queue->figure > (longest ? longest->figure : 0))
            longest = queue;
    }
    if (!longest)
        return;
    write_card(page, "Longest queue", page_entity_phrase(longest->row).text,
               memory_format(page->memory, "Average content %s, average time %s",
                             numeral_brief(longest->figure).text,
                             numeral_brief(row_number(longest->row, "average_time")).text),
               false);
}

static char *name_the_others(const struct page *page, const struct ranked *growing, uint32_t count)
{
    char *text = memory_format(page->memory,
                               "It ends at %s, and its averages depend on how long "
                               "the run is.",
                               numeral_brief(row_number(growing->row, "content")).text);

    for (uint32_t i = 1; i < count && i <= MOST_NAMED; i++) {
        char *before = text;

        if (i < MOST_NAMED)
            text = memory_format(page->memory, "%s%s%s", before, i == 1 ? " Also: " : ", ",
                                 page_entity_phrase(growing[i].row).text);
        else
            text = memory_format(page->memory, "%s and %s more", before,
                                 numeral_of_integer(count - i).text);
        memory_free(page->memory, before);
    }
    return text;
}

static void write_growth(const struct page *page)
{
    const struct ranking *queues = &page->findings.queues;
    uint32_t growing = 0, followed = 0;

    FOR_EACH (queue, &queues->items) {
        growing += queue->is_growing;
        followed += queue->curve != NULL;
    }
    if (growing)
        write_card(page, "Keeps growing", page_entity_phrase(queues->items.at->row).text,
                   name_the_others(page, queues->items.at, growing), true);
    else if (followed)
        write_card(
            page, "Growing queues", "None found",
            memory_format(page->memory, "No queue shows a clear, lasting rise%s",
                          followed < queues->items.count ? ", among those that were followed" : ""),
            false);
}

void page_write_summary(struct page *page)
{
    fputs("<div class=\"cards\">\n", page->out);
    write_period(page);
    write_busiest(page);
    write_longest(page);
    write_growth(page);
    fputs("</div>\n", page->out);
}
