/* Search trees: through Graphviz, or as indented text, since Graphviz cannot draw in a terminal. */
#include "plot/figure.h"

#include <inttypes.h>
#include <string.h>

static const double MOST_INCHES = 50;

/* Both kinds of indentation have this many bytes, so that one can be taken off again. */
static const char OPEN_BRANCH[] = "| ", CLOSED_BRANCH[] = "  ";

static void put_word(struct buffer *text, const struct forest *forest, size_t word)
{
    struct label label = label_fit(forest_text(forest, word), 80, 1);
    if (label.rows)
        buffer_printf(text, " %s", label.text);
}

static void put_node(struct page *page, const struct forest *forest, const struct forest_node *node,
                     struct buffer *indent)
{
    struct buffer *text = &page->script;
    enum detail detail = page->settings->detail;
    buffer_printf(text, "%s%s", buffer_text(indent), node->next_sibling == NO_NODE ? "`-" : "|-");
    if (tsb_is_visit(node->outcome) && detail != DETAIL_DOTS)
        buffer_printf(text, " #%" PRIu64, node->visit);
    if (detail == DETAIL_AUTO || detail == DETAIL_FULL) {
        put_word(text, forest, node->edge);
        put_word(text, forest, node->state);
        put_word(text, forest, node->numbers);
    }
    if (node->outcome != TSB_EXPANDED)
        buffer_printf(text, " (%s)", tsb_outcome_name(node->outcome));
    buffer_append_text(text, node->on_path ? " *\n" : "\n");
}

static bool put_tree(struct page *page, const struct forest *forest, size_t root)
{
    struct buffer indent = {0};
    for (size_t at = root; at != NO_NODE && !indent.failed;) {
        const struct forest_node *node = &forest->nodes[at];
        put_node(page, forest, node, &indent);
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

static bool draw_outline(const struct forest *forest, struct page *page)
{
    page->language = LANGUAGE_TEXT;
    if (page->settings->size_given)
        return fail("--size does not apply to a tree as text; name an image with -o");
    if (page->settings->title)
        buffer_printf(&page->script, "%s\n\n", label_fit(page->settings->title, 200, 8).text);
    for (size_t i = 0; i < forest->tree_count; i++) {
        const struct iteration_tree *tree = &forest->trees[i];
        struct label heading = label_fit(forest_text(forest, tree->heading), 200, 8);
        buffer_printf(&page->script, "%s%s\n", i ? "\n" : "", heading.text);
        for (size_t node = tree->first; node < tree->first + tree->count; node++)
            if (forest->nodes[node].parent == NO_NODE && !put_tree(page, forest, node))
                return false;
    }
    return true;
}

static bool draw(void *state, struct page *page)
{
    const struct forest *forest = state;
    const struct plot_settings *settings = page->settings;
    if (!forest->node_count)
        return fail_for_no_visits();
    if (settings->format == FORMAT_TEXT && !settings->script)
        return draw_outline(forest, page);
    char attributes[96];
    snprintf(attributes, sizeof attributes, ", dpi=%g, size=\"%g,%g\"",
             settings->format == FORMAT_PNG   ? 96 * settings->zoom
             : settings->format == FORMAT_GIF ? 96
                                              : 72,
             settings->size_given ? (double)settings->width / 96 : MOST_INCHES,
             settings->height ? (double)settings->height / 96 : MOST_INCHES);
    page->language = LANGUAGE_DOT;
    struct tree_look look = {settings->detail, settings->title, attributes, settings->grey};
    return forest_write_styled_dot(forest, look, &page->script);
}

static void *start(const struct plot_settings *settings)
{
    return forest_new(settings->most_nodes);
}

static bool is_outgrown(const void *state, const tsb_item *item)
{
    const struct forest *forest = state;
    return item->type == TSB_ITEM_EVENTS &&
           forest->node_count + item->batch->count > forest->most_nodes;
}

static bool add(void *forest, const tsb_item *item)
{
    return forest_add(forest, item);
}

static void release(void *forest)
{
    forest_free(forest);
}

const struct figure tree_figure = {"tree", "the search tree (the default for a small evaluation)",
                                   .options = TAKES_DETAIL | TAKES_MAX_NODES,
                                   .trace = {FOREST_SELECTION, start, add, draw, release,
                                             .suits = is_evaluation, .is_outgrown = is_outgrown}};
