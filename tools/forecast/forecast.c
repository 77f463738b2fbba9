#include "forecast/forecast.h"

#include "analysis/forecast/backtrack.h"
#include "analysis/forecast/growth.h"
#include "analysis/forecast/open_tree.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/table.h"
#include "scan/history.h"
#include "scan/method.h"
#include "scan/search_kind.h"

#include <stdlib.h>

static const tsb_column columns[] = {
    {"run", TSB_TEXT},    {"iteration", TSB_INTEGER}, {"visit", TSB_INTEGER}, {"done", TSB_REAL},
    {"total", TSB_REAL},  {"low", TSB_REAL},          {"high", TSB_REAL},     {"next", TSB_REAL},
    {"method", TSB_TEXT}, {"status", TSB_TEXT}};
static const tsb_table table = {"forecast", columns, COUNT_OF(columns), {0}};

/* Why there is no estimate. */
enum obstacle {
    NO_OBSTACLE,
    WANDERS,
    STOPS_AT_GOAL,
    CLOSES_STATES_FOR_GOOD,
    SLICED,
    UNRECORDED,
    UNQUEUED,
    UNPRUNED,
    TOO_EARLY
};

static const char *const explanations[] = {
    [WANDERS] = "a local or real-time search has no tree to finish",
    [STOPS_AT_GOAL] = "a best-first or breadth-first search ends at a goal, and nothing before "
                      "that shows how far off it is",
    [CLOSES_STATES_FOR_GOOD] = "with a closed set, the finished subtrees are no guide to the rest",
    [SLICED] = "a filter has removed earlier events of the iteration; use the whole trace",
    [UNRECORDED] = "its visits were not recorded, and two iterations have not yet shown a growth",
    [UNQUEUED] = "its order is not depth-first; if it is branch and bound, record each node's "
                 "parent and bound, and when it is queued",
    [UNPRUNED] = "its order is not depth-first, and no solution or cutoff has yet shown it to be "
                 "branch and bound",
    [TOO_EARLY] = "no subtree has been finished yet",
};

struct forecast_row {
    uint64_t iteration, visit, made;
    struct size_estimate size;
    double next;
    enum obstacle obstacle;
};

/* What is known of the current iteration. */
struct iteration_so_far {
    tsb_iteration header;
    uint64_t made;
    bool by_growth;
    bool lacks_root;
    bool has_queued, has_pruned;
    /* As they were at the latest visit, since what has come after it must not count. */
    struct {
        bool has_queued, has_pruned;
        struct open_sums sums;
    } at_visit;
};

struct run_so_far {
    const tsb_run *header;
    struct search_kind kind;
    enum obstacle obstacle; /* that holds throughout */
    bool is_numbered;       /* its visits may have gaps, so they cannot be counted by number */
    uint64_t visits, last_visit;
    uint64_t row_due; /* after this many visits; it is written once another has come */
    struct iteration_so_far iteration;
    struct forecast_row ended; /* at the last visit of the earlier iterations */
    struct growth growth;
    bool has_shrunk; /* some iteration was no larger than the one before it */
};

struct forecaster {
    struct tool *tool;
    struct input *input;
    uint64_t every;
    unsigned explained; /* a bit for each obstacle that has had its notice */
    bool has_new_rows;
    struct run_so_far run;
    struct open_tree open_tree;
    struct backtrack backtrack;
};

/* ---- Rows ---- */

static enum obstacle estimate_iteration(const struct forecaster *forecaster,
                                        struct size_estimate *size)
{
    const struct run_so_far *run = &forecaster->run;
    const struct iteration_so_far *iteration = &run->iteration;
    if (run->obstacle || iteration->lacks_root)
        return run->obstacle ? run->obstacle : SLICED;
    if (iteration->by_growth)
        *size = growth_estimate(&run->growth, iteration->made);
    else if (run->header->totals_only)
        return UNRECORDED;
    else if (iteration->at_visit.has_queued && iteration->at_visit.has_pruned)
        *size = open_tree_estimate(&iteration->at_visit.sums);
    else if (forecaster->backtrack.out_of_order)
        return iteration->at_visit.has_queued ? UNPRUNED : UNQUEUED;
    else if (run->header->search == TSB_SEARCH_GRAPH)
        return CLOSES_STATES_FOR_GOOD;
    else
        *size = backtrack_estimate(&forecaster->backtrack, iteration->made);
    return isnan(size->total) ? TOO_EARLY : NO_OBSTACLE;
}

static struct forecast_row latest_row(const struct forecaster *forecaster)
{
    const struct run_so_far *run = &forecaster->run;
    if (run->iteration.made == 0)
        return run->ended;
    struct forecast_row row = {run->iteration.header.index, run->last_visit, run->iteration.made,
                               .size = no_estimate()};
    row.obstacle = estimate_iteration(forecaster, &row.size);
    row.next = growth_next(&run->growth, row.size.total);
    return row;
}

/* `result` is NULL while the run goes on. */
static bool write_row(struct forecaster *forecaster, const tsb_result *result)
{
    const tsb_run *run = forecaster->run.header;
    struct forecast_row row = latest_row(forecaster);
    if (row.obstacle && !(forecaster->explained & 1U << row.obstacle))
        notice("%s: run %s: the forecast is NA, because %s", input_name(forecaster->input),
               run->label, explanations[row.obstacle]);
    forecaster->explained |= 1U << row.obstacle;
    forecaster->has_new_rows = true;

    char text[STATUS_ROOM];
    struct run_status status = status_of_run(run, result);
    double total = round(row.size.total);
    const tsb_value values[] = {text_value(run->label),
                                count_value(row.iteration),
                                count_value(row.visit),
                                real_value((double)row.made / total),
                                real_value(total),
                                real_value(round(row.size.low)),
                                real_value(round(row.size.high)),
                                real_value(round(row.next)),
                                text_value(input_method(forecaster->input)),
                                text_value(status_text(&status, text))};
    return table_row(forecaster->tool, values);
}

/* By default 10, 20, ..., 100, 200, ...: nine rows for each power of ten. */
static uint64_t row_after(const struct forecaster *forecaster, uint64_t visits)
{
    uint64_t step = 10;
    while (step <= visits / 10)
        step *= 10;
    return visits + (forecaster->every ? forecaster->every : step);
}

/* Call it when another visit is known to follow, so that the last is left for the result. */
static bool write_row_if_due(struct forecaster *forecaster)
{
    struct run_so_far *run = &forecaster->run;
    if (run->visits < run->row_due)
        return true;
    run->row_due = row_after(forecaster, run->visits);
    return write_row(forecaster, NULL);
}

/* ---- Visits ---- */

/* Whether the estimate needs more of the visits than their number. */
static bool needs_tree(const struct run_so_far *run)
{
    return !run->obstacle && !run->iteration.by_growth;
}

static bool needs_decoding(const struct run_so_far *run)
{
    return run->is_numbered || (needs_tree(run) && !run->header->totals_only);
}

/* Our own depth-first searches visit each node as they generate it. */
static bool may_queue(const struct run_so_far *run)
{
    return run->header->columns & TSB_PARENT && run->kind.order != ORDER_DEPTH_FIRST;
}

static unsigned selection_for(const struct run_so_far *run)
{
    if (!needs_decoding(run))
        return TSB_BLOCKS | TSB_AS_OPENED;
    return TSB_BLOCKS | TSB_AS_OPENED | TSB_DEPTH | TSB_OUTCOME |
           (run->is_numbered ? TSB_VISIT : 0U) |
           (needs_tree(run) ? run->header->columns & TSB_PARENT : 0U) |
           (needs_tree(run) && may_queue(run) ? TSB_G | TSB_H | TSB_ALL_EVENTS : 0U);
}

/* Counts the visits below a number without decoding them, if nothing else is wanted of them. */
static bool pass_visits(struct forecaster *forecaster, uint64_t end)
{
    struct run_so_far *run = &forecaster->run;
    while (!needs_decoding(run) && run->visits < end) {
        if (!write_row_if_due(forecaster))
            return false;
        uint64_t reached = run->row_due < end ? run->row_due : end;
        run->iteration.made += reached - run->visits;
        run->visits = reached;
        run->last_visit = reached - 1;
    }
    return true;
}

static bool add_to_open_tree(struct forecaster *forecaster, const tsb_batch *batch, size_t i,
                             uint64_t visit)
{
    struct iteration_so_far *iteration = &forecaster->run.iteration;
    unsigned outcome = batch->outcome[i];
    double f =
        batch->g || batch->h ? (batch->g ? batch->g[i] : 0) + (batch->h ? batch->h[i] : 0) : NAN;
    iteration->has_queued |= outcome == TSB_QUEUED;
    iteration->has_pruned |= outcome == TSB_CUTOFF || forecaster->open_tree.incumbent < INFINITY;
    if (!open_tree_add(&forecaster->open_tree, visit, batch->parent[i], outcome, f))
        return false;
    if (tsb_is_visit(outcome)) {
        iteration->at_visit.has_queued = iteration->has_queued;
        iteration->at_visit.has_pruned = iteration->has_pruned;
        iteration->at_visit.sums = forecaster->open_tree.sums;
    }
    return true;
}

static bool add_events(struct forecaster *forecaster, const tsb_batch *batch)
{
    struct run_so_far *run = &forecaster->run;
    bool has_tree = needs_tree(run), has_queue = has_tree && may_queue(run);
    for (size_t i = 0; i < batch->count; i++) {
        uint64_t visit = batch->visit ? batch->visit[i] : run->visits;
        if (tsb_is_visit(batch->outcome[i])) {
            if (!write_row_if_due(forecaster))
                return false;
            if (run->iteration.made++ == 0)
                run->iteration.lacks_root = run->header->filtered && batch->depth[i] > 0;
            run->visits++;
            run->last_visit = visit;
            if (has_tree)
                backtrack_add(&forecaster->backtrack, visit,
                              batch->parent ? batch->parent[i] : TSB_NO_VISIT, batch->depth[i],
                              batch->outcome[i]);
        }
        /* A search that queues nodes has done so by its second visit. */
        has_queue &= run->iteration.has_queued || run->iteration.made < 2;
        if (has_queue && !add_to_open_tree(forecaster, batch, i, visit))
            return false;
    }
    return true;
}

/* ---- Runs and iterations ---- */

/* Whether the next iteration repeats the last and goes further, as a restart does not. */
static bool deepens(const struct run_so_far *run, const tsb_iteration *next)
{
    const struct iteration_so_far *last = &run->iteration;
    if (last->made == 0 || last->lacks_root || next->index != last->header.index + 1)
        return false;
    if (!isnan(next->threshold) && !isnan(last->header.threshold))
        return next->threshold > last->header.threshold;
    return run->kind.is_recognised ? run->kind.deepens || run->kind.limited_depth
                                   : !run->has_shrunk && !last->has_queued;
}

static bool begin_iteration(struct forecaster *forecaster, const tsb_iteration *next)
{
    struct run_so_far *run = &forecaster->run;
    if (!pass_visits(forecaster, next->first_visit))
        return false;
    run->ended = latest_row(forecaster);
    double size = (double)run->iteration.made;
    run->has_shrunk |= size > 0 && size <= run->growth.size;
    if (deepens(run, next))
        growth_add(&run->growth, size);
    else
        run->growth = (struct growth){0};
    run->iteration = (struct iteration_so_far){*next, .by_growth = growth_is_known(&run->growth)};
    bool is_branch_and_bound = run->kind.claim == CLAIM_OPTIMAL && !run->kind.deepens;
    backtrack_begin(&forecaster->backtrack, is_branch_and_bound);
    open_tree_begin(&forecaster->open_tree, forecaster->open_tree.incumbent);
    return true;
}

static enum obstacle obstacle_in(const tsb_item *item, struct search_kind kind)
{
    const tsb_run *run = item->run;
    if (run->search == TSB_SEARCH_LOCAL || run->search == TSB_SEARCH_LEARNING)
        return WANDERS;
    if (kind.order == ORDER_OPEN_LIST)
        return STOPS_AT_GOAL;
    unsigned cuts = slice_of(run->filtered, item->commands).cuts;
    return cuts & ~(unsigned)(CUT_VISITS | CUT_ITERATIONS) ? SLICED : NO_OBSTACLE;
}

static bool begin_run(struct forecaster *forecaster, const tsb_item *item)
{
    const tsb_run *header = item->run;
    struct search_kind kind = search_kind_of(header);
    forecaster->run = (struct run_so_far){
        .header = header,
        .kind = kind,
        .obstacle = obstacle_in(item, kind),
        .is_numbered = !header->totals_only && (header->filtered || header->columns & TSB_VISIT),
        .row_due = row_after(forecaster, 0),
    };
    open_tree_begin(&forecaster->open_tree, INFINITY);
    return (forecaster->run.obstacle || input_require_depths(forecaster->input, header)) &&
           table_begin(forecaster->tool, &table, item->commands);
}

static bool take_item(struct forecaster *forecaster, const tsb_item *item)
{
    struct run_so_far *run = &forecaster->run;
    switch (item->type) {
    case TSB_ITEM_RUN:
        return begin_run(forecaster, item);
    case TSB_ITEM_ITERATION:
        return begin_iteration(forecaster, item->iteration);
    case TSB_ITEM_BLOCK:
        input_select(forecaster->input, selection_for(run));
        return pass_visits(forecaster, item->block->last_visit);
    case TSB_ITEM_EVENTS:
        return add_events(forecaster, item->batch);
    case TSB_ITEM_SOLUTION:
        open_tree_improve(&forecaster->open_tree, item->solution->cost);
        return true;
    case TSB_ITEM_RESULT:
        return pass_visits(forecaster, item->result->visits) &&
               (run->visits == 0 || write_row(forecaster, item->result));
    case TSB_ITEM_END:
        return run->header || table_begin(forecaster->tool, &table, NULL);
    default:
        return true;
    }
}

bool forecast(struct tool *tool, uint64_t every)
{
    struct forecaster *forecaster = allocate(1, sizeof *forecaster);
    if (!forecaster)
        return false;
    forecaster->tool = tool;
    forecaster->every = every;
    forecaster->input =
        input_open(tool, (struct input_request){ACCEPT_TRACES, TSB_BLOCKS | TSB_AS_OPENED,
                                                .needs_visits = true, .takes_totals = true,
                                                .notes_filtered = true});
    bool done = forecaster->input != NULL;
    for (tsb_item item = {.type = TSB_ITEM_STREAM}; done && item.type != TSB_ITEM_END;) {
        /* The next item may be long in coming, so rows do not wait for it. */
        done = input_next(forecaster->input, &item) && take_item(forecaster, &item) &&
               (!forecaster->has_new_rows || output_flush(tool));
        forecaster->has_new_rows = false;
    }
    input_close(forecaster->input);
    open_tree_free(&forecaster->open_tree);
    free(forecaster);
    return done;
}
