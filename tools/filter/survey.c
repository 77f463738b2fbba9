#include "filter/survey.h"

#include "base/memory.h"

#include <stdlib.h>

enum { LINKS = TSB_DEPTH | TSB_VISIT | TSB_PARENT };

struct surveyor {
    struct survey *survey;
    const struct criteria *criteria;
    struct input *input;
    size_t runs_begun;
    bool in_run;
    bool logging;           /* this run's links go to the log, not to the frontier */
    bool needs_second_look; /* the frontier missed some path */
    struct frontier frontier;
    struct link_log log;
};

bool needs_survey(const struct criteria *criteria)
{
    return criteria->last_iteration || criteria->solution_path || criteria->salvage;
}

struct input_request filter_request(const struct criteria *criteria)
{
    return (struct input_request){ACCEPT_TRACES, TSB_EVERYTHING, .salvage = criteria->salvage};
}

static bool lacks_path(const struct run_facts *run)
{
    return run->solution_visit != TSB_NO_VISIT && !run->path_length && !run->searched;
}

static bool begin_run(struct surveyor *surveyor, const tsb_run *run)
{
    struct survey *survey = surveyor->survey;
    const struct criteria *criteria = surveyor->criteria;
    if (!RESERVE(survey->runs, survey->capacity, survey->count + 1))
        return false;
    survey->runs[survey->count++] =
        (struct run_facts){.solution_visit = TSB_NO_VISIT, .path_start = survey->paths.count};
    surveyor->in_run = wants_run(criteria, run, survey->count);
    surveyor->frontier.count = 0;
    /* A search that states its parents is seldom depth-first; a slice of any search states them. */
    surveyor->logging = criteria->solution_path && run->columns & TSB_PARENT && !run->filtered;
    input_select(surveyor->input, surveyor->in_run && criteria->solution_path ? LINKS : 0);
    return true;
}

/* Only the last solution counts, so each takes the place of the one before. */
static bool note_solution(struct surveyor *surveyor, struct run_facts *run, uint64_t visit)
{
    struct paths *paths = &surveyor->survey->paths;
    paths->count = run->path_start;
    if (!frontier_path(&surveyor->frontier, visit, paths))
        return false;
    run->solution_visit = visit;
    run->path_length = paths->count - run->path_start;
    return true;
}

static bool follow_log(struct surveyor *surveyor, struct run_facts *run)
{
    struct paths *paths = &surveyor->survey->paths;
    run->path_start = paths->count;
    run->searched = true;
    bool done = link_log_path(&surveyor->log, run->solution_visit, paths);
    run->path_length = paths->count - run->path_start;
    return done;
}

static bool first_look(struct surveyor *surveyor, const tsb_item *item)
{
    if (item->type == TSB_ITEM_RUN)
        return begin_run(surveyor, item->run);
    if (!surveyor->in_run)
        return true;
    struct run_facts *run = &surveyor->survey->runs[surveyor->survey->count - 1];
    switch (item->type) {
    case TSB_ITEM_ITERATION:
        run->last_iteration = item->iteration->index;
        return true;
    case TSB_ITEM_EVENTS:
        return surveyor->logging ? link_log_add(&surveyor->log, item->batch)
                                 : frontier_add(&surveyor->frontier, item->batch);
    case TSB_ITEM_SOLUTION:
        return !surveyor->criteria->solution_path ||
               note_solution(surveyor, run, item->solution->visit);
    case TSB_ITEM_DAMAGE:
        run->damaged = true;
        return true;
    case TSB_ITEM_RESULT:
        surveyor->in_run = false;
        if (surveyor->logging)
            return follow_log(surveyor, run);
        surveyor->needs_second_look |= lacks_path(run);
        return true;
    default:
        return true;
    }
}

static bool second_look(struct surveyor *surveyor, const tsb_item *item)
{
    struct survey *survey = surveyor->survey;
    if (item->type == TSB_ITEM_RUN) {
        size_t index = surveyor->runs_begun++;
        surveyor->in_run = index < survey->count && lacks_path(&survey->runs[index]);
        input_select(surveyor->input, surveyor->in_run ? LINKS : 0);
    }
    if (!surveyor->in_run)
        return true;
    struct run_facts *run = &survey->runs[surveyor->runs_begun - 1];
    if (item->type == TSB_ITEM_EVENTS)
        return link_log_add(&surveyor->log, item->batch);
    return item->type != TSB_ITEM_RESULT || follow_log(surveyor, run);
}

static bool make_pass(struct surveyor *surveyor, struct spool *spool,
                      bool (*look)(struct surveyor *, const tsb_item *))
{
    surveyor->input = spool_open(spool, filter_request(surveyor->criteria));
    if (!surveyor->input)
        return false;
    tsb_item item;
    bool done;
    do
        done = input_next(surveyor->input, &item) && look(surveyor, &item);
    while (done && item.type != TSB_ITEM_END);
    input_close(surveyor->input);
    return done;
}

bool survey_input(struct survey *survey, struct spool *spool, const struct criteria *criteria)
{
    struct surveyor surveyor = {.survey = survey, .criteria = criteria};
    bool done = make_pass(&surveyor, spool, first_look) &&
                (!surveyor.needs_second_look || make_pass(&surveyor, spool, second_look));
    free(surveyor.frontier.links);
    link_log_free(&surveyor.log);
    return done;
}

void survey_free(struct survey *survey)
{
    free(survey->runs);
    free(survey->paths.links);
}
