/* The table of depthcount is the first two columns of that of branch. It reads no outcomes. */
#include "analysis/levels.h"

#include "analysis/counting.h"
#include "base/memory.h"

struct analysis *depthcount_new(void)
{
    return counting_new(sizeof(struct counting), &depthcount_kind, TSB_DEPTH | TSB_ANY_ORDER);
}

struct analysis *branch_new(void)
{
    return counting_new(sizeof(struct counting), &branch_kind,
                        TSB_DEPTH | TSB_OUTCOME | TSB_ANY_ORDER);
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    return count_levels(counters_of(analysis), part, batch->depth, batch->outcome, batch->count);
}

static void make_row(tsb_value *row, const struct cell *cell, const struct cell *next)
{
    double below = next && next->depth == cell->depth + 1 ? (double)next->count : 0;
    row[0] = count_value(cell->depth);
    row[1] = count_value(cell->count);
    row[2] = count_value(cell->marked);
    row[3] = real_value(below / (double)cell->count);
    row[4] = cell->marked ? real_value(below / (double)cell->marked) : missing_value();
}

static bool report(struct analysis *analysis, struct report *report)
{
    return report_counters(report, counters_of(analysis), make_row);
}

static struct analysis *resume_depthcount(tsb_fields fields)
{
    (void)fields;
    return depthcount_new();
}

static struct analysis *resume_branch(tsb_fields fields)
{
    (void)fields;
    return branch_new();
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    tsb_value expanded = analysis->kind == &branch_kind ? row[2] : count_value(0);
    return merge_cell(&counters_of(analysis)->tally, part, row[0], 0, row[1], expanded);
}

static const tsb_column columns[] = {{"depth", TSB_INTEGER},
                                     {"nodes", TSB_INTEGER},
                                     {"expanded", TSB_INTEGER},
                                     {"branching", TSB_REAL},
                                     {"inner_branching", TSB_REAL}};

const struct analysis_kind branch_kind = {
    .layout = {"branch", columns, COUNT_OF(columns)},
    .add = add,
    .report = report,
    .free = counting_free,
    .resume = resume_branch,
    .merge_row = merge_row,
};

const struct analysis_kind depthcount_kind = {
    .layout = {"depthcount", columns, 2},
    .add = add,
    .report = report,
    .free = counting_free,
    .resume = resume_depthcount,
    .merge_row = merge_row,
};
