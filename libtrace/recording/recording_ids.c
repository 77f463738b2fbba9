#include "recording/recording.h"

#include <inttypes.h>
#include <math.h>

/* Only its state tells which visit a queued node became, so a search that queues nodes and gives no
 * states has its ids for states. */
static const char *state_of(const struct recording *recording, uint32_t entry,
                            char room[NUMBER_ROOM])
{
    const char *state = state_of_entry(&recording->nodes, entry);
    if (state || !recording->spells_ids)
        return state ? state : "";
    return tsb_spell_unsigned(room, id_of_entry(&recording->nodes, entry));
}

void tsb_stop_spelling_ids(struct recording *recording)
{
    struct event_store *store = &recording->held.latest.store;
    if (recording->spells_ids)
        tsb_store_set_unknown(store, TSB_STATE, 0, store->count);
    recording->spells_ids = false;
    recording->has_states = true;
}

/* Gives the open event's node the values that were set. */
static bool read_back(struct recording *recording)
{
    struct recorded_node *node = node_at(&recording->nodes, recording->current);
    const tsb_waypoint values = tsb_held_waypoint(&recording->held, 0);
    node->g = values.g;
    node->h = values.h;
    node->action = values.action;
    return !*values.state || tsb_remember_state(&recording->nodes, node->entry, values.state);
}

bool tsb_hold_id_path(struct recording *recording)
{
    if (!read_back(recording))
        return false;
    for (uint32_t at = recording->current; at != NO_NODE;) {
        const struct recorded_node *node = node_at(&recording->nodes, at);
        char room[NUMBER_ROOM];
        const tsb_waypoint waypoint = {node->g, node->h, node->action,
                                       state_of(recording, node->entry, room)};
        if (!tsb_hold_waypoint(&recording->held, node->depth, waypoint))
            return false;
        at = node->parent;
    }
    return true;
}

static bool fill_in_state(struct recording *recording)
{
    struct held_events *held = &recording->held;
    if (recording->has_set && *tsb_held_waypoint(held, 0).state)
        return true;
    char room[NUMBER_ROOM];
    const uint32_t entry = node_at(&recording->nodes, recording->current)->entry;
    return tsb_held_set_state(held, 0, state_of(recording, entry, room));
}

/* A node joins the table only now, when its g and its outcome are final. */
static inline bool close_id_event(struct recording *recording, bool may_wait)
{
    struct held_events *held = &recording->held;
    struct id_table *nodes = &recording->nodes;
    if (!held->open_count)
        return true;
    if ((recording->has_goal && !tsb_report_goal(recording)) ||
        (recording->has_set && !read_back(recording)) ||
        ((recording->has_states || recording->spells_ids) && !fill_in_state(recording)))
        return false;
    const uint32_t node = recording->current;
    uint8_t *outcome = &VALUE_AT(uint8_t, place_of(held, 0), COLUMN_OUTCOME);
    if (*outcome == TSB_EXPANDED || *outcome == TSB_GOAL ||
        (tsb_is_visit(*outcome) && !entry_at(nodes, node_at(nodes, node)->entry)->visited))
        remember_visit(nodes, node);
    else if (*outcome == TSB_QUEUED && may_wait && tsb_push_waiting(nodes, node))
        *outcome = TSB_IMPROVED;
    recording->has_set = false;
    return close_event(held);
}

bool tsb_close_id_event(struct recording *recording)
{
    return close_id_event(recording, true);
}

static inline bool open_id_event(struct recording *recording, uint32_t number, tsb_outcome outcome)
{
    struct held_events *held = &recording->held;
    struct recorded_node *node = node_at(&recording->nodes, number);
    recording->current = number;
    if (tsb_is_visit(outcome))
        node->visit = (uint32_t)(held->visits - recording->iteration_visit);
    if (!open_event(held, node->depth, outcome))
        return false;
    VALUE_AT(uint64_t, place_of(held, 0), COLUMN_PARENT) =
        node->parent == NO_NODE
            ? TSB_NO_VISIT
            : recording->iteration_visit + node_at(&recording->nodes, node->parent)->visit;
    return set_real(held, 0, COLUMN_G, node->g) && set_real(held, 0, COLUMN_H, node->h) &&
           set_action(held, 0, node->action);
}

static inline bool begin_id_event(struct recording *recording, uint64_t id, uint32_t *entry)
{
    return (recording->naming == BY_ID || tsb_settle_naming(recording, BY_ID)) &&
           close_id_event(recording, true) && find_entry(&recording->nodes, id, entry);
}

static bool has_visits(const struct recording *recording)
{
    return recording->held.visits > recording->iteration_visit;
}

/* Solvers give a root all sorts of parents: none, -1 of any width, 0, or the root itself. */
static inline bool find_parent_node(struct recording *recording, uint64_t id, uint64_t parent_id,
                                    double g, uint32_t *parent)
{
    uint32_t entry;
    *parent = NO_NODE;
    if (parent_id == TSB_NO_ID || !has_visits(recording))
        return true;
    if (!find_entry(&recording->nodes, parent_id, &entry))
        return false;
    *parent = find_parent(&recording->nodes, entry, g);
    return *parent != NO_NODE || parent_id == id ||
           tsb_refuse(recording, TSB_ERR_USAGE,
                      "id %" PRIu64 " has the parent %" PRIu64 ", which has not been visited%s; a "
                      "root's parent is TSB_NO_ID",
                      id, parent_id, recording->iteration_visit ? " in this iteration" : "");
}

/* Whether the id's cheapest waiting node is the one that a visit describes. */
static bool is_waiting(const struct id_table *nodes, uint32_t entry, uint32_t parent, double g)
{
    const struct recorded_node *waiting = node_at(nodes, entry_at(nodes, entry)->waiting);
    return !islessgreater(waiting->g, g) &&
           (waiting->parent == NO_NODE || parent == NO_NODE
                ? waiting->parent == parent
                : node_at(nodes, waiting->parent)->entry == node_at(nodes, parent)->entry);
}

static bool visit_waiting(struct recording *recording, uint32_t entry, double g, double h)
{
    const uint32_t number = tsb_pop_waiting(&recording->nodes, entry);
    struct recorded_node *node = node_at(&recording->nodes, number);
    node->g = isnan(g) ? node->g : g;
    node->h = isnan(h) ? node->h : h;
    return open_id_event(recording, number, TSB_EXPANDED);
}

bool tsb_add_event(struct recording *recording, tsb_outcome outcome, uint64_t id,
                   uint64_t parent_id, double g, double h)
{
    struct id_table *nodes = &recording->nodes;
    uint32_t entry, parent, number = NO_NODE;
    if (outcome != TSB_EXPANDED)
        recording->spells_ids = !recording->has_states;
    if (!begin_id_event(recording, id, &entry) ||
        !find_parent_node(recording, id, parent_id, g, &parent))
        return false;
    if (outcome == TSB_EXPANDED && entry_at(nodes, entry)->waiting != NO_NODE &&
        is_waiting(nodes, entry, parent, g))
        return visit_waiting(recording, entry, g, h);
    if (outcome != TSB_REJECTED && (number = add_node(nodes)) == NO_NODE)
        return false;
    const uint32_t depth = parent == NO_NODE ? 0 : node_at(nodes, parent)->depth + 1;
    *node_at(nodes, number) = (struct recorded_node){
        .g = g, .h = h, .parent = parent, .depth = depth, .action = TSB_NO_ACTION, .entry = entry};
    return open_id_event(recording, number, outcome);
}

bool tsb_pop_id(struct recording *recording, uint64_t id)
{
    uint32_t entry;
    if (!begin_id_event(recording, id, &entry))
        return false;
    if (entry_at(&recording->nodes, entry)->waiting != NO_NODE)
        return visit_waiting(recording, entry, NAN, NAN);
    if (!has_visits(recording))
        return tsb_add_event(recording, TSB_EXPANDED, id, TSB_NO_ID, 0, NAN);
    return tsb_refuse(recording, TSB_ERR_USAGE,
                      "tsb_pop was given id %" PRIu64 ", which is not waiting in the queue", id);
}

bool tsb_visit_current(struct recording *recording)
{
    struct id_table *nodes = &recording->nodes;
    uint32_t number = recording->current;
    if (!close_id_event(recording, false))
        return false;
    if (number == NO_NODE) {
        if ((number = add_node(nodes)) == NO_NODE)
            return false;
        *node_at(nodes, number) = *node_at(nodes, NO_NODE);
    }
    return open_id_event(recording, number, TSB_EXPANDED);
}
