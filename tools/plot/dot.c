/* A forest in Graphviz's language. */
#include "plot/forest_nodes.h"

#include "plot/label.h"

#include <inttypes.h>
#include <string.h>

/* The most leaves that fit across a page at each level of detail. */
enum { FULL_LEAVES = 24, ORDER_LEAVES = 64, EXPRESSION_LEAVES = 128 };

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

static void put_line(const struct drawing *drawing, size_t text)
{
    if (*forest_text(drawing->forest, text)) {
        buffer_append_text(drawing->dot, "\\n");
        put_text(drawing->dot, forest_text(drawing->forest, text), 24);
    }
}

static const char *fill_of(const struct drawing *drawing, tsb_outcome outcome)
{
    const struct outcome_look *look = &OUTCOMES[outcome];
    return drawing->look.grey                    ? look->grey
           : drawing->look.detail == DETAIL_DOTS ? look->dot
                                                 : look->fill;
}

static void put_search_node(const struct drawing *drawing, const struct node *node)
{
    bool full = drawing->look.detail == DETAIL_FULL;
    buffer_append_text(drawing->dot, "label=\"");
    if (tsb_is_visit(node->outcome))
        buffer_printf(drawing->dot, "%s%" PRIu64, full ? "#" : "", node->visit);
    if (full) {
        put_line(drawing, node->state);
        put_line(drawing, node->numbers);
    }
    buffer_printf(drawing->dot, "\", shape=%s, style=\"%s\"",
                  full ? "box" : OUTCOMES[node->outcome].shape, OUTCOMES[node->outcome].style);
}

static void put_expression_node(const struct drawing *drawing, const struct node *node)
{
    const char *state = forest_text(drawing->forest, node->state);
    bool is_operator = *state >= 'a' && *state <= 'z';
    bool is_square = strcmp(state, "max") == 0 || strcmp(state, "or") == 0;
    buffer_append_text(drawing->dot, "label=\"");
    put_text(drawing->dot, state, 24);
    put_line(drawing, node->numbers);
    buffer_printf(drawing->dot, "\", shape=%s, style=\"%sfilled%s\", width=%s, height=%s",
                  strcmp(state, "chance") == 0 ? "ellipse" : "box",
                  is_operator && !is_square ? "rounded," : "",
                  node->outcome == TSB_SKIPPED ? ",dashed" : "", is_operator ? "0.48" : "0.27",
                  is_operator ? "0.42" : "0.27");
}

static void put_edge(const struct drawing *drawing, const struct node *node, size_t index)
{
    const char *text = forest_text(drawing->forest, node->edge);
    buffer_printf(drawing->dot, "    n%zu -> n%zu [", node->parent, index);
    if (*text && drawing->look.detail == DETAIL_FULL) {
        buffer_append_text(drawing->dot, "label=\" ");
        put_text(drawing->dot, text, 24);
        buffer_append_text(drawing->dot, " \" ");
    }
    if (node->on_path)
        buffer_printf(drawing->dot, "color=\"%s\", penwidth=2.5", drawing->path_colour);
    else if (node->outcome == TSB_SKIPPED)
        buffer_printf(drawing->dot, "%s, style=dashed", FADED);
    buffer_append_text(drawing->dot, "]\n");
}

static void put_node(const struct drawing *drawing, const struct grove *grove, size_t index)
{
    const struct node *node = &drawing->forest->nodes[index];
    bool is_dot = drawing->look.detail == DETAIL_DOTS;
    buffer_printf(drawing->dot, "    n%zu [", index);
    if (is_dot)
        buffer_printf(drawing->dot, "shape=point, penwidth=%s, width=%s",
                      drawing->look.grey ? "0.5" : "0",
                      node->outcome == TSB_GOAL ? "0.14" : "0.06");
    else if (grove->is_expression)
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
static void put_heading(struct buffer *dot, size_t index, const char *text, int font_size)
{
    buffer_printf(dot, "  heading%zu [shape=plaintext, height=0, fontsize=%d, label=\"", index,
                  font_size);
    put_text(dot, text, 100);
    buffer_append_text(dot, "\"]\n");
}

static void put_grove(const struct drawing *drawing, size_t index)
{
    const struct grove *grove = &drawing->forest->groves[index];
    put_heading(drawing->dot, index + 1, forest_text(drawing->forest, grove->heading), 11);
    for (size_t i = grove->first; i < grove->first + grove->count; i++) {
        put_node(drawing, grove, i);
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
                          "\n    <td border=\"1\" color=\"#777777\" width=\"14\" bgcolor=\"%s\">"
                          "</td><td>%s </td>",
                          fill_of(drawing, outcome), tsb_outcome_name(outcome));
    if (has_path)
        buffer_printf(drawing->dot, "\n    <td><font color=\"%s\">━━</font> solution </td>",
                      drawing->path_colour);
    bool is_search = !forest->groves[0].is_expression;
    if (is_search && drawing->look.detail != DETAIL_DOTS)
        buffer_printf(drawing->dot, "\n    <td>%s</td>",
                      drawing->look.detail == DETAIL_ORDER ? "numbers: order of visit"
                      : has_sums                           ? "#visit, g+h=f"
                                                           : "#visit");
    buffer_append_text(drawing->dot, "</tr></table>>\n");
}

static enum detail fitting_detail(const struct forest *forest)
{
    enum detail detail = DETAIL_FULL;
    for (const struct grove *grove = forest->groves; grove < forest->groves + forest->grove_count;
         grove++) {
        size_t leaves = 0;
        bool has_words = false;
        for (size_t i = grove->first; i < grove->first + grove->count; i++) {
            leaves += forest->nodes[i].first_child == NO_NODE;
            has_words |= *forest_text(forest, forest->nodes[i].state) ||
                         *forest_text(forest, forest->nodes[i].numbers);
        }
        if (leaves > (grove->is_expression ? EXPRESSION_LEAVES : ORDER_LEAVES))
            return DETAIL_DOTS;
        if (!grove->is_expression && (leaves > FULL_LEAVES || !has_words))
            detail = DETAIL_ORDER;
    }
    return detail;
}

static void put_defaults(const struct drawing *drawing)
{
    enum detail detail = drawing->look.detail;
    buffer_printf(drawing->dot,
                  "  graph [fontname=\"sans-serif\", fontsize=10, ordering=out, splines=line, "
                  "pad=0.1, nodesep=%s, ranksep=%s, pack=22, packmode=\"array_i1\"]\n"
                  "  node [fontname=\"sans-serif\", fontsize=%d, color=\"#444444\", penwidth=0.8, "
                  "margin=\"%s\", width=0.3, height=0.3]\n"
                  "  edge [fontname=\"sans-serif\", fontsize=8, color=\"#777777\", penwidth=%s, "
                  "arrowhead=none, tailport=s, headport=n]\n",
                  detail == DETAIL_DOTS ? "0.02" : "0.08", detail == DETAIL_DOTS ? "0.45" : "0.22",
                  detail == DETAIL_ORDER ? 9 : 10, detail == DETAIL_ORDER ? "0" : "0.07,0.04",
                  detail == DETAIL_DOTS ? "0.4" : "0.8");
}

bool forest_write_styled_dot(const struct forest *forest, struct tree_look look, struct buffer *dot)
{
    if (look.detail == DETAIL_AUTO)
        look.detail = forest->node_count ? fitting_detail(forest) : DETAIL_FULL;
    struct drawing drawing = {forest, look, dot, look.grey ? "#000000" : "#d55e00"};
    buffer_append_text(dot, "digraph search {\n");
    put_defaults(&drawing);
    if (look.title)
        put_heading(dot, 0, look.title, 13);
    for (size_t i = 0; i < forest->grove_count; i++)
        put_grove(&drawing, i);
    if (forest->node_count)
        put_legend(&drawing);
    buffer_append_text(dot, "}\n");
    return !dot->failed;
}
