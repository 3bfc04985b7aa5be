#include "tools/gpssdis/dot.h"

#include "common/base/text.h"
#include "common/program/graph.h"
#include "common/program/unparse.h"

enum { WIDEST_OPERANDS = 60 };

/* Graphviz reads entities even in a quoted string. */
static void print_quoted(const char *text, FILE *out)
{
    static const struct escapes escapes = { { ['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;" } };

    printable_write_escaped(text, &escapes, out);
}

static void print_block(const struct program *program, const struct graph *graph, uint32_t number,
                        FILE *out)
{
    const struct statement *block = &program->blocks.at[number - 1];
    bool is_end = block->verb == BLOCK_GENERATE || block->verb == BLOCK_TERMINATE;

    fprintf(out, "  b%u [label=\"%u", number, number);
    if (graph->labels[number] != NO_NAME) {
        fputc(' ', out);
        print_quoted(program_name(program, graph->labels[number]), out);
    }
    fprintf(out, "\\n%s", verb_table[block->verb].name);
    print_quoted(excerpt_of_operands(program, block, WIDEST_OPERANDS).text, out);
    fprintf(out, "\"%s];\n", is_end ? ", style=\"rounded,filled\", fillcolor=\"#e3edf7\"" : "");
}

static void print_edge(struct edge edge, FILE *out)
{
    static const char *const looks[] = {
        [EDGE_NEXT] = "weight=8",
        [EDGE_JUMP] = "color=\"#2f6fad\"",
        [EDGE_SEND] = "color=\"#2f6fad\", style=dashed",
    };

    if (edge.to == COMPUTED_BLOCK)
        fprintf(out, "  c%u [label=\"computed\", shape=plaintext, style=solid];\n", edge.from);
    fprintf(out, "  b%u -> %c%u [%s];\n", edge.from, edge.to == COMPUTED_BLOCK ? 'c' : 'b',
            edge.to == COMPUTED_BLOCK ? edge.from : edge.to, looks[edge.kind]);
}

void print_dot(const struct program *program, FILE *out)
{
    struct graph graph = graph_build(program, program->memory);

    fputs("digraph model {\n  label=\"", out);
    print_quoted(program_text(program, program->files.at[0]), out);
    fputs("\";\n  labelloc=t;\n  fontname=Helvetica;\n  ranksep=0.3;\n"
          "  node [shape=box, fontname=Helvetica, fontsize=11, color=\"#9aa5b1\"];\n"
          "  edge [color=\"#5f6b78\", arrowsize=0.7];\n",
          out);
    if (graph_edges_from(&graph, 0).count)
        fputs("  b0 [label=\"INTEGRATE\", shape=plaintext];\n", out);
    for (uint32_t number = 1; number <= program->blocks.count; number++)
        print_block(program, &graph, number, out);
    FOR_EACH (edge, &graph.edges)
        print_edge(*edge, out);
    fputs("}\n", out);
}
