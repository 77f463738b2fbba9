/* Takes a run's events. Nearly all are routine and pass through one tight loop, `skim`; any other
 * goes to `examine`, which applies every rule. */
#include "analysis/check/checker.h"

#include "base/compiler.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A search that has kept to depth-first order for so long is taken to be depth-first. */
enum { VISITS_TO_SETTLE_ORDER = 1 << 16 };

static bool has_setting(const tsb_run *run, const char *name, const char *value)
{
    const char *found = tsb_field_value(run->settings, name);
    return found && strcmp(found, value) == 0;
}

/* Where ts-import keeps a logged f that is not g + h. */
static size_t find_priority_column(const tsb_run *run)
{
    size_t column = SIZE_MAX;
    for (size_t i = 0; i < run->extras.count; i++)
        if (is_among(run->extras.items[i], (const char *const[]){"priority", "logged_f", NULL}))
            column = i;
    return column;
}

unsigned checker_begin(struct checker *checker, const tsb_run *run, struct check_settings settings)
{
    struct search_kind declared = search_kind_of(run);
    bool has_path_costs = !declared.only_bounds && !declared.maximises;
    bool wanders = run->search == TSB_SEARCH_LOCAL || run->search == TSB_SEARCH_LEARNING;
    bool is_imported = strcmp(run->problem.domain, "imported") == 0;
    bool by_depth = !(run->columns & TSB_PARENT);

    *checker = (struct checker){
        .run = run,
        .kind = declared,
        .precision = {.tolerance = settings.tolerance, .is_printed = is_imported},
        .is_graph = run->search == TSB_SEARCH_GRAPH || (settings.graph && !wanders),
        .uses_g = has_path_costs,
        .uses_h = has_path_costs && !wanders,
        .infers_leaves = has_setting(run, "outcomes", "inferred"),
        .priority_column = SIZE_MAX,
        .last_outcome = TSB_LEAF,
        .root_f = NAN,
        .cheapest_goal = {TSB_NO_VISIT, NAN},
        .expansions = {.least_cutoff.f = INFINITY, .earlier_cutoff.f = NAN},
    };
    struct search_kind *kind = &checker->kind;
    checker->doubts_depths = by_depth && kind->order != ORDER_DEPTH_FIRST &&
                             (is_imported || run->search == TSB_SEARCH_UNKNOWN);
    if (settings.optimal)
        kind->claim = CLAIM_OPTIMAL;
    else if (kind->claim == CLAIM_OPTIMAL)
        checker->priority_column = find_priority_column(run);

    node_store_begin(&checker->nodes, sizeof(struct checked_node), by_depth);
    node_store_begin(&checker->current_path, sizeof(struct tree_node), true);
    node_store_begin(&checker->to_goal, sizeof(struct checked_node), true);
    node_store_begin(&checker->solution, sizeof(struct checked_node), true);
    return TSB_DEPTH | TSB_OUTCOME | TSB_VISIT | TSB_STATE | TSB_ALL_EVENTS | TSB_PATHS |
           (by_depth ? 0U : TSB_PARENT) | (checker->uses_g ? TSB_G : 0U) |
           (checker->uses_h ? TSB_H : 0U) |
           (checker->priority_column == SIZE_MAX ? 0U : TSB_EXTRAS);
}

void checker_settle_order(struct checker *checker)
{
    struct search_kind *kind = &checker->kind;
    if (kind->order != ORDER_UNKNOWN)
        return;
    /* A short best-first search may keep to depth-first order by chance. */
    bool acts_depth_first = checker->has_cutoffs || checker->goals > 1 || checker->iterations > 1 ||
                            (!checker->generated && !stopped_at_goal(checker));
    bool is_depth_first = !checker->breaks_depth_order && acts_depth_first;
    kind->order = is_depth_first ? ORDER_DEPTH_FIRST : ORDER_OPEN_LIST;
    kind->by_priority &= !is_depth_first;
    kind->deepens &= is_depth_first;
}

/* Looks for signs that the visits are not in depth-first order. */
static bool watch_order(struct checker *checker, const struct checked_event *node, bool has_parent)
{
    bool breaks = node->depth > checker->next_depth;

    if (checker->nodes.by_depth) {
        bool childless = checker->last_outcome == TSB_EXPANDED && node->depth < checker->next_depth;
        breaks |= childless && checker->doubts_depths && checker->run->search != TSB_SEARCH_TREE;
    } else if (checker->kind.order == ORDER_UNKNOWN) {
        const struct tree_node *above = node_store_parent(&checker->current_path, 0, node->depth);
        breaks = has_parent && (breaks || !above || above->visit != node->parent);
        if (!node_store_add(&checker->current_path, node->visit, 0, node->depth, NULL))
            return false;
    }
    checker->breaks_depth_order |= breaks;
    checker->backtracks |= node->depth + 1 < checker->next_depth;
    checker->next_depth = node->depth + 1;
    checker->last_outcome = node->outcome;
    if (checker->breaks_depth_order || checker->visits >= VISITS_TO_SETTLE_ORDER)
        checker_settle_order(checker);
    return true;
}

static bool keep_node(struct node_store *store, const struct checked_event *node)
{
    const char *state = *node->state && !node->state_key ? node->state : NULL;
    struct checked_node *kept =
        node_store_add(store, node->visit, node->parent, node->depth, state);
    if (kept)
        *kept = (struct checked_node){kept->node, node->g, node->h, node->depth, node->state_key};
    return kept;
}

/* A packed visit lacks what judge_state has since found. `given_h` is what it was packed with. */
static bool keep_visit(struct checker *checker, const struct checked_event *node, double given_h)
{
    struct packed_visits *packed = &checker->packed;

    if (is_packed(packed, node->visit)) {
        if ((node->state_key || !*node->state) && !isnan(given_h) == !isnan(node->h))
            return !packed->has_keys || pack_state_key(packed, node->visit, node->state_key);
        close_packing_at(packed, node->visit);
    }
    return keep_node(&checker->nodes, node);
}

/* Later visits replace the goal's ancestors, so this copies those that the last copy lacks. */
static bool copy_path_to_goal(struct checker *checker, uint32_t goal_depth)
{
    const struct checked_node *levels = checker->nodes.levels;

    for (uint32_t depth = goal_depth + 1; depth-- > 0;) {
        const struct checked_node *node = &levels[depth], *copies = checker->to_goal.levels;
        if (depth < checker->to_goal.level_count && copies[depth].node.visit == node->node.visit)
            break;
        struct checked_event event = event_of_node(checker, &checker->nodes, node);
        event.depth = depth;
        if (!keep_node(&checker->to_goal, &event))
            return false;
    }
    return true;
}

static bool meet_goal(struct checker *checker, const struct checked_event *goal)
{
    checker->goals++;
    checker->visits_to_last_goal = checker->visits;
    judge_goal(checker, goal);
    if (isnan(goal->g) || checker->cheapest_goal.f <= goal->g)
        return true;
    checker->cheapest_goal = (struct visit_f){goal->visit, goal->g};
    return !checker->nodes.by_depth || copy_path_to_goal(checker, goal->depth);
}

static bool take_visit(struct checker *checker, const struct checked_event *node, bool has_parent,
                       double given_h)
{
    if (node->depth && !has_parent)
        judge_orphan(checker, node);
    if (node->depth >= checker->levels)
        checker->levels = node->depth + 1;
    if (!checker->visits++)
        checker->root_f = priority_of_node(checker, node->g, node->h);
    checker->has_cutoffs |= node->outcome == TSB_CUTOFF;
    checker->has_duplicates |= node->outcome == TSB_DUPLICATE;
    return watch_order(checker, node, has_parent) && keep_visit(checker, node, given_h) &&
           (node->outcome != TSB_GOAL || meet_goal(checker, node));
}

static bool examine(struct checker *checker, const tsb_batch *batch, size_t i, uint32_t state_key)
{
    struct checked_event node = {batch->visit[i],
                                 batch->parent ? batch->parent[i] : TSB_NO_VISIT,
                                 batch->g ? batch->g[i] : NAN,
                                 batch->h ? batch->h[i] : NAN,
                                 batch->state ? batch->state[i] : "",
                                 batch->depth[i],
                                 batch->outcome[i],
                                 state_key};
    struct checked_node room;
    const struct checked_node *parent = checker->nodes.by_depth
                                            ? node_store_parent(&checker->nodes, 0, node.depth)
                                            : find_visit(checker, node.parent, node.visit, &room);
    const double given_h = node.h;
    bool is_repeat = false;

    if (parent)
        node.parent = parent->node.visit;
    checker->has_g |= !isnan(node.g);
    checker->has_h |= !isnan(node.h);
    checker->generated += !tsb_is_visit(node.outcome);
    precision_study(&checker->precision, node.g, node.h);
    if ((checker->has_states || checker->generated) && !judge_state(checker, &node, &is_repeat))
        return false;
    if (parent)
        judge_edge(checker, parent, &node);
    return !tsb_is_visit(node.outcome) || (take_visit(checker, &node, parent, given_h) &&
                                           judge_visit_order(checker, &node, is_repeat));
}

/* The f's that are routine, by outcome, since a branch on the outcome could not be predicted. */
struct routine {
    double least[TSB_OUTCOME_COUNT], most[TSB_GOAL]; /* no f reaches a `least` of NaN */
    double layer[TSB_GOAL]; /* from here up, the visit counts toward the last layer */
    size_t expands[TSB_GOAL];
};

static struct routine routine_of(const struct checker *checker)
{
    const struct expansions *expansions = &checker->expansions;
    struct routine routine = {{-INFINITY, -INFINITY, -INFINITY, -INFINITY, NAN, NAN, NAN, NAN, NAN},
                              {INFINITY, INFINITY, INFINITY, INFINITY},
                              {NAN, NAN, NAN, NAN},
                              {[TSB_EXPANDED] = 1, [TSB_LEAF] = 1}};
    if (checker->kind.claim == CLAIM_NONE)
        return routine;

    double most = expansions->layer_most;
    const struct finding *over = &checker->findings[CHECK_OVER_THRESHOLD];
    if (checker->kind.deepens && (over->count || over->doubtful))
        most = fmin(most,
                    fmin(expansions->threshold, nextafter(expansions->least_cutoff.f, -INFINITY)));
    routine.most[TSB_EXPANDED] = routine.most[TSB_LEAF] = most;
    routine.layer[TSB_EXPANDED] = routine.layer[TSB_LEAF] = expansions->layer_least;
    routine.least[TSB_CUTOFF] = expansions->least_cutoff.f;
    if (!checker->has_duplicates)
        routine.least[TSB_DUPLICATE] = NAN;
    if (checker->kind.by_priority) {
        routine.least[TSB_EXPANDED] = routine.least[TSB_LEAF] = expansions->layer_least;
        routine.least[TSB_CUTOFF] = routine.least[TSB_DUPLICATE] = NAN;
    }
    return routine;
}

/* Where a batch's parents are found. */
enum parents { BY_DEPTH, NARROW /* and the batch is packed already */, ANYWHERE };

/* Does what `examine` would for as long as that is routine: nothing falls along an edge, no bound
 * moves and no goal is met. Returns the first event that needs examining, or the count. */
ALWAYS_INLINE size_t skim(struct checker *checker, const tsb_batch *batch, size_t first,
                          enum parents parents)
{
    const bool by_depth = parents == BY_DEPTH, ignores_h = !by_depth && checker->kind.ignores_h;
    const struct node_page *const pages = checker->packed.store.pages;
    const uint64_t first_packed = checker->packed.first, packed_count = checker->packed.count;
    const tsb_batch in = *batch;
    const struct routine routine = routine_of(checker);
    /* Less than any noise that is allowed, and than any difference between exact costs. */
    const double keep =
        checker->precision.has_long_fraction ? 1 - fmin(checker->precision.tolerance, 0x1p-45) : 1;
    struct checked_node *const levels = checker->nodes.levels;
    const size_t level_count = checker->nodes.level_count;
    size_t next_depth = checker->next_depth, successors = 0, expansions = 0, in_layer = 0, i;

    for (i = first; i < in.count; i++) {
        size_t depth = in.depth[i], outcome = in.outcome[i];
        if (by_depth && (depth - 1 >= next_depth || depth >= level_count))
            break;
        struct checked_node room;
        const struct checked_node *parent = by_depth ? &levels[depth - 1] : &room;
        if (parents == NARROW) {
            uint64_t at = in.parent[i] - first_packed;
            if (at >= packed_count || !pages[at / PAGE_NODES].nodes)
                break;
            const struct narrow_visit *page = (const void *)pages[at / PAGE_NODES].nodes;
            const struct narrow_visit *above = &page[at % PAGE_NODES];
            room = (struct checked_node){.g = above->g, .h = above->h, .depth = above->depth};
        } else if (!by_depth) {
            parent = find_visit(checker, in.parent[i], in.visit[i], &room);
        }
        if (!by_depth && (!parent || parent->depth + 1 != depth))
            break;

        double g = in.g[i], h = in.h[i], f = ignores_h ? g : g + h;
        if (g < parent->g || !(g + h >= (parent->g + parent->h) * keep))
            break;
        if (!by_depth && outcome > TSB_GOAL) {
            /* The first successor may start the matching of successors with visits. */
            if (!checker->generated)
                break;
            successors++;
            continue;
        }
        if (!(f >= routine.least[outcome]) || f > routine.most[outcome])
            break;
        if (by_depth) {
            levels[depth].node.visit = in.visit[i];
            levels[depth].g = g;
            levels[depth].h = h;
        } else if (parents == ANYWHERE && checker->packed.is_closed) {
            struct checked_node *node =
                node_store_add(&checker->nodes, in.visit[i], in.parent[i], 0, NULL);
            if (!node)
                break;
            *node = (struct checked_node){node->node, g, h, (uint32_t)depth, 0};
        }
        expansions += routine.expands[outcome];
        in_layer += f >= routine.layer[outcome];
        next_depth = depth + 1;
    }
    checker->next_depth = (uint32_t)next_depth;
    checker->visits += i - first - successors;
    checker->generated += successors;
    checker->expansions.total += expansions;
    checker->expansions.layer_count += in_layer;
    return i;
}

static bool can_skim(const struct checker *checker)
{
    return checker->has_g && checker->has_h && checker->kind.order != ORDER_UNKNOWN &&
           !(checker->generated && follows_successors(checker)) &&
           !(checker->nodes.by_depth &&
             (checker->doubts_depths || checker->breaks_depth_order || checker->kind.ignores_h));
}

/* Moves *at past the routine events that begin there. */
static bool skim_from(struct checker *checker, const tsb_batch *batch, size_t *at)
{
    size_t first = *at;
    bool is_narrow =
        checker->packed.count && !checker->packed.is_closed && !checker->packed.is_wide;

    *at = checker->nodes.by_depth ? skim(checker, batch, first, BY_DEPTH)
          : is_narrow             ? skim(checker, batch, first, NARROW)
                                  : skim(checker, batch, first, ANYWHERE);
    /* The visits among them all have one f, so the last stands for them. */
    size_t end = *at;
    while (end > first && !tsb_is_visit(batch->outcome[end - 1]))
        end--;
    if (end == first || !checker->kind.by_priority)
        return !has_lost_visits(checker);
    size_t last = end - 1;
    double f = priority_of_node(checker, batch->g[last], batch->h[last]);
    return !has_lost_visits(checker) &&
           add_peak(&checker->expansions, (struct visit_f){batch->visit[last], f});
}

/* A priority above g + h is a weight that the run's header does not mention. */
static void look_for_weight(struct checker *checker, const tsb_batch *batch)
{
    const double *priorities = batch->extras[checker->priority_column];

    for (size_t i = 0; priorities && batch->g && batch->h && i < batch->count; i++) {
        double f = batch->g[i] + batch->h[i];
        if (precision_compare(&checker->precision, priorities[i], f, f) == EXCESS_CLEAR)
            checker->kind.claim = CLAIM_UNKNOWN;
    }
}

static bool examine_with_states(struct checker *checker, const tsb_batch *batch)
{
    uint32_t keys[DICTIONARY_BATCH];

    for (size_t i = 0; i < batch->count; i++) {
        size_t left = batch->count - i, count = left < DICTIONARY_BATCH ? left : DICTIONARY_BATCH;
        if (i % DICTIONARY_BATCH == 0 && !find_state_keys(checker, batch->state + i, count, keys))
            return false;
        if (!examine(checker, batch, i, keys[i % DICTIONARY_BATCH]))
            return false;
    }
    return true;
}

static bool skim_and_examine(struct checker *checker, const tsb_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        if (can_skim(checker) && !skim_from(checker, batch, &i))
            return false;
        if (i < batch->count && !examine(checker, batch, i, 0))
            return false;
    }
    return true;
}

static bool take_events(struct checker *checker, const tsb_batch *batch)
{
    /* A log may have a column of states with nothing in it. */
    for (size_t i = 0; batch->state && !checker->has_states && i < batch->count; i++)
        checker->has_states = *batch->state[i] != '\0';
    /* The first few numbers of a log do not show how many digits it keeps. */
    for (size_t i = 0; checker->precision.is_printed && !checker->visits && i < batch->count; i++)
        precision_study(&checker->precision, batch->g ? batch->g[i] : NAN,
                        batch->h ? batch->h[i] : NAN);
    if (!checker->nodes.by_depth && !pack_visits(&checker->packed, batch, checker->has_states))
        return false;
    if (!(checker->has_states ? examine_with_states : skim_and_examine)(checker, batch))
        return false;
    if (checker->priority_column != SIZE_MAX)
        look_for_weight(checker, batch);
    return true;
}

static bool take_solution(struct checker *checker, const tsb_solution *solution)
{
    checker->solution_count = checker->uses_h ? solution->count : 0;
    for (uint32_t i = 0; i < checker->solution_count; i++) {
        const tsb_waypoint *step = &solution->path[i];
        /* Its place on the path stands for its visit, which is not known. */
        struct checked_event node = {
            .visit = i, .g = step->g, .h = step->h, .state = step->state, .depth = i};
        if (!keep_node(&checker->solution, &node))
            return false;
    }
    return true;
}

bool checker_take(struct checker *checker, const tsb_item *item)
{
    if (item->type == TSB_ITEM_ITERATION)
        begin_iteration(checker, item->iteration->threshold);
    if (item->type == TSB_ITEM_EVENTS)
        return take_events(checker, item->batch);
    return item->type != TSB_ITEM_SOLUTION || take_solution(checker, item->solution);
}

void checker_free(struct checker *checker)
{
    node_store_free(&checker->packed.store);
    node_store_free(&checker->nodes);
    node_store_free(&checker->current_path);
    node_store_free(&checker->to_goal);
    node_store_free(&checker->solution);
    free(checker->expansions.peaks);
    dictionary_free(&checker->states.names);
    free(checker->states.records);
    free(checker->states.waiting);
    free(checker->states.least);
    for (size_t i = 0; i < CHECK_COUNT; i++)
        buffer_free(&checker->findings[i].detail);
    *checker = (struct checker){0};
}
