#include "domains/tsp/cities.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* From DDD.MM, degrees and minutes. The published optima depend on this short pi. */
static double radians(double coordinate)
{
    double degrees = trunc(coordinate);
    return 3.141592 * (degrees + 5 * (coordinate - degrees) / 3) / 180;
}

static double great_circle(struct city_point from, struct city_point to)
{
    const double earth_radius = 6378.388;
    double east = cos(radians(from.y) - radians(to.y));
    double apart = cos(radians(from.x) - radians(to.x));
    double together = cos(radians(from.x) + radians(to.x));
    double cosine = ((1 + east) * apart - (1 - east) * together) / 2;
    return earth_radius * acos(fmax(-1, fmin(1, cosine)));
}

uint32_t measure_distance(const struct cities *cities, uint32_t from, uint32_t to)
{
    struct city_point one = cities->points[from], other = cities->points[to];
    double dx = fabs(one.x - other.x), dy = fabs(one.y - other.y), square = dx * dx + dy * dy;
    switch (cities->metric) {
    case METRIC_CEIL_2D:
        return (uint32_t)ceil(sqrt(square));
    case METRIC_MAN_2D:
        return (uint32_t)floor(dx + dy + 0.5);
    case METRIC_MAX_2D:
        return (uint32_t)floor(fmax(dx, dy) + 0.5);
    case METRIC_ATT:
        return (uint32_t)ceil(sqrt(square / 10));
    case METRIC_GEO:
        return from == to ? 0 : (uint32_t)(great_circle(one, other) + 1);
    default:
        return (uint32_t)floor(sqrt(square) + 0.5);
    }
}

bool tabulate_distances(struct cities *cities)
{
    size_t count = cities->count;
    if (cities->distances || count > MAX_TABULATED_CITIES)
        return true;
    if (!(cities->distances = allocate(count * count, sizeof *cities->distances)))
        return false;
    for (uint32_t from = 0; from < count; from++)
        for (uint32_t to = 0; to < count; to++)
            cities->distances[from * count + to] = measure_distance(cities, from, to);
    return true;
}

void free_cities(struct cities *cities)
{
    free(cities->name);
    free(cities->points);
    free(cities->distances);
}
