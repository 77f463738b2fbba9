/* The part of an imported run that is not yet written. A run must declare its columns before its
 * first event, and an outcome can depend on a later line, so events wait here: add them, with the
 * iterations and solutions that stand between them, and call pending_write from time to time. */
#ifndef IMPORT_PENDING_EVENTS_H
#define IMPORT_PENDING_EVENTS_H

#include "cli/tool.h"
#include "import/own_columns.h"

#include <tsb.h>

/* Once a run is declared, events go out in batches that stay in the processor's cache. */
enum { BATCH_EVENTS = 512 };

struct pending_event {
    double g, h;
    uint64_t visit, parent;
    size_t state; /* 0 for none, or one more than its offset in a buffer of states */
    uint32_t action;
    uint32_t depth : 24, outcome : 8;
};

/* A node on the path to some solution. Paths share the nodes that they have in common. */
struct path_node {
    struct pending_event event;
    uint32_t above;  /* one more than the parent's place among these nodes, or 0 */
    uint32_t length; /* of the path down to here, in nodes */
};

/* An iteration or a solution. */
struct pending_marker {
    size_t position; /* how many of the waiting events come before it */
    bool is_solution;
    tsb_iteration iteration;
    double cost;
    uint64_t visit;
    uint32_t goal; /* as path_node.above; 0 if the path is unknown */
};

/* Start from {0}, with `tool` and `run` set. run.columns gathers the columns seen so far. */
struct pending_events {
    struct tool *tool;
    tsb_writer *writer; /* once the run is declared */
    tsb_run run;
    unsigned declared;
    uint32_t root_depth; /* in the log; it is taken from every depth that is written */

    struct pending_event *events;
    size_t count, capacity;
    struct buffer states;
    struct pending_marker *markers;
    size_t marker_count, marker_capacity;

    struct path_node *path_nodes;
    size_t path_node_count, path_node_capacity;
    struct buffer path_states;
    uint64_t events_written, waypoints_written;

    struct dictionary actions;
    size_t actions_written;
    struct own_columns own;
};

/* Copies `state`, which may be NULL, to `states` and notes its place in the event. Fails if it is
 * too long. */
MUST_CHECK bool pending_keep_state(struct buffer *states, struct pending_event *event,
                                   const char *state);

static inline const char *pending_state(const struct buffer *states,
                                        const struct pending_event *event)
{
    return event->state ? states->bytes + event->state - 1 : "";
}

/* A zeroed marker after the events that are waiting now. NULL when out of memory. */
MUST_CHECK struct pending_marker *pending_mark(struct pending_events *pending);

/* Writes all that waits. If that declares the run, it declares the columns `to_come` too,
 * among which TSB_EXTRAS means that columns of the user's own may yet appear.
 *
 * The last solution gets its path. So do earlier ones, while the paths written are together no
 * longer than the events written: a long series of ever better goals must not make a trace that
 * is quadratic in its log. */
MUST_CHECK bool pending_write(struct pending_events *pending, bool more_to_come, unsigned to_come);

void pending_free(struct pending_events *pending);

#endif
