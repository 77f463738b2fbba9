#include "import/log_rows.h"

#include "import/event_words.h"
#include "import/log_values.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <string.h>

/* ---- Ids are text, but data frames and spreadsheets take them for reals and respell them ---- */

/* An exponent must have its plus sign, or hexadecimal ids such as 12e4 would pass. */
static bool is_spelled_as_real(const char *id)
{
    static const char digits[] = "0123456789";
    const char *at = id + (*id == '-'), *end = at + strspn(at, digits);
    if (end == at || !*end || (*at == '0' && end > at + 1))
        return false;
    if (*end == '.' || *end == ',')
        end += 1 + strspn(end + 1, digits);
    return !*end || ((*end == 'e' || *end == 'E') && end[1] == '+');
}

/* The digits of a whole number written as 3.0, "3,0" or 1e+05, in `room`; or else `id` itself. */
static const char *id_as_whole(const char *id, char room[NUMBER_ROOM])
{
    if (!is_spelled_as_real(id) || strlen(id) >= NUMBER_ROOM)
        return id;
    double value;
    if (!parse_real_either_mark(id, &value) || value != floor(value) || fabs(value) > 0x1p53)
        return id;
    *put_integer(room, (int64_t)value) = '\0';
    return room;
}

/* Whether it looks like 1.40737E+14, which is what a spreadsheet leaves of a long id. */
static bool id_was_rounded(const char *id)
{
    const char *exponent = strstr(id, "E+");
    uint64_t power;
    return exponent && is_spelled_as_real(id) && parse_unsigned(exponent + 2, &power) &&
           power >= 11 && power + strlen("1.") > (uint64_t)(exponent - id);
}

/* The text is missing if all its parts are. */
static bool join_parts(struct joined_field *joined)
{
    bool has_part = false;
    joined->text.size = 0;
    for (size_t i = 0; i < joined->count; i++) {
        const char *part = joined->parts[i]->text;
        char room[NUMBER_ROOM];
        has_part |= part && !tsv_is_missing(part);
        if (i > 0)
            buffer_append_char(&joined->text, ' ');
        buffer_append_text(&joined->text, part ? id_as_whole(part, room) : "NA");
    }
    joined->field.text = has_part ? buffer_text(&joined->text) : NULL;
    return !joined->text.failed;
}

/* Coordinates of -1 are no parent, unless the search has been there. */
static bool join_coordinates(struct log_fields *fields, struct run_builder *builder)
{
    struct log_field *parent = &fields->joined_parent.field;
    if (!join_parts(&fields->joined_id) || !join_parts(&fields->joined_parent))
        return false;
    if (parent->text && !parent->text[strspn(parent->text, "-1 ")] && *parent->text == '-' &&
        !builder_knows(builder, parent->text))
        parent->text = NULL;
    return true;
}

/* If the first id is a real, they all are. R also writes a round one, alone, as 1e+05. */
static bool read_id(struct log_rows *rows, struct log_fields *fields, struct run_builder *builder)
{
    struct log_field *field = fields->of_role[ROLE_ID];
    uint64_t number;
    if (fields->joined_id.count)
        return join_coordinates(fields, builder);
    if (!field->text || fields->posthoc || parse_short_whole(field->text, &number))
        return true;
    if (id_was_rounded(field->text))
        return fail("the id %.60s has been rounded; have the spreadsheet treat ids as text",
                    field->text);
    if (rows->count == 0)
        rows->ids_are_reals =
            strchr(field->text, '.') && id_as_whole(field->text, rows->id) == rows->id;
    if (rows->ids_are_reals || strchr(field->text, '+'))
        field->text = id_as_whole(field->text, rows->id);
    return true;
}

/* Data frames turn a column of whole numbers into reals when the root leaves a gap in it. */
static const char *parent_id(struct log_rows *rows, struct run_builder *builder, const char *text)
{
    uint64_t number;
    if (!text || parse_short_whole(text, &number))
        return text;
    const char *whole = id_as_whole(text, rows->parent_id);
    return whole == text || builder_knows(builder, text) ? text : whole;
}

/* ---- Runs and iterations ---- */

/* Whether the rows have all the columns with which ts-view begins its own. */
static bool may_be_from_view(const struct log_fields *fields)
{
    return fields_have(fields, ROLE_RUN) && fields_have(fields, ROLE_ITERATION) &&
           fields_have(fields, ROLE_VISIT) && fields_have(fields, ROLE_PARENT) &&
           fields_have(fields, ROLE_DEPTH) && fields_have(fields, ROLE_OUTCOME);
}

static bool begin_run(struct log_rows *rows, const struct log_fields *fields,
                      struct run_builder *builder, const char *name)
{
    const char *prefix = fields->settings->label;
    size_t known = rows->runs.count, number;
    if (!dictionary_add(&rows->runs, name, &number))
        return false;
    if (number < known)
        return fail("the rows of run '%.60s' are not together; sort them by run", name);
    builder->may_be_from_view |= may_be_from_view(fields);
    rows->run = dictionary_text(&rows->runs, number);
    rows->iteration = 0;
    rows->label.size = 0;
    builder->counts_plies = fields->counts_plies && !rows->is_reordered;
    buffer_printf(&rows->label, "%s%s%s", prefix ? prefix : "", prefix ? "-" : "", name);
    return !rows->label.failed &&
           builder_begin_run(builder, *name ? buffer_text(&rows->label) : NULL);
}

static bool enter_run(struct log_rows *rows, const struct log_fields *fields,
                      struct run_builder *builder)
{
    const char *name = fields_text(fields, ROLE_RUN);
    if (rows->run && (!name || strcmp(name, rows->run) == 0))
        return true;
    return begin_run(rows, fields, builder, name ? name : "");
}

/* Whether the event is a child of the run's only visit so far, or an event of that child. */
static bool is_first_child(struct run_builder *builder, const struct log_event *event)
{
    const struct run_in_progress *run = &builder->run;
    const struct log_place *place = &event->place;
    if (run->visits != 1 || !run->links.has_root || run->iteration_visits != 1 ||
        (event->visit != TSB_NO_VISIT && event->visit != run->next_visit))
        return false;
    if (place->depth != NO_DEPTH)
        return place->depth == run->links.root_depth + 1;
    return place->link == LINK_BY_NUMBER
               ? place->parent == run->links.latest_root
               : builder_knows(builder, place->parent_id) && !builder_visit_of(builder, place->id);
}

/* Makes the iterations a column of the user's own. Every event so far had the same one. */
static bool keep_steps(struct log_rows *rows, struct log_fields *fields,
                       struct run_builder *builder)
{
    struct pending_events *pending = &builder->run.pending;
    struct log_field *field = fields->of_role[ROLE_ITERATION];
    struct own_value step = {.integer = (int64_t)rows->iteration, .form = FORM_INTEGER};
    notice("the column 'iteration' counts steps, not restarts, so it is kept as your own");
    fields_free_role(fields, ROLE_ITERATION);
    bool ok = find_own_column(fields, builder, field);
    for (size_t at = 0; ok && at < pending->count; at++)
        ok = own_set(&pending->own, field->column, at, step);
    return ok;
}

static bool enter_iteration(struct log_rows *rows, struct log_fields *fields,
                            struct run_builder *builder, struct log_event *event)
{
    uint64_t index;
    if (event->place.link == LINK_NONE)
        return true;
    event->may_restart = !fields_have(fields, ROLE_ITERATION);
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
    if (is_first_child(builder, event))
        return keep_steps(rows, fields, builder);
    rows->iteration = index;
    builder_begin_iteration(builder, index, NAN);
    return true;
}

/* ---- The place in the tree ---- */

/* The column that the parent column refers to. A state will do if there is nothing better. */
static enum role identity(const struct log_fields *fields)
{
    if (fields->posthoc)
        return ROLE_VISIT;
    return fields_have(fields, ROLE_ID) ||
                   !(fields_have(fields, ROLE_VISIT) || fields_have(fields, ROLE_STATE))
               ? ROLE_ID
           : fields_have(fields, ROLE_VISIT) ? ROLE_VISIT
                                             : ROLE_STATE;
}

bool rows_have_enough(const struct log_fields *fields)
{
    return fields_have(fields, ROLE_DEPTH) || fields_have(fields, identity(fields)) ||
           fields->state_part_count || (fields->delimited && fields->names.count == 1);
}

bool rows_read_ids(struct log_rows *rows, struct log_fields *fields, struct run_builder *builder,
                   const char **id, const char **parent)
{
    if (fields->joined_id.count && !join_coordinates(fields, builder))
        return false;
    *id = fields_text(fields, identity(fields));
    *parent = fields_have(fields, identity(fields)) ? fields_text(fields, ROLE_PARENT) : NULL;
    *id = *id ? id_as_whole(*id, rows->id) : "";
    *parent = *parent ? id_as_whole(*parent, rows->parent_id) : "";
    return true;
}

/* As with ids, a root may name itself as its parent, or a 0 that no visit has. */
static bool read_parent_number(const struct log_fields *fields, const struct run_builder *builder,
                               struct log_event *event)
{
    struct log_place *place = &event->place;
    if (!read_count_field(fields, ROLE_PARENT, &place->parent))
        return false;
    bool may_be_root = place->depth == builder->run.links.root_depth ||
                       (place->depth == NO_DEPTH && builder->run.next_visit == 0);
    if (may_be_root && (place->parent == 0 || place->parent == event->visit))
        place->parent = TSB_NO_VISIT;
    return true;
}

/* A log must not lose its tree because its parents go by a name that nobody foresaw. The second
 * row gives such a column away, by holding the first row's id. */
static bool check_no_parents(struct log_rows *rows, const struct log_fields *fields, const char *id)
{
    if (rows->count == 0)
        buffer_append_text(&rows->first_id, id ? id : "");
    for (size_t i = 0; rows->count == 1 && i < fields->names.count; i++) {
        const struct log_field *field = &fields->items[i];
        if (field->role == ROLE_EXTRA && !field->in_state && field->text &&
            strcmp(field->text, buffer_text(&rows->first_id)) == 0)
            return fail("the column '%.60s' seems to hold parents; use --map parent=COLUMN if it "
                        "does, and --ignore if not",
                        field_name(fields, field));
    }
    return !rows->first_id.failed;
}

/* In JSON the root may well have no key for its parent, so its rows are not yet a log without a
 * tree. */
static bool read_no_place(struct log_rows *rows, const struct log_fields *fields,
                          struct run_builder *builder, struct log_place *place)
{
    enum role role = identity(fields);
    const char *id = fields_text(fields, role);
    place->depth = 0;
    if (!fields->delimited && !builder->run.has_no_tree &&
        (!builder_latest_event(builder) || builder_knows(builder, id)))
        place->id = role == ROLE_VISIT ? NULL : id;
    else
        place->link = LINK_NONE;
    return check_no_parents(rows, fields, id);
}

static bool read_place(struct log_rows *rows, const struct log_fields *fields,
                       struct run_builder *builder, struct log_event *event)
{
    struct log_place *place = &event->place;
    uint64_t depth;
    place->depth = rows->depth;
    if (rows->is_reordered)
        return true;
    if (!read_count_field(fields, ROLE_DEPTH, &depth))
        return false;
    place->depth = depth_for_place(depth);
    enum role role = identity(fields);
    const char *id = fields_text(fields, role), *parent = fields_text(fields, ROLE_PARENT);
    if (parent && !fields_have(fields, role))
        return fail("there is no id for the parent to refer to; say which column it is with --map "
                    "id=COLUMN, or use --ignore parent");
    /* So ts-view prints a run that has no tree. */
    if (depth == NO_COUNT && !parent && role == ROLE_VISIT && id &&
        fields_have(fields, ROLE_DEPTH) && fields_have(fields, ROLE_ITERATION) &&
        fields_have(fields, ROLE_OUTCOME)) {
        *place = (struct log_place){LINK_NONE, 0, .parent = TSB_NO_VISIT};
        return true;
    }
    if (!fields_have(fields, ROLE_PARENT) || !fields_have(fields, role)) {
        if (!fields_have(fields, ROLE_DEPTH))
            return read_no_place(rows, fields, builder, place);
        if (!fields->delimited && builder->run.next_visit == 0 && role != ROLE_VISIT)
            place->id = id;
        if (fields->thread) {
            place->link = LINK_BY_THREAD;
            place->thread = fields->thread->text ? fields->thread->text : "";
        }
        return depth != NO_COUNT || fail("the row has no depth, and no id and parent");
    }
    if (role == ROLE_VISIT) {
        place->link = LINK_BY_NUMBER;
        if (!read_parent_number(fields, builder, event))
            return false;
    } else {
        place->link = LINK_BY_ID;
        place->id = id;
        place->parent_id = parent_id(rows, builder, parent);
    }
    return depth != NO_COUNT || id || fail("the row has no depth and no %s", role_name(role));
}

/* ---- Outcomes ---- */

/* A column such as "status" may be empty until the goal, or begin with a word that is unknown. */
static bool find_late_outcome(struct log_fields *fields, struct run_builder *builder)
{
    for (size_t i = 0; i < fields->names.count; i++) {
        struct log_field *field = &fields->items[i];
        const struct event_word *word = field->may_be_outcome ? find_event_word(field->text) : NULL;
        if (word && field->holds == HOLDS_NOTHING_YET) {
            withdraw_extra(builder, field);
            fields_give_role(fields, field, ROLE_OUTCOME);
            return true;
        }
        if (word && (!tsb_is_visit(word->outcome) || word->outcome == TSB_GOAL))
            return fail("%.60s is '%.60s', but earlier rows have no known outcome there; correct "
                        "them, or use --ignore",
                        field_name(fields, field), field->text);
    }
    return true;
}

/* Whether the row adds no event, as when it closes a node that another row has visited. */
static bool is_remark(struct log_rows *rows, const struct log_fields *fields,
                      struct run_builder *builder, const struct event_word *word)
{
    const char *id = fields_text(fields, identity(fields));
    switch (word->meaning) {
    case MEANS_OUTCOME:
    case MEANS_VISIT:
        rows->has_visit_word |= word->outcome == TSB_EXPANDED || word->meaning == MEANS_VISIT;
        return false;
    case MEANS_CLOSED:
        return rows->has_visit_word;
    case MEANS_START:
        rows->has_start = true;
        return false;
    case MEANS_GOAL:
        return rows->has_start && builder->run.visits == 0 && !builder_knows(builder, id);
    case MEANS_END:
        return !id && !fields_text(fields, ROLE_DEPTH);
    default:
        return true;
    }
}

static bool read_outcome(struct log_rows *rows, struct log_fields *fields,
                         struct run_builder *builder, struct log_event *event, bool *adds_event)
{
    if (fields->has_extras && !fields_have(fields, ROLE_OUTCOME) &&
        !find_late_outcome(fields, builder))
        return false;
    const char *text = fields_text(fields, ROLE_OUTCOME);
    const struct event_word *word = text ? find_event_word(text) : NULL;
    *adds_event = !word || !is_remark(rows, fields, builder, word);
    event->unless_parent = !word || word->meaning == MEANS_VISIT || word->meaning == MEANS_CLOSED;
    if (word)
        event->outcome = word->outcome;
    return word || !text || tsv_is_missing(text) ||
           fail("the %.60s '%.60s' is none of expanded, cutoff, leaf, duplicate, goal, queued, "
                "improved, rejected and skipped, nor a usual word for one",
                field_name(fields, fields->of_role[ROLE_OUTCOME]), text);
}

/* A log of events may take a node from the queue in one row, and find it a goal in the next. */
static bool repeats_visit(const struct log_fields *fields, struct run_builder *builder,
                          const struct log_event *goal)
{
    const struct logged_visit *visit =
        fields->logs_events ? builder_visit_of(builder, goal->place.id) : NULL;
    const struct pending_event *latest = builder_latest_event(builder);
    bool was_taken = visit && tsb_is_visit(latest->outcome) && latest->outcome != TSB_CUTOFF &&
                     latest->outcome != TSB_DUPLICATE;
    return was_taken && latest->visit == visit->node.visit && !builder->run.iteration_due;
}

/* A program that numbers its nodes gives each one that it generates a new and higher number, and
 * can skip none among the root's children, since no duplicate has been dropped by then. */
static bool breaks_numbering(struct log_rows *rows, const struct run_builder *builder,
                             const struct log_event *event, const char *id)
{
    uint64_t number, greatest = rows->greatest_id;
    if (!parse_short_whole(id, &number))
        return true;
    if (number > greatest || !event->place.parent_id)
        rows->greatest_id = number;
    bool is_generated = event->outcome == TSB_QUEUED || event->outcome == TSB_IMPROVED;
    return is_generated && event->place.parent_id &&
           (number <= greatest || (number > greatest + 1 && builder->run.next_visit <= 1));
}

/* Without a column of states, ids name them, unless they count from 0 or 1 and may only number the
 * nodes. Those are kept in doubt while the run's columns are still open. */
static void choose_state(struct log_rows *rows, const struct log_fields *fields,
                         const struct run_builder *builder, struct log_event *event)
{
    const char *id = fields->posthoc ? NULL : fields_text(fields, ROLE_ID);
    event->state = fields_text(fields, ROLE_STATE);
    if (!id || fields_have(fields, ROLE_STATE))
        return;
    if (!rows->has_had_id)
        rows->ids_name_states = strcmp(id, "0") != 0 && strcmp(id, "1") != 0;
    rows->has_had_id = true;
    bool may_yet_tell = !builder->run.pending.writer && !fields->settings->state &&
                        fields_have(fields, ROLE_OUTCOME);
    if (!rows->ids_name_states && may_yet_tell)
        rows->ids_name_states = breaks_numbering(rows, builder, event, id);
    event->state = rows->ids_name_states || may_yet_tell ? id : NULL;
    event->state_is_in_doubt = !rows->ids_name_states && may_yet_tell;
}

bool rows_add(struct log_rows *rows, struct log_fields *fields, struct run_builder *builder)
{
    struct log_event event = log_event(LINK_BY_DEPTH, TSB_LEAF);
    bool adds_event;
    event.action = fields_text(fields, ROLE_ACTION);
    if (!enter_run(rows, fields, builder) || !read_id(rows, fields, builder) ||
        !read_outcome(rows, fields, builder, &event, &adds_event))
        return false;
    if (!adds_event)
        return true;
    if (!read_count_field(fields, ROLE_VISIT, &event.visit) ||
        !read_place(rows, fields, builder, &event) ||
        !enter_iteration(rows, fields, builder, &event))
        return false;
    choose_state(rows, fields, builder, &event);
    if (fields->settings->state && !fields_state(fields, event.state, &event.state))
        return false;
    rows->count++;
    bool is_goal = event.outcome == TSB_GOAL;
    if (is_goal && repeats_visit(fields, builder, &event))
        return read_cost_fields(fields, builder, &event) &&
               builder_solve_here(builder, builder->run.only_bounds ? event.h : event.g);
    return add_with_costs(fields, builder, &event) &&
           (!fields->has_extras || add_extras(fields, builder, 0)) &&
           (!is_goal || builder_solve_here(builder, NAN));
}

void rows_free(struct log_rows *rows)
{
    dictionary_free(&rows->runs);
    buffer_free(&rows->label);
    buffer_free(&rows->first_id);
    *rows = (struct log_rows){0};
}
