/* What ts-diff knows about the pair of runs that it is reading. */
#ifndef DIFF_COMPARISON_H
#define DIFF_COMPARISON_H

#include "analysis/signal/periodogram.h"
#include "base/dictionary.h"
#include "cli/input.h"
#include "diff/diff.h"
#include "diff/pipe_buffer.h"
#include "tree/visits.h"

static inline const char *side_name(size_t side)
{
    return side ? "B" : "A";
}

struct comparison {
    struct diff_settings settings;
    struct matcher matcher;
    struct input *inputs[SIDES];
    struct pipe_buffer *buffers[SIDES]; /* or NULL */

    struct periodogram spectra[SIDES];
    bool one_spectrum; /* the depths have been the same so far, so side A's serves for both */

    struct dictionary states;
    uint8_t *expanded_by; /* for each state, a bit a side */
    size_t state_capacity;
};

/* Where expansions cannot be told from other visits, the states of all are compared. */
static inline bool knows_expansions(const struct comparison *comparison)
{
    return !comparison->matcher.sides[0].infers_outcomes &&
           !comparison->matcher.sides[1].infers_outcomes;
}

/* diff_report.c */
/* Writes what was found, once both sides are at a RESULT. */
MUST_CHECK bool write_comparison(struct tool *tool, const struct comparison *comparison);
/* Says that the run of that side has no partner. */
MUST_CHECK bool write_unpaired(struct tool *tool, const struct comparison *comparison, size_t side);

#endif
