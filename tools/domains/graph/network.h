/* A weighted graph: as it is put together from files, and as the asset of graph problems. */
#ifndef DOMAINS_GRAPH_NETWORK_H
#define DOMAINS_GRAPH_NETWORK_H

#include "base/dictionary.h"

#include <endian.h>
#include <string.h>
#include <tsb.h>

enum { NETWORK_MAX_NODES = 1 << 28, NETWORK_MAX_EDGES = 1 << 28 };

/* Low enough that no sum of costs overflows. */
#define NETWORK_MAX_COST 1e100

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
};

/* Finds or adds a named node. */
MUST_CHECK bool draft_node(struct draft *draft, const char *name, uint32_t *node);
/* Refuses a cost that is negative or too large. */
MUST_CHECK bool draft_edge(struct draft *draft, struct edge edge);
/* Makes room for the guidance, all NaN, once every node is known. */
MUST_CHECK bool draft_guide(struct draft *draft, enum guide guide);
/* The bytes of the asset, to be freed, or NULL. */
MUST_CHECK void *draft_pack(const struct draft *draft, size_t *size);
void draft_free(struct draft *draft);

/* A view of the asset, whose parts are little-endian and come in this order:
 *
 *     u32 nodes, arcs, guide, bytes of names
 *     f64 costs[arcs], guidance[nodes][guide]
 *     u32 first_arcs[nodes + 1], heads[arcs]       a node's arcs are adjacent, in file order
 *     the names, each ending with a NUL; or none
 */
struct network {
    struct nodes nodes;
    uint32_t arc_count;
    enum guide guide;
    const uint64_t *costs, *guidance;
    const uint32_t *first_arcs, *heads;
    double longest_path; /* no path without a loop costs more */
    bool whole;          /* all costs and estimates are, and small enough to add exactly */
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

#endif
