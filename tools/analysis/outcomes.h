/* What counts as an expansion where runs are checked or compared. */
#ifndef ANALYSIS_OUTCOMES_H
#define ANALYSIS_OUTCOMES_H

#include <tsb.h>

/* A leaf was expanded too, though nothing came of it. */
static inline bool is_expansion(unsigned outcome)
{
    return (outcome == TSB_EXPANDED) | (outcome == TSB_LEAF);
}

#endif
