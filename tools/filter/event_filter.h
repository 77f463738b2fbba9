/* Picks the events of a run that meet the criteria. Begin each run, ask whether each block needs
 * decoding, and pass the batches through in order. */
#ifndef FILTER_EVENT_FILTER_H
#define FILTER_EVENT_FILTER_H

#include "filter/criteria.h"
#include "tree/solution.h"

struct event_filter;

/* The criteria must outlast it. NULL on failure. */
MUST_CHECK struct event_filter *event_filter_new(const struct criteria *criteria);

/* If the criteria pick a path, `path` is that, and must last as long as the run. Fails if the
 * condition does not fit the run's columns. */
MUST_CHECK bool event_filter_begin_run(struct event_filter *filter, const tsb_run *run,
                                       const struct visit_path *path);

/* Once a run has begun: whether the condition reads depths or parents. */
bool event_filter_reads_tree(const struct event_filter *filter);

/* The next visit of the path, or TSB_NO_VISIT. Give a batch that starts there, with visits alone;
 * it needs no parents. */
uint64_t event_filter_next_on_path(const struct event_filter *filter);

/* Without a path: what must be decoded of the next block, whose iteration is wanted or not. */
enum need {
    NEED_NOTHING,
    NEED_PARENTS, /* none of its events, but it may hold the parents of later ones */
    NEED_EVENTS
};
enum need event_filter_need(const struct event_filter *filter, const tsb_stored_block *block,
                            bool wanted);

/* The events to keep, which last until the next call; NULL on failure. The item gives the batch's
 * run and iteration. */
MUST_CHECK const tsb_batch *event_filter_batch(struct event_filter *filter, const tsb_item *item,
                                               const tsb_batch *batch);

/* Accepts NULL. */
void event_filter_free(struct event_filter *filter);

#endif
