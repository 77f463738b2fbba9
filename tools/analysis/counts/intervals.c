/* ts-intervals: how far apart the consecutive visits to each depth lie.
 *
 * An interval is a ghost when a shallower visit lies inside it. Call a depth open while nothing
 * shallower has come since its latest visit: an interval is a ghost just when it ends at a depth
 * that is not open. In depth-first order the open depths are 0 up to the latest one. In other
 * orders they have gaps, so they are kept as a stack of spans. */
#include "analysis/counts/counting.h"
#include "base/compiler.h"
#include "base/memory.h"

#include <stdlib.h>

/* Longer intervals seldom repeat, and would only push the others out of the cache. */
enum { SHORT_INTERVALS = 257 };

/* Stands for the length of an interval in which a filter may have removed visits to its depth. */
enum { UNKNOWN_LENGTH = 0 };

#define LONGEST_INTERVAL (UINT64_C(1) << 53)

struct span {
    uint32_t first, end; /* `end` is one past the last */
};

struct intervals {
    struct counting counting;
    uint64_t longest;
    /* Positions start so high that the first visit to a depth ends too long an interval. */
    uint64_t position;
    uint64_t after_gap; /* the position that follows the latest gap that may hide any visit */
    uint64_t *latest;   /* by depth */
    size_t depth_count, depth_capacity;
    struct span open, *spans; /* the deepest span, and those above it */
    size_t span_count, span_capacity;
};

static struct analysis *create(const void *settings)
{
    uint64_t longest = *(const uint64_t *)settings;
    struct intervals *intervals = counting_new(sizeof *intervals, &intervals_kind, TSB_DEPTH);
    if (!intervals)
        return NULL;
    intervals->longest = longest < LONGEST_INTERVAL ? longest : LONGEST_INTERVAL;
    intervals->position = LONGEST_INTERVAL;
    return &intervals->counting.analysis;
}

/* The span that holds `depth` or ends just before it; a new, empty one if there is none. */
static struct span reach(struct intervals *intervals, struct span open, uint32_t depth)
{
    while (depth < open.first && intervals->span_count)
        open = intervals->spans[--intervals->span_count];
    if (depth >= open.first && depth <= open.end)
        return open;
    if (depth > open.end)
        intervals->spans[intervals->span_count++] = open;
    return (struct span){depth, depth};
}

static bool make_room(struct intervals *intervals, const tsb_batch *batch)
{
    uint32_t bound = bound_of_depths(batch->depth, batch->count);
    if (bound >= intervals->depth_count)
        intervals->depth_count = (size_t)bound + 1;
    return RESERVE(intervals->latest, intervals->depth_capacity, intervals->depth_count) &&
           RESERVE(intervals->spans, intervals->span_capacity,
                   intervals->span_count + batch->count);
}

/* Lists the interval that ends at each visit, with a tag that says if it is a ghost. The
 * short ones fill the lists from the front and the rest from the back. Returns where they meet.
 * It is inlined twice, so that whole runs, which have no `visits`, pay nothing for gaps. */
ALWAYS_INLINE size_t measure(struct intervals *intervals, const tsb_batch *batch,
                             const uint64_t *visits, uint64_t longest_short,
                             uint64_t *restrict lengths, uint32_t *restrict tags)
{
    const uint32_t *depths = batch->depth;
    uint64_t *latest = intervals->latest, position = intervals->position;
    struct span open = intervals->open;
    /* A filter by depth, iteration or number keeps every visit between two at one depth. */
    bool gaps_hide = intervals->counting.analysis.cuts & (CUT_SUBTREE | CUT_ANY);
    size_t front = 0;
    for (size_t left = batch->count; left-- > 0;) {
        uint32_t depth = *depths++;
        if (RARELY(depth < open.first || depth > open.end))
            open = reach(intervals, open, depth);
        position++;
        if (visits) {
            uint64_t numbered = LONGEST_INTERVAL + 1 + *visits++;
            intervals->after_gap =
                numbered != position && gaps_hide ? numbered : intervals->after_gap;
            position = numbered;
        }
        uint64_t length = position - latest[depth];
        if (visits && latest[depth] && latest[depth] < intervals->after_gap)
            length = UNKNOWN_LENGTH;
        latest[depth] = position;
        size_t is_short = length <= longest_short, place = front + (left & (is_short - 1));
        tags[place] = counter_tag(depth, depth == open.end);
        lengths[place] = length;
        front += is_short;
        open.end = depth + 1;
    }
    intervals->position = position;
    intervals->open = open;
    return front;
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    struct intervals *intervals = (struct intervals *)analysis;
    struct group_by *by = group_by_of(analysis);
    uint64_t longest = intervals->longest ? intervals->longest : LONGEST_INTERVAL;
    uint64_t lengths[TSB_BATCH_EVENTS];
    uint32_t tags[TSB_BATCH_EVENTS];
    if (!make_room(intervals, batch))
        return false;
    uint64_t longest_short = longest < SHORT_INTERVALS ? longest : SHORT_INTERVALS;
    size_t short_count = analysis->cuts
                             ? measure(intervals, batch, batch->visit, longest_short, lengths, tags)
                             : measure(intervals, batch, NULL, longest_short, lengths, tags);
    group_by_prepare(by, part, batch->count);
    for (size_t i = 0; i < short_count; i++)
        group_by_row(by, tags[i] * SHORT_INTERVALS + lengths[i], tags[i], (int32_t)lengths[i]);
    for (size_t i = short_count; i < batch->count; i++)
        if (lengths[i] <= longest)
            group_by_rare(by, tags[i], (double)lengths[i], 1);
    return !by->failed;
}

static bool end_run(struct analysis *analysis, const tsb_item *result)
{
    (void)result;
    struct intervals *intervals = (struct intervals *)analysis;
    for (; intervals->depth_count > 0; intervals->depth_count--)
        intervals->latest[intervals->depth_count - 1] = 0;
    intervals->open = (struct span){0, 0};
    intervals->span_count = 0;
    intervals->position = LONGEST_INTERVAL;
    intervals->after_gap = 0;
    return true;
}

static void make_row(tsb_value *row, struct row_source from)
{
    const struct group *group = from.group;
    bool known = group->value != (double)UNKNOWN_LENGTH;
    bool has_shallower = !(from.report->slice.cuts & CUT_SHALLOW);
    row[0] = count_value(group->depth);
    row[1] = known ? count_value((uint64_t)group->value) : missing_value();
    row[2] = count_value(group->count);
    row[3] = known && has_shallower ? count_value(group->marked) : missing_value();
}

static bool report(struct analysis *analysis, struct report *report)
{
    uint64_t longest = ((struct intervals *)analysis)->longest;
    if (longest)
        report_count(report, "max", longest);
    return report_counts(analysis, report, make_row);
}

static void free_intervals(struct analysis *analysis)
{
    free(((struct intervals *)analysis)->latest);
    free(((struct intervals *)analysis)->spans);
    counting_free(analysis);
}

static struct analysis *resume(tsb_fields fields)
{
    uint64_t longest = 0;
    if (tsb_field_value(fields, "max") && !field_count(fields, "max", &longest))
        return NULL;
    return create(&longest);
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    uint64_t interval = UNKNOWN_LENGTH;
    return (row[1].missing || value_count(row[1], LONGEST_INTERVAL, &interval)) &&
           merge_group(&group_by_of(analysis)->groups, part, row[0], (double)interval, row[2],
                       row[3]);
}

static const tsb_column columns[] = {{"depth", TSB_INTEGER},
                                     {"interval", TSB_INTEGER},
                                     {"count", TSB_INTEGER},
                                     {"ghosts", TSB_INTEGER}};

const struct analysis_kind intervals_kind = {
    .shape = {"intervals", columns, COUNT_OF(columns)},
    .command = "ts-intervals",
    .options = {"max"},
    .create = create,
    .add = add,
    .end_run = end_run,
    .report = report,
    .free = free_intervals,
    .resume = resume,
    .merge_row = merge_row,
};
