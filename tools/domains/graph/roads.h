/* The domain graph: a route between two nodes of a network. */
#ifndef DOMAINS_GRAPH_ROADS_H
#define DOMAINS_GRAPH_ROADS_H

#include "domains/generator.h"
#include "domains/graph/network.h"

extern const struct domain graph_domain;

/* The heuristics that a network's guide can go by. */
#define BY_ESTIMATES "estimates"
#define BY_STRAIGHT_LINE "straight-line"

/* Problems on one network. */
struct journeys {
    const char *name;      /* numbered, if there are several */
    const char *heuristic; /* what to call the network's guide, if it has one */
    const struct edge *ends;
    size_t count;
};

MUST_CHECK bool emit_journeys(struct generator *generator, const struct draft *draft,
                              struct journeys journeys);

#endif
