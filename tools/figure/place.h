/* Where a run's states lie: on the squares of a map, the nodes of a graph, or the cities of a tour.
 * Whichever it is, each state is at a *node*, which is a number from 0.
 *
 *     struct place place = {0};
 *     place_open(&place, run);                       on the RUN item, with PLACE_SELECTION
 *     for each event:  place_locate(&place, batch, i, &node);
 *     place_position(&place, node);
 *
 * A run of the user's own has no problem to look at, so its nodes are its distinct states, added as
 * they are met. They have positions if the states are x and y, or the run has such columns.
 * plane_graph.h gives the nodes and edges to draw. */
#ifndef FIGURE_PLACE_H
#define FIGURE_PLACE_H

#include "domains/floorplan.h"
#include "domains/graph/network.h"
#include "domains/tsp/cities.h"

enum { PLACE_SELECTION = TSB_STATE | TSB_EXTRAS | TSB_ASSETS };

#define NOWHERE UINT32_MAX

enum place_kind {
    PLACE_STATES, /* any run but those below */
    PLACE_MAP,    /* a node is the square y * plan.width + x */
    PLACE_GRAPH,
    PLACE_TOUR /* a state lies at the last city that it names */
};

/* Both are NaN if it is not known. */
struct position {
    double x, y;
};

#define NO_POSITION ((struct position){NAN, NAN})

/* The rectangle around some positions. Start from NO_EXTENT. */
struct extent {
    double left, right, low, high;
};

#define NO_EXTENT ((struct extent){INFINITY, -INFINITY, INFINITY, -INFINITY})

/* A position that is not known changes nothing. */
static inline void extent_include(struct extent *extent, struct position position)
{
    *extent = (struct extent){fmin(extent->left, position.x), fmax(extent->right, position.x),
                              fmin(extent->low, position.y), fmax(extent->high, position.y)};
}

/* Start from {0}, and free `nodes`. */
struct node_list {
    uint32_t *nodes;
    size_t count, capacity;
};

/* Maps and graphs point into the problem's asset, so their walls, arcs and positions last only as
 * long as the run. */
struct place {
    enum place_kind kind;
    uint32_t count;       /* of nodes, so far */
    uint32_t positioned;  /* how many of them have a position */
    uint32_t start, goal; /* as the problem has them, or NOWHERE */

    struct floorplan plan;
    struct network network;
    struct cities cities;

    /* Of states. */
    struct dictionary names;
    struct position *positions;
    size_t position_capacity;
    struct edge *edges;
    size_t edge_count, edge_capacity;
    size_t x_column, y_column, text_column; /* among the run's extras, or SIZE_MAX */
    struct buffer name;
};

/* Which kind place_open will find. */
enum place_kind place_kind_of(const tsb_run *run);

/* Whether it is a user's run with columns x and y, or `row` and `col`. */
bool has_position_columns(const tsb_run *run);

/* Whether the run's events can be located: it has states, or such columns. */
bool has_places(const tsb_run *run);

/* Fails if the problem's asset is malformed. Free the place whatever happens. */
MUST_CHECK bool place_open(struct place *place, const tsb_run *run);
void place_free(struct place *place);

/* Sets `node` to where an event lies, or to NOWHERE if it has no state. Fails if the state is not
 * in the problem, or when out of memory. */
MUST_CHECK bool place_locate(struct place *place, const tsb_batch *batch, size_t event,
                             uint32_t *node);

/* The same for a state by itself, such as a waypoint's. */
MUST_CHECK bool place_locate_state(struct place *place, const char *state, uint32_t *node);

/* For a run of states: records that one led to the other, at a cost that may be NaN. */
MUST_CHECK bool place_link(struct place *place, struct edge edge);

/* Appends the nodes that a solution's path passes through; for a tour, the cities in order, and the
 * first again. A waypoint with no state is left out. Fails as place_locate does. */
MUST_CHECK bool place_route(struct place *place, const tsb_solution *solution,
                            struct node_list *route);

/* Whether the state of a tour names all its cities in order, as in local search. */
static inline bool is_whole_tour(const char *state)
{
    return *state != '{';
}

/* On a map y grows downward; in a graph or a tour, upward. */
struct position place_position(const struct place *place, uint32_t node);

/* Appends what the node of a graph, a tour or a run of states is called. */
void place_name(const struct place *place, uint32_t node, struct buffer *text);

/* Reads two numbers as programs print them: "(3, 4)", "3,4", "[3, 4]", "3 4", "Point(x=3, y=4)".
 * False, with no failure recorded, for any other text. */
MUST_CHECK bool parse_position(const char *text, struct position *position);

/* Fails only when out of memory. */
MUST_CHECK bool node_list_add(struct node_list *list, uint32_t node);

/* For qsort and bsearch: by `from`, and then by `to`. */
int compare_edge_ends(const void *one, const void *other);

/* Sorts edges by their ends, and keeps the cheapest of each pair. Returns how many are left. */
size_t merge_parallel_edges(struct edge *edges, size_t count);

#endif
