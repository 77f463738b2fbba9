#include "analysis/depthcount.h"

#include "analysis/counting.h"
#include "base/memory.h"

struct analysis *depthcount_new(void)
{
    return counting_new(sizeof(struct counting), &depthcount_kind, TSB_DEPTH | TSB_ANY_ORDER);
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    return count_levels(counters_of(analysis), part, batch->depth, NULL, batch->count);
}

static void make_row(tsb_value *row, const struct cell *cell, const struct cell *next)
{
    (void)next;
    row[0] = count_value(cell->depth);
    row[1] = count_value(cell->count);
}

static bool report(struct analysis *analysis, struct report *report)
{
    return report_tally(report, &counters_of(analysis)->tally, make_row);
}

static struct analysis *resume(tsb_fields fields)
{
    (void)fields;
    return depthcount_new();
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    return merge_cell(&counters_of(analysis)->tally, part, row[0], 0, row[1], count_value(0));
}

static const tsb_column columns[] = {{"depth", TSB_INTEGER}, {"nodes", TSB_INTEGER}};

const struct analysis_kind depthcount_kind = {
    .layout = {"depthcount", columns, COUNT_OF(columns)},
    .add = add,
    .end_run = counting_end_run,
    .report = report,
    .free = counting_free,
    .resume = resume,
    .merge_row = merge_row,
};
