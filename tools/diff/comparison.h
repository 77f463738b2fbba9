/* What ts-diff knows about the pair of runs that it is reading. */
#ifndef DIFF_COMPARISON_H
#define DIFF_COMPARISON_H

#include "analysis/signal/periodogram.h"
#include "base/dictionary.h"
#include "base/number.h"
#include "cli/input.h"
#include "diff/diff.h"
#include "diff/pipe_buffer.h"
#include "diff/rounding.h"
#include "tree/visits.h"

enum { SIDES = 2 };

static inline const char *side_name(size_t side)
{
    return side ? "B" : "A";
}

/* One of the two inputs. */
struct side {
    struct input *input;
    struct pipe_buffer *buffer; /* or NULL */
    tsb_item item;              /* the latest: a RUN, EVENTS, a RESULT or the END */
    size_t used;                /* of its events */
    uint64_t visits;
    bool infers_outcomes;       /* "expanded" and "leaf" may be guesses from who had children */
    struct precision precision; /* as far as the run's origin tells it */
    struct periodogram spectrum;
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

struct comparison {
    struct diff_settings settings;
    struct side sides[SIDES];

    struct field fields[MAX_FIELDS];
    size_t field_count;
    unsigned columns;      /* of those fields */
    struct buffer omitted; /* a line of the report for each column that one run lacks */

    uint64_t matched;          /* visits before the first difference */
    struct visit_copy *recent; /* a ring of settings.context of them, from side A */
    uint64_t rounded;          /* values that agree only if one was rounded */
    bool diverged;
    bool one_spectrum; /* the depths have been the same so far, so side A's serves for both */
    struct visit_copy divergence[SIDES]; /* one is absent if its run ended first */
    bool differs[MAX_FIELDS];

    struct dictionary states;
    uint8_t *expanded_by; /* for each state, a bit a side */
    size_t state_capacity;
};

/* Where expansions cannot be told from other visits, the states of all are compared. */
static inline bool knows_expansions(const struct comparison *comparison)
{
    return !comparison->sides[0].infers_outcomes && !comparison->sides[1].infers_outcomes;
}

/* compared_columns.c */
/* Chooses the fields and lists the other columns, once both sides are at a RUN. */
void choose_fields(struct comparison *comparison);
/* Whether --ignore names it. */
bool is_ignored(const struct comparison *comparison, const char *name);
/* Refuses a name to ignore that neither side's run has. */
MUST_CHECK bool check_ignored(const struct comparison *comparison);

/* match.c */
/* Compares the next `count` visits of both sides. */
MUST_CHECK bool match_visits(struct comparison *comparison, size_t count);
/* Records the sides' next visits as the first difference. */
MUST_CHECK bool record_divergence(struct comparison *comparison);
/* Compares the costs of the results, once both sides are at one. */
enum likeness compare_costs(const struct comparison *comparison);
/* A value as text: its own, its digits written in `room`, or NULL if it is missing. */
const char *value_text(tsb_type type, tsb_value value, char room[NUMBER_ROOM + 1]);
/* The action's name, or its number written in `room`, or "". */
const char *action_text(const tsb_run *run, uint32_t action, char room[NUMBER_ROOM + 1]);

/* diff_report.c */
/* Writes what was found, once both sides are at a RESULT. */
MUST_CHECK bool write_comparison(struct tool *tool, const struct comparison *comparison);
/* Says that the run of that side has no partner. */
MUST_CHECK bool write_unpaired(struct tool *tool, const struct comparison *comparison, size_t side);

#endif
