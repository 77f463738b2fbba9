/* Finds each event's parent and depth, from whichever of depths, visit numbers and ids a log
 * gives. For each event call links_find_parent, and then links_add to make it findable in turn.
 * The visits themselves are in a node store (tree/nodes.h); this adds ids and threads to it. */
#ifndef IMPORT_PARENT_LINKS_H
#define IMPORT_PARENT_LINKS_H

#include "base/dictionary.h"
#include "import/pending_events.h"
#include "tree/nodes.h"

#define NO_DEPTH UINT32_MAX

enum link {
    LINK_BY_DEPTH,  /* the parent is the latest visit one level up */
    LINK_BY_THREAD, /* the same, among the visits of one thread */
    LINK_BY_NUMBER, /* it is visit number `parent` */
    LINK_BY_ID,     /* it is a visit to `parent_id`; an unknown id needs a depth */
    LINK_BY_QUEUE,  /* the same, but an unknown id stands for the parent that queued the node */
    LINK_NONE       /* the log has no tree */
};

/* How a log places an event in the tree. */
struct log_place {
    enum link link;
    uint32_t depth;                      /* or NO_DEPTH */
    uint64_t parent;                     /* or TSB_NO_VISIT */
    const char *id, *parent_id, *thread; /* or NULL */
};

/* What is remembered of a visit. */
struct logged_visit {
    struct tree_node node;
    double g, h;
    uint32_t action;
    uint32_t depth : 24, outcome : 7, unless_parent : 1; /* as in struct log_event */
    uint32_t pending_at;                                 /* if unless_parent: where it waits */
    uint32_t path_node;                                  /* as path_node.above */
};

/* What is known of an id. Visits are numbers, or TSB_NO_VISIT. */
struct logged_id {
    uint64_t latest_visit;
    uint64_t expansion; /* its latest visit that may have children */
    uint64_t cheapest;  /* the one of those with the least g, since the latest root */
    uint64_t parent;    /* in its latest event that was not a rejection */
    double g;           /* likewise */
    uint32_t depth;     /* likewise */
    bool is_queued;     /* that event was no visit */
    bool was_root;
    bool is_start; /* its next visit is a root, whatever the log says */
};

struct thread_path {
    uint64_t *visits; /* by depth; TSB_NO_VISIT for a level that is another thread's */
    size_t count, capacity;
};

/* Start from {0}. */
struct parent_links {
    struct node_store visits;
    /* While the log is depth-first, the store is `by_depth` and its first levels are the current
     * path. A depth that the log skips takes no level, so one stray depth costs no memory. */
    uint32_t path_length;
    uint32_t root_depth;  /* what the log calls the root's depth */
    uint64_t latest_root; /* a visit, if has_root */
    bool has_root;
    bool has_repeats;        /* some id came again at no lower g */
    bool breaks_depth_order; /* some visit with an id did */
    uint64_t lost;           /* events below the root whose parent is no earlier visit */
    uint64_t misplaced;      /* those whose depth contradicts their parent's */

    struct dictionary id_names;
    struct logged_id *ids;
    size_t id_capacity;
    /* While each visit's id is one more than the last, the id alone says which visit it is. */
    uint64_t first_id, counted_ids;
    /* Expansions whose id was expanded again at another depth, under the name "DEPTH ID". */
    struct dictionary earlier_names;
    uint64_t *earlier_expansions;
    size_t earlier_capacity;
    struct buffer name;

    struct dictionary thread_names;
    struct thread_path *threads;
    size_t thread_capacity;
};

/* Whether the text is a usual way to write that a root has no parent, such as None, -1 or 0. */
bool means_no_parent(const char *id);

/* The quick way, while the store holds only the current path. If the event continues that path,
 * this does the work of links_find_parent and links_add. If not, it changes nothing and returns
 * false, and the store must be made to hold every visit before those are called. */
MUST_CHECK bool links_follow_path(struct parent_links *links, const struct log_place *place,
                                  struct pending_event *event, struct logged_visit **parent);

/* Sets the event's depth and parent, and *parent to that visit, or to NULL if it is not at hand.
 * Fails if the depth cannot be known. */
MUST_CHECK bool links_find_parent(struct parent_links *links, const struct log_place *place,
                                  struct pending_event *event, struct logged_visit **parent);

/* Notes the id and the thread of an event, which if it is a visit must be in `visits` already. */
MUST_CHECK bool links_add(struct parent_links *links, const struct log_place *place,
                          const struct pending_event *event, bool may_have_children);

/* The visit's parent, or NULL. By depth, the visit must be on the current path. */
struct logged_visit *links_parent_of(struct parent_links *links, struct logged_visit *visit);

/* Whether the id, which may be NULL, has been seen. If so, fills in `found`. */
bool links_find_id(struct parent_links *links, const char *id, struct logged_id *found);

/* Makes the next visit to the id a root. */
MUST_CHECK bool links_start_at(struct parent_links *links, const char *id);

/* The number of the latest root that the thread visited itself, or TSB_NO_VISIT. */
uint64_t links_root_of_thread(const struct parent_links *links, const char *thread);

void links_free(struct parent_links *links);

#endif
