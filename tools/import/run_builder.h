/* Makes runs of the events that every format's reader finds. It holds back only as much as
 * the log forces it to, and writes the rest as it comes. */
#ifndef IMPORT_RUN_BUILDER_H
#define IMPORT_RUN_BUILDER_H

#include "import/parent_links.h"
#include "import/pending_events.h"

#include <math.h>

/* A run's columns are chosen from this many events. */
enum { BUILDER_LOOKAHEAD = 65536 };

#define NO_SERIES SIZE_MAX

struct log_event {
    struct place place;
    uint64_t visit; /* or TSB_NO_VISIT, for the next */
    tsb_outcome outcome;
    bool unless_parent; /* a child will make the outcome "expanded" */
    bool may_restart;   /* if it is the root again, an iteration begins */
    double g, h;
    const char *action, *state; /* or NULL */
};

static inline struct log_event log_event(enum link link, tsb_outcome outcome)
{
    return (struct log_event){.place = {link, NO_DEPTH, .parent = TSB_NO_VISIT},
                              .visit = TSB_NO_VISIT,
                              .outcome = outcome,
                              .g = NAN,
                              .h = NAN};
}

/* All zero between runs. */
struct run_in_progress {
    struct backlog backlog;
    struct lineage lineage;
    char *label;
    tsb_result result; /* the reader's to fill in */
    tsb_iteration iteration;
    bool iteration_due, awaits_children, ends_in_visit;
    bool only_bounds, infers_outcomes;
    uint64_t next_visit, iteration_visits;
    uint64_t restart; /* the latest root that was taken to begin an iteration */
    size_t waiting_bytes, path_length;
    struct buffer root_state;
};

/* Start from {0}, with the first three fields set. */
struct builder {
    struct tool *tool;
    tsb_run model;    /* what every run starts from */
    unsigned to_come; /* columns that may first show a value late in a run */
    uint64_t runs;
    struct run_in_progress run;
};

static inline bool builder_in_run(const struct builder *builder)
{
    return builder->run.label != NULL;
}

static inline bool builder_knows(const struct builder *builder, const char *id)
{
    return lineage_find(&builder->run.lineage, &builder->run.backlog.visits, id, &(struct node){0});
}

/* The latest visit to that id, or NULL. It lasts until the next event. */
static inline struct step *builder_visit_of(const struct builder *builder, const char *id)
{
    const struct steps *visits = &builder->run.backlog.visits;
    size_t at = lineage_visit_of(&builder->run.lineage, visits, id);
    return at == NO_STEP ? NULL : &visits->items[at];
}

static inline struct step *builder_latest_visit(const struct builder *builder)
{
    return &builder->run.backlog.visits.items[builder->run.backlog.visits.count - 1];
}

/* Ends the run before, if there is one. With a NULL label, the model's is numbered. */
MUST_CHECK bool builder_begin_run(struct builder *builder, const char *label);
/* It takes effect with the next event. */
void builder_begin_iteration(struct builder *builder, uint64_t index, double threshold);
MUST_CHECK bool builder_add(struct builder *builder, const struct log_event *event);

/* For logs that give f alone: it stands as h, with a g of 0, and the run says so. */
void builder_use_bound(struct builder *builder, struct log_event *event, double f);

/* Finds or adds the numeric column of that name in this run; NO_SERIES if that is too late. */
MUST_CHECK bool builder_series(struct builder *builder, const char *name, size_t *series);
/* Leaves out a column that has had no value, unless that is too late. */
void builder_withdraw_series(struct builder *builder, size_t series);
/* For the latest event. */
MUST_CHECK bool builder_set(struct builder *builder, size_t series, double value);

/* A solution: at a visit; at a node never visited; or just a cost. */
MUST_CHECK bool builder_solve_at(struct builder *builder, const struct step *goal);
MUST_CHECK bool builder_solve_beyond(struct builder *builder, const struct log_event *goal);
MUST_CHECK bool builder_solve_for(struct builder *builder, double cost);

/* Does nothing between runs. */
MUST_CHECK bool builder_end_run(struct builder *builder);
void builder_free(struct builder *builder);

#endif
