/* A weighted graph: as it is put together from files, and as the asset of graph problems. */
#ifndef DOMAINS_GRAPH_NETWORK_H
#define DOMAINS_GRAPH_NETWORK_H

#include "base/dictionary.h"

#include <endian.h>
#include <math.h>
#include <string.h>
#include <tsb.h>

enum { NETWORK_MAX_NODES = 1 << 28, NETWORK_MAX_EDGES = 1 << 28 };

/* Low enough that no sum of costs overflows. */
#define NETWORK_MAX_COST 1e100
#define NETWORK_MAX_COORDINATE 1e15

/* What h is computed from. The value is the number of reals for each node. */
enum guide { GUIDE_NONE, GUIDE_ESTIMATES, GUIDE_COORDINATES };

/* A graph whose `names` is empty calls its nodes 1, 2, 3, ... */
struct nodes {
    uint32_t count;
    struct dictionary names;
};

/* False, with no failure recorded, if there is no such node. */
MUST_CHECK bool find_node(const struct nodes *nodes, const char *name, uint32_t *node);
MUST_CHECK bool require_node(const struct nodes *nodes, const char *name, uint32_t *node);
void describe_node(const struct nodes *nodes, uint32_t node, struct buffer *text);

struct edge {
    uint32_t from, to;
    double cost;
};

/* Start from {0}. */
struct draft {
    struct nodes nodes;
    bool directed;
    struct edge *edges;
    size_t edge_count, edge_capacity;
    enum guide guide;
    double *guidance;
    double *positions; /* x and y of each node, for drawing; may be NULL */
};

/* Finds or adds a named node. */
MUST_CHECK bool draft_node(struct draft *draft, const char *name, uint32_t *node);
/* Refuses a cost that is negative or too large. */
MUST_CHECK bool draft_edge(struct draft *draft, struct edge edge);
/* Makes room for the guidance, all NaN, once every node is known. */
MUST_CHECK bool draft_guide(struct draft *draft, enum guide guide);
/* The same for the positions. */
MUST_CHECK bool draft_positions(struct draft *draft);
/* Fails if the node has another position already, or this one is too far out. */
MUST_CHECK bool draft_position(struct draft *draft, uint32_t node, double x, double y);
/* Fails, naming a node, unless all have a position. */
MUST_CHECK bool check_positions(const struct draft *draft);
/* The bytes of the asset, to be freed, or NULL. */
MUST_CHECK void *draft_pack(const struct draft *draft, size_t *size);
void draft_free(struct draft *draft);

/* A view of the asset, whose parts are little-endian and come in this order:
 *
 *     u32 nodes, arcs, guide, bytes of names
 *     f64 costs[arcs], guidance[nodes][guide]
 *     u32 first_arcs[nodes + 1], heads[arcs]       a node's arcs are adjacent, in file order
 *     the names, each ending with a NUL; or none
 *     f64 positions[nodes][2], or none             not aligned
 */
struct network {
    struct nodes nodes;
    uint32_t arc_count;
    enum guide guide;
    const uint64_t *costs, *guidance;
    const uint32_t *first_arcs, *heads;
    const char *positions; /* may be NULL; use network_position */
    double longest_path;   /* no path without a loop costs more */
    bool whole;            /* all costs and estimates are, and small enough to add exactly */
};

/* Checks all of the asset. Start from {0}, and free the network whatever happens. */
MUST_CHECK bool network_of(const tsb_asset *asset, struct network *network);
void network_free(struct network *network);

static inline double stored_real(uint64_t stored)
{
    double real;
    stored = le64toh(stored);
    memcpy(&real, &stored, sizeof real);
    return real;
}

/* One of the arcs that leave the node. */
static inline struct edge network_arc(const struct network *network, uint32_t node, uint32_t arc)
{
    return (struct edge){node, le32toh(network->heads[arc]), stored_real(network->costs[arc])};
}

/* Whether its nodes can be drawn where they are. Coordinates that guide a search serve too. */
static inline bool has_positions(const struct network *network)
{
    return network->positions || network->guide == GUIDE_COORDINATES;
}

/* A node's x (axis 0) or y (axis 1), in a network that has positions. */
double network_position(const struct network *network, uint32_t node, size_t axis);

/* The h of a node, by the network's guide. */
static inline double network_estimate(const struct network *network, uint32_t node, uint32_t goal)
{
    if (network->guide == GUIDE_NONE)
        return 0;
    if (network->guide == GUIDE_ESTIMATES)
        return stored_real(network->guidance[node]);

    const uint64_t *here = network->guidance + 2 * (size_t)node;
    const uint64_t *there = network->guidance + 2 * (size_t)goal;
    double x = stored_real(here[0]) - stored_real(there[0]);
    double y = stored_real(here[1]) - stored_real(there[1]);
    return sqrt(x * x + y * y);
}

#endif
