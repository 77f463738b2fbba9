/* A run's rows are held until its end, which gives their status and shows whether its open list
 * could be followed. A row tells how things stood once its visit's successors were queued, so it
 * is completed only when the next visit comes. */
#include "progress/progress_tables.h"

#include "analysis/stalls.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/table.h"
#include "figure/waiting_nodes.h"
#include "scan/method.h"
#include "tree/visits.h"

#include <stdlib.h>
#include <string.h>

/* Costs are negated if the search maximises, so that less is always better. */
struct progress_row {
    uint64_t position; /* among the run's visits */
    uint64_t iteration, visit, waiting;
    double seconds, f, best_h, incumbent, least_f;
    bool is_incumbent;
    bool is_removed; /* a filter took its visit away, so only its number and incumbent are known */
};

struct follower {
    struct tool *tool;
    struct input *input;
    struct progress_settings settings;
    bool has_noted[DOUBT_COUNT];

    struct waiting_nodes waiting;
    double sense;      /* -1 if the search maximises, else 1 */
    bool counts_goals; /* the run reports no solutions, so its goals stand for them */
    bool has_h, has_inner_nodes;
    bool iteration_begins; /* with the next event */
    double unfinished_f;   /* of the latest event, if its successors may be yet to come; or NaN */
    uint64_t visits;
    struct progress_row now;
    double old_incumbent; /* as it was when the latest visit began */
    bool is_open;         /* `now` is of a visit whose row is yet to be completed */
    uint64_t stride;      /* a power of two: the rows kept are those whose position is a multiple */
    struct progress_row *rows;
    size_t row_count, complete_rows, row_capacity;

    struct stall stall, *stalls;
    size_t stall_count, stall_capacity;
};

/* ---- Progress ---- */

static const tsb_column progress_columns[] = {
    {"run", TSB_TEXT}, {"iteration", TSB_INTEGER}, {"visit", TSB_INTEGER},  {"seconds", TSB_REAL},
    {"f", TSB_REAL},   {"best_h", TSB_REAL},       {"incumbent", TSB_REAL}, {"bound", TSB_REAL},
    {"gap", TSB_REAL}, {"waiting", TSB_INTEGER},   {"method", TSB_TEXT},    {"status", TSB_TEXT}};

static bool add_row(struct follower *follower, bool is_incumbent)
{
    if (!RESERVE_UNCLEARED(follower->rows, follower->row_capacity, follower->row_count + 1))
        return false;
    follower->now.is_incumbent = is_incumbent;
    follower->rows[follower->row_count++] = follower->now;
    return true;
}

static void thin_rows(struct follower *follower)
{
    size_t kept = 0, incomplete = follower->row_count - follower->complete_rows;
    follower->stride *= 2;
    for (size_t i = 0; i < follower->row_count; i++)
        if (follower->rows[i].is_incumbent || follower->rows[i].position % follower->stride == 0)
            follower->rows[kept++] = follower->rows[i];
    follower->row_count = kept;
    follower->complete_rows = kept - incomplete;
}

/* The row of a visit that found no incumbent. It goes before those of later, removed visits. */
static bool add_plain_row(struct follower *follower)
{
    if (!add_row(follower, false))
        return false;
    struct progress_row *first = &follower->rows[follower->complete_rows];
    memmove(first + 1, first, (follower->row_count - follower->complete_rows - 1) * sizeof *first);
    *first = (struct progress_row){.incumbent = follower->old_incumbent};
    return true;
}

/* Gives the latest visit a row for each incumbent that it found, or else one if that is due. */
static bool complete_rows(struct follower *follower, bool is_last)
{
    struct progress_row *now = &follower->now;
    if (!is_last && now->position / follower->stride >= follower->settings.rows - 1)
        thin_rows(follower);
    bool has_row = follower->row_count > follower->complete_rows &&
                   !follower->rows[follower->complete_rows].is_removed;
    if (!has_row && (is_last || now->position % follower->stride == 0) && !add_plain_row(follower))
        return false;
    now->waiting = follower->waiting.count;
    now->least_f = waiting_least_f(&follower->waiting);
    bool restarts = follower->iteration_begins && follower->waiting.kind.only_bounds;
    if ((is_last || restarts) && follower->unfinished_f < now->least_f)
        now->least_f = follower->unfinished_f;
    /* This also holds for the rows of the incumbents that this visit went on to beat. */
    if (follower->complete_rows + 1 < follower->row_count && now->incumbent < now->least_f)
        now->least_f = now->incumbent;
    for (; follower->complete_rows < follower->row_count; follower->complete_rows++) {
        struct progress_row *row = &follower->rows[follower->complete_rows], found = *row;
        if (found.is_removed)
            continue;
        *row = *now;
        row->incumbent = found.incumbent;
        row->is_incumbent = found.is_incumbent;
    }
    return true;
}

static bool take_solution(struct follower *follower, double cost)
{
    cost *= follower->sense;
    if (isnan(cost) || cost >= follower->now.incumbent)
        return true;
    follower->now.incumbent = cost;
    return add_row(follower, true);
}

/* A filter keeps a run's solutions, which must not be credited to an earlier visit that it kept. */
static bool take_reported_solution(struct follower *follower, const tsb_item *item)
{
    uint64_t visit = item->solution->visit;
    size_t count = follower->row_count;
    if (!take_solution(follower, item->solution->cost))
        return false;
    if (follower->row_count > count && item->run->filtered && follower->is_open &&
        visit != TSB_NO_VISIT && visit > follower->now.visit)
        follower->rows[count] = (struct progress_row){.visit = visit,
                                                      .seconds = NAN,
                                                      .f = NAN,
                                                      .best_h = NAN,
                                                      .incumbent = follower->now.incumbent,
                                                      .is_incumbent = true,
                                                      .is_removed = true};
    return true;
}

static bool close_visit(struct follower *follower)
{
    bool is_due = (follower->now.position & (follower->stride - 1)) == 0 ||
                  follower->row_count > follower->complete_rows;
    return !follower->is_open || !is_due || complete_rows(follower, false);
}

static bool take_visit(struct follower *follower, const tsb_item *item, size_t event)
{
    const tsb_batch *batch = item->batch;
    struct progress_row *now = &follower->now;
    double g = batch->g ? batch->g[event] : NAN, h = batch->h ? batch->h[event] : NAN;
    double f = follower->sense * (g + h);
    follower->old_incumbent = now->incumbent;
    now->position = follower->visits++;
    now->visit = batch->visit[event];
    now->seconds = batch->time ? batch->time[event] : NAN;
    if (f > now->f || isnan(now->f))
        now->f = f;
    if (h < now->best_h || isnan(now->best_h))
        now->best_h = h;
    follower->has_inner_nodes |= batch->outcome[event] == TSB_EXPANDED;
    return !follower->counts_goals || batch->outcome[event] != TSB_GOAL ||
           take_solution(follower, follower->waiting.kind.only_bounds ? h : g);
}

/* The f of the batch's last event, if its successors may be yet to come, and otherwise NaN. */
static double f_if_unfinished(const struct follower *follower, const tsb_batch *batch)
{
    size_t last = batch->count - 1;
    bool is_solver = follower->waiting.kind.only_bounds;
    if (!is_expansion(batch->outcome[last]) || (batch->outcome[last] == TSB_LEAF && !is_solver))
        return NAN;
    double f = batch->g && batch->h ? follower->sense * (batch->g[last] + batch->h[last]) : NAN;
    /* A solver's node that has no bound yet may hide any solution. */
    return isnan(f) && is_solver ? -INFINITY : f;
}

static bool take_events(struct follower *follower, const tsb_item *item)
{
    const tsb_batch *batch = item->batch;
    struct progress_row *now = &follower->now;
    if (follower->iteration_begins) {
        if (!close_visit(follower))
            return false;
        follower->iteration_begins = follower->is_open = false;
        waiting_begin_iteration(&follower->waiting);
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (tsb_is_visit(batch->outcome[i])) {
            if (!close_visit(follower))
                return false;
            if (!follower->is_open) {
                now->iteration = item->iteration->index;
                now->f = now->best_h = NAN;
                follower->is_open = true;
            }
            if (!take_visit(follower, item, i))
                return false;
        }
        if (waiting_is_tracked(&follower->waiting) && !waiting_take(&follower->waiting, batch, i))
            return false;
    }
    follower->unfinished_f = batch->count ? f_if_unfinished(follower, batch) : NAN;
    return true;
}

/* Says once for each cause why the open list is not known, and returns whether it is. */
static bool judge_waiting(struct follower *follower, const tsb_run *run)
{
    static const char *const causes[DOUBT_COUNT] = {
        [DOUBT_NO_COSTS] = "queues nodes without g or h, so bound and gap are NA while they wait; "
                           "record both",
        [DOUBT_MAY_DROP] = "may have rejected cheaper paths, so bound and gap are NA; record each "
                           "event's state (ts-solve --record generated,states)",
        [DOUBT_NO_STATES] = "does not say which paths lead to one state, so bound, gap and waiting "
                            "are NA; record each event's state (ts-solve --record "
                            "generated,states)",
        [DOUBT_NEVER_QUEUED] = "has nodes that no event queued, so bound, gap and waiting are NA; "
                               "record every node as it is queued (ts-solve --record "
                               "generated,states)",
        [DOUBT_FILTERED] = "may have lost queued nodes to a filter, so bound, gap and waiting are "
                           "NA; give the whole run",
        [DOUBT_NO_QUEUE] = "is of a search that keeps no queue, so bound, gap and waiting are NA"};
    struct waiting_nodes *waiting = &follower->waiting;
    if (waiting_is_tracked(waiting) && !waiting->has_queued &&
        (follower->has_inner_nodes || !follower->visits))
        waiting->doubt = DOUBT_NEVER_QUEUED;
    if (waiting->doubt && !follower->has_noted[waiting->doubt])
        notice("run %s %s", run->label, causes[waiting->doubt]);
    follower->has_noted[waiting->doubt] = true;
    return waiting_is_tracked(waiting);
}

static bool write_rows(struct follower *follower, const tsb_run *run, const char *status)
{
    bool has_visits = follower->visits > 0;
    if ((follower->is_open || follower->row_count > follower->complete_rows) &&
        !complete_rows(follower, true))
        return false;
    bool knows_waiting = judge_waiting(follower, run);
    bool knows_bound = knows_waiting && follower->waiting.doubt != DOUBT_MAY_DROP;
    for (size_t i = 0; i < follower->row_count; i++) {
        const struct progress_row *row = &follower->rows[i];
        /* No node that is worse than the incumbent can matter. */
        double bound = !knows_bound || row->is_removed ? NAN
                       : row->incumbent < row->least_f ? row->incumbent
                       : isinf(row->least_f)           ? NAN
                                                       : row->least_f;
        double gap = bound == row->incumbent ? 0 : (row->incumbent - bound) / fabs(row->incumbent);
        const tsb_value cells[COUNT_OF(progress_columns)] = {
            text_value(run->label),
            row->is_removed ? missing_value() : count_value(row->iteration),
            has_visits ? count_value(row->visit) : missing_value(),
            real_value(row->seconds),
            real_value(follower->sense * row->f),
            real_value(follower->has_h ? row->best_h : NAN),
            real_value(follower->sense * row->incumbent),
            real_value(follower->sense * bound),
            real_value(gap),
            knows_waiting && !row->is_removed ? count_value(row->waiting) : missing_value(),
            text_value(input_method(follower->input)),
            text_value(status)};
        if (!table_row(follower->tool, cells))
            return false;
    }
    return true;
}

static bool begin_progress(struct follower *follower, const tsb_item *item)
{
    if (!input_counts_goals(follower->input, item, &follower->counts_goals))
        return false;
    unsigned select = waiting_begin_run(&follower->waiting, item);
    input_select(follower->input, select | TSB_OUTCOME | TSB_VISIT | TSB_G | TSB_H | TSB_TIME);
    follower->sense = follower->waiting.kind.maximises ? -1 : 1;
    follower->now =
        (struct progress_row){.seconds = NAN, .f = NAN, .best_h = NAN, .incumbent = NAN};
    follower->stride = 1;
    follower->visits = follower->row_count = follower->complete_rows = 0;
    follower->is_open = follower->has_inner_nodes = false;
    return true;
}

static bool take_progress(struct follower *follower, const tsb_item *item)
{
    /* Only a run that was stopped can end before its last visit's successors are queued. */
    if (item->type == TSB_ITEM_RUN ||
        (item->type == TSB_ITEM_RESULT && item->result->ending != TSB_LIMIT &&
         item->result->ending != TSB_INTERRUPTED))
        follower->unfinished_f = NAN;
    follower->iteration_begins |= item->type == TSB_ITEM_ITERATION;
    return item->type == TSB_ITEM_RUN        ? begin_progress(follower, item)
           : item->type == TSB_ITEM_EVENTS   ? take_events(follower, item)
           : item->type == TSB_ITEM_SOLUTION ? take_reported_solution(follower, item)
                                             : true;
}

/* ---- Stalls ---- */

static const tsb_column stall_columns[] = {
    {"run", TSB_TEXT},    {"first_visit", TSB_INTEGER}, {"visits", TSB_INTEGER}, {"h", TSB_REAL},
    {"peak_h", TSB_REAL}, {"method", TSB_TEXT},         {"status", TSB_TEXT}};

static bool end_stall(struct follower *follower)
{
    if (follower->stall.visits == 0)
        return true;
    if (!RESERVE(follower->stalls, follower->stall_capacity, follower->stall_count + 1))
        return false;
    follower->stalls[follower->stall_count++] = follower->stall;
    follower->stall.visits = 0;
    return true;
}

static bool take_stalls(struct follower *follower, const tsb_item *item)
{
    if (item->type != TSB_ITEM_EVENTS || !follower->has_h)
        return item->type == TSB_ITEM_SOLUTION || end_stall(follower);
    const tsb_batch *batch = item->batch;
    for (size_t i = 0; i < batch->count; i++) {
        if (stall_ends_before(&follower->stall, batch->h[i]) && !end_stall(follower))
            return false;
        stall_add(&follower->stall, batch->visit[i], batch->h[i]);
    }
    return true;
}

static bool write_stalls(struct follower *follower, const tsb_run *run, const char *status)
{
    if (!follower->has_h)
        notice("run %s has no h, and so no stalls; record h at each visit", run->label);
    for (size_t i = 0; i < follower->stall_count; i++) {
        const struct stall *stall = &follower->stalls[i];
        const tsb_value cells[COUNT_OF(stall_columns)] = {
            text_value(run->label),     count_value(stall->first_visit),
            count_value(stall->visits), real_value(stall->h),
            real_value(stall->peak_h),  text_value(input_method(follower->input)),
            text_value(status)};
        if (!table_row(follower->tool, cells))
            return false;
    }
    follower->stall_count = 0;
    return true;
}

/* ---- The pass over the input ---- */

static bool follow(struct follower *follower)
{
    static const tsb_table tables[] = {
        {.name = "progress", progress_columns, COUNT_OF(progress_columns)},
        {.name = "stalls", stall_columns, COUNT_OF(stall_columns)}};
    bool stalls = follower->settings.stalls, begun = false;
    for (tsb_item item; input_next(follower->input, &item);) {
        if (item.type == TSB_ITEM_END)
            return begun || table_begin(follower->tool, &tables[stalls], item.commands);
        if (item.type == TSB_ITEM_RUN) {
            follower->has_h = item.run->columns & TSB_H && !search_kind_of(item.run).only_bounds;
            if (!(begun = table_begin(follower->tool, &tables[stalls], item.commands)))
                return false;
        }
        if (!(stalls ? take_stalls : take_progress)(follower, &item))
            return false;
        if (item.type != TSB_ITEM_RESULT)
            continue;
        struct run_status status = status_of_run(item.run, item.result);
        char text[STATUS_ROOM];
        if (!(stalls ? write_stalls : write_rows)(follower, item.run, status_text(&status, text)))
            return false;
    }
    return false;
}

bool write_progress(struct tool *tool, struct progress_settings settings)
{
    struct follower follower = {tool, .settings = settings};
    follower.input =
        input_open(tool, (struct input_request){ACCEPT_TRACES, .select = TSB_VISIT | TSB_H,
                                                .needs_visits = true, .notes_filtered = true});
    bool done = follower.input && follow(&follower);
    input_close(follower.input);
    waiting_free(&follower.waiting);
    free(follower.rows);
    free(follower.stalls);
    return done;
}
