/* Depth against time for one run of any length, in constant memory. Start from all zeros, select
 * timeline_selection, and give timeline_add each item of the run. There is nothing to free. */
#ifndef FIGURE_TIMELINE_H
#define FIGURE_TIMELINE_H

#include <tsb.h>

enum { SPANS = 8192, MOST_ITERATIONS = 64 };

/* The depths of consecutive visits. */
struct span {
    uint64_t count;
    double sum;
    uint32_t least, greatest;
};

/* Span i holds 2^shift visits, from start + i * 2^shift. When the spans run out, neighbours
 * join in pairs. */
struct timeline {
    uint64_t start, length;
    unsigned shift;
    uint64_t iterations[MOST_ITERATIONS]; /* their first visits */
    size_t iteration_count;               /* which may be more than are kept */
    uint64_t solution;                    /* the visit at which the last was found */
    double solution_depth;                /* NaN if its path is not known */
    struct span spans[SPANS];
};

static inline unsigned timeline_selection(const tsb_run *run)
{
    return TSB_DEPTH | (run->columns & TSB_VISIT);
}

void timeline_add(struct timeline *line, const tsb_item *item);

/* The spans from `first` up to `end`, as one. */
struct span timeline_span(const struct timeline *line, size_t first, size_t end);

static inline bool timeline_holds(const struct timeline *line, uint64_t visit)
{
    return visit >= line->start && visit - line->start < line->length;
}

#endif
