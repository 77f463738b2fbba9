/* What ts-check knows about the run that it is reading. */
#ifndef ANALYSIS_CHECK_AUDIT_H
#define ANALYSIS_CHECK_AUDIT_H

#include "analysis/check/ancestry.h"
#include "analysis/check/check.h"
#include "base/dictionary.h"

enum check {
    CHECK_INCONSISTENT,
    CHECK_INADMISSIBLE,
    CHECK_GOAL_H,
    CHECK_FALLING_G,
    CHECK_MISSING_PARENT,
    CHECK_REPEATED,
    /* The rest are notes, not faults. */
    CHECK_REOPENED,
    CHECK_LAST_LAYER,
    CHECK_COUNT
};

struct finding {
    uint64_t count, first_visit;
    /* An edge may be seen twice: as its child is generated, and as it is visited. */
    uint64_t count_generated;
    uint64_t doubtful;    /* cases that the few digits of a log could explain */
    struct buffer detail; /* of the first case */
};

/* The expansions whose f is the greatest so far. */
struct layer {
    double f, least, most;
    uint64_t count, first_visit;
};

struct expansion {
    uint64_t visit;
    double g;
};

struct audit {
    struct check_settings settings;
    const tsb_run *run;
    bool parents_by_depth; /* none were written */
    bool is_foreign;       /* nothing is known of the search that made it */
    bool is_graph;
    bool uses_g, uses_h; /* the rules on them apply */

    bool has_g, has_h, has_states, has_goal; /* at least one was seen */
    bool has_small_costs, has_fractions;     /* likewise, in a foreign run */
    bool backtracks, out_of_order;           /* signs for and against depth-first order */
    uint32_t levels;
    tsb_outcome last_outcome;
    uint64_t visits, expansions;
    double first_h;
    struct layer layer;

    struct ancestry ancestry;
    struct ancestry to_goal;  /* the visits that led to the cheapest goal */
    struct ancestry solution; /* the path that the run reported last */

    struct dictionary expanded_states; /* in this iteration */
    struct expansion *cheapest;        /* for each of those */
    size_t cheapest_capacity;

    struct finding findings[CHECK_COUNT];
};

/* audit.c: the events of a run. */
void audit_begin(struct audit *audit, const tsb_run *run, struct check_settings settings);
unsigned audit_selection(const struct audit *audit);
void audit_iteration(struct audit *audit);
MUST_CHECK bool audit_events(struct audit *audit, const tsb_batch *batch);
MUST_CHECK bool audit_solution(struct audit *audit, const tsb_solution *solution);
/* Leaves it all zero. */
void audit_free(struct audit *audit);

/* rules.c: what is a finding, and the words for it. */
/* How far rounding could set apart two numbers of that scale. */
double noise_between(const struct audit *audit, double a, double b, double scale);
void judge_edge(struct audit *audit, const struct sighting *parent, const struct sighting *child,
                bool is_visit);
void judge_orphan(struct audit *audit, const struct sighting *node, uint32_t depth);
void judge_goal(struct audit *audit, const struct sighting *goal);
void judge_return(struct audit *audit, const struct sighting *node, struct expansion before);
void judge_path(struct audit *audit, const struct ancestry *path);
/* False if the search did not expand in layers of f up to the cost. */
bool judge_last_layer(struct audit *audit, double cost);

/* verdict.c: writes a row for each finding, and for each check that could not be made. */
MUST_CHECK bool begin_verdicts(struct tool *tool, const char *commands);
MUST_CHECK bool write_verdicts(struct tool *tool, struct audit *audit, const tsb_result *result);

#endif
