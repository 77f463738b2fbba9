/* BAK: "time type id parent side [bound ...]", or "time heuristic value". */
#include "base/memory.h"
#include "import/solver_log.h"

#include <string.h>
#include <strings.h>

static const struct type {
    const char *word;
    tsb_outcome outcome; /* unless the node turns out to have children */
    bool finds_solution;
} types[] = {
    {"heuristic", TSB_OUTCOME_COUNT, true},
    {"candidate", TSB_QUEUED, false},
    {"pregnant", TSB_QUEUED, false},
    {"branched", TSB_LEAF, false},
    {"integer", TSB_GOAL, true},
    {"fathomed", TSB_CUTOFF, false},
    {"infeasible", TSB_LEAF, false},
};

static const struct type *find_type(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcasecmp(word, types[i].word) == 0)
            return &types[i];
    return NULL;
}

bool is_bak_type(const char *word)
{
    return find_type(word) != NULL;
}

/* A solver may come back to a node: to branch on it after finding a solution there, or to
 * fathom it after a second look. That is still the one visit. */
static void revise_visit(struct step *visit, const struct type *type, double bound)
{
    if (visit->outcome == TSB_LEAF)
        visit->outcome = type->outcome & 0xf;
    if (!isnan(bound) && (!type->finds_solution || isnan(visit->h))) {
        visit->g = 0;
        visit->h = bound;
    }
}

static bool add_node(struct builder *builder, const struct type *type, struct log_event *event,
                     double bound, double time)
{
    struct run_in_progress *run = &builder->run;
    struct step *visit = builder_visit_of(builder, event->place.id);
    bool known = builder_knows(builder, event->place.id);
    bool is_root = strcmp(event->place.parent_id, "0") == 0, is_visit = tsb_is_visit(type->outcome);
    if (visit && is_visit)
        revise_visit(visit, type, bound);
    if (visit || (known && !is_visit))
        return true;
    if (!is_root && !builder_knows(builder, event->place.parent_id))
        return fail("the parent %.60s has not appeared", event->place.parent_id);
    if (is_root && !known && run->iteration_visits)
        builder_begin_iteration(builder, run->iteration.index + 1, NAN);
    run->result.generated += !known && !is_root;
    event->unless_parent = is_visit;
    return add_solver_event(builder, event, bound, time);
}

static bool take_line(void *builder, char *line)
{
    double time, value = NAN;
    if (!read_bound(next_word(&line), "time", &time))
        return false;
    const char *word = next_word(&line);
    const struct type *type = find_type(word);
    if (!type)
        return fail("'%.60s' is no type of BAK line", word);
    if (type->outcome == TSB_OUTCOME_COUNT)
        return read_bound(next_word(&line), "value", &value) && add_incumbent(builder, value);

    struct log_event event = log_event(LINK_BY_ID, type->outcome);
    event.place.id = next_word(&line);
    event.place.parent_id = next_word(&line);
    const char *side = next_word(&line), *bound = next_word(&line);
    if (strlen(side) != 1 || !strchr("LRM", *side))
        return fail("expected a node, its parent, and L, R or M after '%s'", type->word);
    event.action = strcmp(event.place.parent_id, "0") == 0 ? NULL : side;
    return (!*bound || read_bound(bound, "bound", &value)) &&
           add_node(builder, type, &event, value, time) &&
           (!type->finds_solution || add_incumbent(builder, value));
}

bool read_bak(struct source *source, const struct import_settings *settings,
              struct builder *builder)
{
    (void)settings;
    return read_solver_lines(source, take_line, builder);
}
