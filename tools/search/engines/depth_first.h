/* One depth-first pass from the root, within a bound on f and a bound on depth. Depth-first
 * search, iterative deepening, IDA* and branch and bound differ only in how they set those. */
#ifndef SEARCH_DEPTH_FIRST_H
#define SEARCH_DEPTH_FIRST_H

#include "search/marks.h"

enum duplicates { DUPLICATES_IGNORED, DUPLICATES_ON_PATH, DUPLICATES_CLOSED };
enum { MARK_RELEASED = 1, MARK_TAKEN };

struct pass {
    double weight; /* of h in f */
    double bound;  /* a node whose f is greater is cut off */
    uint32_t depth_limit;
    enum duplicates duplicates;
    struct marks marks;

    double least_cut; /* the least f beyond the bound */
    bool met_depth_limit;

    uint64_t earlier_visits[2]; /* in the last pass, and in the one before it */
    bool swept;                 /* some pass of this run was */
};

/* A node on the current path. The frames are an array, indexed by depth. */
struct path_frame {
    uint64_t cursor; /* the moves still to try */
    double g, h;
    uint32_t move, action; /* that led here */
    uint64_t state[];
};

/* Deals with the goal just visited at this depth. False ends the pass. */
bool pass_reach_goal(struct run *run, struct pass *pass, uint32_t depth);

ALWAYS_INLINE struct path_frame *frame_at(const struct rules *rules, const struct run *run,
                                          struct path_frame *frame, ptrdiff_t levels)
{
    return (struct path_frame *)((char *)frame +
                                 levels * (ptrdiff_t)size_with_state(rules, run, sizeof *frame));
}

/* The frame at this depth, with room for two more below it. NULL stops the run. */
ALWAYS_INLINE struct path_frame *reserve_frame(const struct rules *rules, struct run *run,
                                               uint32_t depth)
{
    size_t stride = size_with_state(rules, run, sizeof(struct path_frame));
    struct path_frame *root = run_reserve(run, REGION_NODES, (depth + 3) * stride);
    return root ? frame_at(rules, run, root, depth) : NULL;
}

ALWAYS_INLINE const void *state_to_avoid(const struct rules *rules, const struct run *run,
                                         struct path_frame *node, uint32_t depth)
{
    return depth == 0 || run->settings->allow_undo ? NULL : frame_at(rules, run, node, -1)->state;
}

/* Whether the node has successors, which its cursor will then give. */
ALWAYS_INLINE bool open_frame(const struct rules *rules, const struct run *run,
                              struct path_frame *node, uint32_t depth)
{
    uint32_t last = run->settings->allow_undo ? NO_MOVE : node->move;
    node->cursor = rules->moves(run->space, node->state, last);
    return has_successor(rules, run, node->state, state_to_avoid(rules, run, node, depth),
                         node->cursor, frame_at(rules, run, node, 1)->state);
}

ALWAYS_INLINE tsb_outcome judge_frame(const struct rules *rules, const struct run *run,
                                      struct pass *pass, struct path_frame *node, uint32_t depth)
{
    if (pass->duplicates && *find_mark(rules, run, &pass->marks, node->state) == MARK_TAKEN)
        return TSB_DUPLICATE;
    /* The bound comes before the goal, or a goal beyond it would pass for optimal. */
    double f = node->g + pass->weight * node->h;
    if (f > pass->bound) {
        pass->least_cut = f < pass->least_cut ? f : pass->least_cut;
        return TSB_CUTOFF;
    }
    if (RARELY(rules->is_goal(run->space, node->state, node->h)))
        return TSB_GOAL;
    if (depth == pass->depth_limit) {
        pass->met_depth_limit = pass->met_depth_limit || open_frame(rules, run, node, depth);
        return TSB_CUTOFF;
    }
    return open_frame(rules, run, node, depth) ? TSB_EXPANDED : TSB_LEAF;
}

/* Visits the node, and says in `descend` whether its successors come next. */
ALWAYS_INLINE bool visit_frame(const struct rules *rules, struct run *run, struct pass *pass,
                               struct path_frame *node, uint32_t depth, bool *descend)
{
    tsb_outcome outcome = judge_frame(rules, run, pass, node, depth);
    run_visit(run, (struct node_event){node->state, node->g, node->h, depth, node->action, 0},
              outcome);
    *descend = outcome == TSB_EXPANDED;
    if (RARELY(outcome == TSB_GOAL)) {
        if (!pass_reach_goal(run, pass, depth))
            return false;
        *descend = run->settings->exhaust && depth < pass->depth_limit &&
                   open_frame(rules, run, node, depth);
    }
    if (RARELY(depth == TSB_MAX_DEPTH) && pass->met_depth_limit && !run_cut_by_depth(run))
        return false;
    if (pass->duplicates == DUPLICATES_CLOSED || (pass->duplicates && *descend))
        return set_mark(rules, run, &pass->marks, node->state,
                        find_mark(rules, run, &pass->marks, node->state), MARK_TAKEN);
    return true;
}

/* Fills the frame below `node` with its next successor, if it has one. */
ALWAYS_INLINE bool next_frame(const struct rules *rules, const struct run *run,
                              struct path_frame *node, uint32_t depth)
{
    struct path_frame *child = frame_at(rules, run, node, 1);
    struct successor next = {.state = child->state};
    if (!next_successor(rules, run, node->state, state_to_avoid(rules, run, node, depth),
                        &node->cursor, &next))
        return false;
    child->g = node->g + next.cost;
    child->h = estimate_child(rules, run->space, node->state, node->h, next.move, child->state);
    child->move = next.move;
    child->action = action_of(rules, run->space, node->state, next.move);
    return true;
}

/* True if it went through the whole tree within the bounds. */
ALWAYS_INLINE bool depth_first_pass(const struct rules *rules, struct run *run, struct pass *pass)
{
    uint32_t depth = 0;
    struct path_frame *node = reserve_frame(rules, run, depth);
    if (!node || !run_may_visit(run))
        return false;
    memcpy(node->state, run->space->start, state_size_of(rules, run));
    node->g = 0;
    node->h = rules->estimate(run->space, node->state);
    node->move = NO_MOVE;
    node->action = TSB_NO_ACTION;

    for (;;) {
        bool descend;
        if (!visit_frame(rules, run, pass, node, depth, &descend))
            return false;
        if (descend)
            node = reserve_frame(rules, run, depth);
        if (!node)
            return false;
        while (!descend || !next_frame(rules, run, node, depth)) {
            if (descend && pass->duplicates == DUPLICATES_ON_PATH)
                *find_mark(rules, run, &pass->marks, node->state) = MARK_RELEASED;
            if (depth-- == 0)
                return true;
            node = frame_at(rules, run, node, -1);
            descend = true;
        }
        if (!run_may_visit(run))
            return false;
        run->result.generated++;
        node = frame_at(rules, run, node, 1);
        depth++;
    }
}

#endif
