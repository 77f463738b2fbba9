/* ts-depthcount and ts-branch: the visits at each depth, and how their number grows from one depth
 * to the next. The first has just the first two columns of the second, and reads no outcomes. */
#include "analysis/counts/counting.h"
#include "base/memory.h"

static struct analysis *create_depthcount(const void *settings)
{
    (void)settings;
    return counting_new(sizeof(struct counting), &depthcount_kind, TSB_DEPTH | TSB_ANY_ORDER);
}

static struct analysis *create_branch(const void *settings)
{
    (void)settings;
    return counting_new(sizeof(struct counting), &branch_kind,
                        TSB_DEPTH | TSB_OUTCOME | TSB_ANY_ORDER);
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    return group_by_depth(group_by_of(analysis), part, batch->depth, batch->outcome, batch->count);
}

/* Whether the counts hold the children of this depth's visits, and nothing else one level down. */
static bool knows_children(struct row_source from, bool has_level_below)
{
    const struct report *report = from.report;
    if (report->slice.cuts & (CUT_VISITS | CUT_ANY))
        return false;
    if (has_level_below)
        return true;
    /* A limit stops a run in its last iteration; in a pool, that may be any. */
    if (status_cut_short(&report->status) &&
        (from.in_last_part || status_runs(&report->status) > 1))
        return false;
    return !(report->slice.cuts & CUT_DEEP) || !from.group->marked;
}

static void make_row(tsb_value *row, struct row_source from)
{
    const struct group *level = from.group, *next = from.next;
    bool has_level_below = next && next->depth == level->depth + 1;
    double below = !knows_children(from, has_level_below) ? NAN
                   : has_level_below                      ? (double)next->count
                                                          : 0;
    row[0] = count_value(level->depth);
    row[1] = count_value(level->count);
    row[2] = count_value(level->marked);
    row[3] = real_value(below / (double)level->count);
    row[4] = level->marked ? real_value(below / (double)level->marked) : missing_value();
}

static bool report(struct analysis *analysis, struct report *report)
{
    return report_counts(analysis, report, make_row);
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    tsb_value expanded = analysis->kind == &branch_kind ? row[2] : count_value(0);
    return (!expanded.missing || bad_row()) &&
           merge_group(&group_by_of(analysis)->groups, part, row[0], 0, row[1], expanded);
}

static const tsb_column columns[] = {{"depth", TSB_INTEGER},
                                     {"nodes", TSB_INTEGER},
                                     {"expanded", TSB_INTEGER},
                                     {"branching", TSB_REAL},
                                     {"inner_branching", TSB_REAL}};

const struct analysis_kind branch_kind = {
    .shape = {"branch", columns, COUNT_OF(columns)},
    .command = "ts-branch",
    .create = create_branch,
    .add = add,
    .absorb = counting_absorb,
    .report = report,
    .free = counting_free,
    .merge_row = merge_row,
};

const struct analysis_kind depthcount_kind = {
    .shape = {"depthcount", columns, 2},
    .command = "ts-depthcount",
    .create = create_depthcount,
    .add = add,
    .absorb = counting_absorb,
    .report = report,
    .free = counting_free,
    .merge_row = merge_row,
};
