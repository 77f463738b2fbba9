#include "import/pending_events.h"

#include "base/memory.h"
#include "cli/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct mark *backlog_mark(struct backlog *backlog)
{
    if (!RESERVE(backlog->marks, backlog->mark_capacity, backlog->mark_count + 1))
        return NULL;
    struct mark *mark = &backlog->marks[backlog->mark_count++];
    *mark = (struct mark){.position = backlog->waiting};
    return mark;
}

bool backlog_set(struct backlog *backlog, size_t number, double value)
{
    struct series *series = &backlog->series[number];
    if (!RESERVE_UNCLEARED(series->values, series->capacity, backlog->waiting))
        return false;
    while (series->count < backlog->waiting)
        series->values[series->count++] = NAN;
    series->values[backlog->waiting - 1] = value;
    return true;
}

/* The series as a run holds them. */
struct numbers {
    const struct series *time, *extras[MOST_SERIES];
    const char *names[MOST_SERIES];
    size_t count;
};

static void arrange_numbers(const struct backlog *backlog, struct numbers *numbers)
{
    for (size_t i = 0; i < backlog->series_names.count; i++) {
        const char *name = dictionary_text(&backlog->series_names, i);
        if (backlog->series[i].withdrawn)
            continue;
        if (strcmp(name, "time") == 0) {
            numbers->time = &backlog->series[i];
        } else {
            numbers->names[numbers->count] = name;
            numbers->extras[numbers->count++] = &backlog->series[i];
        }
    }
}

static double value_at(const struct series *series, size_t position)
{
    return series && position < series->count ? series->values[position] : NAN;
}

static bool declare_run(struct backlog *backlog, const struct numbers *numbers, unsigned to_come)
{
    tsb_run run = backlog->run;
    run.columns |= TSB_DEPTH | TSB_OUTCOME | to_come | (numbers->time ? TSB_TIME : 0);
    run.extras = (tsb_names){numbers->names, numbers->count};
    backlog->declared = run.columns;
    backlog->writer = output_writer(backlog->tool);
    return backlog->writer && output_check(backlog->tool, tsb_begin_run(backlog->writer, &run));
}

static bool write_mark(struct backlog *backlog, const struct mark *mark)
{
    if (mark->type == MARK_ITERATION)
        return output_check(backlog->tool, tsb_begin_iteration(backlog->writer, &mark->iteration));
    const struct step *goal = &mark->goal;
    tsb_solution solution = {.cost = mark->cost, .visit = TSB_NO_VISIT};
    if (mark->type == MARK_PATH) {
        tsb_waypoint end = {goal->g, goal->h, goal->action, steps_state(&backlog->others, goal)};
        solution.visit = goal->visit;
        if (!steps_path(&backlog->visits, goal->up, goal->depth, end, &solution))
            return false;
    }
    tsb_status status = tsb_write_solution(backlog->writer, &solution);
    free((void *)solution.path);
    return output_check(backlog->tool, status);
}

/* How far the writing has got. */
struct cursor {
    size_t position, other;
};

/* An event that is no visit bears the number of the next visit, so it goes first. */
static tsb_event next_event(struct backlog *backlog, struct cursor *at)
{
    const struct steps *visits = &backlog->visits, *others = &backlog->others;
    bool is_other = at->other < others->count && (backlog->visits_written == visits->count ||
                                                  others->items[at->other].visit <=
                                                      visits->items[backlog->visits_written].visit);
    const struct step *step =
        is_other ? &others->items[at->other++] : &visits->items[backlog->visits_written++];
    return (tsb_event){.depth = step->depth,
                       .outcome = step->outcome,
                       .g = step->g,
                       .h = step->h,
                       .action = step->action,
                       .parent = step->parent,
                       .state = steps_state(is_other ? others : visits, step),
                       .visit = step->visit};
}

static bool write_events(struct backlog *backlog, const struct numbers *numbers, struct cursor *at,
                         size_t end)
{
    double extras[MOST_SERIES];
    tsb_status status = TSB_OK;
    for (; status == TSB_OK && at->position < end; at->position++) {
        tsb_event event = next_event(backlog, at);
        event.time = value_at(numbers->time, at->position);
        for (size_t i = 0; i < numbers->count; i++)
            extras[i] = value_at(numbers->extras[i], at->position);
        event.extras = extras;
        status = tsb_write_event(backlog->writer, &event);
    }
    return output_check(backlog->tool, status);
}

static bool write_actions(struct backlog *backlog)
{
    tsb_status status = TSB_OK;
    while (status == TSB_OK && backlog->actions_written < backlog->actions.count)
        status = tsb_name_action(backlog->writer,
                                 dictionary_text(&backlog->actions, backlog->actions_written++));
    return output_check(backlog->tool, status);
}

bool backlog_write(struct backlog *backlog, unsigned to_come)
{
    struct numbers numbers = {0};
    arrange_numbers(backlog, &numbers);
    bool ok =
        (backlog->writer || declare_run(backlog, &numbers, to_come)) && write_actions(backlog);
    struct cursor at = {0};
    for (size_t i = 0; ok && i < backlog->mark_count; i++)
        ok = write_events(backlog, &numbers, &at, backlog->marks[i].position) &&
             write_mark(backlog, &backlog->marks[i]);
    ok = ok && write_events(backlog, &numbers, &at, backlog->waiting);

    backlog->waiting = backlog->mark_count = 0;
    backlog->others.count = backlog->others.states.size = 0;
    for (size_t i = 0; i < backlog->series_names.count; i++)
        backlog->series[i].count = 0;
    return ok;
}

void backlog_free(struct backlog *backlog)
{
    for (size_t i = 0; i < backlog->series_names.count; i++)
        free(backlog->series[i].values);
    steps_free(&backlog->visits);
    steps_free(&backlog->others);
    free(backlog->marks);
    dictionary_free(&backlog->actions);
    dictionary_free(&backlog->series_names);
}
