/* Turns the positions of a graph's nodes into a heuristic. */
#include "domains/graph/formats.h"

#include <stdlib.h>

struct scale {
    double x, y;
    double length;               /* of all the arcs together */
    const struct edge *cheapest; /* for its length, so that it sets the scale */
};

/* The largest scale of that aspect under which no arc is longer than its cost. */
static struct scale fit_scale(const struct draft *draft, double aspect)
{
    double factor = NETWORK_MAX_COST, total = 0;
    const struct edge *cheapest = NULL;

    for (size_t i = 0; i < draft->edge_count; i++) {
        const struct edge *arc = &draft->edges[i];
        const double *from = draft->positions + 2 * (size_t)arc->from;
        const double *to = draft->positions + 2 * (size_t)arc->to;
        double x = (from[0] - to[0]) * aspect, y = from[1] - to[1], length = sqrt(x * x + y * y);
        if (arc->cost < factor * length) {
            factor = arc->cost / length;
            cheapest = arc;
        }
        total += length;
    }
    return total > 0 ? (struct scale){factor * aspect, factor, factor * total, cheapest}
                     : (struct scale){0};
}

/* One arc that is nearly free leaves a heuristic that hardly guides the search. */
static void mention_weakness(const struct source *source, const struct draft *draft,
                             struct scale scale)
{
    double costs = 0;
    for (size_t i = 0; i < draft->edge_count; i++)
        costs += draft->edges[i].cost;
    if (scale.length >= costs / 20)
        return;
    if (!scale.cheapest) {
        notice("%s: the ends of every arc coincide, so h is 0 everywhere", source_name(source));
        return;
    }
    struct buffer ends = {0};
    describe_node(&draft->nodes, scale.cheapest->from, &ends);
    buffer_append_text(&ends, " to ");
    describe_node(&draft->nodes, scale.cheapest->to, &ends);
    notice("%s: the arc from %s costs %g, so for straight lines not to overestimate, h is %s0 "
           "everywhere",
           source_name(source), buffer_text(&ends), scale.cheapest->cost,
           scale.length > 0 ? "nearly " : "");
    buffer_free(&ends);
}

/* X is often a longitude, whose degrees shrink toward the poles, so several aspects are tried.
 * Measuring from the first node keeps the digits that nearby nodes differ in. */
bool guide_by_positions(const struct source *source, struct draft *draft)
{
    struct scale best = fit_scale(draft, 1);

    for (int sixteenths = 15; sixteenths >= 8; sixteenths--) {
        struct scale scale = fit_scale(draft, sixteenths / 16.0);
        if (scale.length > best.length)
            best = scale;
    }
    mention_weakness(source, draft, best);
    if (!draft_guide(draft, GUIDE_COORDINATES))
        return false;
    for (size_t i = 0; i < 2 * (size_t)draft->nodes.count; i++)
        draft->guidance[i] =
            (draft->positions[i] - draft->positions[i % 2]) * (i % 2 ? best.y : best.x);
    /* Unless it has shrunk to a point, the guidance draws the graph as well as the positions. */
    if (best.length > 0) {
        free(draft->positions);
        draft->positions = NULL;
    }
    return !has_failed();
}
