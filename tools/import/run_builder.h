/* Makes runs of the events that a format's reader finds. The reader calls builder_begin_run, then
 * builder_add for each event in the order of the search, and one of builder_solve_* for each
 * solution. The builder holds back only as much as the log forces it to, and writes the rest as it
 * comes. Each function that returns false has recorded why; the reader adds the line. */
#ifndef IMPORT_RUN_BUILDER_H
#define IMPORT_RUN_BUILDER_H

#include "import/parent_links.h"

#include <math.h>

/* A run's columns are chosen from this many events. */
enum { BUILDER_LOOKAHEAD = 65536 };

struct log_event {
    struct log_place place;
    uint64_t visit; /* or TSB_NO_VISIT, for the next */
    tsb_outcome outcome;
    bool unless_parent; /* a child will make the outcome "expanded" */
    bool may_restart;   /* if it is the root again, an iteration begins */
    double g, h;
    const char *action, *state; /* or NULL */
    bool state_is_in_doubt;     /* it is written only if some other event of the run has a state */
};

/* An event of which nothing else is known yet. */
static inline struct log_event log_event(enum link link, tsb_outcome outcome)
{
    return (struct log_event){.place = {link, NO_DEPTH, .parent = TSB_NO_VISIT},
                              .visit = TSB_NO_VISIT,
                              .outcome = outcome,
                              .g = NAN,
                              .h = NAN};
}

/* How the depths of a run's visits rise and fall, which shows the order of its rows. */
struct depth_pattern {
    uint32_t first, latest, least, greatest;
    bool fell, fell_by_several, rose_by_several;
    bool came_back; /* to the first depth, or above it */
};

/* All zero between runs. */
struct run_in_progress {
    struct pending_events pending;
    struct parent_links links;
    char *label;
    tsb_field settings[5];
    tsb_result result; /* the reader's to fill in */
    tsb_iteration iteration;
    bool iteration_due;
    bool awaits_children; /* an outcome may depend on any later row, so nothing is written */
    bool states_parents;
    bool needs_every_visit; /* to place an event whose parent is off the current path */
    bool only_bounds, infers_outcomes, has_no_tree;
    uint64_t visits, next_visit, iteration_visits;
    uint64_t restart; /* the latest root that was taken to begin an iteration */
    struct buffer root_state;
    uint32_t action_by_initial[32];
    struct depth_pattern depths;
    bool has_priority; /* an own column for an f that is not g + h */
    size_t priority_column;
    /* The latest solution. */
    double best_cost;
    uint64_t solved_iteration;
    size_t waiting_path; /* its length, until it is written */
};

/* Start from {0}, with `tool`, `model` and `method` set. */
struct run_builder {
    struct tool *tool;
    tsb_run model;             /* what every run starts from */
    const char *method;        /* or NULL */
    unsigned to_come;          /* columns that may first show a value late in a run */
    bool counts_plies;         /* a run's first row is its root, whatever depth it gives */
    bool is_depth_first;       /* the reader has made sure of it */
    bool looks_back;           /* the reader will call builder_solve_at or builder_keep_only */
    bool maximises;            /* a greater cost is the better */
    bool keeps_every_solution; /* they have no costs to be compared by */
    bool may_be_from_view;     /* the rows have ts-view's columns */
    uint64_t runs;
    struct run_in_progress run;
};

static inline bool builder_in_run(const struct run_builder *builder)
{
    return builder->run.label != NULL;
}

/* Whether any event of this run has had the id, which may be NULL. */
static inline bool builder_knows(struct run_builder *builder, const char *id)
{
    return links_find_id(&builder->run.links, id, &(struct logged_id){0});
}

/* The latest visit to that id, or NULL. It lasts until the next event. */
struct logged_visit *builder_visit_of(struct run_builder *builder, const char *id);

/* The latest event, which can still be changed, or NULL if the run has none. */
static inline struct pending_event *builder_latest_event(const struct run_builder *builder)
{
    const struct pending_events *pending = &builder->run.pending;
    return pending->count ? &pending->events[pending->count - 1] : NULL;
}

/* Ends the run before, if there is one. With a NULL label, the model's is numbered. */
MUST_CHECK bool builder_begin_run(struct run_builder *builder, const char *label);
/* The iteration takes effect with the next event. */
void builder_begin_iteration(struct run_builder *builder, uint64_t index, double threshold);
/* Copies what it needs of the event. */
MUST_CHECK bool builder_add(struct run_builder *builder, const struct log_event *event);

/* For a reader that links by number, and knows which visits can still be parents. Forgets all but
 * these, which are in order and include their own ancestors. Call it before an event is added. */
MUST_CHECK bool builder_keep_only(struct run_builder *builder, const uint64_t *visits,
                                  size_t count);

/* For logs that give f alone: it becomes h, with a g of 0, and the run's settings say so. */
void builder_use_bound(struct run_builder *builder, struct log_event *event, double f);

/* Gives the latest event a number in one of the run's own columns. NaN is none. */
MUST_CHECK static inline bool builder_set(struct run_builder *builder, size_t column, double value)
{
    struct pending_events *pending = &builder->run.pending;
    return isnan(value) || own_set(&pending->own, column, pending->count - 1,
                                   (struct own_value){.real = value, .form = FORM_REAL});
}

/* Gives the latest event its time, which may be NaN. Fails if the run was declared without one. */
MUST_CHECK bool builder_set_time(struct run_builder *builder, double time);

/* Each of these reports a solution, and does nothing if the iteration has had one as good. */

/* The latest event is a visit, which becomes a goal. A cost of NaN means its g. */
MUST_CHECK bool builder_solve_here(struct run_builder *builder, double cost);
/* It was found at an earlier visit. */
MUST_CHECK bool builder_solve_at(struct run_builder *builder, struct logged_visit *goal,
                                 double cost);
/* It ends at a node that was never visited, and costs that node's g. */
MUST_CHECK bool builder_solve_beyond(struct run_builder *builder, const struct log_event *goal);
/* Only its cost is known. */
MUST_CHECK bool builder_solve_for(struct run_builder *builder, double cost);

/* Writes the rest of the run. Does nothing between runs. */
MUST_CHECK bool builder_end_run(struct run_builder *builder);
/* Drops any run in progress. */
void builder_free(struct run_builder *builder);

#endif
