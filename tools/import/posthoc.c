#include "import/posthoc.h"

#include "import/event_words.h"
#include "import/log_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Solvers report failure with the largest real as the cost. */
static const double unreachable = 1e300;

static bool remember(struct buffer *kept, const char *id)
{
    kept->size = 0;
    buffer_append_text(kept, id ? id : "");
    return !kept->failed;
}

static bool is_kept(struct buffer *kept, const char *id)
{
    return id && strcmp(buffer_text(kept), id) == 0;
}

static bool begin_search(struct posthoc *posthoc, struct run_builder *builder)
{
    posthoc->in_search = true;
    posthoc->finished = false;
    return builder_begin_run(builder, NULL);
}

static bool describe_node(struct log_fields *fields, struct log_event *event)
{
    const char *id = fields_text(fields, ROLE_ID), *state = fields_text(fields, ROLE_STATE);
    event->place.id = id;
    event->place.parent_id = fields_text(fields, ROLE_PID);
    if (!fields_have(fields, ROLE_PID))
        event->place.parent_id = fields_text(fields, ROLE_PARENT);
    event->action = fields_text(fields, ROLE_ACTION);
    if (!fields_have(fields, ROLE_STATE))
        state = fields_have(fields, ROLE_BOARD) ? fields_text(fields, ROLE_BOARD) : id;
    return fields_state(fields, state, &event->state);
}

static bool add_node(struct posthoc *posthoc, struct log_fields *fields,
                     struct run_builder *builder, const struct event_word *type)
{
    struct log_event event = log_event(LINK_BY_QUEUE, type->outcome);
    event.unless_parent = type->meaning == MEANS_VISIT;
    unsigned unused = 1U << ROLE_RUN | 1U << ROLE_ITERATION | 1U << ROLE_VISIT | 1U << ROLE_DEPTH |
                      1U << ROLE_OUTCOME | 1U << ROLE_THRESHOLD |
                      (unsigned)fields_have(fields, ROLE_STATE) << ROLE_BOARD |
                      (unsigned)fields_have(fields, ROLE_PID) << ROLE_PARENT;
    if (!fields_text(fields, ROLE_ID))
        return fail("the %s event has no id", type->word);
    return (posthoc->in_search || begin_search(posthoc, builder)) &&
           describe_node(fields, &event) && add_with_costs(fields, builder, &event) &&
           add_extras(fields, builder, unused);
}

/* A later start is a new search if the last one finished or began elsewhere, and a new
 * iteration if it has a limit or the same node has been searched from. Else it is an echo. */
static bool add_start(struct posthoc *posthoc, struct log_fields *fields,
                      struct run_builder *builder)
{
    struct run_in_progress *run = &builder->run;
    const char *id = fields_text(fields, ROLE_ID);
    double threshold;
    if (!read_real_field(fields, ROLE_THRESHOLD, &threshold))
        return false;
    bool limited = !isnan(threshold), moved = !is_kept(&posthoc->start, id);
    if (!posthoc->in_search || posthoc->finished || (moved && !limited && run->iteration_visits)) {
        if (!begin_search(posthoc, builder))
            return false;
    } else if (run->next_visit - posthoc->visits_before_start > (limited ? 0 : 1)) {
        builder_begin_iteration(builder, run->iteration.index + 1, threshold);
    }
    run->iteration.threshold = threshold;
    posthoc->visits_before_start = run->next_visit;
    return (!id || links_start_at(&run->links, id)) && remember(&posthoc->start, id);
}

/* The cost of the solution that an end event reports, or NaN. An end does not always carry the
 * goal's own g. Polyanya's copies a node one step short of the goal, whose f is the cost. Others
 * give 0 for both g and f, and then the goal's earlier events must say, or else its parent's f. */
static double cost_of_end(struct posthoc *posthoc, struct run_builder *builder,
                          const struct log_event *end)
{
    struct logged_id goal;
    bool is_node = links_find_id(&builder->run.links, end->place.id, &goal) && !isnan(goal.g);
    bool is_elsewhere = posthoc->destination.size && !is_kept(&posthoc->destination, end->place.id);
    double f = end->g + end->h;
    if (end->g > 0 || (!is_node && f > 0))
        return (!is_node || is_elsewhere) && f > end->g && isfinite(f) ? f : end->g;
    if (is_node)
        return goal.g;
    const struct logged_visit *parent = builder_visit_of(builder, end->place.parent_id);
    if (!parent || !(parent->g + parent->h > 0) || end->g < 0)
        return end->g;
    notice("%s: the end event gives no cost, so the cost is the f of the node before the goal",
           builder->run.label);
    return parent->g + parent->h;
}

/* Many solvers stop on taking the goal from the queue, and log no expansion of it. */
static bool add_end(struct posthoc *posthoc, struct log_fields *fields, struct run_builder *builder)
{
    struct run_in_progress *run = &builder->run;
    struct log_event goal = log_event(LINK_BY_QUEUE, TSB_GOAL);
    posthoc->finished = true;
    if (!posthoc->in_search)
        return true;
    if (!describe_node(fields, &goal) || !read_cost_fields(fields, builder, &goal))
        return false;
    const char *id = goal.place.id ? goal.place.id : buffer_text(&posthoc->destination);
    struct logged_visit *visit = builder_visit_of(builder, id);
    if (!goal.place.id && !visit)
        return true;
    if (goal.g >= unreachable) {
        run->result.ending = run->result.ending == TSB_SOLVED ? TSB_SOLVED : TSB_EXHAUSTED;
        return true;
    }
    goal.place.id = id;
    double cost = run->only_bounds ? NAN : cost_of_end(posthoc, builder, &goal);
    if (!visit) {
        if (!isnan(cost) && cost != goal.g) {
            goal.g = cost;
            goal.h = 0;
        }
        return builder_solve_beyond(builder, &goal);
    }
    const struct pending_event *latest = builder_latest_event(builder);
    return tsb_is_visit(latest->outcome) && latest->visit == visit->node.visit
               ? builder_solve_here(builder, cost)
               : builder_solve_at(builder, visit, cost);
}

/* Posthoc's "goal" names the destination, but one that comes in the course of a search, and has a
 * parent or has been reached, reports a solution. */
static bool reports_solution(const struct posthoc *posthoc, const struct log_fields *fields,
                             struct run_builder *builder)
{
    const struct run_in_progress *run = &builder->run;
    return posthoc->in_search && !posthoc->finished &&
           run->next_visit > posthoc->visits_before_start &&
           (builder_knows(builder, fields_text(fields, ROLE_ID)) ||
            builder_knows(builder, fields_text(fields, ROLE_PID)) ||
            builder_knows(builder, fields_text(fields, ROLE_PARENT)));
}

static void pass_over(struct posthoc *posthoc, const char *word)
{
    if (posthoc->passed_over++ == 0)
        snprintf(posthoc->first_passed_over, sizeof posthoc->first_passed_over, "%s",
                 word ? word : "");
}

bool posthoc_add(struct posthoc *posthoc, struct log_fields *fields, struct run_builder *builder)
{
    const char *word = fields_text(fields, ROLE_TYPE), *id = fields_text(fields, ROLE_ID);
    const struct event_word *type = find_event_word(word);
    if (!type) {
        pass_over(posthoc, word);
        return true;
    }
    switch (type->meaning) {
    case MEANS_OUTCOME:
    case MEANS_VISIT:
        return add_node(posthoc, fields, builder, type);
    case MEANS_START:
        return add_start(posthoc, fields, builder);
    case MEANS_GOAL:
        return reports_solution(posthoc, fields, builder) ? add_end(posthoc, fields, builder)
                                                          : remember(&posthoc->destination, id);
    case MEANS_DESTINATION:
        return remember(&posthoc->destination, id);
    case MEANS_END:
        return add_end(posthoc, fields, builder);
    case MEANS_PATH:
        posthoc->finished = true;
        return builder->run.result.ending == TSB_SOLVED || !is_kept(&posthoc->destination, id) ||
               add_end(posthoc, fields, builder);
    default:
        posthoc->finished |= type->meaning == MEANS_STATS;
        return true;
    }
}

void posthoc_report(const struct posthoc *posthoc)
{
    if (posthoc->passed_over)
        notice("events of unknown types, such as '%s', are left out: %" PRIu64 " in all",
               posthoc->first_passed_over, posthoc->passed_over);
}

void posthoc_free(struct posthoc *posthoc)
{
    buffer_free(&posthoc->start);
    buffer_free(&posthoc->destination);
    *posthoc = (struct posthoc){0};
}
