#include "import/log_rows.h"

#include "import/ids.h"
#include "import/log_values.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

/* The column that the parent column refers to. A state will do if there is nothing better. */
static enum role identity(const struct fields *fields)
{
    if (fields->posthoc)
        return ROLE_VISIT;
    return fields_have(fields, ROLE_ID) ||
                   !(fields_have(fields, ROLE_VISIT) || fields_have(fields, ROLE_STATE))
               ? ROLE_ID
           : fields_have(fields, ROLE_VISIT) ? ROLE_VISIT
                                             : ROLE_STATE;
}

bool rows_have_enough(const struct fields *fields)
{
    /* In JSON, the root may well have no key for its parent. */
    return fields_have(fields, ROLE_DEPTH) ||
           (fields_have(fields, identity(fields)) &&
            (fields_have(fields, ROLE_PARENT) || !fields->delimited));
}

static bool begin_run(struct rows *rows, const struct fields *fields, struct builder *builder,
                      const char *name)
{
    const char *prefix = fields->settings->label;
    size_t known = rows->runs.count, number;
    if (!dictionary_add(&rows->runs, name, &number))
        return false;
    if (number < known)
        return fail("the rows of run '%.60s' are not together; sort them by run", name);
    rows->run = dictionary_text(&rows->runs, number);
    rows->iteration = 0;
    rows->scratch.size = 0;
    buffer_printf(&rows->scratch, "%s%s%s", prefix ? prefix : "", prefix ? "-" : "", name);
    return !rows->scratch.failed &&
           builder_begin_run(builder, *name ? buffer_text(&rows->scratch) : NULL);
}

static bool enter_run(struct rows *rows, const struct fields *fields, struct builder *builder)
{
    const char *name = fields_text(fields, ROLE_RUN);
    if (rows->run && (!name || strcmp(name, rows->run) == 0))
        return true;
    return begin_run(rows, fields, builder, name ? name : "");
}

/* Whether the event is the run's second, and a child of its first. */
static bool is_first_child(const struct builder *builder, const struct log_event *event)
{
    const struct steps *visits = &builder->run.backlog.visits;
    const struct place *place = &event->place;
    if (visits->count != 1 || visits->items[0].depth != 0 || builder->run.iteration_visits != 1 ||
        (event->visit != TSB_NO_VISIT && event->visit != builder->run.next_visit))
        return false;
    if (place->depth != NO_DEPTH)
        return place->depth == 1;
    return place->link == LINK_BY_NUMBER
               ? place->parent == visits->items[0].visit
               : builder_knows(builder, place->parent_id) && !builder_knows(builder, place->id);
}

static bool enter_iteration(struct rows *rows, const struct fields *fields, struct builder *builder,
                            struct log_event *event)
{
    uint64_t index;
    event->may_restart = !fields_have(fields, ROLE_ITERATION) || rows->iteration_counts_steps;
    if (event->may_restart)
        return true;
    if (!read_count_field(fields, ROLE_ITERATION, &index))
        return false;
    if (index == NO_COUNT || index == rows->iteration)
        return true;
    if (index < rows->iteration)
        return fail("iteration %" PRIu64 " comes after iteration %" PRIu64
                    "; sort the rows, or add a run column",
                    index, rows->iteration);
    /* No iteration of a search begins below its root, but each turn of its main loop does. */
    if (is_first_child(builder, event)) {
        notice("the column 'iteration' is left out, since it counts steps, not restarts");
        return rows->iteration_counts_steps = true;
    }
    rows->iteration = index;
    builder_begin_iteration(builder, index, NAN);
    return true;
}

static bool read_outcome(const struct fields *fields, struct log_event *event)
{
    static const char initials[TSB_OUTCOME_COUNT] = {'e', 'c', 'l', 'd', 'g', 'q', 'i', 'r', 's'};
    const char *word = fields_text(fields, ROLE_OUTCOME);
    for (unsigned outcome = 0; word && outcome < TSB_OUTCOME_COUNT; outcome++) {
        if ((*word | ('a' - 'A')) == initials[outcome] &&
            strcasecmp(word, tsb_outcome_name(outcome)) == 0) {
            event->outcome = outcome;
            return true;
        }
    }
    event->unless_parent = !word || tsv_is_missing(word);
    return event->unless_parent ||
           fail("the outcome '%.60s' is none of expanded, cutoff, leaf, duplicate, goal, "
                "queued, improved, rejected and skipped",
                word);
}

/* If the first id is a real, they all are. R also writes a round one, alone, as 1e+05. */
static bool respell_id(struct rows *rows, struct fields *fields)
{
    struct field *field = fields->of_role[ROLE_ID];
    uint64_t number;
    if (!field->text || fields->posthoc || parse_short_whole(field->text, &number))
        return true;
    if (id_was_rounded(field->text))
        return fail("the id %.60s has been rounded; have the spreadsheet treat ids as text",
                    field->text);
    if (!rows->started)
        rows->ids_are_reals =
            strchr(field->text, '.') && id_as_whole(field->text, rows->id) == rows->id;
    if (rows->ids_are_reals || strchr(field->text, '+'))
        field->text = id_as_whole(field->text, rows->id);
    return true;
}

/* Data frames turn a column of whole numbers into reals when the root leaves a gap in it. */
static const char *parent_id(struct rows *rows, const struct builder *builder, const char *text)
{
    uint64_t number;
    if (!text || parse_short_whole(text, &number))
        return text;
    const char *whole = id_as_whole(text, rows->parent_id);
    return whole == text || builder_knows(builder, text) ? text : whole;
}

static bool check_placed(const struct fields *fields, enum role role, uint64_t depth)
{
    return depth != NO_COUNT || fields_text(fields, role) ||
           fail("the row has no depth and no %s", role_name(role));
}

/* As with ids, a root may name itself as its parent, or a 0 that no visit has. */
static bool read_parent_number(const struct fields *fields, const struct builder *builder,
                               struct log_event *event)
{
    struct place *place = &event->place;
    if (!read_count_field(fields, ROLE_PARENT, &place->parent))
        return false;
    bool may_be_root =
        place->depth == 0 || (place->depth == NO_DEPTH && builder->run.next_visit == 0);
    if (may_be_root && (place->parent == 0 || place->parent == event->visit))
        place->parent = TSB_NO_VISIT;
    return true;
}

static bool read_place(struct rows *rows, const struct fields *fields,
                       const struct builder *builder, struct log_event *event)
{
    struct place *place = &event->place;
    uint64_t depth;
    if (!read_count_field(fields, ROLE_DEPTH, &depth))
        return false;
    place->depth = depth_for_place(depth);
    enum role role = identity(fields);
    if (fields_text(fields, ROLE_PARENT) && !fields_have(fields, role))
        return fail("there is no id for the parent to refer to; call that column id, or use "
                    "--ignore parent");
    bool linked =
        fields_have(fields, role) && (fields_have(fields, ROLE_PARENT) || depth == NO_COUNT);
    if (role != ROLE_VISIT && (linked || (!fields->delimited && builder->run.next_visit == 0)))
        place->id = fields_text(fields, role);
    if (!linked ||
        (depth == NO_COUNT && !fields_have(fields, ROLE_PARENT) && builder->run.next_visit))
        return depth != NO_COUNT || fail("the row has no depth, and no id and parent");
    place->link = role == ROLE_VISIT ? LINK_BY_NUMBER : LINK_BY_ID;
    if (role == ROLE_VISIT)
        return read_parent_number(fields, builder, event) && check_placed(fields, role, depth);
    place->parent_id = parent_id(rows, builder, fields_text(fields, ROLE_PARENT));
    return check_placed(fields, role, depth);
}

/* Ids that count from 0 or 1 number the nodes. Any others are taken to name states. */
static const char *usual_state(struct rows *rows, const struct fields *fields)
{
    const char *id = fields->posthoc ? NULL : fields_text(fields, ROLE_ID);
    if (!rows->started)
        rows->ids_name_states = id && strcmp(id, "0") != 0 && strcmp(id, "1") != 0;
    rows->started = true;
    return rows->ids_name_states && !fields_have(fields, ROLE_STATE)
               ? id
               : fields_text(fields, ROLE_STATE);
}

/* The last solution is a run's answer, so within an iteration only better ones count. */
static bool note_goal(struct rows *rows, struct builder *builder)
{
    const struct run_in_progress *run = &builder->run;
    const struct step *goal = builder_latest_visit(builder);
    double cost = isnan(goal->g) ? goal->depth : goal->g + (isnan(goal->h) ? 0 : goal->h);
    if (run->result.ending == TSB_SOLVED && rows->solved_iteration == run->iteration.index &&
        cost >= rows->best_cost)
        return true;
    rows->best_cost = cost;
    rows->solved_iteration = run->iteration.index;
    return builder_solve_at(builder, goal);
}

bool rows_add(struct rows *rows, struct fields *fields, struct builder *builder)
{
    struct log_event event = log_event(LINK_BY_DEPTH, TSB_LEAF);
    event.action = fields_text(fields, ROLE_ACTION);
    return enter_run(rows, fields, builder) && read_count_field(fields, ROLE_VISIT, &event.visit) &&
           respell_id(rows, fields) && read_place(rows, fields, builder, &event) &&
           enter_iteration(rows, fields, builder, &event) && read_outcome(fields, &event) &&
           fields_state(fields, usual_state(rows, fields), &event.state) &&
           add_with_costs(fields, builder, &event) && add_extras(fields, builder) &&
           (event.outcome != TSB_GOAL || note_goal(rows, builder));
}

void rows_free(struct rows *rows)
{
    dictionary_free(&rows->runs);
    buffer_free(&rows->scratch);
    *rows = (struct rows){0};
}
