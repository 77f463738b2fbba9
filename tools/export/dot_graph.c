#include "export/dot_graph.h"

#include "cli/output.h"
#include "figure/label.h"
#include "figure/node_look.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_NODES = 1000000, HEADING_COLUMNS = 100, HEADING_ROWS = 8 };

static const char PATH[] = "color=\"#d55e00\", penwidth=2.5";

static void put_node(struct buffer *dot, const struct forest *forest,
                     const struct iteration_tree *tree, size_t index, struct buffer *words)
{
    const struct forest_node *node = &forest->nodes[index];
    enum look look = look_at(forest, tree, index, AT_THE_END);
    const struct look_style *style = &LOOK_STYLES[look];
    words->size = 0;
    if (node->fate == FATE_VISITED)
        buffer_printf(words, "#%" PRIu64 "%s", node->visit, look == LOOK_EXPANDED ? "" : " ");
    buffer_append_text(words, look == LOOK_EXPANDED ? "" : style->word);
    append_description(words, forest, tree, index, '\n', false);
    buffer_printf(dot, "    n%zu [label=\"", index);
    append_dot_text(dot, buffer_text(words), "\\n");
    buffer_printf(dot, "\", style=\"filled,%s%s\", fillcolor=\"%s\"]\n", style->outline,
                  style->is_round ? ",rounded" : "", style->fill);
    if (node->parent == NO_NODE) {
        buffer_printf(dot, "    heading%zu -> n%zu [style=invis]\n", tree->first, index);
        return;
    }
    buffer_printf(dot, "    n%zu -> n%zu [%s", node->parent, index, node->on_path ? PATH : "");
    double cost = move_cost(forest, tree, node);
    if (!isnan(cost) && cost != 1) {
        buffer_append_text(dot, node->on_path ? ", label=\"" : "label=\"");
        append_number(dot, cost);
        buffer_append_char(dot, '"');
    }
    buffer_append_text(dot, "]\n");
}

/* Headings are nodes rather than clusters, which Graphviz would not keep in order. */
static bool print_graph(struct tool *tool, const struct forest *forest)
{
    struct buffer dot = {0}, words = {0};
    buffer_append_text(
        &dot, "digraph search {\n"
              "  graph [ordering=out, splines=line, nodesep=0.08, pack=22, packmode=\"array_i1\"]\n"
              "  node [fontname=\"sans-serif\", fontsize=10, shape=box, color=\"#444444\", "
              "margin=\"0.07,0.04\", width=0.3, height=0.3]\n"
              "  edge [fontname=\"sans-serif\", fontsize=9, color=\"#777777\", arrowhead=none, "
              "tailport=s, headport=n]\n");
    FOR_EACH_TREE (tree, forest) {
        words.size = 0;
        append_tree_heading(&words, forest, tree, AT_THE_END);
        buffer_printf(&dot, "  heading%zu [shape=plaintext, fontsize=11, label=\"", tree->first);
        append_dot_text(&dot, label_fit(buffer_text(&words), HEADING_COLUMNS, HEADING_ROWS).text,
                        "\\n");
        buffer_append_text(&dot, "\"]\n");
        for (size_t i = tree->first; i < tree->first + tree->count; i++)
            put_node(&dot, forest, tree, i, &words);
    }
    buffer_append_text(&dot, "}\n");
    bool done = !dot.failed && !words.failed && output_bytes(tool, dot.bytes, dot.size);
    buffer_free(&dot);
    buffer_free(&words);
    return done;
}

bool view_dot(struct tool *tool, struct input *input)
{
    struct forest *forest =
        forest_new((struct forest_request){MOST_NODES, .most_waiting = MOST_NODES});
    tsb_item item;
    bool ok = forest != NULL;
    while (ok && (ok = input_next(input, &item)) && item.type != TSB_ITEM_END)
        ok = forest_add(forest, &item) &&
             (!forest->lacks_generated ||
              fail("more than %d nodes were never visited; leave out --all-events", MOST_NODES));
    ok = ok && print_graph(tool, forest);
    forest_free(forest);
    return ok;
}
