/* The block diagram. Blocks stand in their order, in strips that are as narrow as a phone and
 * shorter than a sheet of paper. A jump within a strip is an arc at its side; any other is a short
 * arrow that names its destination. */
#include <inttypes.h>
#include <string.h>

#include "common/program/unparse.h"
#include "vm/report/html/page.h"
#include "vm/report/write.h"

enum { MOST_OPEN_BLOCKS = 80, MOST_DRAWN_BLOCKS = 3000, STRIP_BLOCKS = 18, TRACKS = 5 };

/* In pixels. */
enum {
    STRIP_WIDTH = 320,
    BOX_LEFT = 28,
    BOX_WIDTH = 204,
    BOX_RIGHT = BOX_LEFT + BOX_WIDTH,
    BOX_HEIGHT = 24,
    LINE = 14, /* of text */
    GAP = 20,  /* between boxes */
    SPINE = BOX_LEFT + 16,
    STUB = BOX_LEFT + 92,
    FIRST_TRACK = BOX_RIGHT + 52,
    TRACK_WIDTH = 8,
    ARC_PITCH = 18, /* between the arcs that leave one box */
};

enum { BOX_CHARACTERS = 29, LABEL_CHARACTERS = 14, TIP_CHARACTERS = 100 };

const char diagram_style[] =
    ".report{margin:0;padding:10px 0;border-top:1px solid var(--rule)}\n"
    "details:not(.report)>details{margin-left:16px}\n"
    ".report h2{border:0;font-size:18px}\n"
    ".diagram{column-width:320px;column-gap:24px}\n"
    ".diagram svg{display:block;max-width:100%;height:auto;margin-bottom:14px;overflow:visible;"
    "break-inside:avoid;font-size:10.5px;fill:var(--ink)}\n"
    ".diagram rect{fill:var(--wash);stroke:#b4bec9}\n"
    ".diagram .end{fill:#e3edf7;stroke:#86a9cc}\n"
    ".diagram .unused{opacity:.5}\n"
    ".diagram .code{font:11px ui-monospace,Menlo,Consolas,monospace;white-space:pre}\n"
    ".diagram .code tspan,.diagram .label{font-weight:700}\n"
    ".diagram .label,.diagram a{fill:var(--blue)}\n"
    ".diagram .aside{fill:var(--grey);text-anchor:end}\n"
    ".diagram .here{fill:var(--amber);text-anchor:end}\n"
    ".diagram path{fill:none;stroke:var(--grey);stroke-width:1.2;stroke-linejoin:round}\n"
    ".diagram .jump path{stroke:var(--blue)}\n"
    ".diagram .send path:first-child{stroke-dasharray:4 3}\n"
    ".diagram :target rect{stroke:var(--amber);stroke-width:2}\n"
    "@media print{.diagram{columns:auto}.diagram svg{display:inline-block;width:32%;"
    "vertical-align:top}}\n";

struct box {
    int top, height;
    bool has_caption;
    bool track_is_taken[TRACKS];
};

struct arc {
    uint32_t edge;
    int track;
};

struct strip {
    const struct page *page;
    const int64_t *counts; /* by edge */
    uint32_t first, end;   /* block numbers */
    struct box boxes[STRIP_BLOCKS];
    struct arc arcs[STRIP_BLOCKS * TRACKS];
    uint32_t arc_count;
    int height;
};

static bool goes_on(const struct page *page, uint32_t block)
{
    struct edges edges = graph_edges_from(&page->graph, block);

    for (uint32_t i = 0; i < edges.count; i++) {
        if (edges.at[i].kind == EDGE_NEXT)
            return true;
    }
    return false;
}

static enum verb_flow flow_of(const struct page *page, uint32_t block)
{
    return verb_table[page->program.blocks.at[block - 1].verb].flow;
}

/* Before the next GENERATE, if that is near; else after the last block that nothing passes. */
static uint32_t end_of_strip(const struct page *page, uint32_t first, uint32_t limit)
{
    uint32_t end = first + 1, last_break = 0;

    for (; end < limit && flow_of(page, end) != FLOW_CREATES; end++) {
        if (!goes_on(page, end - 1) && end - first > STRIP_BLOCKS / 3)
            last_break = end;
        if (end - first == STRIP_BLOCKS)
            return last_break ? last_break : end;
    }
    return end;
}

static struct box *box_of(struct strip *strip, uint32_t block)
{
    return &strip->boxes[block - strip->first];
}

static struct row row_of(const struct strip *strip, uint32_t block)
{
    return report_row(strip->page->report, SECTION_BLOCKS, block - 1);
}

/* False if the edge leaves the strip, or no track is free all the way. */
static bool add_arc(struct strip *strip, uint32_t index)
{
    struct edge edge = strip->page->graph.edges.at[index];
    uint32_t low = edge.from < edge.to ? edge.from : edge.to, high = edge.from + edge.to - low;

    for (int track = 0; track < TRACKS && low >= strip->first && high < strip->end; track++) {
        uint32_t block = low;

        while (block <= high && !box_of(strip, block)->track_is_taken[track])
            block++;
        if (block <= high)
            continue;
        for (block = low; block <= high; block++)
            box_of(strip, block)->track_is_taken[track] = true;
        strip->arcs[strip->arc_count++] = (struct arc){ index, track };
        return true;
    }
    return false;
}

static void lay_out(struct strip *strip)
{
    const struct graph *graph = &strip->page->graph;

    strip->height = strip->first > 1 && goes_on(strip->page, strip->first - 1) ? GAP : 1;
    for (uint32_t block = strip->first; block < strip->end; block++) {
        struct box *box = box_of(strip, block);
        int arcs = 0, stubs = 0;

        for (uint32_t i = graph->first_edge[block]; i < graph->first_edge[block + 1]; i++) {
            if (graph->edges.at[i].kind != EDGE_NEXT)
                ++*(add_arc(strip, i) ? &arcs : &stubs);
        }
        box->has_caption =
            graph->labels[block] != NO_NAME || row_number(row_of(strip, block), "current") > 0;
        box->top = strip->height;
        box->height = BOX_HEIGHT + box->has_caption * LINE + (arcs ? arcs - 1 : 0) * ARC_PITCH;
        strip->height += box->height + (stubs ? stubs * LINE + GAP / 2 + 2 : GAP);
    }
}

static void draw_text(const char *class, int x, int y, const char *text, FILE *out)
{
    fprintf(out, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, x, y);
    html_text(text, out);
    fputs("</text>", out);
}

static void draw_caption(const struct strip *strip, uint32_t block, int y)
{
    const struct page *page = strip->page;
    double current = row_number(row_of(strip, block), "current");

    if (page->graph.labels[block] != NO_NAME)
        draw_text("label", BOX_LEFT + 7, y,
                  printable_excerpt(program_name(&page->program, page->graph.labels[block]),
                                    LABEL_CHARACTERS)
                      .text,
                  page->out);
    if (current > 0)
        fprintf(page->out, "<text class=\"here\" x=\"%d\" y=\"%d\">%s here</text>", BOX_RIGHT - 7,
                y, numeral_brief(current).text);
}

static void draw_box(struct strip *strip, uint32_t block)
{
    const struct page *page = strip->page;
    const struct statement *statement = &page->program.blocks.at[block - 1];
    const struct box *box = box_of(strip, block);
    const char *verb = verb_table[statement->verb].name;
    struct excerpt operands = excerpt_of_operands(&page->program, statement, TIP_CHARACTERS);
    bool is_end = flow_of(page, block) == FLOW_CREATES || flow_of(page, block) == FLOW_DESTROYS;
    double entries = row_number(row_of(strip, block), "entries");
    int baseline = box->top + 16 + box->has_caption * LINE;
    FILE *out = page->out;

    fprintf(out, "<g id=\"r%" PRIu32 "b%" PRIu32 "\"%s><title>%s", page->report_number, block,
            entries > 0 ? "" : " class=\"unused\"", verb);
    html_text(operands.text, out);
    fprintf(out, "\nline %" PRIu32 ", entries %s</title>", statement->position.line,
            numeral_brief(entries).text);
    fprintf(out, "<rect%s x=\"%d\" y=\"%d.5\" width=\"%d\" height=\"%d\"/>",
            is_end ? " class=\"end\" rx=\"9\"" : " rx=\"3\"", BOX_LEFT, box->top, BOX_WIDTH,
            box->height - 1);
    fprintf(out, "<text class=\"aside\" x=\"%d\" y=\"%d\">%" PRIu32 "</text>", BOX_LEFT - 5,
            baseline, block);
    draw_caption(strip, block, baseline - LINE);
    fprintf(out, "<text class=\"code\" x=\"%d\" y=\"%d\"><tspan>%s</tspan>", BOX_LEFT + 7, baseline,
            verb);
    html_text(printable_excerpt(operands.text, BOX_CHARACTERS - strlen(verb)).text, out);
    fputs("</text></g>\n", out);
}

/* Empty if it is unknown. */
static struct numeral count_of(const struct strip *strip, uint32_t edge)
{
    return strip->counts[edge] == FLOW_UNKNOWN ? (struct numeral){ "" }
                                               : numeral_of_integer(strip->counts[edge]);
}

static void begin_arrow(const struct strip *strip, uint32_t index)
{
    static const char *const classes[] = {
        [EDGE_NEXT] = "next",
        [EDGE_JUMP] = "jump",
        [EDGE_SEND] = "jump send",
    };
    struct edge edge = strip->page->graph.edges.at[index];

    fprintf(strip->page->out, "<g class=\"%s%s\" data-way=\"%" PRIu32 "-%" PRIu32 "\">",
            classes[edge.kind], strip->counts[index] ? "" : " unused", edge.from, edge.to);
}

static void draw_descent(const struct strip *strip, uint32_t edge, int top, int bottom)
{
    begin_arrow(strip, edge);
    fprintf(strip->page->out,
            "<path d=\"M%d %dV%dm-3 -5l3 5 3 -5\"/><text x=\"%d\" y=\"%d\">%s</text></g>\n", SPINE,
            top, bottom - 1, SPINE + 8, top + LINE, count_of(strip, edge).text);
}

static void draw_arc(struct strip *strip, struct arc arc, int y)
{
    int x = FIRST_TRACK + arc.track * TRACK_WIDTH;
    int landing = box_of(strip, strip->page->graph.edges.at[arc.edge].to)->top + 6;

    begin_arrow(strip, arc.edge);
    fprintf(strip->page->out,
            "<path d=\"M%d %dH%dV%dH%d\"/><path d=\"M%d %dm5 -3l-5 3 5 3\"/>"
            "<text x=\"%d\" y=\"%d\">%s</text></g>\n",
            BOX_RIGHT, y, x, landing, BOX_RIGHT + 1, BOX_RIGHT + 1, landing, BOX_RIGHT + 4, y + 12,
            count_of(strip, arc.edge).text);
}

static void draw_stub(const struct strip *strip, uint32_t edge, int top, int y)
{
    const struct page *page = strip->page;
    uint32_t to = page->graph.edges.at[edge].to;
    FILE *out = page->out;

    begin_arrow(strip, edge);
    fprintf(out,
            "<path d=\"M%d %dV%dh14\"/><path d=\"M%d %dl5 3 -5 3\"/><text x=\"%d\" y=\"%d\">%s to ",
            STUB, top, y - 4, STUB + 9, y - 7, STUB + 18, y, count_of(strip, edge).text);
    if (to == COMPUTED_BLOCK) {
        fputs("a computed block</text></g>\n", out);
        return;
    }
    fprintf(out, "<a href=\"#r%" PRIu32 "b%" PRIu32 "\">", page->report_number, to);
    if (page->graph.labels[to] == NO_NAME)
        fprintf(out, "block %" PRIu32, to);
    else
        html_text(printable_excerpt(program_name(&page->program, page->graph.labels[to]),
                                    LABEL_CHARACTERS)
                      .text,
                  out);
    fputs("</a></text></g>\n", out);
}

/* `arc` is the strip's next one. Returns the next after this block's. */
static uint32_t draw_edges(struct strip *strip, uint32_t block, uint32_t arc)
{
    const struct graph *graph = &strip->page->graph;
    const struct box *box = box_of(strip, block);
    int bottom = box->top + box->height, stub_y = bottom;
    int arc_y = box->top + 17 + box->has_caption * LINE;

    for (uint32_t i = graph->first_edge[block]; i < graph->first_edge[block + 1]; i++) {
        if (graph->edges.at[i].kind == EDGE_NEXT) {
            draw_descent(strip, i, bottom, block + 1 < strip->end ? box[1].top : strip->height);
        } else if (arc < strip->arc_count && strip->arcs[arc].edge == i) {
            draw_arc(strip, strip->arcs[arc++], arc_y);
            arc_y += ARC_PITCH;
        } else {
            stub_y += LINE;
            draw_stub(strip, i, bottom, stub_y);
        }
    }
    return arc;
}

static void draw_strip(struct strip *strip)
{
    FILE *out = strip->page->out;
    uint32_t arc = 0;

    lay_out(strip);
    fprintf(out, "<svg width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n", STRIP_WIDTH,
            strip->height, STRIP_WIDTH, strip->height);
    if (strip->boxes[0].top == GAP)
        fprintf(out,
                "<path d=\"M%d 2V%dm-3 -5l3 5 3 -5\"/><text x=\"%d\" y=\"%d\">from block %" PRIu32
                "</text>\n",
                SPINE, GAP - 1, SPINE + 8, LINE - 1, strip->first - 1);
    for (uint32_t block = strip->first; block < strip->end; block++) {
        draw_box(strip, block);
        arc = draw_edges(strip, block, arc);
    }
    fputs("</svg>\n", out);
}

void page_write_diagram(struct page *page)
{
    uint32_t blocks = page->program.blocks.count;
    uint32_t drawn = blocks < MOST_DRAWN_BLOCKS ? blocks : MOST_DRAWN_BLOCKS;
    bool is_recent = page->report->history.count || page->report_number == page->report_count;

    if (!blocks || !is_recent || report_row_count(page->report, SECTION_BLOCKS) != blocks)
        return;

    int64_t *counts = flow_counts(&page->program, &page->graph, page->report);
    html_element("h3", NULL, "Block diagram", page->out);
    html_element("p", "note",
                 "An arrow shows how many transactions entered by it, wherever the blocks' counts "
                 "settle that. A dashed one is for others that a block sends: copies, and unlinked "
                 "or displaced transactions.",
                 page->out);
    if (blocks > MOST_OPEN_BLOCKS)
        page_fold_begin(page, false, drawn < blocks ? "The first blocks" : "All blocks", drawn);
    fputs("<div class=\"diagram\">\n", page->out);
    for (uint32_t first = 1; first <= drawn;) {
        struct strip strip = { .page = page,
                               .counts = counts,
                               .first = first,
                               .end = end_of_strip(page, first, drawn + 1) };
        draw_strip(&strip);
        first = strip.end;
    }
    fputs("</div>\n", page->out);
    if (blocks > MOST_OPEN_BLOCKS)
        page_fold_end(page);
    memory_free(page->memory, counts);
}
