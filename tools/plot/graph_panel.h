/* Draws one graph with its search as it now stands: contours, edges, the path, nodes and labels. */
#ifndef PLOT_GRAPH_PANEL_H
#define PLOT_GRAPH_PANEL_H

#include "figure/contours.h"
#include "plot/graph_view.h"

struct graph_panel {
    struct graph_view view;
    enum graph_detail detail;
    double levels[MOST_CONTOURS]; /* of f, ascending */
    size_t level_count;
};

/* Fails only when out of memory. */
MUST_CHECK bool draw_graph_panel(struct graph_panel *panel, const struct explored_runs *runs,
                                 struct page *page);

/* The f that the search goes by; NaN at a node that it has not reached. */
double contour_value(const struct graph_view *view, size_t node);

#endif
