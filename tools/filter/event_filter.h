/* Picks the events of a run that meet the criteria. Begin each run, ask what each block needs
 * decoded, and pass the batches through in order. */
#ifndef FILTER_EVENT_FILTER_H
#define FILTER_EVENT_FILTER_H

#include "filter/criteria.h"
#include "tree/nodes.h"

/* Visits from the root down. */
struct link_list {
    const struct tree_node *links;
    size_t count;
};

struct event_filter;

/* The criteria must outlast it. NULL when out of memory. */
MUST_CHECK struct event_filter *event_filter_new(const struct criteria *criteria);

/* `path` is what --solution-path keeps, and must last as long as the run. Fails if the run lacks
 * a column that the criteria test. */
MUST_CHECK bool event_filter_begin_run(struct event_filter *filter, const tsb_run *run,
                                       struct link_list path);

/* What must be decoded of the next block, which belongs to an iteration that is wanted or not. */
enum need {
    NEED_NOTHING,
    NEED_PARENTS, /* none of its events, but it may hold the parents of later ones */
    NEED_EVENTS,
    NEED_EVENTS_BUT_PARENTS
};
enum need event_filter_need(const struct event_filter *filter, const tsb_stored_block *block,
                            bool wanted);

/* The events to keep, which last until the next call; NULL when out of memory. */
MUST_CHECK const tsb_batch *event_filter_batch(struct event_filter *filter, const tsb_batch *batch);

/* Accepts NULL. */
void event_filter_free(struct event_filter *filter);

#endif
