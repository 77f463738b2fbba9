/* A graph or a tour with the search on it. This file chooses what there is room to show, and says
 * what is left out; graph_panel.h draws it. */
#include "plot/graph_panel.h"

#include "base/memory.h"
#include "base/text.h"
#include "plot/gif.h"
#include "plot/page_layout.h"

#include <stdlib.h>

enum { USUAL_CONTOURS = 5 };

/* Finding room for labels takes time in the square of their number. */
enum { MOST_NAMED_NODES = 500 };

/* Nodes and edges in all frames together, which bounds the time that drawing takes. */
static const double MOST_ANIMATED_PARTS = 3e6;

/* In square pixels, what a node needs for its labels. */
static const double NAMED_AREA = 2600;

/* A few panels are stacked rather than made too narrow for names. */
static const double NAMED_COLUMN = 300;

struct graph_page {
    struct explored_runs *runs;
    struct graph_panel panels[MOST_PANELS];
    enum graph_detail detail;
    unsigned lost;
    double shades;
};

static bool is_tour(const struct explored_run *run)
{
    return run->search.place.kind == PLACE_TOUR;
}

/* Runs of one graph are shown alike, so that they can be compared. */
static void choose_extents(struct graph_page *graphs, struct page *page)
{
    struct graph_panel *end = graphs->panels + graphs->runs->count;
    for (struct graph_panel *panel = graphs->panels; panel < end; panel++) {
        panel->view.run = &graphs->runs->runs[panel - graphs->panels];
        choose_extent(&panel->view);
    }
    for (struct graph_panel *panel = graphs->panels; panel < end; panel++) {
        const struct explored_run *run = panel->view.run;
        struct extent *extent = &panel->view.extent;
        for (const struct graph_panel *other = graphs->panels; other < end; other++) {
            struct extent more = other->view.extent;
            if (!run->digest || other->view.run->digest != run->digest ||
                (run->graph.is_laid_out && run->graph.nodes.count < run->search.place.count))
                continue;
            extent_include(extent, (struct position){more.left, more.low});
            extent_include(extent, (struct position){more.right, more.high});
        }
        page->aspect =
            fmax(page->aspect, (extent->high - extent->low) / (extent->right - extent->left));
    }
    page->aspect = fmin(fmax(page->aspect, 0.35), graphs->runs->count > 1 ? 1.2 : 0.9);
    page->keep_aspect = !page->settings->height;
    page->least_column = graphs->runs->count <= 4 ? NAMED_COLUMN : 0;
}

/* ---- Contours ---- */

/* Round values of f, each of which takes in more of the visited nodes than the one before. */
static void choose_levels(struct graph_panel *panel)
{
    const struct graph_view *view = &panel->view;
    struct axis f = {0};
    for (size_t i = 0; i < view->run->graph.nodes.count; i++)
        if (mark_in(view, i)->is_visited)
            axis_include(&f, contour_value(view, i));
    const struct exploration *search = &view->run->search;
    if (search->kind.deepens && search->kind.is_recognised && search->route)
        f.high = fmin(f.high, search->route->cost);
    panel->level_count = 0;
    if (!f.used || !is_a_range(f.low, f.high))
        return;
    double step = round_step((f.high - f.low) / USUAL_CONTOURS), first = ceil(f.low / step);
    bool is_used[MOST_CONTOURS] = {0};
    for (size_t i = 0; i < view->run->graph.nodes.count; i++) {
        double value = contour_value(view, i);
        if (mark_in(view, i)->is_visited && value >= f.low && value <= f.high)
            is_used[(size_t)(ceil(value / step) - first)] = true;
    }
    for (size_t i = 0; i < MOST_CONTOURS; i++)
        if (is_used[i])
            panel->levels[panel->level_count++] = (first + (double)i) * step;
}

/* They explain only a search that works outward through f. Among dots they would be a tangle, and
 * --kind contours has bands of colour instead. */
static bool shows_contours(const struct graph_page *graphs, const struct explored_run *run)
{
    const struct search_kind *kind = &run->search.kind;
    return graphs->detail != GRAPH_DOTS && graphs->runs->settings->format != FORMAT_TEXT &&
           (graphs->runs->by_f || kind->by_priority || kind->deepens);
}

/* ---- The legend ---- */

static void add_notes(const struct graph_page *graphs, struct page *page)
{
    const struct explored_runs *runs = graphs->runs;
    size_t nodes = 0, shown = 0, arcs = 0;
    bool is_laid_out = false, lacks_frontier = false;
    for (size_t i = 0; i < runs->count; i++) {
        const struct explored_run *run = &runs->runs[i];
        if (graphs->panels[i].view.shown < run->search.place.count) {
            nodes = run->search.place.count;
            shown = graphs->panels[i].view.shown;
        }
        arcs = run->graph.arcs_left_out > arcs ? run->graph.arcs_left_out : arcs;
        is_laid_out |= run->graph.is_laid_out;
        lacks_frontier |= !is_tour(run) && !run->search.has_queued &&
                          run->search.kind.order == ORDER_OPEN_LIST && run->search.visits > 1;
    }
    if (nodes)
        page_notef(page, "%zu of %zu nodes are shown: those around the search", shown, nodes);
    if (is_laid_out)
        page_note(page, "the nodes have no positions, so they are laid out by cost");
    if (arcs && graphs->detail != GRAPH_DOTS)
        page_warn(page, "%zu loop%s or dearer parallel arc%s left out", arcs, plural(arcs),
                  arcs == 1 ? " is" : "s are");
    if (lacks_frontier) {
        page_warn(page, "the frontier was not recorded");
        buffer_append_text(&page->notices, "; ts-solve --record states,generated has it");
    }
    if (graphs->detail == GRAPH_DOTS) {
        page_note(page,
                  is_tour(runs->runs) ? "names are left out" : "names and costs are left out");
    } else if (graphs->lost) {
        page_warn(page, "there is no room for some %s",
                  !(graphs->lost & LOST_NAMES) ? "costs"
                  : graphs->lost == LOST_NAMES ? "names"
                                               : "names and costs");
        buffer_append_text(&page->notices, "; raise --size");
    }
}

/* A contour may have no room for its own value, so the key lists them if the panels agree. */
static void add_contour_key(const struct graph_page *graphs, struct page *page)
{
    const struct graph_panel *first = NULL;
    bool agree = true;
    for (const struct graph_panel *at = graphs->panels; at < graphs->panels + graphs->runs->count;
         at++) {
        first = !first && at->level_count ? at : first;
        agree &= !at->level_count || at->level_count == first->level_count;
        for (size_t i = 0; agree && i < at->level_count; i++)
            agree = at->levels[i] == first->levels[i];
    }
    if (!first)
        return;
    struct buffer text = {0};
    buffer_append_text(&text, agree ? "f at most" : "contours of f");
    for (size_t i = 0; agree && i < first->level_count; i++)
        buffer_printf(&text, "%s %s", i ? "," : "", cost_label(first->levels[i]).text);
    page_add_key(page, SWATCH_LINE, PEN_CONTOUR, buffer_text(&text), "");
    page->words.failed |= text.failed;
    buffer_free(&text);
}

static void add_keys(const struct graph_page *graphs, struct page *page)
{
    const struct explored_runs *runs = graphs->runs;
    bool has_nodes = false, has_branches = false;
    for (size_t i = 0; i < runs->count; i++) {
        has_nodes |= !is_tour(&runs->runs[i]);
        has_branches |= !is_tour(&runs->runs[i]) && runs->runs[i].search.follows_parents;
    }
    add_search_keys(runs, page);
    bool is_text = runs->settings->format == FORMAT_TEXT;
    if (has_nodes && !page->colour.title)
        page_add_key(page, SWATCH_POINT, PEN_VISITED, is_text ? "visited" : "visited, in order",
                     "");
    if (has_branches && graphs->detail != GRAPH_DOTS && !is_text)
        page_add_key(page, SWATCH_LINE, PEN_BRANCH, "search tree", "");
    add_contour_key(graphs, page);
}

/* ---- What there is room for ---- */

static double greatest_visit(const struct explored_run *run)
{
    return run->colour_span +
           (run->search.iteration_count > 1 ? 0 : (double)run->search.first_visit);
}

/* The most that this view could show, now that it is fitted. */
static enum graph_detail detail_for(const struct graph_view *view, const struct page *page)
{
    double scale = font_scale(page->settings);
    double area = NAMED_AREA * scale * scale * (is_tour(view->run) ? 0.4 : 1);
    if (view->shown > MOST_NAMED_NODES || (double)view->shown * area > view->width * view->height)
        return GRAPH_DOTS;
    double digits = (double)cost_label(greatest_visit(view->run)).columns;
    bool numbers_fit = 2 * view->radius >= fmax(digits, 2) * SMALL_SHARE * page->character;
    return numbers_fit && !page->is_text ? GRAPH_NUMBERED : GRAPH_NAMED;
}

/* Sets `detail` and `lost` to what the page, as it is now described, has room for. */
static bool arrange(struct graph_page *graphs, struct page *page)
{
    enum graph_detail tried = graphs->detail;
    if (!lay_out(page) || !check_gif_size(page->frames, page->width, page->height))
        return false;
    for (size_t i = 0; i < graphs->runs->count; i++) {
        struct graph_view *view = &graphs->panels[i].view;
        if (!fit_graph(view, tried, page))
            return false;
        enum graph_detail most = detail_for(view, page);
        graphs->detail = most > graphs->detail ? most : graphs->detail;
    }
    for (size_t i = 0; graphs->detail == tried && i < graphs->runs->count; i++) {
        struct graph_panel *panel = &graphs->panels[i];
        panel->detail = tried;
        if (!label_graph(&panel->view, tried, graphs->runs, page))
            return false;
        graphs->lost |= panel->view.lost;
    }
    return true;
}

static bool needs_colour(const struct graph_page *graphs)
{
    const struct explored_runs *runs = graphs->runs;
    bool has_nodes = false;
    for (size_t i = 0; i < runs->count; i++)
        has_nodes |= !is_tour(&runs->runs[i]);
    return has_nodes && runs->settings->format != FORMAT_TEXT &&
           (runs->by_f || graphs->detail != GRAPH_NUMBERED);
}

/* What is left out changes the legend, and so the room. Each round can only leave out more. */
static bool settle(struct graph_page *graphs, struct page *page)
{
    const char *colour_title = page->colour.title;
    size_t notes = page->notes.size, notices = page->notices.size;
    for (size_t i = 0; i < graphs->runs->count; i++)
        if (shows_contours(graphs, &graphs->runs->runs[i]))
            choose_levels(&graphs->panels[i]);
    for (bool is_first = true;; is_first = false) {
        enum graph_detail detail = graphs->detail;
        unsigned lost = graphs->lost;
        page->colour.title = needs_colour(graphs) ? colour_title : NULL;
        page->key_count = 0;
        page->notes.size = notes;
        page->notices.size = notices;
        for (size_t i = 0; detail == GRAPH_DOTS && i < graphs->runs->count; i++)
            graphs->panels[i].level_count = 0;
        add_keys(graphs, page);
        add_notes(graphs, page);
        if (page->words.failed || !arrange(graphs, page))
            return false;
        if (!is_first && graphs->detail == detail && graphs->lost == lost)
            return true;
    }
}

static bool check_size(const struct explored_runs *runs)
{
    double parts = 0;
    for (const struct explored_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        if (!run->graph.nodes.count)
            return fail("run %s has no states to draw; ts-stat tells how it ended", run->label);
        parts += (double)(run->graph.nodes.count + run->graph.edge_count);
    }
    return parts * (double)runs->frame_count <= MOST_ANIMATED_PARTS ||
           fail("%zu frames of so large a graph are too much to draw; give --frames %.0f or fewer",
                runs->frame_count, fmax(1, floor(MOST_ANIMATED_PARTS / parts)));
}

static bool draw_panel(void *context, size_t index, struct page *page)
{
    struct graph_page *graphs = context;
    if (!page->is_text)
        buffer_printf(&page->script, "set palette maxcolors %g\n", graphs->shades);
    return draw_graph_panel(&graphs->panels[index], graphs->runs, page);
}

bool draw_graphs(void *state, struct page *page)
{
    struct graph_page graphs = {.runs = state};
    if (!describe_explored_runs(graphs.runs, page, &graphs.shades) || !check_size(graphs.runs))
        return false;
    choose_extents(&graphs, page);
    bool done = settle(&graphs, page) && draw_explored_runs(graphs.runs, page, draw_panel, &graphs);
    for (size_t i = 0; i < graphs.runs->count; i++)
        graph_view_free(&graphs.panels[i].view);
    return done;
}

static bool is_on_a_graph(const tsb_run *run)
{
    enum place_kind kind = place_kind_of(run);
    return (kind == PLACE_GRAPH || kind == PLACE_TOUR) && has_places(run);
}

const struct figure graph_figure = {
    "graph", "a graph or a tour, with the search on it; needs states",
    .options = TAKES_PANELS | TAKES_FRAMES | TAKES_LEGEND,
    .trace = {TSB_ASSETS, start_graphs, add_to_explored_runs, draw_graphs, release_explored_runs,
              .select_for_run = select_for_exploration, .animates = is_on_a_graph}};
