#include "filter/filter.h"

#include "cli/output.h"
#include "filter/event_filter.h"
#include "filter/prepass.h"

#include <inttypes.h>

enum { ALL_BUT_COLUMNS = (TSB_EVERYTHING & ~TSB_ALL_COLUMNS) | TSB_BLOCKS };

struct filter {
    struct tool *tool;
    const struct criteria *criteria;
    struct prepass prepass;
    struct event_filter *events;
    struct input *input;
    tsb_writer *writer;
    uint64_t runs_read, runs_kept;
    bool kept_an_event;

    /* Of the current run. */
    bool in_run;
    struct bounds iterations;
    unsigned columns;
    size_t actions_named;
    tsb_solution last_solution; /* that was written; its path is gone */
    bool copies_blocks;
    enum need need; /* of the current block */
};

static struct run_facts facts_of_run(const struct filter *filter)
{
    if (filter->runs_read > filter->prepass.run_count)
        return (struct run_facts){.solution = NO_SOLUTION, .found = NO_SOLUTION, .path_length = 0};
    return filter->prepass.runs[filter->runs_read - 1];
}

static bool prepare_run(struct filter *filter, const tsb_run *run, struct run_facts facts)
{
    const struct criteria *criteria = filter->criteria;
    if (run->totals_only && (picks_iterations(criteria) || picks_events(criteria)))
        return fail("it holds totals only; make it again without --record none");
    filter->iterations = criteria->iterations;
    if (criteria->last_iteration)
        filter->iterations = (struct bounds){true, facts.last_iteration, facts.last_iteration};
    filter->actions_named = run->actions.count;
    filter->last_solution = NO_SOLUTION;
    struct link_list path = {0};
    if (facts.path_length)
        path = (struct link_list){filter->prepass.links + facts.path_start, facts.path_length};
    else if (criteria->solution_path)
        notice("run %s has no visit that is a solution, so none of its visits are kept",
               run->label);
    if (facts.path_length && !facts.path_is_whole)
        notice("run %s lacks the parent of visit %" PRIu64 ", so its path starts there, not at the "
               "root",
               run->label, path.links->visit);
    return event_filter_begin_run(filter->events, run, path);
}

static bool begin_run(struct filter *filter, const tsb_item *item)
{
    const struct criteria *criteria = filter->criteria;
    filter->in_run = wants_run(criteria, item->run, ++filter->runs_read);
    if (!filter->in_run) {
        input_select(filter->input, TSB_ASSETS);
        return true;
    }
    filter->runs_kept++;
    tsb_run run = *item->run;
    struct run_facts facts = facts_of_run(filter);
    bool needs_tree = criteria->depths.given || criteria->has_subtree || criteria->solution_path;
    if (needs_tree && !input_require_depths(filter->input, &run))
        return false;
    if (!prepare_run(filter, &run, facts))
        return fail_in("%s: run %s", input_name(filter->input), run.label);
    /* Within whole iterations, parents that were implied still are. */
    if (facts.damaged || picks_events(criteria))
        run.columns |= TSB_PARENT;
    if (facts.damaged || picks_events(criteria) || picks_iterations(criteria)) {
        run.columns |= TSB_VISIT;
        run.filtered = true;
    }
    /* A run that states its parents may have them in an iteration that is left out. Salvage
     * decodes everything, so that what it writes is known to be whole. */
    filter->copies_blocks = !criteria->salvage && !picks_events(criteria) &&
                            !(run.columns & TSB_PARENT && filter->iterations.first > 0);
    filter->columns = run.columns;
    input_select(filter->input, ALL_BUT_COLUMNS);
    return output_provenance(filter->tool, item->commands) &&
           output_check(filter->tool, tsb_begin_run(filter->writer, &run));
}

static enum need need_of(const struct filter *filter, const tsb_item *item)
{
    struct bounds iterations = filter->iterations;
    if (filter->copies_blocks || (iterations.given && item->iteration->index > iterations.last))
        return NEED_NOTHING;
    enum need need =
        event_filter_need(filter->events, item->block, within(iterations, item->iteration->index));
    return need == NEED_PARENTS && !(filter->columns & TSB_PARENT) ? NEED_NOTHING : need;
}

static bool begin_block(struct filter *filter, const tsb_item *item)
{
    const unsigned columns[] = {
        [NEED_NOTHING] = 0,
        [NEED_PARENTS] = TSB_PARENT,
        [NEED_EVENTS] = filter->columns,
        [NEED_EVENTS_BUT_PARENTS] = filter->columns & ~(unsigned)TSB_PARENT,
    };
    filter->need = need_of(filter, item);
    input_select(filter->input, ALL_BUT_COLUMNS | columns[filter->need]);
    if (!filter->copies_blocks || !within(filter->iterations, item->iteration->index))
        return true;
    filter->kept_an_event = true;
    tsb_status status = tsb_copy_block(filter->writer, item->block);
    if (status == TSB_ERR_CORRUPT || status == TSB_ERR_LIMIT)
        return fail("%s: byte %" PRIu64 ": %s", input_name(filter->input), item->offset,
                    tsb_writer_error(filter->writer));
    return output_check(filter->tool, status);
}

static bool copy_events(struct filter *filter, const tsb_item *item)
{
    if (filter->need == NEED_PARENTS)
        return true;
    const tsb_batch *kept = event_filter_batch(filter->events, item->batch);
    if (!kept || !kept->count || !within(filter->iterations, item->iteration->index))
        return kept != NULL;
    filter->kept_an_event = true;
    return output_check(filter->tool, tsb_write_batch(filter->writer, kept));
}

/* A writer takes a run's cost from its last solution, so one that damage took is written again,
 * or an earlier and worse one would pass for the answer. So is one that was only inferred, since
 * nothing is inferred from a filtered run. */
static bool end_run(struct filter *filter, const tsb_result *result)
{
    struct run_facts facts = facts_of_run(filter);
    tsb_solution last = filter->last_solution;
    filter->in_run = false;
    if (facts.path_length && last.visit != facts.found.visit && !last.count)
        tsb_write_solution(filter->writer, &facts.found);
    else if (facts.damaged && lost_solution(result, last))
        tsb_write_solution(filter->writer, &facts.solution);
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
        return !within(filter->iterations, item->iteration->index) ||
               output_check(filter->tool, tsb_begin_iteration(writer, item->iteration));
    case TSB_ITEM_BLOCK:
        return begin_block(filter, item);
    case TSB_ITEM_EVENTS:
        return copy_events(filter, item);
    case TSB_ITEM_SOLUTION:
        filter->last_solution = *item->solution;
        return output_check(filter->tool, tsb_write_solution(writer, item->solution));
    case TSB_ITEM_RESULT:
        return end_run(filter, item->result);
    default:
        return true;
    }
}

static bool copy_item(struct filter *filter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN)
        return begin_run(filter, item);
    if (item->type != TSB_ITEM_DAMAGE)
        return !filter->in_run || copy_run_item(filter, item);
    notice("%s: %s", input_name(filter->input), item->damage);
    return true;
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
    if (filter->runs_kept && !filter->kept_an_event && !criteria->solution_path &&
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
    struct spool spool = {0};
    if (!needs_prepass(criteria))
        filter.input = input_open(tool, filter_request(criteria));
    else if (spool_input(&spool, tool) && prepass_read(&filter.prepass, &spool, criteria))
        filter.input = spool_open(&spool, filter_request(criteria));
    bool done = filter.input && copy_input(&filter);
    input_close(filter.input);
    event_filter_free(filter.events);
    prepass_free(&filter.prepass);
    spool_free(&spool);
    return done;
}
