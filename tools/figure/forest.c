#include "figure/forest.h"

#include "base/memory.h"
#include "figure/forest_boards.h"
#include "figure/game_values.h"
#include "figure/label.h"
#include "scan/history.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct stored_visit {
    struct tree_node node;
    size_t index; /* in the forest */
};

struct forest_run {
    struct node_store visits;
    size_t first_tree;
    bool starts_tree;
    struct board_rules boards;
    uint64_t solution_visit;
    uint32_t *solution_actions;
    size_t solution_count, solution_capacity;

    struct waiting_nodes waiting;
    size_t *event_nodes, event_capacity; /* by the open list's number for the event */

    /* The generated nodes of this tree, by their parent and what tells them from their siblings. */
    struct dictionary keys;
    size_t *keyed_nodes, key_capacity;
    struct buffer key;
};

struct forest *forest_new(struct forest_request request)
{
    struct forest *forest = allocate(1, sizeof *forest);
    if (!forest)
        return NULL;
    forest->request = request;
    if ((forest->run = allocate(1, sizeof *forest->run)) &&
        dictionary_add(&forest->texts, "", &(size_t){NO_TEXT}))
        return forest;
    forest_free(forest);
    return NULL;
}

void forest_free(struct forest *forest)
{
    if (!forest)
        return;
    struct forest_run *run = forest->run;
    if (run) {
        node_store_free(&run->visits);
        waiting_free(&run->waiting);
        dictionary_free(&run->keys);
        buffer_free(&run->key);
        free(run->solution_actions);
        free(run->event_nodes);
        free(run->keyed_nodes);
        free(run);
    }
    free(forest->nodes);
    free(forest->games);
    free(forest->trees);
    dictionary_free(&forest->texts);
    free(forest);
}

/* ---- An event as a node ---- */

static size_t find_visit(struct forest *forest, uint64_t visit)
{
    const struct stored_visit *stored = node_store_find(&forest->run->visits, visit);
    return stored ? stored->index : NO_NODE;
}

/* The parent column names only visits, so in a skipped subtree, depth tells the rest. */
static size_t find_parent(struct forest *forest, const struct iteration_tree *tree,
                          const struct forest_node *node, uint64_t parent_visit)
{
    if (node->outcome == TSB_SKIPPED && tree->count) {
        size_t above = forest->node_count - 1;
        while (above != NO_NODE && forest->nodes[above].arrival == TSB_SKIPPED) {
            if (forest->nodes[above].depth + 1 == node->depth)
                return above;
            above = forest->nodes[above].parent;
        }
    }
    size_t parent = find_visit(forest, parent_visit);
    return parent >= tree->first ? parent : NO_NODE;
}

static bool read_node(struct forest *forest, const struct iteration_tree *tree,
                      const tsb_item *item, size_t event, struct forest_node *node)
{
    const tsb_batch *batch = item->batch;
    tsb_outcome outcome = batch->outcome[event];
    bool is_queued = outcome == TSB_QUEUED || outcome == TSB_IMPROVED;
    *node = (struct forest_node){
        .first_child = NO_NODE,
        .next_sibling = NO_NODE,
        .rival = NO_NODE,
        .visit = tsb_is_visit(outcome) ? batch->visit[event] : TSB_NO_VISIT,
        .depth = batch->depth[event],
        .action = batch->action ? batch->action[event] : TSB_NO_ACTION,
        .born = tree->steps,
        .settled = is_queued ? NEVER : tree->steps,
        .fate = is_queued                 ? FATE_WAITING
                : outcome == TSB_REJECTED ? FATE_REJECTED
                : outcome == TSB_SKIPPED  ? FATE_SKIPPED
                                          : FATE_VISITED,
        .arrival = outcome,
        .outcome = outcome,
        .improves = outcome == TSB_IMPROVED,
        .state = NO_TEXT,
        .action_name = NO_TEXT,
        .board = NO_TEXT,
        .g = batch->g ? batch->g[event] : NAN,
        .h = batch->h ? batch->h[event] : NAN,
        .priority = named_extra(item, event, (const char *const[]){"priority", NULL})};
    node->queued_g = node->g;
    node->queued_h = node->h;
    node->parent = find_parent(forest, tree, node, batch->parent[event]);
    tsb_names actions = item->run->actions;
    return (!batch->state || dictionary_add(&forest->texts, batch->state[event], &node->state)) &&
           (node->action >= actions.count ||
            dictionary_add(&forest->texts, actions.items[node->action], &node->action_name)) &&
           (tree->board_kind == BOARD_NONE || find_board(forest, tree, &forest->run->boards, node));
}

static void adopt(struct forest *forest, size_t child)
{
    struct forest_node *parent = &forest->nodes[forest->nodes[child].parent];
    if (parent->first_child == NO_NODE)
        parent->first_child = child;
    else
        forest->nodes[parent->last_child].next_sibling = child;
    parent->last_child = child;
}

/* ---- Joining a visit to the event that generated it ---- */

/* The open list is given the node's state, which may have been replayed rather than recorded. */
static bool tell_open_list(struct forest *forest, const struct forest_node *node, uint64_t parent)
{
    struct forest_run *run = forest->run;
    const char *state = forest_text(forest, node->state);
    tsb_batch batch = {1,
                       &node->depth,
                       &(uint8_t){(uint8_t)node->outcome},
                       .parent = &parent,
                       .g = &node->g,
                       .h = &node->h,
                       .action = &node->action,
                       .state = &state};
    return RESERVE(run->event_nodes, run->event_capacity, run->waiting.event_count + 1) &&
           waiting_take(&run->waiting, &batch, 0);
}

static const char *key_of(struct forest_run *run, const struct forest_node *node, uint64_t parent)
{
    run->key.size = 0;
    buffer_printf(&run->key, "%" PRIu64 " %zu", parent, node->state);
    if (node->state == NO_TEXT && node->action != TSB_NO_ACTION)
        buffer_printf(&run->key, " %" PRIu32, node->action);
    else if (node->state == NO_TEXT)
        buffer_printf(&run->key, " %a %a", node->g, node->h);
    return buffer_text(&run->key);
}

static bool remember_generated(struct forest *forest, size_t index, uint64_t parent)
{
    struct forest_run *run = forest->run;
    size_t known = run->keys.count, key;
    if (!dictionary_add(&run->keys, key_of(run, &forest->nodes[index], parent), &key) ||
        !RESERVE(run->keyed_nodes, run->key_capacity, run->keys.count))
        return false;
    if (key == known || forest->nodes[index].fate == FATE_WAITING)
        run->keyed_nodes[key] = index;
    return !run->key.failed;
}

/* The open list knows which of several like siblings is meant. But a search may also visit a path
 * that the list took for needless, and some searches have no list. */
static size_t find_generated(struct forest *forest, const struct forest_node *node, uint64_t parent,
                             const struct waiting_change *change)
{
    struct forest_run *run = forest->run;
    for (size_t i = 0; i < change->ended_count; i++) {
        size_t index = run->event_nodes[change->ended[i]];
        if (forest->nodes[index].parent == node->parent && is_only_generated(&forest->nodes[index]))
            return index;
    }
    size_t key = run->keys.count ? dictionary_find(&run->keys, key_of(run, node, parent))
                                 : NOT_IN_DICTIONARY;
    return key != NOT_IN_DICTIONARY && is_only_generated(&forest->nodes[run->keyed_nodes[key]])
               ? run->keyed_nodes[key]
               : NO_NODE;
}

static void settle(struct forest_node *node, const struct forest_node *event)
{
    node->fate = event->fate;
    node->settled = event->settled;
    node->visit = event->visit;
    node->outcome = event->outcome;
    node->rival = NO_NODE;
    node->g = isnan(event->g) ? node->g : event->g;
    node->h = isnan(event->h) ? node->h : event->h;
    if (event->action != TSB_NO_ACTION) {
        node->action = event->action;
        node->action_name = event->action_name;
    }
}

static void apply_change(struct forest *forest, size_t index, uint32_t step,
                         const struct waiting_change *change)
{
    const size_t *event_nodes = forest->run->event_nodes;
    struct forest_node *node = &forest->nodes[index];
    for (size_t i = 0; i < change->ended_count; i++) {
        struct forest_node *old = &forest->nodes[event_nodes[change->ended[i]]];
        if (old->fate != FATE_WAITING)
            continue;
        old->fate = FATE_REPLACED;
        old->settled = step;
        old->rival = index;
        node->improves |= node->fate == FATE_WAITING;
    }
    if (change->rival == NO_EVENT)
        return;
    node->rival = event_nodes[change->rival];
    if (node->fate == FATE_WAITING) {
        node->fate = FATE_REDUNDANT;
        node->settled = step;
        node->was_redundant = true;
    }
}

/* ---- Adding events ---- */

static bool add_tree(struct forest *forest, const tsb_item *item, size_t event)
{
    struct forest_run *run = forest->run;
    if (!RESERVE(forest->trees, forest->tree_capacity, forest->tree_count + 1))
        return false;
    forest->trees[forest->tree_count++] =
        (struct iteration_tree){.first = forest->node_count,
                                .solution = NO_NODE,
                                .iteration = item->iteration->index,
                                .iteration_word = word_for_iteration(item->run->search),
                                .threshold = item->iteration->threshold,
                                .kind = tree_kind_of(item->run),
                                .only_bounds = run->waiting.kind.only_bounds,
                                .leaves_queue = run->waiting.kind.order == ORDER_OPEN_LIST,
                                .ignores_g = strcasestr(item->run->algorithm, "greedy") ||
                                             strcasestr(item->run->algorithm, "gbfs"),
                                .ignores_h = run->waiting.kind.ignores_h,
                                .is_local = item->run->search == TSB_SEARCH_LOCAL,
                                .board_kind = run->boards.start.kind,
                                .board_rows = run->boards.start.rows,
                                .board_columns = run->boards.start.columns};
    run->starts_tree = false;
    dictionary_free(&run->keys);
    waiting_begin_iteration(&run->waiting);
    bool lacks_start =
        item->batch->depth[event] || item->batch->visit[event] > item->iteration->first_visit;
    if (item->run->filtered && lacks_start && waiting_is_tracked(&run->waiting))
        run->waiting.doubt = DOUBT_FILTERED;
    return true;
}

static bool append_node(struct forest *forest, struct iteration_tree *tree,
                        const struct forest_node *node)
{
    if (!RESERVE_UNCLEARED(forest->nodes, forest->node_capacity, forest->node_count + 1))
        return false;
    forest->nodes[forest->node_count] = *node;
    if (node->parent != NO_NODE)
        adopt(forest, forest->node_count);
    forest->node_count++;
    forest->unvisited += is_only_generated(node);
    tree->count++;
    return true;
}

static bool add_event(struct forest *forest, const tsb_item *item, size_t event)
{
    struct forest_run *run = forest->run;
    if (run->starts_tree && !add_tree(forest, item, event))
        return false;
    struct iteration_tree *tree = &forest->trees[forest->tree_count - 1];
    tree->steps += tsb_is_visit(item->batch->outcome[event]);
    uint64_t parent = item->batch->parent[event];
    bool is_tracked = waiting_is_tracked(&run->waiting);
    struct forest_node node;
    if (!read_node(forest, tree, item, event, &node) ||
        (is_tracked && !tell_open_list(forest, &node, parent)))
        return false;
    tree->doubt = run->waiting.doubt;
    tree->has_generated |= is_only_generated(&node);

    struct waiting_change change =
        is_tracked ? run->waiting.change : (struct waiting_change){.rival = NO_EVENT};
    size_t index =
        is_only_generated(&node) ? NO_NODE : find_generated(forest, &node, parent, &change);
    if (index != NO_NODE) {
        settle(&forest->nodes[index], &node);
        forest->unvisited--;
    } else if (append_node(forest, tree, &node)) {
        index = forest->node_count - 1;
    } else {
        return false;
    }
    if (is_tracked)
        run->event_nodes[run->waiting.event_count - 1] = index;
    apply_change(forest, index, tree->steps, &change);

    if (tree->kind != TREE_SEARCH) {
        if (!RESERVE(forest->games, forest->game_capacity, forest->node_count))
            return false;
        forest->games[index] = game_facts_of(item, event);
    }
    if (node.fate != FATE_VISITED)
        return node.fate == FATE_SKIPPED || remember_generated(forest, index, parent);
    struct stored_visit *stored =
        node_store_add(&run->visits, node.visit, parent, node.depth, NULL);
    if (stored)
        stored->index = index;
    return stored;
}

static bool is_generation(unsigned outcome)
{
    return !tsb_is_visit(outcome) && outcome != TSB_SKIPPED;
}

bool forest_is_outgrown(const struct forest *forest, const tsb_item *item)
{
    size_t nodes = forest->node_count - forest->unvisited;
    for (size_t i = 0; item->type == TSB_ITEM_EVENTS && i < item->batch->count; i++)
        nodes += !is_generation(item->batch->outcome[i]);
    return nodes > forest->request.most_nodes;
}

static bool add_events(struct forest *forest, const tsb_item *item)
{
    const struct forest_request *request = &forest->request;
    if (forest_is_outgrown(forest, item))
        return fail("more than %zu nodes are too many to draw as a tree; cut the trace down with "
                    "ts-filter (--depth 0:3, --iteration, --visits or --subtree)",
                    request->most_nodes);
    for (size_t i = 0; i < item->batch->count; i++) {
        if (is_generation(item->batch->outcome[i]) &&
            (forest->lacks_generated |= forest->unvisited >= request->most_waiting)) {
            forest->run->waiting.doubt = DOUBT_FILTERED;
            continue;
        }
        if (!add_event(forest, item, i))
            return false;
    }
    return true;
}

/* ---- Runs ---- */

static void begin_run(struct forest *forest, const tsb_item *item)
{
    struct forest_run *run = forest->run;
    node_store_begin(&run->visits, sizeof(struct stored_visit), false);
    run->first_tree = forest->tree_count;
    run->solution_visit = TSB_NO_VISIT;
    run->solution_count = 0;
    if (forest->request.finds_boards)
        run->boards = board_rules_of(item->run, item->commands);

    /* The first visits of a search have the same open list as they have in the whole of it. */
    tsb_run known = *item->run;
    known.filtered =
        slice_of(known.filtered, item->commands).cuts & ~(unsigned)(CUT_VISITS | CUT_ITERATIONS);
    known.columns |= run->boards.replays ? TSB_STATE : 0U;
    waiting_begin_run(&run->waiting, &(tsb_item){.run = &known, .commands = item->commands});
    waiting_report_changes(&run->waiting);
}

static bool keep_solution(struct forest *forest, const tsb_solution *solution)
{
    size_t count = solution->path ? solution->count : 0;
    if (!RESERVE(forest->run->solution_actions, forest->run->solution_capacity, count))
        return false;
    for (size_t i = 0; i < count; i++)
        forest->run->solution_actions[i] = solution->path[i].action;
    forest->run->solution_count = count;
    forest->run->solution_visit = solution->visit;
    size_t node = find_visit(forest, solution->visit), tree = forest->tree_count;
    while (node != NO_NODE && forest->trees[--tree].first > node)
        continue;
    if (node != NO_NODE)
        forest->trees[tree].solution = node;
    return true;
}

/* Where the goal was filtered away, the solution's actions still lead part of the way to it. But
 * an iteration found nothing if its threshold is too low, or it cut off a node of the path. */
static void follow_actions(struct forest *forest, const tsb_item *item)
{
    const struct iteration_tree *tree = &forest->trees[forest->tree_count - 1];
    bool limits_depth = strcmp(item->run->algorithm, "ids") == 0;
    double needed = limits_depth ? (double)item->result->length : item->result->cost;
    bool found_nothing = tree->threshold < needed - 1e-9 * fabs(needed);
    for (size_t i = tree->first; i < forest->node_count; i++) {
        struct forest_node *node = &forest->nodes[i];
        if (node->fate != FATE_VISITED || node->depth >= forest->run->solution_count)
            continue;
        node->on_path = node->parent == NO_NODE
                            ? node->depth == 0
                            : forest->nodes[node->parent].on_path &&
                                  node->action != TSB_NO_ACTION &&
                                  node->action == forest->run->solution_actions[node->depth];
        found_nothing |= node->on_path && node->outcome == TSB_CUTOFF;
    }
    for (size_t i = tree->first; found_nothing && i < forest->node_count; i++)
        forest->nodes[i].on_path = false;
}

static void find_last_visits(struct forest *forest, size_t first)
{
    for (size_t i = forest->node_count; i-- > first;) {
        struct forest_node *node = &forest->nodes[i];
        if (node->fate != FATE_VISITED)
            continue;
        node->left = node->left ? node->left : node->settled;
        if (node->parent != NO_NODE && forest->nodes[node->parent].left < node->left)
            forest->nodes[node->parent].left = node->left;
    }
}

static void mark_solution(struct forest *forest, struct iteration_tree *tree)
{
    size_t goal = tree->kind == TREE_SEARCH ? tree->solution : NO_NODE;
    tree->solved = goal == NO_NODE ? tree->steps : forest->nodes[goal].settled;
    for (size_t at = goal; at != NO_NODE; at = forest->nodes[at].parent)
        forest->nodes[at].on_path = true;
}

static bool end_run(struct forest *forest, const tsb_item *item)
{
    size_t first = forest->run->first_tree, node = find_visit(forest, forest->run->solution_visit);
    if (first == forest->tree_count)
        return true;
    find_last_visits(forest, forest->trees[first].first);
    enum tree_kind kind = forest->trees[first].kind;
    if (node == NO_NODE && kind == TREE_SEARCH)
        follow_actions(forest, item);
    for (size_t i = first; i < forest->tree_count; i++) {
        mark_solution(forest, &forest->trees[i]);
        forest->trees[i].leaves_queue &= item->result->ending != TSB_EXHAUSTED;
    }

    struct run_status status = status_of_run(item->run, item->result);
    bool is_whole = !status.filtered && !status_cut_short(&status);
    if (kind == TREE_ENGINE)
        interpret_engine(forest, first, item->run, is_whole);
    bool may_have_boards = forest->request.finds_boards && kind != TREE_EXPRESSION &&
                           forest->trees[first].board_kind == BOARD_NONE;
    char *name = name_with_status(item->run->label, &status);
    bool done = name && !forest->run->visits.failed &&
                (!may_have_boards || recognise_boards(forest, first));
    for (size_t i = first; done && i < forest->tree_count; i++)
        done = dictionary_add(&forest->texts, name, &forest->trees[i].name) &&
               (kind != TREE_EXPRESSION ||
                interpret_evaluation(forest, &forest->trees[i], item->run, is_whole));
    free(name);
    return done;
}

bool forest_add(struct forest *forest, const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_RUN:
        begin_run(forest, item);
        return true;
    case TSB_ITEM_ITERATION:
        forest->run->starts_tree = true;
        return true;
    case TSB_ITEM_EVENTS:
        return add_events(forest, item);
    case TSB_ITEM_SOLUTION:
        return keep_solution(forest, item->solution);
    case TSB_ITEM_RESULT:
        return end_run(forest, item);
    default:
        return true;
    }
}
