/* Breadth-first down to a depth and then depth-first in each subtree there, or the reverse.
 *
 * Nodes live in one array. A breadth-first phase uses its end as a queue and a depth-first
 * one as a stack, and each gives back what it took, so a finished subtree costs no memory. */
#include "search/algorithms.h"
#include "search/marks.h"

#define NO_NODE SIZE_MAX

static const struct search_option switch_depth_option = {
    .spec = {"switch-depth", "K", .parse = option_count}};

struct node {
    size_t parent;
    uint64_t visit, cursor;
    double g, h;
    uint32_t depth, move;
    uint64_t state[];
};

struct hybrid {
    struct run *run;
    const struct rules *rules;
    char *nodes;
    size_t count, stride;
    uint64_t switch_depth;
    bool closed_set, finds_duplicates;
    struct marks marks; /* 1 + the least depth at which each state was visited */
};

/* Searches the subtree of a node that has not been visited. */
typedef bool traversal(struct hybrid *hybrid, size_t root);

static struct node *node_at(const struct hybrid *hybrid, size_t index)
{
    return (struct node *)(hybrid->nodes + index * hybrid->stride);
}

/* Keeps a free node after the last, for its successor. Nodes may move. */
static bool add_node(struct hybrid *hybrid)
{
    hybrid->nodes = run_reserve(hybrid->run, REGION_NODES, (++hybrid->count + 1) * hybrid->stride);
    return hybrid->nodes;
}

static const void *state_to_avoid(const struct hybrid *hybrid, const struct node *node)
{
    bool may_undo = node->parent == NO_NODE || hybrid->run->settings->allow_undo;
    return may_undo ? NULL : node_at(hybrid, node->parent)->state;
}

static struct node_event node_event_of(const struct hybrid *hybrid, const struct node *node)
{
    struct node_event seen = {node->state, node->g,       node->h,
                              node->depth, TSB_NO_ACTION, TSB_NO_VISIT};
    if (node->parent != NO_NODE) {
        const struct node *parent = node_at(hybrid, node->parent);
        seen.action = action_of(hybrid->rules, hybrid->run->space, parent->state, node->move);
        seen.parent = parent->visit;
    }
    return seen;
}

/* Makes the next successor in the free node, if there is one. */
static bool make_successor(struct hybrid *hybrid, size_t index)
{
    struct node *node = node_at(hybrid, index), *child = node_at(hybrid, hybrid->count);
    struct successor next = {.state = child->state};
    if (!next_successor(hybrid->rules, hybrid->run, node->state, state_to_avoid(hybrid, node),
                        &node->cursor, &next))
        return false;
    *child = (struct node){
        .parent = index, .g = node->g + next.cost, .depth = node->depth + 1, .move = next.move};
    child->h = estimate_child(hybrid->rules, hybrid->run->space, node->state, node->h, next.move,
                              child->state);
    hybrid->run->result.generated++;
    return true;
}

/* Without a closed set only an ancestor counts, and none above the state's least depth can. */
static bool is_duplicate(const struct hybrid *hybrid, const struct node *node, uint64_t mark)
{
    if (hybrid->closed_set || mark == 0)
        return mark != 0;
    for (const struct node *above = node; above->depth >= mark;) {
        above = node_at(hybrid, above->parent);
        if (memcmp(above->state, node->state, hybrid->run->state_size) == 0)
            return true;
    }
    return false;
}

static bool reach_goal(struct hybrid *hybrid, const struct node *goal)
{
    struct run *run = hybrid->run;
    if (run_improves(run, goal->g)) {
        uint32_t *path = run_path(run, goal->depth);
        if (!path)
            return false;
        for (const struct node *node = goal; node->depth > 0; node = node_at(hybrid, node->parent))
            path[node->depth - 1] = node->move;
        if (!run_report(run, run->space->start, goal->depth))
            return false;
    }
    return run->settings->exhaust || run_stop(run, TSB_SOLVED, NULL);
}

/* Visits the node, and says in `descend` whether to expand it. */
static bool visit(struct hybrid *hybrid, size_t index, bool *descend)
{
    struct run *run = hybrid->run;
    const struct rules *rules = hybrid->rules;
    struct node *node = node_at(hybrid, index);
    if (!run_may_visit(run))
        return false;
    node->cursor =
        rules->moves(run->space, node->state, run->settings->allow_undo ? NO_MOVE : node->move);
    bool has_children = has_successor(rules, run, node->state, state_to_avoid(hybrid, node),
                                      node->cursor, node_at(hybrid, hybrid->count)->state);
    bool at_limit = node->depth == run->depth_limit;
    tsb_outcome outcome = at_limit ? TSB_CUTOFF : has_children ? TSB_EXPANDED : TSB_LEAF;
    uint64_t *mark =
        hybrid->finds_duplicates ? find_mark(rules, run, &hybrid->marks, node->state) : NULL;
    if (mark && is_duplicate(hybrid, node, *mark))
        outcome = TSB_DUPLICATE;
    else if (rules->is_goal(run->space, node->state, node->h))
        outcome = TSB_GOAL;
    node->visit = run_visit(run, node_event_of(hybrid, node), outcome);
    *descend = !at_limit && outcome != TSB_DUPLICATE;

    if (outcome == TSB_GOAL && !reach_goal(hybrid, node))
        return false;
    if (outcome == TSB_CUTOFF && has_children && !run_cut_by_depth(run))
        return false;
    return !mark || (*mark != 0 && *mark <= node->depth) ||
           set_mark(rules, run, &hybrid->marks, node->state, mark, node->depth + 1);
}

/* Visits the node, unless it is at the depth where `below` takes over. */
static bool enter(struct hybrid *hybrid, size_t index, traversal *below, bool *descend)
{
    if (!below || node_at(hybrid, index)->depth != hybrid->switch_depth)
        return visit(hybrid, index, descend);
    size_t count = hybrid->count;
    *descend = false;
    bool finished = below(hybrid, index);
    hybrid->count = count;
    return finished;
}

static bool by_breadth_above(struct hybrid *hybrid, size_t root, traversal *below)
{
    struct run *run = hybrid->run;
    for (size_t index = root, next = hybrid->count; index < hybrid->count; index = next++) {
        bool descend;
        if (!enter(hybrid, index, below, &descend))
            return false;
        while (descend && make_successor(hybrid, index)) {
            struct node_event seen = node_event_of(hybrid, node_at(hybrid, hybrid->count));
            if ((run->settings->record_generated && !run_note(run, seen, TSB_QUEUED)) ||
                !add_node(hybrid))
                return false;
        }
    }
    return true;
}

static bool by_depth_above(struct hybrid *hybrid, size_t root, traversal *below)
{
    for (size_t index = root;; index = hybrid->count - 1) {
        bool descend;
        if (!enter(hybrid, index, below, &descend))
            return false;
        while (!descend || !make_successor(hybrid, index)) {
            if (index == root)
                return true;
            index = node_at(hybrid, --hybrid->count)->parent;
            descend = true;
        }
        if (!add_node(hybrid))
            return false;
    }
}

static bool by_breadth(struct hybrid *hybrid, size_t root)
{
    return by_breadth_above(hybrid, root, NULL);
}

static bool by_depth(struct hybrid *hybrid, size_t root)
{
    return by_depth_above(hybrid, root, NULL);
}

static bool search_from_start(struct hybrid *hybrid)
{
    const struct run *run = hybrid->run;
    struct node *root = node_at(hybrid, 0);
    *root = (struct node){.parent = NO_NODE, .move = NO_MOVE};
    memcpy(root->state, run->space->start, run->state_size);
    root->h = run->rules->estimate(run->space, root->state);
    return run->settings->algorithm == &breadth_depth_algorithm
               ? by_breadth_above(hybrid, 0, by_depth)
               : by_depth_above(hybrid, 0, by_breadth);
}

static bool search_hybrid(struct run *run)
{
    struct hybrid hybrid = {.run = run,
                            .rules = run->rules,
                            .switch_depth = value_of(run->settings, &switch_depth_option).count,
                            .stride = size_with_state(run->rules, run, sizeof(struct node)),
                            .closed_set = keeps_closed_set(run->settings, run->rules)};
    hybrid.finds_duplicates = hybrid.closed_set || run->rules->shape == SHAPE_GRAPH;
    bool finished = run_begin_iteration(run, NAN) &&
                    (!hybrid.finds_duplicates || marks_open(run, &hybrid.marks)) &&
                    add_node(&hybrid) && search_from_start(&hybrid);
    marks_close(run, &hybrid.marks);
    return finished;
}

const struct algorithm breadth_depth_algorithm = {"breadth-depth",
                                                  "breadth-first above depth K, then depth-first",
                                                  search_hybrid,
                                                  &switch_depth_option,
                                                  .options = {SYSTEMATIC_OPTIONS},
                                                  .closed_set = CLOSES_WITHOUT_DEPTH_LIMIT};
const struct algorithm depth_breadth_algorithm = {"depth-breadth",
                                                  "depth-first above depth K, then breadth-first",
                                                  search_hybrid,
                                                  &switch_depth_option,
                                                  .options = {SYSTEMATIC_OPTIONS},
                                                  .closed_set = CLOSES_WITHOUT_DEPTH_LIMIT};
