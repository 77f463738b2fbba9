/* A forest in Graphviz's language. */
#include "figure/forest.h"

#include "figure/label.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The most leaves that fit across a page at each level of detail. */
enum { FULL_LEAVES = 24, ORDER_LEAVES = 64, EXPRESSION_LEAVES = 128 };

/* A picture is at least this high for its width, and is read at about this width. */
static const double LEAST_ASPECT = 0.4, PAGE_INCHES = 12;

/* Fills are tints of Okabe and Ito's colours, and shapes say the same without colour. */
static const struct outcome_look {
    const char *fill, *dot, *grey, *shape, *style;
} OUTCOMES[TSB_OUTCOME_COUNT] = {
    [TSB_EXPANDED] = {"#cfe6f5", "#0072b2", "#e0e0e0", "circle", "rounded,filled"},
    [TSB_CUTOFF] = {"#fbe3b0", "#e69f00", "#ffffff", "square", "filled,dashed"},
    [TSB_LEAF] = {"#ffffff", "#777777", "#ffffff", "circle", "rounded,filled"},
    [TSB_DUPLICATE] = {"#f0d3e4", "#cc79a7", "#c8c8c8", "square", "filled,dotted"},
    [TSB_GOAL] = {"#7fd6bd", "#009e73", "#a0a0a0", "doublecircle", "filled,bold"},
    [TSB_SKIPPED] = {"#f4f4f4", "#d0d0d0", "#f4f4f4", "circle", "rounded,filled,dashed"},
};

static const char FADED[] = "color=\"#a0a0a0\", fontcolor=\"#808080\"";

struct drawing {
    const struct forest *forest;
    struct tree_look look;
    struct buffer *dot;
    const char *path_colour;
    double scale; /* of headings and lines, which must outlast the shrinking of a wide picture */
};

/* Inside quotes, Graphviz gives meaning to backslashes and to character references. */
static void put_text(struct buffer *dot, const char *text, size_t columns)
{
    struct label label = label_fit(text, columns, 8);
    for (const char *at = label.text; *at; at++) {
        if (*at == '"' || *at == '\\' || *at == '\n')
            buffer_append_char(dot, '\\');
        if (*at == '&')
            buffer_append_text(dot, "&amp;");
        else
            buffer_append_char(dot, (char)(*at == '\n' ? 'n' : *at));
    }
}

static void put_line(const struct drawing *drawing, size_t text, size_t columns)
{
    if (*forest_text(drawing->forest, text)) {
        buffer_append_text(drawing->dot, "\\n");
        put_text(drawing->dot, forest_text(drawing->forest, text), columns);
    }
}

/* The action is written in the node that it leads to. Graphviz would put an edge's label beside
 * the edge, where it touches the next one of a fan. */
static void put_action(const struct drawing *drawing, const struct forest_node *node,
                       const char *before, const char *after)
{
    const char *text = forest_text(drawing->forest, node->edge);
    if (*text) {
        buffer_append_text(drawing->dot, before);
        put_text(drawing->dot, text, 24);
        buffer_append_text(drawing->dot, after);
    }
}

static const char *fill_of(const struct drawing *drawing, tsb_outcome outcome)
{
    const struct outcome_look *look = &OUTCOMES[outcome];
    return drawing->look.grey                    ? look->grey
           : drawing->look.detail == DETAIL_DOTS ? look->dot
                                                 : look->fill;
}

static void put_search_node(const struct drawing *drawing, const struct forest_node *node)
{
    bool full = drawing->look.detail == DETAIL_FULL;
    buffer_append_text(drawing->dot, "label=\"");
    if (tsb_is_visit(node->outcome))
        buffer_printf(drawing->dot, "%s%" PRIu64, full ? "#" : "", node->visit);
    if (full) {
        put_action(drawing, node, " ", "");
        put_line(drawing, node->state, 24);
        put_line(drawing, node->numbers, 24);
    }
    buffer_printf(drawing->dot, "\", shape=%s, style=\"%s\"",
                  full ? "box" : OUTCOMES[node->outcome].shape, OUTCOMES[node->outcome].style);
}

static void put_expression_node(const struct drawing *drawing, const struct forest_node *node)
{
    const char *state = forest_text(drawing->forest, node->state);
    bool is_operator = *state >= 'a' && *state <= 'z';
    bool is_square = strcmp(state, "max") == 0 || strcmp(state, "or") == 0;
    buffer_append_text(drawing->dot, "label=\"");
    put_action(drawing, node, "", "\\n");
    put_text(drawing->dot, state, 24);
    put_line(drawing, node->numbers, 18);
    buffer_printf(drawing->dot, "\", shape=%s, style=\"%sfilled%s\", width=%s, height=%s",
                  strcmp(state, "chance") == 0 ? "ellipse" : "box",
                  is_operator && !is_square ? "rounded," : "",
                  node->outcome == TSB_SKIPPED ? ",dashed" : "", is_operator ? "0.48" : "0.27",
                  is_operator ? "0.42" : "0.27");
}

static void put_edge(const struct drawing *drawing, const struct forest_node *node, size_t index)
{
    buffer_printf(drawing->dot, "    n%zu -> n%zu [", node->parent, index);
    if (node->on_path)
        buffer_printf(drawing->dot, "color=\"%s\", penwidth=%.3g", drawing->path_colour,
                      2.5 * drawing->scale);
    else if (node->outcome == TSB_SKIPPED)
        buffer_printf(drawing->dot, "%s, style=dashed", FADED);
    buffer_append_text(drawing->dot, "]\n");
}

/* In a wide picture a dot grows, but no wider than the children under it. */
static double dot_width(const struct drawing *drawing, const struct forest_node *node)
{
    double children = 0;
    for (size_t at = node->first_child; at != NO_NODE; at = drawing->forest->nodes[at].next_sibling)
        children++;
    return node->outcome == TSB_GOAL ? 0.14 * drawing->scale
                                     : 0.06 * fmin(drawing->scale, fmax(children, 1));
}

static void put_node(const struct drawing *drawing, const struct iteration_tree *tree, size_t index)
{
    const struct forest_node *node = &drawing->forest->nodes[index];
    bool is_dot = drawing->look.detail == DETAIL_DOTS;
    buffer_printf(drawing->dot, "    n%zu [", index);
    if (is_dot)
        buffer_printf(drawing->dot, "shape=point, penwidth=%s, width=%.2f",
                      drawing->look.grey ? "0.5" : "0", dot_width(drawing, node));
    else if (tree->is_expression && drawing->look.detail == DETAIL_FULL)
        put_expression_node(drawing, node);
    else
        put_search_node(drawing, node);
    buffer_printf(drawing->dot, ", fillcolor=\"%s\"", fill_of(drawing, node->outcome));
    if (node->on_path && !is_dot)
        buffer_printf(drawing->dot, ", color=\"%s\", penwidth=2", drawing->path_colour);
    else if (node->outcome == TSB_SKIPPED)
        buffer_printf(drawing->dot, ", %s", FADED);
    buffer_append_text(drawing->dot, "]\n");
    if (node->parent != NO_NODE)
        put_edge(drawing, node, index);
}

/* Headings are nodes rather than clusters, which Graphviz would not keep in order. */
static void put_heading(const struct drawing *drawing, size_t index, const char *text,
                        double font_size)
{
    struct buffer *dot = drawing->dot;
    buffer_printf(dot, "  heading%zu [shape=plaintext, height=0, fontsize=%.0f, label=\"", index,
                  font_size * drawing->scale);
    put_text(dot, text, 100);
    buffer_append_text(dot, "\"]\n");
}

static void put_tree(const struct drawing *drawing, size_t index)
{
    const struct iteration_tree *tree = &drawing->forest->trees[index];
    put_heading(drawing, index + 1, forest_text(drawing->forest, tree->heading), 11);
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        put_node(drawing, tree, i);
        if (drawing->forest->nodes[i].parent == NO_NODE)
            buffer_printf(drawing->dot, "    heading%zu -> n%zu [style=invis]\n", index + 1, i);
    }
}

static void put_legend(const struct drawing *drawing)
{
    const struct forest *forest = drawing->forest;
    bool present[TSB_OUTCOME_COUNT] = {false}, has_path = false, has_sums = false;
    for (size_t i = 0; i < forest->node_count; i++) {
        present[forest->nodes[i].outcome] = true;
        has_path |= forest->nodes[i].on_path;
        has_sums |= strchr(forest_text(forest, forest->nodes[i].numbers), '+') != NULL;
    }
    buffer_append_text(drawing->dot,
                       "  labelloc=b; label=<<table border=\"0\" cellspacing=\"4\"><tr>");
    for (tsb_outcome outcome = 0; outcome < TSB_OUTCOME_COUNT; outcome++)
        if (present[outcome] && fill_of(drawing, outcome))
            buffer_printf(drawing->dot,
                          "\n    <td border=\"1\" color=\"#777777\" width=\"%.0f\" bgcolor=\"%s\">"
                          "</td><td>%s </td>",
                          14 * drawing->scale, fill_of(drawing, outcome),
                          tsb_outcome_name(outcome));
    if (has_path)
        buffer_printf(drawing->dot, "\n    <td><font color=\"%s\">━━</font> solution </td>",
                      drawing->path_colour);
    bool is_search = !forest->trees[0].is_expression;
    if (drawing->look.detail == DETAIL_ORDER || (is_search && drawing->look.detail == DETAIL_FULL))
        buffer_printf(drawing->dot, "\n    <td>%s</td>",
                      drawing->look.detail == DETAIL_ORDER ? "numbers: order of visit"
                      : has_sums                           ? "#visit, g+h=f"
                                                           : "#visit");
    buffer_append_text(drawing->dot, "</tr></table>>\n");
}

struct shape {
    size_t leaves;
    uint32_t levels;
    bool has_words;
};

static struct shape shape_of(const struct forest *forest, const struct iteration_tree *tree)
{
    struct shape shape = {0};
    uint32_t least = UINT32_MAX, greatest = 0;
    for (size_t i = tree->first; i < tree->first + tree->count; i++) {
        const struct forest_node *node = &forest->nodes[i];
        shape.leaves += node->first_child == NO_NODE;
        shape.has_words |= *forest_text(forest, node->state) || *forest_text(forest, node->numbers);
        least = node->depth < least ? node->depth : least;
        greatest = node->depth > greatest ? node->depth : greatest;
    }
    shape.levels = greatest - least + 1;
    return shape;
}

static enum detail fitting_detail(const struct forest *forest)
{
    enum detail detail = DETAIL_FULL;
    for (size_t i = 0; i < forest->tree_count; i++) {
        struct shape shape = shape_of(forest, &forest->trees[i]);
        bool is_expression = forest->trees[i].is_expression;
        if (shape.leaves > (is_expression ? EXPRESSION_LEAVES : ORDER_LEAVES))
            return DETAIL_DOTS;
        if (!is_expression && (shape.leaves > FULL_LEAVES || !shape.has_words))
            detail = DETAIL_ORDER;
    }
    return detail;
}

/* Levels move apart as trees widen, so that the picture is never a sliver. Lengths are in inches,
 * and widths are estimates. */
static void put_defaults(struct drawing *drawing)
{
    const struct forest *forest = drawing->forest;
    enum detail detail = drawing->look.detail;
    bool is_dots = detail == DETAIL_DOTS;
    double width = 0, levels = 0;
    for (size_t i = 0; i < forest->tree_count; i++) {
        struct shape shape = shape_of(forest, &forest->trees[i]);
        bool has_boxes = detail == DETAIL_FULL && !forest->trees[i].is_expression;
        width = fmax(width, (double)shape.leaves * (is_dots ? 0.085 : has_boxes ? 0.9 : 0.4));
        levels += shape.levels;
    }
    double gap = fmax(is_dots ? 0.45 : 0.25, LEAST_ASPECT * width / fmax(levels, 1) - 0.3);
    drawing->scale = fmax(1, width / PAGE_INCHES);
    buffer_printf(drawing->dot,
                  "  graph [fontname=\"sans-serif\", fontsize=%.0f, ordering=out, splines=line, "
                  "pad=0.1, nodesep=%s, ranksep=%.2f, pack=22, packmode=\"array_i1\"%s]\n"
                  "  node [fontname=\"sans-serif\", fontsize=%d, color=\"#444444\", penwidth=0.8, "
                  "margin=\"%s\", width=0.3, height=0.3]\n"
                  "  edge [color=\"#777777\", penwidth=%.2f, arrowhead=none, tailport=s, "
                  "headport=n]\n",
                  10 * drawing->scale, is_dots ? "0.02" : "0.08", gap,
                  drawing->look.attributes ? drawing->look.attributes : "",
                  detail == DETAIL_ORDER ? 9 : 10, detail == DETAIL_ORDER ? "0" : "0.07,0.04",
                  (is_dots ? 0.4 : 0.8) * sqrt(drawing->scale));
}

bool forest_write_styled_dot(const struct forest *forest, struct tree_look look, struct buffer *dot)
{
    if (look.detail == DETAIL_AUTO)
        look.detail = fitting_detail(forest);
    struct drawing drawing = {forest, look, dot, .path_colour = look.grey ? "#000000" : "#d55e00"};
    buffer_append_text(dot, "digraph search {\n");
    put_defaults(&drawing);
    if (look.title)
        put_heading(&drawing, 0, look.title, 13);
    for (size_t i = 0; i < forest->tree_count; i++)
        put_tree(&drawing, i);
    if (forest->node_count)
        put_legend(&drawing);
    buffer_append_text(dot, "}\n");
    return !dot->failed;
}
