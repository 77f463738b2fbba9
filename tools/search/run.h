/* One search in progress: what it records, counts and may spend. An engine calls
 * run_begin_iteration, then run_may_visit and run_visit for each node, and run_report for each
 * solution. It takes its memory from run_reserve, so that the limit on memory holds.
 *
 * Here and in the engines, false means "stop now". The run's result says why, unless `failed`.
 */
#ifndef SEARCH_RUN_H
#define SEARCH_RUN_H

#include "analysis/forecast/growth.h"
#include "base/compiler.h"
#include "search/domain.h"
#include "search/search_settings.h"
#include "search/workspace.h"

enum { RUN_BATCH = 1000 };

/* Events on their way to the writer. */
struct event_batch {
    size_t count;
    size_t room; /* at this count, the next visit first passes a checkpoint */
    uint32_t depth[RUN_BATCH], action[RUN_BATCH];
    uint8_t outcome[RUN_BATCH];
    uint64_t parent[RUN_BATCH];
    double g[RUN_BATCH], h[RUN_BATCH], time[RUN_BATCH];
    const char *state[RUN_BATCH];
    size_t state_at[RUN_BATCH];
    struct buffer texts; /* the states, each with its NUL */
};

struct run {
    const struct search_settings *settings;
    const struct space *space;
    const struct rules *rules;
    size_t state_size;
    const char *label;
    uint64_t stream; /* of random numbers: its own for each problem, wherever that is solved */
    tsb_writer *writer;
    struct workspace *workspace;
    struct event_batch *events;
    struct sweep **sweep; /* made by the first pass that is swept, and kept for later runs */

    tsb_result result;    /* `expanded` and `max_depth` leave out pending events */
    uint32_t depth_limit; /* the user's, or else the format's */
    uint64_t flood_at;    /* after this many visits, check that a goal can be reached at all */
    bool detailed;        /* events carry states or times */
    bool cut_by_depth;    /* the limit hid some nodes, so a goal may lie beyond it */
    bool solved, out_of_memory, failed;
    double best_cost; /* once solved */
    double began;

    /* For the progress line. */
    tsb_iteration iteration;
    struct growth growth; /* of the earlier iterations that had a threshold */
};

/* A node as the trace shows it. */
struct node_event {
    const void *state;
    double g, h;
    uint32_t depth, action;
    uint64_t parent; /* unused in depth-first order */
};

/* Writes the run's header. Set the fields from `settings` to `sweep` first, and zero the rest. */
MUST_CHECK bool run_begin(struct run *run, const tsb_run *header);
/* Writes the result. `finished` is what the engine returned. False only on failure. */
MUST_CHECK bool run_end(struct run *run, bool finished);

/* Ends the run with this outcome. Always false. */
bool run_stop(struct run *run, tsb_ending ending, const char *reason);
/* Stops at a signal or the time limit. For long work between visits. */
MUST_CHECK bool run_may_continue(struct run *run);
/* Hands pending events to the writer. */
MUST_CHECK bool run_flush(struct run *run);
/* Flushes, and stops if any limit forbids another visit. */
MUST_CHECK bool run_checkpoint(struct run *run);
/* Begins a pass, climb or trial. `threshold` is NAN if it has none. */
MUST_CHECK bool run_begin_iteration(struct run *run, double threshold);
/* Notes that a node at the depth limit was cut off. The format's own limit stops the run. */
MUST_CHECK bool run_cut_by_depth(struct run *run);

/* Reports the solution that the first `length` moves of run_path make from `start`, found at
 * the latest visit. */
MUST_CHECK bool run_report(struct run *run, const void *start, size_t length);

/* Whether a solution of this cost would be the best so far, by more than rounding. */
bool run_improves(const struct run *run, double cost);

/* Writes visits that a sweep has encoded. The caller flushes first, and counts them. */
MUST_CHECK bool run_add_block(struct run *run, const tsb_block *block);

/* Records an event that is not a visit, such as a node being queued. */
MUST_CHECK bool run_note(struct run *run, struct node_event node, tsb_outcome outcome);

/* For run_add_event: adds the state and the time, if they are recorded. */
void run_add_details(struct run *run, const void *state);
/* Ends the run at its limit on memory. Always false. */
bool run_exceed_memory(struct run *run);

/* Sums of real costs that differ by less than this fraction are taken to be equal. */
enum { NOISE_BITS = 12 };
static inline double run_noise(const struct run *run)
{
    return run->rules->unit_costs || run->space->exact_costs ? 0 : 0x1p-52 * (1 << NOISE_BITS);
}

/* The bytes of a region, grown to at least `size`, which is above 0. NULL stops the run. */
ALWAYS_INLINE void *run_reserve(struct run *run, enum region_use use, size_t size)
{
    struct region *region = &run->workspace->regions[use];
    if (RARELY(size > region->size) && !region_grow(run->workspace, region, size)) {
        run_exceed_memory(run);
        return NULL;
    }
    return region->bytes;
}

/* Room for the moves of a solution. NULL stops the run. */
static inline uint32_t *run_path(struct run *run, size_t length)
{
    return run_reserve(run, REGION_PATH, (length + 1) * sizeof(uint32_t));
}

/* Call it before each visit, and before counting the node as generated. */
ALWAYS_INLINE bool run_may_visit(struct run *run)
{
    return !RARELY(run->events->count >= run->events->room) || run_checkpoint(run);
}

ALWAYS_INLINE void run_add_event(struct run *run, struct node_event node, tsb_outcome outcome)
{
    struct event_batch *events = run->events;
    if (RARELY(run->detailed))
        run_add_details(run, node.state);
    size_t at = events->count++;
    events->depth[at] = node.depth;
    events->action[at] = node.action;
    events->parent[at] = node.parent;
    events->g[at] = node.g;
    events->h[at] = node.h;
    events->outcome[at] = (uint8_t)outcome;
}

/* Records a visit, and returns its number. */
ALWAYS_INLINE uint64_t run_visit(struct run *run, struct node_event node, tsb_outcome outcome)
{
    run_add_event(run, node, outcome);
    return run->result.visits++;
}

#endif
