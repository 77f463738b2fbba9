/* The two ways to search for a tour. Each returns a space to release with free, or NULL. */
#ifndef DOMAINS_TSP_TOURS_H
#define DOMAINS_TSP_TOURS_H

#include "domains/tsp/cities.h"
#include "search/domain.h"

extern const struct domain tsp_domain;

/* Row by row, all the cities in order of distance from each. Release with free. */
MUST_CHECK uint16_t *order_by_nearness(const struct cities *cities);

/* A state is a path from the first city; a move adds a city, or at last returns. */
MUST_CHECK struct space *open_partial_tours(const struct cities *cities, const uint16_t *nearest,
                                            bool bounded);

/* A state is a whole tour, and its h is its length; a move reverses a stretch (2-opt). */
MUST_CHECK struct space *open_whole_tours(const struct cities *cities);

#endif
