/* What a run's header says about its search, and so which rules it can be held to. */
#ifndef SCAN_SEARCH_KIND_H
#define SCAN_SEARCH_KIND_H

#include <tsb.h>

/* Whether the search promises the cheapest solution. */
enum claim { CLAIM_UNKNOWN, CLAIM_OPTIMAL, CLAIM_NONE };

enum order {
    ORDER_UNKNOWN,    /* left for the visits to show */
    ORDER_OPEN_LIST,  /* successors wait to be visited, and some never are */
    ORDER_DEPTH_FIRST /* each successor is visited as it is generated */
};

/* An algorithm that is not recognised may be any: it is both `by_priority` and `deepens`. */
struct search_kind {
    enum claim claim;
    enum order order;
    bool is_recognised;
    bool by_priority;   /* it visits the waiting node of least f */
    bool deepens;       /* it raises a threshold on f from one iteration to the next */
    bool ignores_h;     /* so its f is g alone */
    bool limited_depth; /* so a node may be cut off whatever its f */
    bool only_bounds;   /* a solver's bound stands in h, and g is 0 */
    bool maximises;     /* a greater cost is the better */
};

/* Names match in any letter case and with any punctuation: "A*", "a_star" and "AStar" are one. */
struct search_kind search_kind_of(const tsb_run *run);

/* False for a run from a log with neither depths nor parents, whose depths mean nothing. */
bool run_has_depths(const tsb_run *run);

/* The f that the search goes by. */
static inline double search_f(const struct search_kind *kind, double g, double h)
{
    return kind->ignores_h ? g : g + h;
}

/* Whether a visit with that outcome shows that the search has come to the layer of its f. */
static inline bool enters_layer(unsigned outcome)
{
    return outcome != TSB_CUTOFF && outcome != TSB_DUPLICATE;
}

#endif
