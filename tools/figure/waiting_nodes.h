/* Rebuilds a search's open list from its events, to tell how many nodes wait, their least f, and
 * which earlier events each new one concerns.
 *
 * Events do not name their nodes. In a graph search a node is known by its state, and a cheaper
 * path to a state takes the place of a dearer one. Otherwise it is known by its parent, with its
 * action and state or, lacking those, its costs. Either way only a 64-bit hash is kept. */
#ifndef FIGURE_WAITING_NODES_H
#define FIGURE_WAITING_NODES_H

#include "base/error.h"
#include "scan/search_kind.h"

/* Why the open list cannot be known. From DOUBT_NO_STATES on, it is not followed at all. */
enum waiting_doubt {
    DOUBT_NONE,
    DOUBT_NO_COSTS,     /* a waiting node had no f; only the bound suffers, while it waits */
    DOUBT_MAY_DROP,     /* without states, a rejected path may have been cheaper: no bound */
    DOUBT_NO_STATES,    /* paths were replaced, and only states could say which */
    DOUBT_NEVER_QUEUED, /* a node was visited that no event had queued */
    DOUBT_FILTERED,
    DOUBT_NO_QUEUE, /* the search has no open list */
    DOUBT_COUNT
};

#define NO_EVENT UINT32_MAX

/* What one event did to the open list. Events go by their place, from 0, among those that were
 * given to waiting_take in this iteration. */
struct waiting_change {
    /* The events whose nodes stopped waiting: taken by this visit, pruned, or replaced by this
     * cheaper path. */
    uint32_t *ended;
    size_t ended_count, ended_capacity;
    /* If this path does not join the list because one as good is known: the event that queued or
     * visited that one. Otherwise NO_EVENT. */
    uint32_t rival;
};

/* Start from {0}. */
struct waiting_nodes {
    enum waiting_doubt doubt;
    uint64_t count;
    struct waiting_change change; /* by the latest event, after waiting_report_changes */

    struct search_kind kind;
    bool may_drop; /* the search may reject a cheaper path to a state */
    bool by_state, has_parents;
    bool keeps_closed; /* the log may queue, or drop, a path to a state that was visited */
    bool has_visits;   /* in this iteration */
    bool has_queued;   /* in this run */
    bool reports_changes;
    uint32_t event_count;

    /* Entries are numbered from 1, and 0 is none. */
    struct waiting_entry *entries;
    size_t entry_count, entry_capacity;
    uint32_t first_free;
    uint32_t *chains; /* by hash */
    size_t chain_count;
    uint32_t *heap; /* by f */
    size_t heap_count, heap_capacity;
};

static inline bool waiting_is_tracked(const struct waiting_nodes *nodes)
{
    return nodes->doubt < DOUBT_NO_STATES;
}

/* Starts on the run of this RUN item, and returns what to select from the reader. */
unsigned waiting_begin_run(struct waiting_nodes *nodes, const tsb_item *item);
void waiting_begin_iteration(struct waiting_nodes *nodes);

/* After waiting_begin_run: fills in `change` for each event of the run. Memory then grows with the
 * visited states too. */
static inline void waiting_report_changes(struct waiting_nodes *nodes)
{
    nodes->reports_changes = nodes->keeps_closed = true;
}

/* Takes any event, while waiting_is_tracked. False when out of memory. */
MUST_CHECK bool waiting_take(struct waiting_nodes *nodes, const tsb_batch *batch, size_t event);

/* The least f, negated if the search maximises; infinity if there is none, and NaN if unknown. */
double waiting_least_f(const struct waiting_nodes *nodes);

/* Leaves it all zero. */
void waiting_free(struct waiting_nodes *nodes);

#endif
