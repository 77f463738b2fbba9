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
};

/* Names match in any letter case and with any punctuation: "A*", "a_star" and "AStar" are one. */
struct search_kind search_kind_of(const tsb_run *run);

#endif
