#include "plot/trees/tree_outline.h"

#include "plot/trees/tree_legend.h"

#include <inttypes.h>
#include <string.h>

enum { HEADING_COLUMNS = 200, HEADING_ROWS = 8 };

/* Both kinds of indentation have this many bytes, so that one can be taken off again. */
static const char OPEN_BRANCH[] = "| ", CLOSED_BRANCH[] = "  ";

/* The first node to be shown of this one and its later siblings. */
static size_t first_shown(const struct forest *forest, size_t at)
{
    while (at != NO_NODE && forest->lacks_generated && is_only_generated(&forest->nodes[at]))
        at = forest->nodes[at].next_sibling;
    return at;
}

static size_t next_shown(const struct forest *forest, size_t at)
{
    return first_shown(forest, forest->nodes[at].next_sibling);
}

static void put_node(struct page *page, const struct forest *forest,
                     const struct iteration_tree *tree, size_t index)
{
    const struct forest_node *node = &forest->nodes[index];
    struct buffer *text = &page->script;
    enum detail detail = page->settings->detail;
    enum look look = look_at(forest, tree, index, AT_THE_END);
    buffer_append_text(text, next_shown(forest, index) == NO_NODE ? "`-" : "|-");
    if (node->fate == FATE_VISITED && detail != DETAIL_DOTS)
        buffer_printf(text, " #%" PRIu64, node->visit);
    if (detail < DETAIL_ORDER)
        append_description(text, forest, tree, index, ' ', detail == DETAIL_BRIEF);
    if (shows_improvement(forest, tree, index, AT_THE_END))
        buffer_append_text(text, " (improved)");
    if (look != LOOK_EXPANDED)
        buffer_printf(text, " (%s)", LOOK_STYLES[look].word);
    buffer_append_text(text, node->on_path ? " *\n" : "\n");
}

static void put_tree(struct page *page, const struct forest *forest,
                     const struct iteration_tree *tree, size_t root)
{
    struct buffer indent = {0};
    for (size_t at = root; at != NO_NODE && !indent.failed;) {
        buffer_append_text(&page->script, buffer_text(&indent));
        put_node(page, forest, tree, at);
        size_t child = first_shown(forest, forest->nodes[at].first_child);
        if (child != NO_NODE) {
            buffer_append_text(&indent,
                               next_shown(forest, at) == NO_NODE ? CLOSED_BRANCH : OPEN_BRANCH);
            at = child;
            continue;
        }
        for (; at != root && next_shown(forest, at) == NO_NODE; at = forest->nodes[at].parent)
            indent.size -= strlen(OPEN_BRANCH);
        at = next_shown(forest, at);
    }
    page->script.failed |= indent.failed;
    buffer_free(&indent);
}

bool draw_tree_outline(const struct forest *forest, struct page *page)
{
    const struct plot_settings *settings = page->settings;
    struct buffer *text = &page->script, heading = {0};
    page->language = LANGUAGE_TEXT;
    if (settings->size_given || settings->legend_given)
        return fail("--%s does not apply to a tree as text; name an image with -o",
                    settings->size_given ? "size" : "legend");
    if (settings->title)
        buffer_printf(text, "%s\n\n",
                      label_fit(settings->title, HEADING_COLUMNS, HEADING_ROWS).text);
    FOR_EACH_TREE (tree, forest) {
        heading.size = 0;
        append_tree_heading(&heading, forest, tree, AT_THE_END);
        buffer_printf(text, "%s%s\n", tree > forest->trees ? "\n" : "",
                      label_fit(buffer_text(&heading), HEADING_COLUMNS, HEADING_ROWS).text);
        for (size_t i = tree->first; i < tree->first + tree->count; i++)
            if (forest->nodes[i].parent == NO_NODE && first_shown(forest, i) == i)
                put_tree(page, forest, tree, i);
    }
    if (settings->no_notes)
        report_tree_notes(page, forest, NULL);
    else
        append_forest_notes(text, forest);
    text->failed |= heading.failed;
    buffer_free(&heading);
    return !text->failed;
}
