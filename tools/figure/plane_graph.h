/* The graph of a place as it is drawn: nodes with names and positions, and edges between them. It
 * owns all that it holds, and so outlasts the run. Where the place has no positions, the graph is
 * laid out so that distances on the page follow the costs of paths. */
#ifndef FIGURE_PLANE_GRAPH_H
#define FIGURE_PLANE_GRAPH_H

#include "figure/place.h"

/* The most nodes that a graph may have: if it must be laid out, and if it has positions. */
enum { MOST_LAID_OUT_NODES = 20000, MOST_POSITIONED_NODES = 300000, MOST_DRAWN_ARCS = 1000000 };

enum edge_kind {
    EDGE_BOTH_WAYS, /* at one cost; or between states, where only one way may have been seen */
    EDGE_ONE_WAY,
    EDGE_OF_A_PAIR /* one way, and another edge leads back at another cost */
};

struct plane_edge {
    uint32_t from, to; /* among the graph's nodes */
    double cost;       /* NaN if it is not known */
    enum edge_kind kind;
};

struct plane_graph {
    struct node_list nodes;     /* the place's numbers for them, ascending */
    struct position *positions; /* y grows upward */
    struct dictionary names;
    struct plane_edge
        *edges; /* by their ends; a tour has none, since any city leads to any other */
    size_t edge_count;
    size_t arcs_left_out; /* loops, and all but the cheapest between two nodes */
    bool is_laid_out;
};

/* How many nodes of this place can be drawn. */
static inline uint32_t most_drawn_nodes(const struct place *place)
{
    return place->positioned == place->count ? MOST_POSITIONED_NODES : MOST_LAID_OUT_NODES;
}

/* Takes the nodes for which `is_kept` holds, or all if that is NULL, and the edges among them. The
 * place may not be a map, and its run must still be the reader's. The same place always gives the
 * same graph. Fails past the limits above. Start from {0}, and free the graph whatever happens. */
MUST_CHECK bool plane_graph_of(const struct place *place, const bool *is_kept,
                               struct plane_graph *graph);

/* Which of the graph's nodes that node of the place is, or NOWHERE. */
uint32_t plane_graph_index(const struct plane_graph *graph, uint32_t node);

/* The edge that leads from one of its nodes to another, or NULL. Either may be NOWHERE. */
const struct plane_edge *plane_graph_edge(const struct plane_graph *graph, uint32_t from,
                                          uint32_t to);

void plane_graph_free(struct plane_graph *graph);

#endif
