/* Finds the first visit at which two runs differ, for ts-diff and ts-explore. The caller reads the
 * runs, and keeps each side's latest item in the matcher.
 *
 *     matcher_begin(&matcher);                       once both sides are at a RUN
 *     select matcher_selection(&matcher, side), and read each side on to EVENTS or its RESULT
 *     while (matcher_compare(&matcher, counts) && (counts[0] || counts[1]))
 *         for each side: if (side_advance(side, counts[side])) read it on, as before
 *     matcher_free(&matcher);
 *
 * Whatever returns false has recorded why. */
#ifndef ANALYSIS_DIVERGENCE_MATCHER_H
#define ANALYSIS_DIVERGENCE_MATCHER_H

#include "analysis/divergence/rounding.h"
#include "base/buffer.h"
#include "base/number.h"

#include <tsb.h>

enum { SIDES = 2 };

struct match_settings {
    double tolerance; /* relative; used only if given */
    bool tolerance_given;
    const char *ignored; /* names of fields, between commas */
    uint64_t context;    /* visits to keep from before the first difference */
};

/* One of the two runs. */
struct side {
    tsb_item item; /* the latest: a RUN, EVENTS, a RESULT or the END */
    size_t used;   /* of its events */
    uint64_t visits;
    bool infers_outcomes;       /* "expanded" and "leaf" may be guesses from who had children */
    struct precision precision; /* as far as the run's origin tells it */
};

/* A column that both runs have. */
struct field {
    const char *name;
    unsigned column;                   /* TSB_DEPTH and so on */
    size_t extra[SIDES];               /* for TSB_EXTRAS, its position in each run */
    struct precision precision[SIDES]; /* for reals */
};

/* A copy of a visit, which outlasts its batch. */
struct visit_copy {
    bool present;
    uint64_t iteration;
    tsb_event event; /* its state and values are those below */
    struct buffer texts;
    tsb_value values[TSB_MAX_EXTRAS];
};

enum { MAX_FIELDS = 8 + TSB_MAX_EXTRAS };

/* Set `settings`, and zero the rest. */
struct matcher {
    struct match_settings settings;
    struct side sides[SIDES];

    struct field fields[MAX_FIELDS];
    size_t field_count;
    unsigned columns; /* of those fields */
    struct lone_column {
        const char *name;
        size_t side;
    } omitted[SIDES * MAX_FIELDS]; /* those that only one run has */
    size_t omitted_count;

    uint64_t matched;          /* visits before the first difference */
    struct visit_copy *recent; /* a ring of settings.context of them, from the first side */
    uint64_t rounded;          /* values that agree only if one was rounded */
    bool diverged;
    struct visit_copy divergence[SIDES]; /* one is absent if its run ended first */
    bool differs[MAX_FIELDS];
};

/* Starts on a pair of runs, which must have their final extras. */
MUST_CHECK bool matcher_begin(struct matcher *matcher);

/* What to select from that side's reader. */
unsigned matcher_selection(const struct matcher *matcher, size_t side);

/* Compares the visits at hand, unless the runs have diverged already, and says how many of each
 * side's it took. Both counts are 0 only when both runs have ended. */
MUST_CHECK bool matcher_compare(struct matcher *matcher, size_t counts[SIDES]);

/* Moves past that many visits. True if they were the last at hand, so the next item is needed. */
bool side_advance(struct side *side, size_t count);

void matcher_free(struct matcher *matcher);

/* Compares the costs of the results, once both sides are at one. */
enum likeness compare_costs(const struct matcher *matcher);

/* A value as text: its own, its digits written in `room`, or NULL if it is missing. */
const char *value_text(tsb_type type, tsb_value value, char room[NUMBER_ROOM + 1]);

/* The action's name, or its number written in `room`, or "". */
const char *action_text(const tsb_run *run, uint32_t action, char room[NUMBER_ROOM + 1]);

/* ---- compared_columns.c ---- */

/* Chooses the fields and lists the other columns, for matcher_begin. */
void choose_fields(struct matcher *matcher);
/* Whether settings.ignored names it. */
bool is_ignored(const struct matcher *matcher, const char *name);
/* Refuses a name to ignore that neither side's run has. */
MUST_CHECK bool check_ignored(const struct matcher *matcher);

#endif
