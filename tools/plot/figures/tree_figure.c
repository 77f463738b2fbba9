/* Search trees and game trees. The drawing is in plot/trees. */
#include "figure/game_values.h"
#include "plot/figure.h"
#include "plot/trees/tree_outline.h"
#include "plot/trees/tree_page.h"

/* For each node that --max-nodes allows, so many more may have been only generated. */
enum { UNVISITED_PER_NODE = 4 };

static void *start(const struct plot_settings *settings)
{
    return forest_new((struct forest_request){
        settings->most_nodes, UNVISITED_PER_NODE * settings->most_nodes, .finds_boards = true});
}

static bool add(void *forest, const tsb_item *item)
{
    return forest_add(forest, item);
}

static bool is_evaluation(const tsb_run *run)
{
    return tree_kind_of(run) == TREE_EXPRESSION;
}

static bool is_outgrown(const void *forest, const tsb_item *item)
{
    return forest_is_outgrown(forest, item);
}

static bool draw(void *state, struct page *page)
{
    const struct forest *forest = state;
    if (forest->node_count == forest->unvisited)
        return fail_for_no_visits();
    bool is_text = page->settings->format == FORMAT_TEXT && !page->settings->script;
    return (is_text ? draw_tree_outline : draw_tree_page)(forest, page);
}

static void release(void *forest)
{
    forest_free(forest);
}

const struct figure tree_figure = {"tree", "the search tree (the default for a small evaluation)",
                                   .options =
                                       TAKES_DETAIL | TAKES_MAX_NODES | TAKES_FRAMES | TAKES_LEGEND,
                                   .trace = {FOREST_SELECTION, start, add, draw, release,
                                             .suits = is_evaluation, .is_outgrown = is_outgrown}};
