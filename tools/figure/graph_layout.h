/* Positions for a graph that has none, such that the distance between two nodes on the page is as
 * near as can be to the cost of the cheapest path between them. So a road network comes out much
 * like its map, and contours of f are round.
 *
 * The method is stress minimisation by stochastic gradient descent. A large graph uses only each
 * node's distances to its nearest nodes and to a few pivots, so time grows with its size. */
#ifndef FIGURE_GRAPH_LAYOUT_H
#define FIGURE_GRAPH_LAYOUT_H

#include "figure/plane_graph.h"

/* Sets the graph's positions from its edges, with its long side across the page. Unless
 * `keeps_proportions`, the edges of a small graph are evened out, to leave room for labels. The
 * result depends only on the graph. Fails when out of memory. */
MUST_CHECK bool lay_out_graph(struct plane_graph *graph, bool keeps_proportions);

#endif
