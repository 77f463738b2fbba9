/* A forest as indented text, since Graphviz cannot draw in a terminal. */
#include "plot/forest_nodes.h"

#include "plot/label.h"

#include <inttypes.h>
#include <string.h>

/* Both kinds of indentation have this many bytes, so that one can be taken off again. */
static const char OPEN_BRANCH[] = "| ", CLOSED_BRANCH[] = "  ";

static void put_word(struct buffer *text, const struct forest *forest, size_t word)
{
    struct label label = label_fit(forest_text(forest, word), 80, 1);
    if (label.rows)
        buffer_printf(text, " %s", label.text);
}

static void put_node(struct buffer *text, const struct forest *forest, const struct node *node,
                     struct buffer *indent)
{
    buffer_printf(text, "%s%s", buffer_text(indent), node->next_sibling == NO_NODE ? "`-" : "|-");
    if (tsb_is_visit(node->outcome))
        buffer_printf(text, " #%" PRIu64, node->visit);
    put_word(text, forest, node->edge);
    put_word(text, forest, node->state);
    put_word(text, forest, node->numbers);
    if (node->outcome != TSB_EXPANDED)
        buffer_printf(text, " (%s)", tsb_outcome_name(node->outcome));
    buffer_append_text(text, node->on_path ? " *\n" : "\n");
}

static bool put_tree(struct buffer *text, const struct forest *forest, size_t root)
{
    struct buffer indent = {0};
    for (size_t at = root; at != NO_NODE && !indent.failed;) {
        const struct node *node = &forest->nodes[at];
        put_node(text, forest, node, &indent);
        if (node->first_child != NO_NODE) {
            buffer_append_text(&indent,
                               node->next_sibling == NO_NODE ? CLOSED_BRANCH : OPEN_BRANCH);
            at = node->first_child;
            continue;
        }
        for (; at != root && forest->nodes[at].next_sibling == NO_NODE;
             at = forest->nodes[at].parent)
            indent.size -= strlen(OPEN_BRANCH);
        at = forest->nodes[at].next_sibling;
    }
    bool done = !indent.failed;
    buffer_free(&indent);
    return done;
}

bool forest_write_outline(const struct forest *forest, struct buffer *text)
{
    for (size_t i = 0; i < forest->grove_count; i++) {
        const struct grove *grove = &forest->groves[i];
        struct label heading = label_fit(forest_text(forest, grove->heading), 200, 8);
        buffer_printf(text, "%s%s\n", i ? "\n" : "", heading.text);
        for (size_t node = grove->first; node < grove->first + grove->count; node++)
            if (forest->nodes[node].parent == NO_NODE && !put_tree(text, forest, node))
                return false;
    }
    return !text->failed;
}
