#include "recording/recording.h"

#include <math.h>
#include <stdarg.h>
#include <time.h>

double tsb_recording_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* ---- Failure ---- */

bool tsb_refuse(struct recording *recording, tsb_status status, const char *format, ...)
{
    if (recording->status != TSB_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(recording->cause, sizeof recording->cause, format, arguments);
    va_end(arguments);
    recording->status = status;
    return false;
}

/* A failure that nothing has named is the writer's, or else a lack of memory. */
static bool succeeded(struct recording *recording, bool success)
{
    const tsb_writer *writer = recording->held.writer;
    if (success)
        return true;
    return writer->status != TSB_OK ? tsb_refuse(recording, writer->status, "%s", writer->error)
                                    : tsb_refuse(recording, TSB_ERR_MEMORY, "out of memory");
}

static bool refuse_threads(struct recording *recording)
{
    return tsb_refuse(recording, TSB_ERR_USAGE,
                      "two threads used one recorder at once; give each a recorder of its own");
}

/* ---- Runs ---- */

static bool begin_run(struct recording *recording)
{
    tsb_run header = recording->description.run;
    header.label = header.label ? header.label : header.algorithm ? header.algorithm : "run";
    if (!tsb_held_begin_run(&recording->held, &header) || !tsb_ids_begin_run(&recording->nodes))
        return false;
    recording->naming = NO_NODE_YET;
    recording->began = recording->clock;
    recording->best_cost = NAN;
    recording->events_at_tick = recording->marked_expanded = recording->iteration_visit = 0;
    return true;
}

bool tsb_settle_naming(struct recording *recording, enum naming naming)
{
    tsb_run *header = &recording->held.header;
    if (recording->naming == NO_RUN && !begin_run(recording))
        return false;
    if (recording->naming != NO_NODE_YET)
        return tsb_refuse(recording, TSB_ERR_USAGE,
                          "a run is recorded by id or with tsb_enter, but not in both ways");
    recording->naming = naming;
    if (naming == BY_NESTING && header->search == TSB_SEARCH_UNKNOWN)
        header->search = TSB_SEARCH_TREE;
    return naming == BY_NESTING || tsb_held_add_columns(&recording->held, TSB_PARENT);
}

/* Takes in all that waited for the next call. */
static bool settle(struct recording *recording)
{
    if (recording->naming == BY_ID)
        return tsb_close_id_event(recording);
    return !recording->has_goal || tsb_report_goal(recording);
}

/* With no run going on, an empty one still says how the search ended, but only once. */
static bool end_run(struct recording *recording, tsb_ending ending, const char *reason)
{
    if (recording->naming == NO_RUN && recording->has_ended_run)
        return true;
    if ((recording->naming == NO_RUN && !begin_run(recording)) || !settle(recording))
        return false;
    const tsb_result result = {
        .ending = ending == TSB_UNKNOWN && recording->is_solved ? TSB_SOLVED : ending,
        .reason = reason,
        .has_seconds = recording->naming != NO_NODE_YET,
        .seconds = round((recording->clock - recording->began) * 1e6) / 1e6,
    };
    recording->naming = NO_RUN;
    recording->has_ended_run = true;
    recording->is_solved = recording->has_set = false;
    recording->has_states = recording->spells_ids = false;
    return tsb_held_end_run(&recording->held, &result);
}

static bool describe(struct recording *recording, const char *name)
{
    const char *value = name + strlen(name) + 1, *rule;
    if (recording->naming != NO_RUN)
        return tsb_refuse(recording, TSB_ERR_USAGE,
                          "\"%.60s\" was described during a run; do so before its first node",
                          name);
    recording->has_ended_run = false;
    tsb_status status = tsb_add_description(&recording->description, name, value, &rule);
    if (status == TSB_ERR_USAGE)
        tsb_refuse(recording, status, "the %s is \"%.60s\", but must be %s", name, value, rule);
    return status == TSB_OK;
}

static bool iterate(struct recording *recording, double threshold)
{
    struct held_events *held = &recording->held;
    if ((recording->naming == NO_RUN && !begin_run(recording)) || !settle(recording))
        return false;
    if (held->open_count)
        return tsb_refuse(recording, TSB_ERR_USAGE,
                          "an iteration began while a node was entered; leave the root first");
    tsb_ids_begin_iteration(&recording->nodes);
    recording->iteration_visit = held->visits;
    /* Each trial of a learning search has its own solution, however poor. */
    if (held->header.search == TSB_SEARCH_LEARNING)
        recording->best_cost = NAN;
    return tsb_hold_iteration(held, threshold);
}

/* ---- Entering and leaving ---- */

static inline bool begin_nested_event(struct recording *recording, tsb_outcome outcome)
{
    struct held_events *held = &recording->held;
    return (recording->naming == BY_NESTING || tsb_settle_naming(recording, BY_NESTING)) &&
           (!recording->has_goal || tsb_report_goal(recording)) &&
           (held->open_count <= TSB_MAX_DEPTH ||
            tsb_refuse(recording, TSB_ERR_LIMIT, "over %u nodes are entered; is tsb_leave missing?",
                       TSB_MAX_DEPTH)) &&
           open_event(held, (uint32_t)held->open_count, outcome);
}

static inline bool enter(struct recording *recording, uint32_t thread)
{
    if (thread != recording->thread) {
        if (recording->naming == BY_NESTING && recording->held.open_count)
            return refuse_threads(recording);
        recording->thread = thread;
    }
    return begin_nested_event(recording, TSB_EXPANDED);
}

static inline bool is_in_node(struct recording *recording, const char *call)
{
    return (recording->naming == BY_NESTING && recording->held.open_count) ||
           tsb_refuse(recording, TSB_ERR_USAGE, "%s was called with no node entered", call);
}

static inline bool leave(struct recording *recording)
{
    struct held_events *held = &recording->held;
    if (!is_in_node(recording, "tsb_leave") || (recording->has_goal && !tsb_report_goal(recording)))
        return false;
    const size_t level = held->open_count - 1;
    const uint64_t after = held->open[level].event + 1;
    uint8_t *outcome = &VALUE_AT(uint8_t, place_of(held, level), COLUMN_OUTCOME);
    const bool is_leaf = (after == held_event_count(held)) & (*outcome == TSB_EXPANDED) &
                         (after != recording->marked_expanded);
    *outcome = (uint8_t)(*outcome + is_leaf * (TSB_LEAF - TSB_EXPANDED));
    return close_event(held);
}

static bool set_action_value(struct held_events *held, size_t level, tsb_type type, tsb_value value)
{
    uint32_t action;
    return tsb_number_action(&held->actions, type, value, &action) &&
           set_action(held, level, action);
}

static bool skip(struct recording *recording, const char *action)
{
    struct held_events *held = &recording->held;
    return is_in_node(recording, "tsb_skip") && begin_nested_event(recording, TSB_SKIPPED) &&
           set_action_value(held, held->open_count - 1, TSB_TEXT, (tsb_value){.text = action}) &&
           close_event(held);
}

/* ---- Values, outcomes and solutions ---- */

static inline bool find_level(struct recording *recording, uint32_t up, const char *what,
                              size_t *level)
{
    *level = recording->held.open_count - 1 - up;
    return up < recording->held.open_count ||
           tsb_refuse(recording, TSB_ERR_USAGE,
                      "\"%.60s\" was given with no node to take it; visit or enter one first",
                      what);
}

static inline bool set(struct recording *recording, struct command_head head, tsb_type type,
                       tsb_value value)
{
    struct held_events *held = &recording->held;
    const char *name = head.detail < MOST_COLUMNS ? recording->names[head.detail] : NULL;
    char room[NUMBER_ROOM];
    size_t level;
    if (!name)
        return refuse_threads(recording);
    if (!find_level(recording, head.level, name, &level))
        return false;
    if (head.detail >= COLUMN_EXTRAS)
        return tsb_held_set_extra(held, level, head.detail - (size_t)COLUMN_EXTRAS, name, type,
                                  value);
    recording->has_set = true;
    if (head.detail == COLUMN_ACTION)
        return set_action_value(held, level, type, value);
    if (head.detail == COLUMN_STATE) {
        if (!recording->has_states && !value.missing)
            tsb_stop_spelling_ids(recording);
        return tsb_held_set_state(held, level, tsb_value_as_text(type, value, room));
    }
    if (type == TSB_TEXT)
        return tsb_refuse(recording, TSB_ERR_USAGE, "\"%s\" must be a number, not \"%.60s\"", name,
                          value.text);
    return set_real(held, level, head.detail,
                    value.missing      ? (double)NAN
                    : type == TSB_REAL ? value.real
                                       : (double)value.integer);
}

static bool is_best(const struct recording *recording, double cost)
{
    const char *objective = tsb_field_value(recording->held.header.settings, "objective");
    return isnan(recording->best_cost) ||
           (objective && strcmp(objective, "max") == 0 ? cost > recording->best_cost
                                                       : cost < recording->best_cost);
}

bool tsb_report_goal(struct recording *recording)
{
    struct held_events *held = &recording->held;
    const size_t level = recording->goal_level;
    const uint32_t depth = VALUE_AT(uint32_t, place_of(held, level), COLUMN_DEPTH);
    double cost = recording->goal_cost;
    cost = isnan(cost) ? tsb_held_waypoint(held, level).g : cost;
    cost = isnan(cost) ? depth : cost;
    recording->has_goal = false;
    recording->is_solved = true;
    if (!is_best(recording, cost))
        return true;
    recording->best_cost = cost;
    if (!tsb_hold_solution(held, cost, held->open[level].visit, (size_t)depth + 1))
        return false;
    if (recording->naming == BY_ID)
        return tsb_hold_id_path(recording);
    for (size_t above = 0; above <= level; above++)
        if (!tsb_hold_waypoint(held, above, tsb_held_waypoint(held, above)))
            return false;
    return true;
}

static bool mark(struct recording *recording, uint32_t up, unsigned outcome, double cost)
{
    struct held_events *held = &recording->held;
    size_t level;
    if (!tsb_is_visit(outcome))
        return tsb_refuse(recording, TSB_ERR_USAGE, "tsb_mark needs the outcome of a visit");
    if (!find_level(recording, up, tsb_outcome_name(outcome), &level))
        return false;
    if (!tsb_is_visit(VALUE_AT(uint8_t, place_of(held, level), COLUMN_OUTCOME))) {
        /* A search may test for the goal as it generates a node, and then never pops it. */
        if (outcome != TSB_GOAL)
            return tsb_refuse(recording, TSB_ERR_USAGE,
                              "a queued or rejected node was marked \"%s\"; only a visit can be",
                              tsb_outcome_name(outcome));
        if (!tsb_visit_current(recording))
            return false;
    }
    const bool was_goal = recording->has_goal && recording->goal_level == level;
    if (recording->has_goal && !was_goal && !tsb_report_goal(recording))
        return false;
    recording->has_goal = outcome == TSB_GOAL;
    recording->goal_level = level;
    recording->goal_cost = was_goal && isnan(cost) ? recording->goal_cost : cost;
    if (outcome == TSB_EXPANDED && !up)
        recording->marked_expanded = held->open[level].event + 1;
    VALUE_AT(uint8_t, place_of(held, level), COLUMN_OUTCOME) = (uint8_t)outcome;
    return true;
}

/* ---- Commands ---- */

/* Gives the whole text, with any pieces that came before it. */
static bool take_text(struct recording *recording, struct command_head head, const uint64_t **at,
                      const char **text)
{
    struct bytes *pieces = &recording->long_text;
    *text = (const char *)*at;
    if (head.length > LONGEST_PIECE || (*text)[head.length])
        return refuse_threads(recording);
    *at += text_words(head.length);
    if (head.operation != OP_TEXT_PIECE && !pieces->size)
        return true;
    if (pieces->size + head.length > TSB_MAX_STATE)
        return tsb_refuse(recording, TSB_ERR_LIMIT, "a text is over the limit of %u bytes",
                          TSB_MAX_STATE);
    tsb_put_bytes(pieces, *text, head.length + 1U);
    *text = (const char *)pieces->bytes;
    pieces->size = head.operation == OP_TEXT_PIECE ? pieces->size - 1 : 0;
    return !pieces->failed;
}

static bool run_text_command(struct recording *recording, struct command_head head,
                             const uint64_t **at)
{
    const bool has_pieces = recording->long_text.size;
    const char *text;
    if (!take_text(recording, head, at, &text))
        return false;
    switch (head.operation) {
    case OP_SET_TEXT:
        return set(recording, head, TSB_TEXT, (tsb_value){.text = text});
    case OP_SKIP:
        return skip(recording, text);
    case OP_DESCRIBE:
        return has_pieces ? describe(recording, text) : refuse_threads(recording);
    case OP_END:
        return end_run(recording, head.detail, text);
    case OP_FAIL:
        return tsb_refuse(recording, head.detail == TSB_OK ? TSB_ERR_USAGE : head.detail, "%s",
                          text);
    default:
        return true;
    }
}

/* Threads that race leave words that make no sense, so none is trusted. */
static inline bool run_command(struct recording *recording, const uint64_t **at)
{
    const struct command_head head = unpack_head(*(*at)++);
    const uint64_t *words = *at;
    if (head.operation == OP_ENTER)
        return enter(recording, head.level);
    if (head.operation == OP_LEAVE)
        return leave(recording);
    switch (head.operation) {
    case OP_EVENT:
        *at += 4;
        return tsb_add_event(recording, head.detail, words[0], words[1], real_of_bits(words[2]),
                             real_of_bits(words[3]));
    case OP_POP:
        return tsb_pop_id(recording, *(*at)++);
    case OP_SET_INTEGER:
        return set(recording, head, TSB_INTEGER, (tsb_value){.integer = (int64_t) * (*at)++});
    case OP_SET_REAL:
        return set(recording, head, TSB_REAL, (tsb_value){.real = real_of_bits(*(*at)++)});
    case OP_SET_MISSING:
        return set(recording, head, TSB_INTEGER, (tsb_value){.missing = true});
    case OP_MARK:
        return mark(recording, head.level, head.detail, NAN);
    case OP_SOLVE:
        return mark(recording, 0, TSB_GOAL, real_of_bits(*(*at)++));
    case OP_ITERATE:
        return iterate(recording, real_of_bits(*(*at)++));
    case OP_CLOCK:
        recording->clock = real_of_bits(*(*at)++);
        return true;
    default:
        return head.operation <= OP_TEXT_PIECE ? run_text_command(recording, head, at)
                                               : refuse_threads(recording);
    }
}

bool tsb_recording_run(struct recording *recording, struct command_ring *ring, const uint64_t **at,
                       const uint64_t *end)
{
    const uint64_t *next = *at, *const last = ring->words + RING_WORDS;
    bool success = true;
    for (int jumps = 0; next != end && success;) {
        if (next >= last || jumps > SEGMENT_COUNT) {
            success = refuse_threads(recording);
        } else if (*next != OP_NEXT_SEGMENT) {
            success = run_command(recording, &next);
        } else {
            next = tsb_ring_next_segment(ring, next);
            jumps++;
        }
    }
    *at = next;
    return succeeded(recording, success);
}

/* ---- The stream ---- */

bool tsb_recording_tick(struct recording *recording)
{
    struct held_events *held = &recording->held;
    const uint64_t old_events = recording->events_at_tick;
    bool success = true;
    /* The run's first events are worth waiting for, since they bring most of its columns. */
    if (recording->naming != NO_RUN && old_events) {
        if (recording->has_goal && old_events == held_event_count(held))
            success = tsb_report_goal(recording);
        success = success && tsb_write_held(held, old_events);
    }
    recording->events_at_tick = held_event_count(held);
    return succeeded(recording, success && tsb_flush(held->writer) == TSB_OK);
}

void tsb_recording_finish(struct recording *recording, tsb_ending ending, const char *reason)
{
    struct held_events *held = &recording->held;
    recording->clock = tsb_recording_clock();
    if (recording->status == TSB_OK && succeeded(recording, end_run(recording, ending, reason) &&
                                                                tsb_finish(held->writer) == TSB_OK))
        return;
    /* A refusal comes between events, whereas memory may run out in the middle of one. */
    if (recording->naming != NO_RUN && recording->status != TSB_ERR_MEMORY && settle(recording))
        tsb_write_all_held(held);
    tsb_abort(held->writer, recording->cause);
}

void tsb_recording_free(struct recording *recording)
{
    tsb_release(recording->long_text.bytes);
    tsb_description_free(&recording->description);
    tsb_held_free(&recording->held);
    tsb_ids_free(&recording->nodes);
}
