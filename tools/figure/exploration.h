/* What one run did in its place (see place.h): when it first visited each node, at what cost and
 * from where, which nodes still wait, and the route of its solution.
 *
 *     struct exploration search = {.most_pixels = 768, .keeps_steps = true};
 *     for each item of the run:  exploration_add(&search, &item);
 *     search.marks[node];                       the whole run
 *     exploration_replay(&search, 10);
 *     search.marks[node];                       as it stood after 10 visits
 *
 * Select exploration_selection on the RUN item, and TSB_ASSETS before it. */
#ifndef FIGURE_EXPLORATION_H
#define FIGURE_EXPLORATION_H

#include "figure/place.h"
#include "scan/search_kind.h"
#include "tree/nodes.h"

/* How many events can be kept for replay. The cities of a whole tour count as events too. */
enum { MOST_KEPT_STEPS = 5000000 };

/* A node that is neither visited nor waiting has not been reached, and the rest means nothing. */
struct mark {
    uint64_t first_visit;
    double g, h;   /* where f was least; NaN if they are not known */
    uint32_t from; /* the node that it was then reached from, or NOWHERE */
    bool is_visited;
    bool is_waiting; /* on the frontier: queued, and not yet visited at so low an f */
};

struct found_route {
    struct node_list nodes; /* the place's; empty if the path is not known */
    double cost;
    uint64_t visit; /* at which it was found */
};

/* A threshold, a trial or a restart that has visits. */
struct kept_iteration {
    tsb_iteration header;
    size_t first_step;
    uint64_t visits_before, visits;
    uint64_t first_visit, last_visit; /* their numbers, which a filter may have left gaps in */
};

struct exploration {
    /* Set these, and zero the rest. */
    uint32_t most_pixels; /* along the side of a map; see `scale` */
    bool keeps_steps;     /* for exploration_replay */
    bool drops_unused_h;  /* so that f is g in a search that ignores h */
    bool keeps_edges;     /* between the states of a user's run, for plane_graph_of */

    struct place place;
    struct search_kind kind;
    tsb_search family;
    uint32_t scale;     /* on a map, a mark covers a square of so many squares a side */
    struct mark *marks; /* by node; on a map, row by row. A tour has none */
    size_t mark_count, mark_capacity;
    size_t reached; /* how many of them */
    uint64_t visits, first_visit, last_visit;
    bool has_queued;
    const struct found_route *route; /* the solution so far, or NULL */

    /* Set by exploration_replay. */
    const struct kept_iteration *iteration;
    uint32_t current;      /* the node of the latest visit */
    struct node_list tour; /* the cities of that visit, in order */

    struct kept_iteration *iterations;
    size_t iteration_count, iteration_capacity;
    struct kept_step *steps;
    size_t step_count, step_capacity, next_step;
    uint64_t replayed;            /* visits */
    struct node_list whole_tours; /* of each step in turn, in a local search of tours */
    struct found_route *routes;   /* all, if steps are kept; otherwise the latest */
    size_t route_count, route_capacity, route_nodes;
    struct node_store ancestors;
    struct node_path path;
    bool follows_parents, infers_routes;
};

unsigned exploration_selection(const struct exploration *search, const tsb_run *run);

/* Fails if a state is not in the problem, or past MOST_KEPT_STEPS. */
MUST_CHECK bool exploration_add(struct exploration *search, const tsb_item *item);

/* After the run, if it had visits and its steps were kept: shows the moment after so many visits,
 * from 1, with what the last of them queued. The marks are then of that iteration alone. It is
 * fastest to go forward. Fails only when out of memory. */
MUST_CHECK bool exploration_replay(struct exploration *search, uint64_t visits);

void exploration_free(struct exploration *search);

static inline bool is_reached(const struct mark *mark)
{
    return mark->is_visited || mark->is_waiting;
}

/* g + h, or g alone where h is not known. */
static inline double mark_f(const struct mark *mark)
{
    return isnan(mark->h) ? mark->g : mark->g + mark->h;
}

/* How many marks lie along a side of a map that has so many squares. */
static inline uint32_t marks_along(const struct exploration *search, uint32_t squares)
{
    return (squares + search->scale - 1) / search->scale;
}

/* "trial", "climb" or "iteration". */
const char *iteration_word(tsb_search family);

#endif
