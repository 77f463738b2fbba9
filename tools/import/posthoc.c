#include "import/posthoc.h"

#include "base/memory.h"
#include "import/log_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Solvers report failure with the largest real as the cost. */
static const double unreachable = 1e300;

enum meaning { NODE, START, DESTINATION, END, PATH, STATS, NOTHING_NEW };

static const struct type {
    const char *word;
    enum meaning meaning;
    tsb_outcome outcome;
} types[] = {
    {"generating", NODE, TSB_QUEUED},
    {"expanding", NODE, TSB_EXPANDED},
    {"closing", .meaning = NOTHING_NEW},
    {"updating", NODE, TSB_IMPROVED},
    {"dominated", NODE, TSB_REJECTED},
    {"generate", NODE, TSB_QUEUED},
    {"generating-new", NODE, TSB_QUEUED},
    {"expand", NODE, TSB_EXPANDED},
    {"close", .meaning = NOTHING_NEW},
    {"relax", NODE, TSB_IMPROVED},
    {"relaxed-by", NODE, TSB_IMPROVED},
    {"dominated-by", NODE, TSB_REJECTED},
    {"generating-pruned", NODE, TSB_REJECTED},
    {"source", .meaning = START},
    {"start", .meaning = START},
    {"destination", .meaning = DESTINATION},
    {"end", .meaning = END},
    {"solution", .meaning = END},
    {"path", .meaning = PATH},
    {"stats", .meaning = STATS},
};

static const struct type *find_type(const char *word)
{
    for (size_t i = 0; word && i < COUNT_OF(types); i++)
        if (strcasecmp(word, types[i].word) == 0)
            return &types[i];
    return NULL;
}

bool is_posthoc_type(const char *word)
{
    return find_type(word) != NULL;
}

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

static bool begin_search(struct posthoc *posthoc, struct builder *builder)
{
    posthoc->in_search = true;
    posthoc->finished = false;
    return builder_begin_run(builder, NULL);
}

static bool describe_node(struct fields *fields, struct log_event *event)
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

static bool add_node(struct posthoc *posthoc, struct fields *fields, struct builder *builder,
                     const struct type *type)
{
    struct log_event event = log_event(LINK_BY_QUEUE, type->outcome);
    if (!fields_text(fields, ROLE_ID))
        return fail("the %s event has no id", type->word);
    return (posthoc->in_search || begin_search(posthoc, builder)) &&
           describe_node(fields, &event) && add_with_costs(fields, builder, &event);
}

/* A later start is a new search if the last one finished or began elsewhere, and a new
 * iteration if it has a limit or the same node has been searched from. Else it is an echo. */
static bool add_start(struct posthoc *posthoc, struct fields *fields, struct builder *builder)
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
    return (!id || lineage_start_at(&run->lineage, &run->backlog.visits, id)) &&
           remember(&posthoc->start, id);
}

/* Many solvers stop on taking the goal from the queue, and log no expansion of it. */
static bool add_end(struct posthoc *posthoc, struct fields *fields, struct builder *builder)
{
    struct run_in_progress *run = &builder->run;
    struct log_event goal = log_event(LINK_BY_QUEUE, TSB_GOAL);
    posthoc->finished = true;
    if (!posthoc->in_search || !fields_text(fields, ROLE_ID))
        return true;
    if (!describe_node(fields, &goal) || !read_cost_fields(fields, builder, &goal))
        return false;
    if (goal.g >= unreachable) {
        run->result.ending = run->result.ending == TSB_SOLVED ? TSB_SOLVED : TSB_EXHAUSTED;
        return true;
    }
    struct step *visit = builder_visit_of(builder, goal.place.id);
    if (!visit)
        return builder_solve_beyond(builder, &goal);
    if (run->ends_in_visit && visit == builder_latest_visit(builder))
        visit->outcome = TSB_GOAL;
    return builder_solve_at(builder, visit);
}

static void pass_over(struct posthoc *posthoc, const char *word)
{
    if (posthoc->passed_over++ == 0)
        snprintf(posthoc->first_passed_over, sizeof posthoc->first_passed_over, "%s",
                 word ? word : "");
}

bool posthoc_add(struct posthoc *posthoc, struct fields *fields, struct builder *builder)
{
    const char *word = fields_text(fields, ROLE_TYPE), *id = fields_text(fields, ROLE_ID);
    const struct type *type = find_type(word);
    if (!type) {
        pass_over(posthoc, word);
        return true;
    }
    switch (type->meaning) {
    case NODE:
        return add_node(posthoc, fields, builder, type);
    case START:
        return add_start(posthoc, fields, builder);
    case DESTINATION:
        return remember(&posthoc->destination, id);
    case END:
        return add_end(posthoc, fields, builder);
    case PATH:
        posthoc->finished = true;
        return builder->run.result.ending == TSB_SOLVED || !is_kept(&posthoc->destination, id) ||
               add_end(posthoc, fields, builder);
    default:
        posthoc->finished |= type->meaning == STATS;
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
