/* The stalls of a search. One runs from a visit that lowers the least h of its iteration, or from
 * the iteration's first visit, up to the visit before the next that does.
 *
 *     for each visit:
 *         if (stall_ends_before(&stall, h)) { use(stall); stall.visits = 0; }
 *         stall_add(&stall, visit, h);
 *
 * The end of an iteration ends a stall too. */
#ifndef ANALYSIS_STALLS_H
#define ANALYSIS_STALLS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Start from {0}. While it has visits, `h` is the least of the iteration, or NaN if none had one.
 */
struct stall {
    uint64_t first_visit, visits;
    double h, peak_h;
};

static inline bool stall_ends_before(const struct stall *stall, double h)
{
    return !(h >= stall->h) && !isnan(h) && stall->visits > 0;
}

static inline void stall_add(struct stall *stall, uint64_t visit, double h)
{
    if (stall->visits == 0)
        *stall = (struct stall){visit, 0, h, h};
    stall->visits++;
    stall->peak_h = h > stall->peak_h ? h : stall->peak_h;
}

#endif
