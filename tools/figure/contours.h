/* Contours on a graph: smooth closed curves around just those nodes whose value is at most some
 * level, as textbooks draw the f of A*. Those of a higher level enclose those of a lower one.
 *
 * Nodes within the level pull the curve outward, and the others push it back. Both forces grow
 * without bound near a node, so each lies on its proper side unless two are within a cell. */
#ifndef FIGURE_CONTOURS_H
#define FIGURE_CONTOURS_H

#include "figure/place.h"

enum { MOST_CONTOURS = 8 };

struct contour_node {
    struct position position; /* in pixels */
    double value;             /* NaN lies outside every contour */
    uint32_t parent;          /* or NOWHERE. A contour keeps the two together where it can */
};

struct contour_request {
    const struct contour_node *nodes;
    size_t count;
    double width, height; /* no curve leaves this area */
    double spacing;       /* the usual distance between neighbours */
};

/* Start from {0}, and free `points`. Each curve ends with its first point again, and then with a
 * point that is NaN. A curve around a hole runs the other way. */
struct contour {
    struct position *points;
    size_t count, capacity;
};

/* Replaces the contour by that of `level`. `rank` is from 0 for the lowest level that is drawn to 1
 * for the highest, and keeps their curves apart. Fails when out of memory. */
MUST_CHECK bool trace_contour(const struct contour_request *request, double level, double rank,
                              struct contour *contour);

#endif
