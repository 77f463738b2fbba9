/* The files that describe a graph. After a failure the draft is only fit to be freed. */
#ifndef DOMAINS_GRAPH_FORMATS_H
#define DOMAINS_GRAPH_FORMATS_H

#include "base/source.h"
#include "domains/graph/network.h"

/* Rows of from, to and perhaps a cost. */
MUST_CHECK bool read_edge_list(struct source *source, struct draft *draft);

/* Rows of name and h, once the edges are read. Nodes that are left out get 0, with a notice. */
MUST_CHECK bool read_estimates(struct source *source, struct draft *draft);

/* Rows of name, x and y, once the edges are read. Every node must get a position. */
MUST_CHECK bool read_position_list(struct source *source, struct draft *draft);

/* Rows of start and goal, as the edges of `pairs`. */
MUST_CHECK bool read_pairs(struct source *source, const struct nodes *nodes, struct draft *pairs);

/* Whether a DIMACS problem line follows the opening comments. */
bool is_dimacs(struct source *source);

/* The same, or a line such as "v 1 20 30", since a .co file needs no problem line. */
bool is_dimacs_positions(struct source *source);

/* A DIMACS .gr file. */
MUST_CHECK bool read_dimacs_arcs(struct source *source, struct draft *draft);

/* A DIMACS .co file, once the arcs are read. Every node must get a position. */
MUST_CHECK bool read_dimacs_positions(struct source *source, struct draft *draft);

/* Makes the positions that were read from `source` the draft's guide. They are rescaled so that no
 * arc is longer than its cost, which makes straight lines a consistent heuristic in any units. */
MUST_CHECK bool guide_by_positions(const struct source *source, struct draft *draft);

#endif
