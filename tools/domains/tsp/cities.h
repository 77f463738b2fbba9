/* The cities of a travelling-salesperson problem, and TSPLIB's distances between them. */
#ifndef DOMAINS_TSP_CITIES_H
#define DOMAINS_TSP_CITIES_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MIN_CITIES = 2, MAX_CITIES = 65535, MAX_TABULATED_CITIES = 4096 };

/* Keeps every distance within 32 bits. */
#define MAX_COORDINATE 1e9

enum metric {
    METRIC_EXPLICIT,
    METRIC_EUC_2D,
    METRIC_CEIL_2D,
    METRIC_MAN_2D,
    METRIC_MAX_2D,
    METRIC_ATT,
    METRIC_GEO,
    METRIC_COUNT
};

struct city_point {
    double x, y;
};

/* Cities count from 0. Start from {0}. */
struct cities {
    char *name; /* or NULL */
    uint32_t count;
    enum metric metric;
    struct city_point *points; /* if explicit, they are only for drawing, and may be NULL */
    uint32_t *distances;       /* from * count + to; NULL until tabulated, unless explicit */
    bool asymmetric;
};

uint32_t measure_distance(const struct cities *cities, uint32_t from, uint32_t to);

static inline uint32_t city_distance(const struct cities *cities, uint32_t from, uint32_t to)
{
    return cities->distances ? cities->distances[(size_t)from * cities->count + to]
                             : measure_distance(cities, from, to);
}

/* Does nothing past MAX_TABULATED_CITIES. */
MUST_CHECK bool tabulate_distances(struct cities *cities);

void free_cities(struct cities *cities);

#endif
