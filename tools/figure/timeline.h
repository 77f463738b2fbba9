/* Depth, or any other number, against time for one run of any length, in constant memory. Start
 * from all zeros, select timeline_selection and whatever the values need, and give timeline_add or
 * timeline_add_values each item of the run. There is nothing to free. */
#ifndef FIGURE_TIMELINE_H
#define FIGURE_TIMELINE_H

#include <tsb.h>

enum { SPANS = 8192, MOST_ITERATIONS = 64 };

/* The values of consecutive visits. One that is missing or infinite is not counted, and with a
 * count of 0 the rest means nothing. */
struct span {
    uint64_t count;
    double sum, least, greatest;
};

struct span span_join(struct span a, struct span b);

/* Of `count` rows of the batch from `first`: their `values`, or their depths if that is NULL. */
struct span span_of_rows(const tsb_batch *batch, const double *values, size_t first, size_t count);

/* Span i holds 2^shift visits, from start + i * 2^shift. When the spans run out, neighbours
 * join in pairs. */
struct timeline {
    uint64_t start, length;
    unsigned shift;
    uint64_t iterations[MOST_ITERATIONS]; /* their first visits */
    size_t iteration_count;               /* which may be more than are kept */
    uint64_t solution;                    /* the visit at which the last was found */
    double solution_depth;                /* NaN if its path is not known */
    double solution_value;                /* NaN unless it was reported before the next visit */
    double last_value;                    /* of the latest visit */
    struct span spans[SPANS];
};

static inline unsigned timeline_selection(const tsb_run *run)
{
    return TSB_DEPTH | (run->columns & TSB_VISIT);
}

/* For an EVENTS item, `values` has one for each event, with NaN where it is missing; NULL stands
 * for their depths. Other items ignore it. */
void timeline_add_values(struct timeline *line, const tsb_item *item, const double *values);

static inline void timeline_add(struct timeline *line, const tsb_item *item)
{
    timeline_add_values(line, item, NULL);
}

/* The spans from `first` up to `end`, as one. */
struct span timeline_span(const struct timeline *line, size_t first, size_t end);

static inline bool timeline_holds(const struct timeline *line, uint64_t visit)
{
    return visit >= line->start && visit - line->start < line->length;
}

#endif
