/* A run is kept in one of three ways. Whole iterations are copied block by block, a path is fetched
 * by seeking to its visits, and otherwise the blocks that may hold something are decoded. What must
 * be known at a run's start, but shows only at its end, comes from the reader's outline. */
#include "filter/filter.h"

#include "cli/input.h"
#include "cli/output.h"
#include "filter/event_filter.h"
#include "scan/history.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ALL_BUT_COLUMNS = TSB_EVERYTHING & ~TSB_ALL_COLUMNS };

struct filter {
    struct tool *tool;
    const struct criteria *criteria;
    struct event_filter *events;
    struct input *input;
    tsb_writer *writer;
    uint64_t runs_read, runs_kept;
    bool kept_an_event;

    /* Of the current run. */
    bool in_run, is_marked_filtered;
    struct bounds iterations;
    unsigned columns;
    unsigned selection; /* besides columns */
    size_t actions_named;
    tsb_solution missing_solution; /* that the output must report, though the input does not */
    struct visit_path path, ancestors;
    uint64_t path_iteration; /* the rest of the path lies in this iteration, or later */
    bool copies_blocks;
    enum need copy_need; /* of a block that is copied */
    enum need need;      /* of the current block */
};

/* ---- The start of a run ---- */

static bool check_run(const struct filter *filter, const tsb_run *run)
{
    const struct criteria *criteria = filter->criteria;
    const char *fault = NULL;
    if (run->totals_only && (picks_iterations(criteria) || picks_events(criteria)))
        fault = "it holds totals only; make it again without --record none";
    else if (criteria->state && !(run->columns & TSB_STATE))
        fault = "it has no states to match; make it with ts-solve --record states";
    if (fault)
        return fail("%s: run %s: %s", input_name(filter->input), run->label, fault);
    bool needs_tree = criteria->depths.given || criteria->subtree.given || picks_path(criteria);
    return !needs_tree || input_require_depths(filter->input, run);
}

/* The run's answer. A writer takes a run's cost from its last solution, so one that damage took
 * must be written again, or an earlier and worse one would pass for the answer. */
static tsb_solution last_solution(struct filter *filter, const tsb_outline *outline)
{
    tsb_solution last = outline->solution ? *outline->solution : NO_SOLUTION;
    double cost = outline->damaged && outline->result ? outline->result->cost : NAN;
    if (isnan(cost) || cost == last.cost)
        return last;
    return filter->missing_solution = (tsb_solution){.cost = cost, .visit = TSB_NO_VISIT};
}

/* `needed` names the visit for the notice that there is none. */
static bool trace_path(const struct filter *filter, const tsb_run *run, uint64_t visit,
                       const char *needed, struct visit_path *path)
{
    if (!input_check(filter->input, find_path(input_reader(filter->input), run, visit, path)))
        return false;
    if (!path->count)
        notice("run %s has no %s, so none of its visits are kept", run->label, needed);
    else if (!path->reaches_root)
        notice("run %s lacks the parent of visit %" PRIu64 ", so its path starts there, not at the "
               "root",
               run->label, path->first_known);
    return true;
}

static bool choose_path(struct filter *filter, const tsb_run *run, const char *commands,
                        const tsb_solution reported)
{
    const struct criteria *criteria = filter->criteria;
    struct visit_path *path = &filter->path;
    struct visit_path *ancestors = criteria->solution_path ? &filter->ancestors : path;
    filter->path_iteration = 0;
    if (criteria->ancestors.given &&
        !trace_path(filter, run, criteria->ancestors.visit, "such visit", ancestors))
        return false;
    if (!criteria->solution_path)
        return true;
    tsb_solution found = {.cost = reported.cost, .visit = reported.visit};
    bool is_unsolved = isnan(found.cost) && is_own_search(commands);
    if (!(is_unsolved ||
          input_check(filter->input, find_solution(input_reader(filter->input), run, &found))) ||
        !trace_path(filter, run, found.visit, "visit that is a solution", path))
        return false;
    /* Nothing is inferred from a filtered run, so the output must say what was inferred here. */
    if (path->count && found.visit != reported.visit && !reported.count)
        filter->missing_solution = found;
    if (criteria->ancestors.given) {
        size_t shared = 0;
        while (shared < path->count && shared < ancestors->count &&
               path->visits[shared] == ancestors->visits[shared])
            shared++;
        path->count = shared;
    }
    return true;
}

/* Learns what the criteria need of the run's end. `run` becomes the description to write. */
static bool look_ahead(struct filter *filter, const tsb_item *item, tsb_run *run)
{
    const struct criteria *criteria = filter->criteria;
    const tsb_outline *outline = &(tsb_outline){0};
    if ((criteria->last_iteration || picks_path(criteria) || criteria->salvage ||
         item->run->extras_change) &&
        !(outline = input_outline(filter->input)))
        return false;
    *run = *item->run;
    if (outline->damaged) {
        run->columns |= TSB_VISIT | TSB_PARENT;
        run->filtered = true;
    }
    filter->iterations = criteria->iterations;
    if (criteria->last_iteration)
        filter->iterations =
            (struct bounds){true, outline->last_iteration, outline->last_iteration};
    filter->missing_solution = NO_SOLUTION;
    const tsb_solution reported = last_solution(filter, outline);
    return !picks_path(criteria) || choose_path(filter, run, item->commands, reported);
}

static void plan_reading(struct filter *filter, const char *commands)
{
    const struct criteria *criteria = filter->criteria;
    const bool states_parents = filter->columns & TSB_PARENT;
    const bool seeks = tsb_can_seek(input_reader(filter->input));
    /* A run that states its parents may have them in an iteration that is left out. Salvage
     * decodes everything, so that what it writes is known to be whole. */
    filter->copies_blocks = !criteria->salvage && !picks_events(criteria) &&
                            !(states_parents && filter->iterations.first > 0);
    /* A block whose values come later must be decoded, with its parents. ts-solve writes none. */
    filter->copy_need = find_command(commands, "ts-solve") ? NEED_NOTHING : NEED_PARENTS;
    filter->selection =
        ALL_BUT_COLUMNS | (seeks ? TSB_SEEK : 0U) | (picks_path(criteria) ? 0U : TSB_BLOCKS);
    input_select(filter->input, filter->selection);
}

static bool begin_run(struct filter *filter, const tsb_item *item)
{
    const struct criteria *criteria = filter->criteria;
    filter->in_run = wants_run(criteria, item->run, ++filter->runs_read);
    if (!filter->in_run) {
        input_select(filter->input, TSB_ASSETS | TSB_SEEK);
        return true;
    }
    filter->runs_kept++;
    tsb_run run;
    if (!check_run(filter, item->run) || !look_ahead(filter, item, &run))
        return false;
    if (!event_filter_begin_run(filter->events, &run, &filter->path))
        return fail_in("%s: run %s", input_name(filter->input), run.label);
    if (event_filter_reads_tree(filter->events) && !input_require_depths(filter->input, &run))
        return false;
    /* Within whole iterations, parents that were implied still are. */
    if (picks_events(criteria))
        run.columns |= TSB_PARENT;
    if (picks_events(criteria) || picks_iterations(criteria)) {
        run.columns |= TSB_VISIT;
        run.filtered = true;
    }
    filter->is_marked_filtered = run.filtered && run.columns & TSB_VISIT;
    filter->columns = run.columns;
    filter->actions_named = run.actions.count;
    plan_reading(filter, item->commands);
    return output_provenance(filter->tool, item->commands) &&
           output_check(filter->tool, tsb_begin_run(filter->writer, &run));
}

/* ---- Its events ---- */

static bool is_in_wanted_iteration(const struct filter *filter, const tsb_item *item)
{
    return within(filter->iterations, item->iteration->index);
}

static bool copy_events(struct filter *filter, const tsb_item *item, const tsb_batch *batch)
{
    const tsb_batch *kept = event_filter_batch(filter->events, item, batch);
    if (!kept || !kept->count || !is_in_wanted_iteration(filter, item))
        return kept != NULL;
    filter->kept_an_event = true;
    return output_check(filter->tool, tsb_write_batch(filter->writer, kept));
}

/* Copies the part of the path that lies in the iteration that has just begun. */
static bool copy_path(struct filter *filter, const tsb_item *item)
{
    tsb_reader *reader = input_reader(filter->input);
    const uint64_t iteration = item->iteration->index;
    input_select(filter->input, filter->columns & ~(unsigned)TSB_PARENT);
    for (uint64_t visit; filter->path_iteration <= iteration &&
                         (visit = event_filter_next_on_path(filter->events)) != TSB_NO_VISIT;) {
        const tsb_batch *batch;
        tsb_seek(reader, visit);
        if (!input_check(filter->input, tsb_read_events(reader, &batch, &filter->path_iteration)))
            return false;
        if (!batch)
            break;
        if (filter->path_iteration <= iteration && !copy_events(filter, item, batch))
            return false;
    }
    input_select(filter->input, filter->selection);
    return true;
}

static bool copy_block(struct filter *filter, const tsb_item *item)
{
    filter->kept_an_event = true;
    if (!input_check(filter->input, tsb_load_block(input_reader(filter->input))))
        return false;
    tsb_status status = tsb_copy_block(filter->writer, item->block);
    if (status == TSB_ERR_CORRUPT || status == TSB_ERR_LIMIT)
        return fail("%s: byte %" PRIu64 ": %s", input_name(filter->input), item->offset,
                    tsb_writer_error(filter->writer));
    return output_check(filter->tool, status);
}

static bool begin_block(struct filter *filter, const tsb_item *item)
{
    const struct bounds iterations = filter->iterations;
    const bool wanted = is_in_wanted_iteration(filter, item);
    const bool is_copied = wanted && filter->copies_blocks && !item->block->incomplete;
    if (iterations.given && item->iteration->index > iterations.last)
        filter->need = NEED_NOTHING;
    else
        filter->need =
            is_copied ? filter->copy_need : event_filter_need(filter->events, item->block, wanted);
    /* A reader that seeks goes back for the parents that it lacks. */
    if (filter->need == NEED_PARENTS &&
        (filter->selection & TSB_SEEK || !(filter->columns & TSB_PARENT)))
        filter->need = NEED_NOTHING;
    const unsigned columns[] = {[NEED_PARENTS] = TSB_PARENT, [NEED_EVENTS] = filter->columns};
    input_select(filter->input, filter->selection | columns[filter->need]);
    return !is_copied || copy_block(filter, item);
}

static bool end_run(struct filter *filter, const tsb_result *result)
{
    const tsb_solution *missing = &filter->missing_solution;
    filter->in_run = false;
    input_select(filter->input, TSB_ASSETS);
    if (missing->visit != TSB_NO_VISIT || !isnan(missing->cost))
        tsb_write_solution(filter->writer, missing);
    return output_check(filter->tool, tsb_end_run(filter->writer, result));
}

static bool copy_run_item(struct filter *filter, const tsb_item *item)
{
    tsb_writer *writer = filter->writer;
    /* A writer's failure sticks, so the check of the next call covers these. */
    while (filter->actions_named < item->run->actions.count)
        tsb_name_action(writer, item->run->actions.items[filter->actions_named++]);
    switch (item->type) {
    case TSB_ITEM_ITERATION:
        return (!is_in_wanted_iteration(filter, item) ||
                output_check(filter->tool, tsb_begin_iteration(writer, item->iteration))) &&
               (!picks_path(filter->criteria) || copy_path(filter, item));
    case TSB_ITEM_BLOCK:
        return begin_block(filter, item);
    case TSB_ITEM_EVENTS:
        return filter->need == NEED_PARENTS || copy_events(filter, item, item->batch);
    case TSB_ITEM_SOLUTION:
        return output_check(filter->tool, tsb_write_solution(writer, item->solution));
    case TSB_ITEM_RESULT:
        return end_run(filter, item->result);
    default:
        return true;
    }
}

/* ---- The whole input ---- */

/* The outline misses a record that is malformed although its checksums hold. By then the run may
 * have been written as a whole one. */
static bool report_damage(const struct filter *filter, const tsb_item *item)
{
    if (filter->in_run && !filter->is_marked_filtered)
        return fail("%s: %s; add --visits 0: to salvage past a record that was written wrongly",
                    input_name(filter->input), item->damage);
    notice("%s: %s", input_name(filter->input), item->damage);
    return true;
}

static bool copy_item(struct filter *filter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN)
        return begin_run(filter, item);
    if (item->type == TSB_ITEM_DAMAGE)
        return report_damage(filter, item);
    return !filter->in_run || copy_run_item(filter, item);
}

static bool check_something_matched(const struct filter *filter)
{
    const struct criteria *criteria = filter->criteria;
    if (!filter->runs_kept && criteria->label)
        return fail("no run is labelled '%s'; ts-stat lists the labels, and --run-number picks "
                    "runs by position",
                    criteria->label);
    if (!filter->runs_kept && criteria->run_numbers.given)
        return fail("no run has that number; the input holds %zu, numbered from 1",
                    (size_t)filter->runs_read);
    if (filter->runs_kept && !filter->kept_an_event && !picks_path(criteria) &&
        (picks_events(criteria) || picks_iterations(criteria)))
        notice("no visit matched; visits and iterations are numbered from 0");
    return true;
}

static bool copy_input(struct filter *filter)
{
    filter->events = event_filter_new(filter->criteria);
    filter->writer = filter->events ? output_writer(filter->tool) : NULL;
    tsb_item item;
    while (filter->writer && input_next(filter->input, &item) && copy_item(filter, &item))
        if (item.type == TSB_ITEM_END)
            return check_something_matched(filter);
    return false;
}

bool filter_traces(struct tool *tool, const struct criteria *criteria)
{
    struct filter filter = {.tool = tool, .criteria = criteria};
    filter.input = input_open(
        tool, (struct input_request){ACCEPT_TRACES, TSB_ASSETS, .salvage = criteria->salvage});
    bool done = filter.input && copy_input(&filter);
    input_close(filter.input);
    event_filter_free(filter.events);
    free(filter.path.visits);
    free(filter.ancestors.visits);
    return done;
}
