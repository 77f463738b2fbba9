/* The first pass decodes no events. For --solution-path a second follows each run as far as its
 * solution, and a third is needed only if a run that looked depth-first is not. */
#include "filter/prepass.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct pass {
    struct prepass *prepass;
    const struct criteria *criteria;
    struct input *input;
    size_t runs_begun;
    struct run_facts *run; /* NULL unless the current one concerns this pass */
    bool needs_another;
    struct solution_search search;
};

bool needs_prepass(const struct criteria *criteria)
{
    return criteria->last_iteration || criteria->solution_path || criteria->salvage;
}

struct input_request filter_request(const struct criteria *criteria)
{
    return (struct input_request){ACCEPT_TRACES, TSB_EVERYTHING, .salvage = criteria->salvage};
}

bool lost_solution(const tsb_result *result, tsb_solution last)
{
    return !isnan(result->cost) && result->cost != last.cost;
}

static bool list_run(struct pass *pass, const tsb_run *run)
{
    struct prepass *prepass = pass->prepass;
    if (!RESERVE(prepass->runs, prepass->run_capacity, prepass->run_count + 1))
        return false;
    struct run_facts *facts = &prepass->runs[prepass->run_count++];
    *facts = (struct run_facts){.solution = NO_SOLUTION, .found = NO_SOLUTION, .path_length = 0};
    pass->run = wants_run(pass->criteria, run, prepass->run_count) ? facts : NULL;
    input_select(pass->input, 0);
    return true;
}

static void end_listed_run(struct pass *pass, const tsb_item *item)
{
    struct run_facts *facts = pass->run;
    tsb_run run = *item->run;
    run.filtered |= facts->damaged;
    if (facts->damaged && lost_solution(item->result, facts->solution))
        facts->solution = (tsb_solution){.cost = item->result->cost, .visit = TSB_NO_VISIT};
    /* A search that states its parents is seldom depth-first; a slice of any search states them. */
    facts->needs_every_parent = facts->damaged || (run.columns & TSB_PARENT && !run.filtered);
    facts->awaits_search = pass->criteria->solution_path &&
                           solution_may_be_found(&run, item->commands, facts->solution);
    pass->needs_another |= facts->awaits_search;
    pass->run = NULL;
}

static bool note_facts(struct pass *pass, const tsb_item *item)
{
    struct run_facts *facts = pass->run;
    if (item->type == TSB_ITEM_RUN)
        return list_run(pass, item->run);
    if (!facts)
        return true;
    if (item->type == TSB_ITEM_ITERATION)
        facts->last_iteration = item->iteration->index;
    if (item->type == TSB_ITEM_SOLUTION)
        facts->solution =
            (tsb_solution){.cost = item->solution->cost, .visit = item->solution->visit};
    facts->damaged |= item->type == TSB_ITEM_DAMAGE;
    if (item->type == TSB_ITEM_RESULT)
        end_listed_run(pass, item);
    return true;
}

static void begin_search(struct pass *pass, tsb_run run)
{
    size_t index = pass->runs_begun++;
    struct run_facts *facts = index < pass->prepass->run_count ? &pass->prepass->runs[index] : NULL;
    pass->run = facts && facts->awaits_search ? facts : NULL;
    unsigned columns = 0;
    if (pass->run) {
        run.filtered |= facts->damaged;
        columns = solution_search_begin(&pass->search, &run, facts->solution,
                                        facts->needs_every_parent ? 0 : SOLUTION_BY_DEPTH);
    }
    input_select(pass->input, columns ? columns | TSB_BLOCKS : 0);
}

static bool end_search(struct pass *pass)
{
    struct prepass *prepass = pass->prepass;
    struct solution_search *search = &pass->search;
    struct run_facts *facts = pass->run;
    pass->run = NULL;
    if (!solution_search_end(search))
        return false;
    facts->awaits_search = facts->needs_every_parent =
        search->store.by_depth && search->link_count && !search->found.count;
    pass->needs_another |= facts->awaits_search;
    if (facts->awaits_search || !search->link_count)
        return true;
    if (!RESERVE(prepass->links, prepass->link_capacity, prepass->link_count + search->link_count))
        return false;
    facts->found = (tsb_solution){.cost = search->found.cost, .visit = search->found.visit};
    facts->path_is_whole = search->found.count > 0;
    facts->path_start = prepass->link_count;
    facts->path_length = search->link_count;
    memcpy(prepass->links + prepass->link_count, search->links,
           search->link_count * sizeof *search->links);
    prepass->link_count += search->link_count;
    return true;
}

static bool find_paths(struct pass *pass, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN)
        begin_search(pass, *item->run);
    if (!pass->run)
        return true;
    if (item->type == TSB_ITEM_BLOCK && pass->search.is_done)
        input_select(pass->input, 0);
    if (item->type == TSB_ITEM_EVENTS)
        return solution_search_add(&pass->search, item->batch);
    return item->type != TSB_ITEM_RESULT || end_search(pass);
}

static bool make_pass(struct pass *pass, struct spool *spool,
                      bool (*take)(struct pass *, const tsb_item *))
{
    pass->runs_begun = 0;
    pass->needs_another = false;
    pass->input = spool_open(spool, filter_request(pass->criteria));
    if (!pass->input)
        return false;
    tsb_item item;
    bool done;
    do
        done = input_next(pass->input, &item) && take(pass, &item);
    while (done && item.type != TSB_ITEM_END);
    input_close(pass->input);
    return done;
}

bool prepass_read(struct prepass *prepass, struct spool *spool, const struct criteria *criteria)
{
    struct pass pass = {.prepass = prepass, .criteria = criteria};
    bool done = make_pass(&pass, spool, note_facts);
    while (done && pass.needs_another)
        done = make_pass(&pass, spool, find_paths);
    solution_search_free(&pass.search);
    return done;
}

void prepass_free(struct prepass *prepass)
{
    free(prepass->runs);
    free(prepass->links);
}
