#include "import/run_builder.h"

#include "base/memory.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Once a run is declared, events go out in batches that stay in the processor's cache. */
enum { BATCH_EVENTS = 512, MOST_WAITING_BYTES = 16 << 20 };

/* Says in the run's settings what the log left out. */
static void declare_gaps(struct run_in_progress *run)
{
    static const tsb_field gaps[] = {{"costs", "f"}, {"outcomes", "inferred"}};
    run->backlog.run.settings =
        (tsb_fields){gaps + !run->only_bounds, (size_t)run->only_bounds + run->infers_outcomes};
}

bool builder_begin_run(struct builder *builder, const char *label)
{
    if (!builder_end_run(builder))
        return false;
    struct run_in_progress *run = &builder->run;
    builder->runs++;
    run->label = label || builder->runs == 1
                     ? copy_text(label ? label : builder->model.label)
                     : format_text("%s-%" PRIu64, builder->model.label, builder->runs);
    run->backlog.tool = builder->tool;
    run->backlog.run = builder->model;
    run->backlog.run.label = run->label;
    run->lineage.tip = NO_STEP;
    builder_begin_iteration(builder, 0, NAN);
    return run->label != NULL;
}

void builder_begin_iteration(struct builder *builder, uint64_t index, double threshold)
{
    builder->run.iteration = (tsb_iteration){.threshold = threshold, .index = index};
    builder->run.iteration_due = true;
    builder->run.iteration_visits = 0;
}

void builder_use_bound(struct builder *builder, struct log_event *event, double f)
{
    event->g = isnan(f) ? NAN : 0;
    event->h = f;
    builder->run.only_bounds = true;
    declare_gaps(&builder->run);
}

static bool number_action(struct backlog *backlog, const char *action, struct step *step)
{
    size_t number = TSB_NO_ACTION;
    if (action && !dictionary_add(&backlog->actions, action, &number))
        return false;
    step->action = (uint32_t)number;
    return true;
}

static bool make_step(struct run_in_progress *run, const struct log_event *event, struct step *step)
{
    *step = (struct step){.g = event->g,
                          .h = event->h,
                          .visit = event->visit == TSB_NO_VISIT ? run->next_visit : event->visit,
                          .outcome = event->outcome & 0xf,
                          .unless_parent = event->unless_parent};
    if (step->visit < run->next_visit)
        return fail("visit %" PRIu64 " comes after visit %" PRIu64 "; sort the rows by visit",
                    step->visit, run->next_visit - 1);
    if (event->place.parent != TSB_NO_VISIT && event->place.parent >= step->visit)
        return fail("the parent %" PRIu64 " is no earlier visit; if these are ids, name the "
                    "column id, not visit",
                    event->place.parent);
    return lineage_link(&run->lineage, &run->backlog.visits, &event->place, step) &&
           number_action(&run->backlog, event->action, step);
}

static bool note_columns(struct run_in_progress *run, const struct log_event *event,
                         const struct step *step)
{
    tsb_run *described = &run->backlog.run;
    bool gap = step->visit != run->next_visit;
    bool counts_from_one = run->next_visit == 0 && step->visit == 1 && step->depth == 0;
    described->filtered |= gap && !counts_from_one;
    if (event->unless_parent && !run->infers_outcomes) {
        run->infers_outcomes = true;
        declare_gaps(run);
    }
    described->columns |= (isnan(step->g) ? 0U : TSB_G) | (isnan(step->h) ? 0U : TSB_H) |
                          (event->action ? TSB_ACTION : 0U) | (event->state ? TSB_STATE : 0U) |
                          (event->place.link == LINK_BY_DEPTH ? 0U : TSB_PARENT) |
                          (gap ? TSB_VISIT : 0U);
    return !run->backlog.writer || !(described->columns & ~run->backlog.declared) ||
           fail("a column starts too late in its run; give it, as null, in the first row");
}

/* Only here does the backlog go out, since the new step has just settled its parent's outcome. */
static bool make_room(struct builder *builder, struct step *step)
{
    struct run_in_progress *run = &builder->run;
    struct backlog *backlog = &run->backlog;
    size_t enough = backlog->writer ? BATCH_EVENTS : BUILDER_LOOKAHEAD;
    if ((backlog->waiting < enough && run->waiting_bytes < MOST_WAITING_BYTES) ||
        run->awaits_children)
        return true;
    run->waiting_bytes = 0;
    progress("%s: %" PRIu64 " visits", run->label, run->next_visit);
    if (!backlog_write(backlog, builder->to_come))
        return false;
    if (!run->lineage.needs_history && backlog->visits.count > 2 * run->path_length) {
        run->lineage.tip = steps_keep_path(&backlog->visits, run->lineage.tip);
        run->path_length = backlog->visits_written = backlog->visits.count;
        if (step->up != NO_STEP)
            step->up = run->lineage.tip;
    }
    return true;
}

/* A second root with a new id and a new state is the other end of a bidirectional search. */
static bool note_root(struct builder *builder, const struct log_event *event)
{
    struct run_in_progress *run = &builder->run;
    const char *state = event->state ? event->state : "";
    if (run->iteration_visits == 0)
        buffer_append_text(&run->root_state, state);
    else if (!event->place.id || builder_visit_of(builder, event->place.id) ||
             strcmp(state, buffer_text(&run->root_state)) == 0)
        builder_begin_iteration(builder, run->iteration.index + 1, NAN);
    else if (run->result.ending == TSB_SOLVED)
        return fail("a new root follows a goal; add a run column if it begins another problem, "
                    "or else an iteration column");
    if (run->iteration_visits == 0)
        run->restart = run->next_visit;
    return !run->root_state.failed;
}

/* Iterations that were inferred from their roots must not reach into each other. */
static bool check_restart(const struct run_in_progress *run, const struct log_event *event,
                          const struct step *step)
{
    return !event->may_restart || event->place.link != LINK_BY_ID || step->parent >= run->restart ||
           fail("the parent '%.60s' comes before the latest root; add the root's row if it is "
                "missing, or an iteration column if the search has several roots",
                event->place.parent_id);
}

static bool mark_iteration(struct run_in_progress *run, uint64_t first_visit)
{
    struct mark *mark = backlog_mark(&run->backlog);
    if (!mark)
        return false;
    mark->type = MARK_ITERATION;
    mark->iteration = run->iteration;
    mark->iteration.first_visit = first_visit;
    run->iteration_due = false;
    return true;
}

static bool append_step(struct run_in_progress *run, const struct log_event *event,
                        struct step *step)
{
    bool is_visit = tsb_is_visit(step->outcome);
    struct steps *steps = is_visit ? &run->backlog.visits : &run->backlog.others;
    size_t bytes_before = steps->states.size;
    if (!RESERVE_UNCLEARED(steps->items, steps->capacity, steps->count + 1) ||
        (event->state && !steps_keep_state(steps, step, event->state)))
        return false;
    if (is_visit)
        run->lineage.tip = steps->count;
    steps->items[steps->count++] = *step;
    run->backlog.waiting++;
    run->waiting_bytes += steps->states.size - bytes_before;
    run->next_visit = step->visit + is_visit;
    run->iteration_visits += is_visit;
    run->ends_in_visit = is_visit;
    run->awaits_children |= event->unless_parent && event->place.link != LINK_BY_DEPTH;
    run->lineage.needs_history |= run->awaits_children;
    return !event->place.id ||
           lineage_name(&run->lineage, &run->backlog.visits, event->place.id, step);
}

bool builder_add(struct builder *builder, const struct log_event *event)
{
    struct run_in_progress *run = &builder->run;
    struct step step;
    if (!make_step(run, event, &step) || !check_restart(run, event, &step) ||
        !note_columns(run, event, &step))
        return false;
    if (step.up != NO_STEP && run->backlog.visits.items[step.up].unless_parent)
        run->backlog.visits.items[step.up].outcome = TSB_EXPANDED;
    bool may_restart = event->may_restart && step.depth == 0 && tsb_is_visit(step.outcome);
    return make_room(builder, &step) && (!may_restart || note_root(builder, event)) &&
           (!run->iteration_due || mark_iteration(run, step.visit)) &&
           append_step(run, event, &step);
}

bool builder_series(struct builder *builder, const char *name, size_t *series)
{
    struct backlog *backlog = &builder->run.backlog;
    *series = dictionary_find(&backlog->series_names, name);
    if (*series != NO_SERIES || backlog->writer)
        return true;
    bool has_time = strcmp(name, "time") == 0 ||
                    dictionary_find(&backlog->series_names, "time") != NOT_IN_DICTIONARY;
    if (backlog->series_names.count >= TSB_MAX_EXTRAS + has_time)
        return fail("there are over %u numeric columns of your own; leave some out with --ignore",
                    TSB_MAX_EXTRAS);
    return dictionary_add(&backlog->series_names, name, series);
}

void builder_withdraw_series(struct builder *builder, size_t series)
{
    if (!builder->run.backlog.writer)
        builder->run.backlog.series[series].withdrawn = true;
}

bool builder_set(struct builder *builder, size_t series, double value)
{
    return backlog_set(&builder->run.backlog, series, value);
}

static bool mark_solution(struct run_in_progress *run, double cost, const struct step *goal,
                          const char *state)
{
    struct mark *mark = backlog_mark(&run->backlog);
    if (!mark)
        return false;
    run->result.ending = TSB_SOLVED;
    mark->type = goal ? MARK_PATH : MARK_COST;
    mark->cost = cost;
    if (!goal)
        return true;
    mark->goal = *goal;
    if (run->only_bounds)
        mark->cost = goal->h;
    return steps_keep_state(&run->backlog.others, &mark->goal, state);
}

bool builder_solve_at(struct builder *builder, const struct step *goal)
{
    const struct steps *visits = &builder->run.backlog.visits;
    return mark_solution(&builder->run, goal->g, goal, steps_state(visits, goal));
}

bool builder_solve_beyond(struct builder *builder, const struct log_event *goal)
{
    struct step step;
    if (!make_step(&builder->run, goal, &step))
        return false;
    step.visit = TSB_NO_VISIT;
    bool has_path = step.up != NO_STEP || builder->run.next_visit == 0;
    return mark_solution(&builder->run, goal->g, has_path ? &step : NULL, goal->state);
}

bool builder_solve_for(struct builder *builder, double cost)
{
    return mark_solution(&builder->run, cost, NULL, NULL);
}

bool builder_end_run(struct builder *builder)
{
    struct run_in_progress *run = &builder->run;
    if (!builder_in_run(builder))
        return true;
    if (lineage_is_doubtful(&run->lineage, run->next_visit))
        notice("%s: the depths do not look depth-first, so parents and outcomes are guesses; "
               "add the columns id and parent",
               run->label);
    if (run->lineage.orphans)
        notice("%s: rows whose parent is no earlier row's id are kept without one: %" PRIu64
               " in all",
               run->label, run->lineage.orphans);
    bool ok = backlog_write(&run->backlog, 0) &&
              output_check(builder->tool, tsb_end_run(run->backlog.writer, &run->result));
    builder_free(builder);
    return ok;
}

void builder_free(struct builder *builder)
{
    struct run_in_progress *run = &builder->run;
    backlog_free(&run->backlog);
    lineage_free(&run->lineage);
    buffer_free(&run->root_state);
    free(run->label);
    *run = (struct run_in_progress){0};
}
