#include "search/engines/walker.h"

bool walker_begin(struct run *run, struct walker *walker, struct random *random)
{
    size_t size = run->state_size;
    char *states = run_reserve(run, REGION_STATES, 3 * size);
    if (!states || !run_path(run, 0) || !run_begin_iteration(run, NAN))
        return false;
    memcpy(states, run->space->start, size);
    if (random)
        run->rules->randomise(run->space, random, states);
    *walker = (struct walker){
        .run = run, .start = states, .state = states + size, .spare = states + 2 * size};
    memcpy(walker->state, states, size);
    walker->here = (struct node_event){.state = walker->state,
                                       .h = run->rules->estimate(run->space, states),
                                       .action = TSB_NO_ACTION,
                                       .parent = TSB_NO_VISIT};
    return true;
}

bool walker_visit(struct walker *walker, tsb_outcome *outcome)
{
    struct run *run = walker->run;
    const struct rules *rules = run->rules;
    if (!run_may_visit(run))
        return false;
    uint64_t cursor = rules->moves(run->space, walker->state, NO_MOVE);
    if (rules->is_goal(run->space, walker->state, walker->here.h))
        *outcome = TSB_GOAL;
    else if (walker->here.depth == run->depth_limit)
        *outcome = TSB_CUTOFF;
    else if (has_successor(rules, run, walker->state, NULL, cursor, walker->spare))
        *outcome = TSB_EXPANDED;
    else
        *outcome = TSB_LEAF;
    walker->visit = run_visit(run, walker->here, *outcome);
    return *outcome != TSB_CUTOFF || run_cut_by_depth(run);
}

bool walker_move(struct walker *walker, uint32_t move)
{
    struct run *run = walker->run;
    struct node_event *here = &walker->here;
    uint32_t *path = run_path(run, here->depth + 1);
    if (!path)
        return false;
    path[here->depth++] = move;
    here->action = action_of(run->rules, run->space, walker->state, move);
    here->parent = walker->visit;
    here->g += run->rules->apply(run->space, walker->state, move, walker->spare);
    here->h = estimate_child(run->rules, run->space, walker->state, here->h, move, walker->spare);
    memcpy(walker->state, walker->spare, run->state_size);
    return true;
}

bool walker_report(struct walker *walker)
{
    return run_report(walker->run, walker->start, walker->here.depth);
}

bool walker_finish(struct run *run, const char *why_stuck)
{
    return run->solved || run->cut_by_depth || run_stop(run, TSB_STUCK, why_stuck);
}
