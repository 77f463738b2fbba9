/* A run's graph fitted to a panel: where its nodes lie, and where each name and cost goes. It is
 * worked out once, so that nothing moves from one frame to the next. Lengths are in pixels, from
 * the panel's upper left. */
#ifndef PLOT_GRAPH_VIEW_H
#define PLOT_GRAPH_VIEW_H

#include "figure/label_room.h"
#include "plot/explored_runs.h"

/* How much is said of each node. */
enum graph_detail {
    GRAPH_NUMBERED, /* its name, its costs, and within it the number of its first visit */
    GRAPH_NAMED,    /* its name and costs; colour gives the order */
    GRAPH_DOTS      /* only colour */
};

/* What a view leaves out for lack of room. */
enum { LOST_NAMES = 1, LOST_NUMBERS = 2, LOST_COSTS = 4 };

/* Text in the font SMALL, over the usual. */
static const double SMALL_SHARE = 0.85;

struct node_view {
    struct position position;
    struct label_box label;
    size_t number_columns; /* the most that its costs need in any frame */
    bool shows_numbers, is_wrapped;
};

/* Start from {0}, with `run` set. */
struct graph_view {
    struct explored_run *run;
    struct extent extent; /* the positions that must be in view */
    double width, height;
    double spacing, closest; /* between neighbours: usually, and at the least */
    double radius;
    size_t shown; /* nodes within the panel */
    struct node_view *nodes;
    struct label_box *costs; /* by edge; NULL if none is shown */
    struct label_room room;
    unsigned lost;
};

/* Sets the extent: the whole graph, or the search alone where it would be lost in a large one. */
void choose_extent(struct graph_view *view);

/* Puts the nodes in the page's first panel, with margins for labels if `detail` has them. Both of
 * these fail only when out of memory. */
MUST_CHECK bool fit_graph(struct graph_view *view, enum graph_detail detail,
                          const struct page *page);

/* Places the labels. In an animation, it replays the search to find how wide they get. */
MUST_CHECK bool label_graph(struct graph_view *view, enum graph_detail detail,
                            const struct explored_runs *runs, const struct page *page);

void graph_view_free(struct graph_view *view);

/* The mark of one of the graph's nodes. */
const struct mark *mark_in(const struct graph_view *view, size_t node);

bool is_in_view(const struct graph_view *view, struct position position);

/* From middle to middle. Each of a pair of arcs lies to its own side. */
struct segment edge_line(const struct graph_view *view, const struct plane_edge *edge);

struct label node_name(const struct graph_view *view, size_t node);

/* Such as "140+253=393", or in a small panel "f=393". It has no rows if there are no costs. */
struct label node_numbers(const struct graph_view *view, size_t node, const struct page *page);

struct label cost_label(double cost);

/* A box for one row of so many columns: of small text, or of a name. */
struct label_box small_box(const struct page *page, size_t columns);
struct label_box name_box(const struct page *page, size_t columns);

/* Whether names are in the small font too, and costs are brief. */
bool is_cramped(const struct page *page);

#endif
