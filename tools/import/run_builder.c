#include "import/run_builder.h"

#include "base/memory.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WAITING_BYTES = 16 << 20 };

bool builder_begin_run(struct run_builder *builder, const char *label)
{
    if (!builder_end_run(builder))
        return false;
    struct run_in_progress *run = &builder->run;
    builder->runs++;
    run->label = label || builder->runs == 1
                     ? copy_text(label ? label : builder->model.label)
                     : format_text("%s-%" PRIu64, builder->model.label, builder->runs);
    run->pending.tool = builder->tool;
    run->pending.run = builder->model;
    run->pending.run.label = run->label;
    node_store_begin(&run->links.visits, sizeof(struct logged_visit), true);
    builder_begin_iteration(builder, 0, NAN);
    return run->label != NULL;
}

void builder_begin_iteration(struct run_builder *builder, uint64_t index, double threshold)
{
    builder->run.iteration = (tsb_iteration){.threshold = threshold, .index = index};
    builder->run.iteration_due = true;
    builder->run.iteration_visits = 0;
}

void builder_use_bound(struct run_builder *builder, struct log_event *event, double f)
{
    event->g = isnan(f) ? NAN : 0;
    event->h = f;
    builder->run.only_bounds = true;
}

struct logged_visit *builder_visit_of(struct run_builder *builder, const char *id)
{
    struct logged_id found;
    return links_find_id(&builder->run.links, id, &found) && found.latest_visit != TSB_NO_VISIT
               ? node_store_find(&builder->run.links.visits, found.latest_visit)
               : NULL;
}

/* The settings tell other tools what the log left out. */
static bool write_pending(struct run_builder *builder, bool more_to_come)
{
    struct run_in_progress *run = &builder->run;
    size_t count = 0;
    if (run->only_bounds)
        run->settings[count++] = (tsb_field){"costs", "f"};
    if (builder->maximises)
        run->settings[count++] = (tsb_field){"objective", "max"};
    if (run->infers_outcomes)
        run->settings[count++] = (tsb_field){"outcomes", "inferred"};
    if (run->has_no_tree)
        run->settings[count++] = (tsb_field){"tree", "unknown"};
    if (builder->method)
        run->settings[count++] = (tsb_field){"method", builder->method};
    run->pending.run.settings = (tsb_fields){run->settings, count};
    run->pending.root_depth = run->links.root_depth;
    run->waiting_path = 0;
    return pending_write(&run->pending, more_to_come, more_to_come ? builder->to_come : 0);
}

/* ---- Events ---- */

__attribute__((always_inline)) static inline bool store_visit(struct run_in_progress *run,
                                                              size_t at, bool unless_parent)
{
    const struct pending_event *event = &run->pending.events[at];
    const char *state = event->state ? pending_state(&run->pending.states, event) : NULL;
    struct logged_visit *visit = node_store_add(&run->links.visits, event->visit, event->parent,
                                                run->links.path_length, state);
    if (!visit)
        return false;
    run->links.path_length += run->links.visits.by_depth;
    *visit = (struct logged_visit){.node = visit->node,
                                   .g = event->g,
                                   .h = event->h,
                                   .action = event->action,
                                   .depth = event->depth,
                                   .outcome = event->outcome & 0xf,
                                   .unless_parent = unless_parent,
                                   .pending_at = unless_parent ? (uint32_t)at : 0};
    return true;
}

static bool copy_visit(const struct node_store *from, const struct logged_visit *visit,
                       struct node_store *to)
{
    struct logged_visit *copy =
        node_store_add(to, visit->node.visit, visit->node.parent, 0, node_store_state(from, visit));
    if (copy)
        *copy = *visit;
    return copy != NULL;
}

static bool copy_path(struct node_store *from, size_t length, struct node_store *to)
{
    for (size_t level = 0; level < length; level++)
        if (!copy_visit(from, (const struct logged_visit *)from->levels + level, to))
            return false;
    return true;
}

/* Once what waits is written, the paths of its solutions can be forgotten too. */
bool builder_keep_only(struct run_builder *builder, const uint64_t *visits, size_t count)
{
    struct run_in_progress *run = &builder->run;
    struct node_store kept = {0};
    node_store_begin(&kept, sizeof(struct logged_visit), false);
    bool ok = write_pending(builder, true);
    for (size_t i = 0; ok && i < count; i++) {
        struct logged_visit *visit = node_store_find(&run->links.visits, visits[i]);
        if (visit)
            visit->path_node = 0;
        ok = visit && copy_visit(&run->links.visits, visit, &kept);
    }
    node_store_free(&run->links.visits);
    run->links.visits = kept;
    run->pending.path_node_count = run->pending.path_states.size = 0;
    return ok;
}

/* A run keeps only its current path until it shows that it is not depth-first. The visits so far
 * are then all still waiting, unless the rows give depths and numbered parents: those are placed
 * rightly even if their parents have been forgotten. */
static bool keep_every_visit(struct run_in_progress *run)
{
    struct node_store path = run->links.visits;
    run->links.visits = (struct node_store){0};
    node_store_begin(&run->links.visits, sizeof(struct logged_visit), false);
    bool copied =
        !run->pending.writer || copy_path(&path, run->links.path_length, &run->links.visits);
    node_store_free(&path);
    run->links.path_length = 0;
    if (run->pending.writer)
        return copied;
    for (size_t at = 0; at < run->pending.count; at++) {
        tsb_outcome outcome = run->pending.events[at].outcome;
        if (tsb_is_visit(outcome) &&
            !store_visit(run, at, run->infers_outcomes && outcome == TSB_LEAF))
            return false;
    }
    return true;
}

/* Whether a run's first event is its root, although its depth is not 0. */
static bool is_root_by_another_count(const struct run_builder *builder,
                                     const struct log_event *event)
{
    const struct log_place *place = &event->place;
    if (place->depth > TSB_MAX_DEPTH || (event->visit != TSB_NO_VISIT && event->visit > 1))
        return false;
    if (place->link == LINK_BY_DEPTH || place->link == LINK_BY_THREAD)
        return builder->counts_plies ||
               (place->depth == 1 && event->g == 0 && !builder->run.only_bounds);
    /* A parent of 0 may as well be a root whose row is missing. */
    bool has_parent = place->parent != TSB_NO_VISIT ||
                      (place->parent_id &&
                       (!means_no_parent(place->parent_id) || strcmp(place->parent_id, "0") == 0));
    return !has_parent && (builder->counts_plies || place->depth == 1);
}

/* Most searches have a few actions, which differ in their first letters. */
static bool number_action(struct run_in_progress *run, const char *name, uint32_t *action)
{
    struct dictionary *actions = &run->pending.actions;
    uint32_t *likely =
        &run->action_by_initial[(unsigned char)*name % COUNT_OF(run->action_by_initial)];
    size_t number = *likely;
    if ((number >= actions->count || strcmp(name, dictionary_text(actions, number)) != 0) &&
        !dictionary_add(actions, name, &number))
        return false;
    *action = *likely = (uint32_t)number;
    return true;
}

/* Sets *is_linked if links_add has nothing left to do. */
static inline bool place_event(struct run_builder *builder, const struct log_event *event,
                               struct pending_event *placed, struct logged_visit **parent,
                               bool *is_linked)
{
    struct run_in_progress *run = &builder->run;
    const struct log_place *place = &event->place;
    *placed = (struct pending_event){.g = event->g,
                                     .h = event->h,
                                     .visit = event->visit == TSB_NO_VISIT ? run->next_visit
                                                                           : event->visit,
                                     .outcome = event->outcome & 0xf};
    if (placed->visit < run->next_visit)
        return fail("visit %" PRIu64 " comes after visit %" PRIu64 "; sort the rows by visit",
                    placed->visit, run->next_visit - 1);
    if (event->place.parent != TSB_NO_VISIT && event->place.parent >= placed->visit)
        return fail("the parent %" PRIu64 " is no earlier visit; if these are ids, name the "
                    "column id, not visit",
                    event->place.parent);
    placed->action = TSB_NO_ACTION;
    if (event->action && !number_action(run, event->action, &placed->action))
        return false;
    *is_linked = !place->id && !place->thread;
    if (place->link != LINK_BY_DEPTH && place->link != LINK_NONE && run->links.visits.by_depth) {
        run->states_parents = true;
        run->needs_every_visit |= place->link != LINK_BY_NUMBER || place->depth == NO_DEPTH;
        if (!builder->looks_back && links_follow_path(&run->links, place, placed, parent))
            return *is_linked = true;
        if (!keep_every_visit(run))
            return false;
    }
    return links_find_parent(&run->links, place, placed, parent);
}

static bool refuse_late(const char *name)
{
    return fail("the column '%s' starts too late in its run; give it, as null, in the first row",
                name);
}

static bool note_columns(struct run_in_progress *run, const struct log_event *event,
                         const struct pending_event *placed)
{
    tsb_run *described = &run->pending.run;
    bool gap = placed->visit != run->next_visit;
    if (gap && (run->next_visit > 0 || placed->visit > 1 || placed->depth != run->links.root_depth))
        described->filtered = true;
    run->infers_outcomes |= event->unless_parent;
    described->columns |= (isnan(event->g) ? 0U : TSB_G) | (isnan(event->h) ? 0U : TSB_H) |
                          (event->action ? TSB_ACTION : 0U) |
                          (event->state && !event->state_is_in_doubt ? TSB_STATE : 0U) |
                          (run->states_parents ? TSB_PARENT : 0U) | (gap ? TSB_VISIT : 0U);
    unsigned late = run->pending.writer ? described->columns & ~run->pending.declared : 0;
    return !late || refuse_late(late & TSB_VISIT    ? "visit"
                                : late & TSB_PARENT ? "parent"
                                                    : "state");
}

static void mark_expanded(struct run_in_progress *run, struct logged_visit *parent)
{
    struct pending_events *pending = &run->pending;
    if (parent->pending_at < pending->count) {
        struct pending_event *waiting = &pending->events[parent->pending_at];
        if (waiting->visit == parent->node.visit && waiting->outcome == TSB_LEAF)
            waiting->outcome = TSB_EXPANDED;
    }
    parent->outcome = TSB_EXPANDED;
    parent->unless_parent = false;
}

/* Events go out only here, when the new one has just settled its parent's outcome. A batch is no
 * shorter than the path of its last solution, so that paths cannot outgrow the events. */
static bool make_room(struct run_builder *builder)
{
    struct run_in_progress *run = &builder->run;
    const struct pending_events *pending = &run->pending;
    size_t enough = pending->writer ? BATCH_EVENTS : BUILDER_LOOKAHEAD;
    if ((pending->count < enough &&
         pending->states.size + pending->own.texts.size < MOST_WAITING_BYTES) ||
        pending->count < run->waiting_path || run->awaits_children)
        return true;
    progress("%s: %" PRIu64 " visits", run->label, run->next_visit);
    if (run->needs_every_visit && run->links.visits.by_depth && !keep_every_visit(run))
        return false;
    return write_pending(builder, true);
}

/* A root begins an iteration when it is visited again. One with a new id and a new state is the
 * other end of a bidirectional search, and each thread may visit the root once an iteration. */
static bool note_root(struct run_builder *builder, const struct log_event *event, uint64_t visit)
{
    struct run_in_progress *run = &builder->run;
    const struct log_place *place = &event->place;
    const char *state = event->state && !event->state_is_in_doubt ? event->state : "";
    if (run->iteration_visits == 0) {
        buffer_append_text(&run->root_state, state);
    } else if (place->link == LINK_BY_THREAD) {
        uint64_t own_root = links_root_of_thread(&run->links, place->thread);
        if (own_root != TSB_NO_VISIT && own_root >= run->restart)
            builder_begin_iteration(builder, run->iteration.index + 1, NAN);
    } else if (!place->id || builder_visit_of(builder, place->id) ||
               strcmp(state, buffer_text(&run->root_state)) == 0) {
        builder_begin_iteration(builder, run->iteration.index + 1, NAN);
    } else if (run->result.ending == TSB_SOLVED) {
        return fail("a new root follows a goal; add a run column if it begins another problem, "
                    "or else an iteration column");
    }
    if (run->iteration_visits == 0)
        run->restart = visit;
    return !run->root_state.failed;
}

/* Iterations that were inferred from their roots must not reach into each other. */
static bool check_restart(const struct run_in_progress *run, const struct log_event *event,
                          uint64_t parent)
{
    return !event->may_restart || event->place.link != LINK_BY_ID || parent >= run->restart ||
           fail("the parent '%.60s' comes before the latest root; add the root's row if it is "
                "missing, or an iteration column if the search has several roots",
                event->place.parent_id ? event->place.parent_id : "");
}

static bool mark_iteration(struct run_in_progress *run, uint64_t first_visit)
{
    struct pending_marker *marker = pending_mark(&run->pending);
    if (!marker)
        return false;
    marker->iteration = run->iteration;
    marker->iteration.first_visit = first_visit;
    run->iteration_due = false;
    return true;
}

static void note_depth(struct run_in_progress *run, uint32_t depth)
{
    struct depth_pattern *depths = &run->depths;
    if (run->visits == 0) {
        *depths = (struct depth_pattern){depth, depth, depth, depth, .fell = false};
        return;
    }
    depths->fell |= depth < depths->latest;
    depths->fell_by_several |= depth + 1 < depths->latest;
    if (depth > depths->latest + 1)
        depths->rose_by_several = true;
    if (depth > depths->greatest)
        depths->greatest = depth;
    if (depth <= depths->first) {
        depths->came_back = true;
        depths->least = depth < depths->least ? depth : depths->least;
    }
    depths->latest = depth;
}

static bool append(struct run_in_progress *run, const struct log_event *event,
                   const struct pending_event *placed)
{
    struct pending_events *pending = &run->pending;
    if (!RESERVE_UNCLEARED(pending->events, pending->capacity, pending->count + 1))
        return false;
    struct pending_event *added = &pending->events[pending->count++];
    *added = *placed;
    if (event->state && !pending_keep_state(&pending->states, added, event->state))
        return false;
    run->next_visit = added->visit;
    if (tsb_is_visit(event->outcome)) {
        if (!store_visit(run, pending->count - 1, event->unless_parent))
            return false;
        note_depth(run, added->depth);
        run->visits++;
        run->next_visit++;
        run->iteration_visits++;
    }
    run->awaits_children |= event->unless_parent && run->states_parents;
    return true;
}

/* With no children to go by, a visit is expanded unless its row says otherwise. */
static bool lose_tree(struct run_in_progress *run)
{
    if (run->has_no_tree)
        return fail("the parents start too late; give them from the second row on");
    run->has_no_tree = true;
    for (size_t i = 0; run->infers_outcomes && i < run->pending.count; i++)
        if (run->pending.events[i].outcome == TSB_LEAF)
            run->pending.events[i].outcome = TSB_EXPANDED;
    return true;
}

bool builder_add(struct run_builder *builder, const struct log_event *event)
{
    struct run_in_progress *run = &builder->run;
    struct pending_event placed;
    struct logged_visit *parent;
    bool is_linked;
    if ((event->place.link == LINK_NONE) != run->has_no_tree && !lose_tree(run))
        return false;
    if (run->pending.count == 0 && is_root_by_another_count(builder, event))
        run->links.root_depth = event->place.depth;
    if (!place_event(builder, event, &placed, &parent, &is_linked) ||
        !check_restart(run, event, placed.parent) || !note_columns(run, event, &placed))
        return false;
    if (run->has_no_tree && event->unless_parent)
        placed.outcome = TSB_EXPANDED;
    if (parent && parent->unless_parent)
        mark_expanded(run, parent);
    if (!make_room(builder))
        return false;
    if (placed.depth == run->links.root_depth && tsb_is_visit(event->outcome)) {
        if (event->may_restart && !note_root(builder, event, placed.visit))
            return false;
        run->links.latest_root = placed.visit;
        run->links.has_root = true;
    }
    return (!run->iteration_due || mark_iteration(run, placed.visit)) &&
           append(run, event, &placed) &&
           (is_linked || links_add(&run->links, &event->place, &placed,
                                   event->unless_parent || event->outcome == TSB_EXPANDED));
}

bool builder_set_time(struct run_builder *builder, double time)
{
    struct pending_events *pending = &builder->run.pending;
    if (pending->writer && !pending->own.has_time)
        return isnan(time) || refuse_late("time");
    pending->own.has_time = true;
    return builder_set(builder, TIME_COLUMN, time);
}

/* ---- Solutions ---- */

static bool add_path_node(struct pending_events *pending, struct pending_event event,
                          const char *state)
{
    if (pending->path_node_count == UINT32_MAX)
        return fail("the paths of the solutions have too many nodes");
    if (!RESERVE(pending->path_nodes, pending->path_node_capacity, pending->path_node_count + 1) ||
        !pending_keep_state(&pending->path_states, &event, state))
        return false;
    pending->path_nodes[pending->path_node_count++] = (struct path_node){.event = event};
    return true;
}

/* Copies the visits from `visit` up to the first that an earlier path has, since a depth-first log
 * is about to forget them. They continue the path nodes from `first` on, each of which is the
 * parent of the one before. Sets `goal` as a marker needs it. */
static bool keep_path(struct run_in_progress *run, size_t first, struct logged_visit *visit,
                      uint32_t *goal)
{
    struct pending_events *pending = &run->pending;
    struct node_store *store = &run->links.visits;
    while (visit && !visit->path_node) {
        struct pending_event event = {visit->g, visit->h, .action = visit->action,
                                      .depth = visit->depth};
        if (!add_path_node(pending, event, node_store_state(store, visit)))
            return false;
        visit->path_node = (uint32_t)pending->path_node_count;
        visit = links_parent_of(&run->links, visit);
    }
    *goal = visit ? visit->path_node : 0;
    for (size_t at = pending->path_node_count; at > first; *goal = (uint32_t)at--) {
        pending->path_nodes[at - 1].above = *goal;
        pending->path_nodes[at - 1].length = *goal ? pending->path_nodes[*goal - 1].length + 1 : 1;
    }
    run->waiting_path = *goal ? pending->path_nodes[*goal - 1].length : 0;
    return !store->failed;
}

/* The last solution is a run's answer, so within an iteration only better ones count. Those that
 * have no cost are compared by depth. */
static bool accept_solution(struct run_builder *builder, double cost, uint32_t depth)
{
    struct run_in_progress *run = &builder->run;
    double measure = isnan(cost) ? depth : builder->maximises ? -cost : cost;
    if (run->result.ending == TSB_SOLVED && run->solved_iteration == run->iteration.index &&
        measure >= run->best_cost && !builder->keeps_every_solution)
        return false;
    run->best_cost = measure;
    run->solved_iteration = run->iteration.index;
    run->result.ending = TSB_SOLVED;
    return true;
}

static struct pending_marker *mark_solution(struct run_in_progress *run, double cost,
                                            uint64_t visit)
{
    struct pending_marker *marker = pending_mark(&run->pending);
    if (marker) {
        marker->is_solution = true;
        marker->cost = cost;
        marker->visit = visit;
    }
    return marker;
}

bool builder_solve_at(struct run_builder *builder, struct logged_visit *goal, double cost)
{
    struct run_in_progress *run = &builder->run;
    if (isnan(cost))
        cost = run->only_bounds ? goal->h : goal->g;
    if (!accept_solution(builder, cost, goal->depth))
        return true;
    struct pending_marker *marker = mark_solution(run, cost, goal->node.visit);
    return marker &&
           (run->has_no_tree || keep_path(run, run->pending.path_node_count, goal, &marker->goal));
}

bool builder_solve_here(struct run_builder *builder, double cost)
{
    struct pending_event *latest = builder_latest_event(builder);
    /* The visit itself is what a child of it would find as its parent. */
    struct logged_visit *goal = node_store_parent(&builder->run.links.visits, latest->visit,
                                                  builder->run.links.path_length);
    latest->outcome = TSB_GOAL;
    return goal && builder_solve_at(builder, goal, cost);
}

bool builder_solve_beyond(struct run_builder *builder, const struct log_event *goal)
{
    struct run_in_progress *run = &builder->run;
    struct pending_event placed;
    struct logged_visit *parent;
    bool is_linked;
    if (!place_event(builder, goal, &placed, &parent, &is_linked))
        return false;
    double cost = run->only_bounds ? goal->h : goal->g;
    if (!accept_solution(builder, cost, placed.depth))
        return true;
    struct pending_marker *marker = mark_solution(run, cost, TSB_NO_VISIT);
    if (!marker || (!parent && run->visits > 0))
        return marker != NULL;
    size_t first = run->pending.path_node_count;
    return add_path_node(&run->pending, placed, goal->state) &&
           keep_path(run, first, parent, &marker->goal);
}

bool builder_solve_for(struct run_builder *builder, double cost)
{
    return !accept_solution(builder, cost, 0) || mark_solution(&builder->run, cost, TSB_NO_VISIT);
}

/* ---- The end of a run ---- */

/* A row that is printed as its call returns comes straight after its last child's, so the depth
 * never falls by more than one, and the last row is the shallowest. */
static bool looks_like_post_order(const struct run_in_progress *run)
{
    const struct depth_pattern *depths = &run->depths;
    /* Where rows name their parents, a few that lack one are a fault for ts-check to report. */
    bool has_evidence = !run->states_parents || (run->links.lost && depths->greatest > 1);
    return has_evidence && !(run->pending.run.columns & TSB_VISIT) && !depths->fell_by_several &&
           depths->latest == depths->least &&
           (depths->first > depths->least || depths->rose_by_several);
}

/* Many visits a level, with never a step back, is how breadth-first search looks. */
static bool looks_depth_first(const struct run_in_progress *run)
{
    const struct depth_pattern *depths = &run->depths;
    return !depths->rose_by_several &&
           (depths->fell || depths->latest <= 1 || run->visits <= 3 * (uint64_t)depths->latest);
}

/* Once a whole run is at hand, a first visit at depth 1 with all the rest below it is its root. */
static bool counts_depths_from_one(const struct run_in_progress *run)
{
    const struct pending_events *pending = &run->pending;
    if (run->depths.first != 1 || run->depths.came_back || run->visits < 2 || pending->writer ||
        pending->run.filtered || run->links.root_depth || run->links.lost > 1)
        return false;
    for (size_t i = 0; i < pending->count; i++)
        if (pending->events[i].depth == 0)
            return false;
    return true;
}

static void report_doubts(const struct run_builder *builder)
{
    const struct run_in_progress *run = &builder->run;
    bool by_depth = !run->states_parents && !builder->is_depth_first;
    if (run->has_no_tree)
        notice("%s: no column gives depths or parents, so the visits have no tree; if one does, "
               "name it with --map depth=COLUMN or --map parent=COLUMN",
               run->label);
    if (run->links.root_depth)
        notice("%s: the root has the depth %u, so that is taken from every depth", run->label,
               run->links.root_depth);
    if (by_depth && run->depths.least > run->links.root_depth && !run->pending.run.filtered)
        notice("%s: no row has the depth 0, so there is no root, and no solution has a path",
               run->label);
    if (by_depth && !looks_depth_first(run))
        notice("%s: the depths do not look depth-first, so parents and outcomes are guesses; "
               "add the columns id and parent",
               run->label);
    if (run->links.misplaced)
        notice("%s: rows whose depth is not one more than their parent's are kept for ts-check to "
               "report: %" PRIu64 " in all",
               run->label, run->links.misplaced);
    if (run->links.lost)
        notice("%s: rows whose parent is no earlier visit are kept without one: %" PRIu64
               " in all%s",
               run->label, run->links.lost,
               run->depths.first > run->depths.latest
                   ? "; if rows are printed as each call returns, use --order post"
                   : "");
}

bool builder_end_run(struct run_builder *builder)
{
    struct run_in_progress *run = &builder->run;
    if (!builder_in_run(builder))
        return true;
    if (run->result.ending != TSB_INTERRUPTED && looks_like_post_order(run))
        return fail("in the run '%.60s', each row comes after its children's; use --order post",
                    run->label);
    if (counts_depths_from_one(run)) {
        run->links.root_depth = 1;
        run->links.lost = 0;
    }
    report_doubts(builder);
    bool ok = !run->links.visits.failed && write_pending(builder, false) &&
              output_check(builder->tool, tsb_end_run(run->pending.writer, &run->result));
    builder_free(builder);
    return ok;
}

void builder_free(struct run_builder *builder)
{
    struct run_in_progress *run = &builder->run;
    pending_free(&run->pending);
    links_free(&run->links);
    buffer_free(&run->root_state);
    free(run->label);
    *run = (struct run_in_progress){0};
}
