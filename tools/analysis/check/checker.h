/* Finds what is wrong with one run, for ts-check and ts-explore.
 *
 *     select checker_begin(&checker, run, settings);
 *     checker_take(&checker, &item);               for each item of the run
 *     write_verdicts(sink, &checker, result, &totals);
 *     checker_free(&checker);
 *
 * The rest of this file is shared by its parts:
 *
 *     events.c       takes each event, and hands it to the rules that it concerns
 *     costs.c        the rules on g and h along edges and along the solution
 *     expansions.c   the rules on the order of expansions: queues, thresholds and the last layer
 *     states.c       the rules on states that are met twice, and the nodes left waiting
 *     verdicts.c     decides at the end which checks could be made, and writes the rows
 *
 * A rule only counts cases in a `struct finding`. A function that returns false has run out of
 * memory, or could not read or write, and has recorded the cause. */
#ifndef ANALYSIS_CHECK_CHECKER_H
#define ANALYSIS_CHECK_CHECKER_H

#include "analysis/check/packed_visits.h"
#include "base/dictionary.h"
#include "scan/precision.h"
#include "scan/search_kind.h"
#include "table/row.h"
#include "tree/nodes.h"

struct check_settings {
    double tolerance; /* relative; NaN leaves it to the costs themselves */
    bool graph, optimal;
};

/* Over all runs. Each check that applies to a run adds to one of these. */
struct check_totals {
    uint64_t passed, failed, not_made, notes;
};

/* In the order of their rows. */
enum check {
    CHECK_INCONSISTENT,
    CHECK_INADMISSIBLE,
    CHECK_GOAL_H,
    CHECK_FALLING_G,
    CHECK_MISSING_PARENT,
    CHECK_WRONG_DEPTH,
    CHECK_REPEATED,
    /* These are faults only in a search that claims optimality. */
    CHECK_MISSED_CHEAPER,
    CHECK_OUT_OF_ORDER,
    CHECK_OVER_THRESHOLD,
    /* These are always notes. */
    CHECK_REOPENED,
    CHECK_H_VARIES,
    CHECK_LAST_LAYER,
    CHECK_OPTIMAL,
    CHECK_COUNT
};

struct finding {
    uint64_t count, first_visit;
    /* Apart from `count`, since an edge is seen as its child is generated and as it is visited. */
    uint64_t count_generated;
    uint64_t doubtful;    /* cases that the few digits of a log could explain */
    uint64_t unknown;     /* places where the rule lacked a number or a state */
    struct buffer detail; /* of the first case */
};

/* A visit, or any other event. What is not known is NaN, "" or TSB_NO_VISIT. */
struct checked_event {
    uint64_t visit, parent;
    double g, h;
    const char *state;
    uint32_t depth;
    tsb_outcome outcome;
    uint32_t state_key; /* one more than the state's number in `struct states`, or 0 */
};

struct visit_f {
    uint64_t visit;
    double f;
};

/* What expansions.c keeps. All but `total` and `earlier_cutoff` are of the current iteration. */
struct expansions {
    uint64_t total;
    double threshold; /* or NaN */

    /* The last layer: the first expansion or goal of the greatest f, the range that rounding
     * allows that f, and the expansions within it. */
    struct visit_f greatest;
    double layer_least, layer_most;
    uint64_t layer_count;

    struct visit_f least_cutoff;   /* its f is infinite if there has been none */
    struct visit_f earlier_cutoff; /* that of the latest iteration with no goal, or f is NaN */

    /* The visits whose f is above that of all later ones. So the first of them from any visit on
     * has the greatest f since then. Under a consistent heuristic there is only one. */
    struct visit_f *peaks;
    size_t peak_count, peak_capacity;
};

/* What states.c keeps. The arrays go by a state's number in `names`. */
struct states {
    struct dictionary names;
    struct state_record *records;
    struct waiting_node *waiting; /* made only once a successor is logged */
    struct least_path *least;     /* instead, where a depth-first search is not followed */
    size_t record_count, record_capacity, waiting_count, waiting_capacity;
    size_t least_count, least_capacity;
    bool lacks_least;      /* some visit is not in `least` */
    bool doubts_repeats;   /* a repeat may or may not have been a stale entry */
    bool is_full;          /* later states were not looked at */
    bool lacks_expansions; /* one had no state or no g, so what was left waiting is not known */

    /* Signs of which successors the log leaves out. */
    uint64_t never_generated; /* visits after the root that no event announced */
    uint64_t unqueued_goal;   /* the first of those if it is a goal, and otherwise 0 */
    double greatest_generated_g, greatest_expanded_g;
    bool could_improve_open, could_improve_closed; /* some expansion had a lower g than those */
    bool logs_rejected;                            /* some successor has that outcome */
    bool logs_no_cheaper, logs_closed; /* one was no cheaper than known; one had been expanded */
};

struct checker {
    const tsb_run *run;
    struct search_kind kind;
    struct cost_precision precision;
    bool is_graph;
    bool uses_g, uses_h;    /* the rules on them apply */
    bool infers_leaves;     /* the log gave no outcomes, so a leaf is any childless visit */
    bool doubts_depths;     /* parents are implied, but the order may not be depth-first */
    size_t priority_column; /* of the run's own, where it could reveal a weight; or SIZE_MAX */

    bool has_g, has_h, has_states, has_cutoffs, has_duplicates; /* at least one was seen */
    bool backtracks, breaks_depth_order; /* signs for and against depth-first order */
    bool trusts_duplicates;      /* the proof could not tell whether they were rightly dropped */
    uint32_t next_depth, levels; /* one more than the latest depth, and the greatest */
    tsb_outcome last_outcome;
    uint64_t visits, generated, goals, iterations;
    uint64_t visits_before_iteration, visits_to_last_goal;
    double root_f;

    struct packed_visits packed;
    struct node_store nodes;        /* the visits after those */
    struct node_store current_path; /* only until the order is known */
    struct node_store to_goal;      /* where `nodes` is by depth, a copy as of the cheapest goal */
    struct node_store solution;     /* by depth: the path that the run reported last */
    size_t solution_count;
    struct visit_f cheapest_goal;

    struct expansions expansions;
    struct states states;
    struct finding findings[CHECK_COUNT];
};

/* The f that the search goes by. */
static inline double priority_of_node(const struct checker *checker, double g, double h)
{
    return search_f(&checker->kind, g, h);
}

/* A visit that came before the one numbered `before`, or NULL. It may be put in `room`. */
static inline const struct checked_node *find_visit(struct checker *checker, uint64_t visit,
                                                    uint64_t before, struct checked_node *room)
{
    if (visit >= before)
        return NULL;
    return is_packed(&checker->packed, visit) ? unpack_visit(&checker->packed, visit, room)
                                              : node_store_find(&checker->nodes, visit);
}

/* Whether some visit could not be read back. */
static inline bool has_lost_visits(const struct checker *checker)
{
    return checker->packed.store.failed || checker->nodes.failed;
}

static inline bool iteration_has_goal(const struct checker *checker)
{
    return checker->visits_to_last_goal > checker->visits_before_iteration;
}

static inline bool stopped_at_goal(const struct checker *checker)
{
    return checker->goals && checker->visits_to_last_goal == checker->visits;
}

/* ---- events.c ---- */

/* Starts on a run, which must outlast the checker. Returns what to select from the reader. */
unsigned checker_begin(struct checker *checker, const tsb_run *run, struct check_settings settings);
/* Takes an iteration, events or a solution, and ignores any other item. */
MUST_CHECK bool checker_take(struct checker *checker, const tsb_item *item);
/* Where the algorithm does not give the order, decides it from the visits so far. */
void checker_settle_order(struct checker *checker);
/* Leaves it all zero. */
void checker_free(struct checker *checker);

/* ---- costs.c ---- */

/* Counts a case. For the first, returns where to describe it, and otherwise NULL. */
struct buffer *count_case(struct checker *checker, enum check check, uint64_t visit);
/* Whether `above` is clearly over `below`, among costs of that size. Counts a doubtful case. */
bool is_excess(struct checker *checker, enum check check, double above, double below, double size);
/* Appends `before`, and such as "visit 3 [state] (g 2, h 1)". */
void describe_event(struct buffer *text, const char *before, const struct checked_event *node);
/* A node of that store. Its state lasts until the next event is taken. */
struct checked_event event_of_node(const struct checker *checker, const struct node_store *store,
                                   const struct checked_node *node);

void judge_edge(struct checker *checker, const struct checked_node *parent,
                const struct checked_event *child);
void judge_orphan(struct checker *checker, const struct checked_event *node);
void judge_goal(struct checker *checker, const struct checked_event *goal);
/* Judges h along the solution, and counts the nodes before its end whose f is in the last layer. */
MUST_CHECK bool judge_solution(struct checker *checker, uint64_t *in_last_layer);

/* ---- expansions.c ---- */

void begin_iteration(struct checker *checker, double threshold);
/* Takes any visit. `is_repeat` says that its state was expanded before at no greater g. */
MUST_CHECK bool judge_visit_order(struct checker *checker, const struct checked_event *node,
                                  bool is_repeat);
/* Notes a visit that was taken from the open list. */
MUST_CHECK bool add_peak(struct expansions *expansions, struct visit_f visit);
/* Judges a node that has been on the open list from just before the visit `since` until now. */
void judge_wait(struct checker *checker, const struct checked_event *node, uint64_t since);
/* Finds missed-cheaper if that node, which was cut off, has an f below the cost. */
void judge_cutoff(struct checker *checker, struct visit_f cutoff, double cost);
/* Writes the note. Returns why there can be none, or NULL. */
const char *judge_last_layer(struct checker *checker, double cost, uint64_t on_path);

/* ---- states.c ---- */

/* Whether successors are matched with their visits. Without states, only a tree's can be. */
bool follows_successors(const struct checker *checker);
/* Gives some events their state_key ahead of judge_state, where that is sure to want them, and
 * otherwise 0. Looking up many states at once hides the wait for memory. */
MUST_CHECK bool find_state_keys(struct checker *checker, const char *const *texts, size_t count,
                                uint32_t *keys);
/* Takes any event, and fills in its state_key, and its h if only an earlier event gave it. Sets
 * `is_repeat` if it expands a state again at no lower g. */
MUST_CHECK bool judge_state(struct checker *checker, struct checked_event *node, bool *is_repeat);
/* The visit that expanded the state at that g, or TSB_NO_VISIT. */
uint64_t visit_of_state(const struct checker *checker, const char *state, double g);
/* Judges the nodes left waiting when the run ended with that cost, which is infinite if it proved
 * that there is no solution and NaN if it proved nothing. */
void judge_waiting(struct checker *checker, double cost);
/* Judges the visits that a depth-first search gave up, and returns whether it could judge all. */
bool judge_dropped(struct checker *checker, double cost);

/* ---- verdicts.c ---- */

/* The columns of the rows. */
enum { VERDICT_RUN, VERDICT_CHECK, VERDICT_COUNT, VERDICT_VISIT, VERDICT_DETAIL, VERDICT_KIND };

/* Starts a run's part of the table. */
MUST_CHECK bool begin_verdicts(struct table_sink sink, const char *commands);
/* Writes a row for each finding, and for each check that could not be made. */
MUST_CHECK bool write_verdicts(struct table_sink sink, struct checker *checker,
                               const tsb_result *result, struct check_totals *totals);

#endif
