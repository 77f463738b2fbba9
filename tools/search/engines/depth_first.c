#include "search/engines/depth_first.h"

#include "search/algorithms.h"
#include "search/sweep/sweep.h"

#include <float.h>

bool pass_reach_goal(struct run *run, struct pass *pass, uint32_t depth)
{
    struct path_frame *root = (struct path_frame *)run->workspace->regions[REGION_NODES].bytes;
    double cost = frame_at(run->rules, run, root, depth)->g;
    if (run_improves(run, cost)) {
        uint32_t *path = run_path(run, depth);
        if (!path)
            return false;
        for (uint32_t level = 1; level <= depth; level++)
            path[level - 1] = frame_at(run->rules, run, root, level)->move;
        if (!run_report(run, run->space->start, depth))
            return false;
    }
    if (run->settings->algorithm != &dfbnb_algorithm)
        return run->settings->exhaust || run_stop(run, TSB_SOLVED, NULL);
    /* From now on only cheaper solutions matter, or with --exhaust those as cheap. */
    pass->bound = run->settings->exhaust ? run->best_cost * (1 + run_noise(run))
                                         : nextafter(run->best_cost * (1 - run_noise(run)), -1);
    return true;
}

static bool traverse(struct run *run, struct pass *pass)
{
    const struct engines *engines = run->space->engines;
    if (is_worth_sweeping(run, pass))
        return sweep_pass(run, pass);
    return engines->depth_first ? engines->depth_first(run, pass)
                                : depth_first_pass(run->rules, run, pass);
}

/* `threshold` is what the trace shows for the iteration. */
static bool make_pass(struct run *run, struct pass *pass, double threshold)
{
    pass->least_cut = INFINITY;
    pass->met_depth_limit = false;
    if (!run_begin_iteration(run, threshold))
        return false;
    uint64_t visits_before = run->result.visits;
    if (!traverse(run, pass))
        return false;
    pass->earlier_visits[1] = pass->earlier_visits[0];
    pass->earlier_visits[0] = run->result.visits - visits_before;
    run->cut_by_depth |= pass->met_depth_limit && pass->depth_limit == run->depth_limit;
    return true;
}

/* Going on past goals ends with their iteration, unless a depth limit says how far to go. */
static bool wants_another_pass(const struct run *run)
{
    const struct search_settings *settings = run->settings;
    return !run->solved ||
           (settings->max_depth != NO_LIMIT && settings->algorithm != &dfbnb_algorithm);
}

static bool deepen_by_depth(struct run *run, struct pass *pass)
{
    for (pass->depth_limit = 0;; pass->depth_limit++) {
        if (!make_pass(run, pass, pass->depth_limit))
            return false;
        if (!pass->met_depth_limit || run->cut_by_depth || !wants_another_pass(run))
            return true;
    }
}

static bool deepen_by_cost(struct run *run, struct pass *pass, double threshold)
{
    do {
        pass->bound = fmin(threshold * (1 + run_noise(run)), DBL_MAX);
        if (!make_pass(run, pass, threshold))
            return false;
        threshold = pass->least_cut;
    } while (isfinite(threshold) && wants_another_pass(run));
    return true;
}

static bool branch_and_bound(struct run *run, struct pass *pass)
{
    /* The first descent into a puzzle would never end without a bound. One pass within it is
     * enough, unless h overestimates. */
    if (run->rules->shape == SHAPE_PUZZLE)
        return deepen_by_cost(run, pass, run->space->cost_bound * fmax(pass->weight, 1));
    pass->bound = DBL_MAX;
    return make_pass(run, pass, NAN);
}

static bool make_passes(struct run *run, struct pass *pass)
{
    const struct algorithm *algorithm = run->settings->algorithm;
    if (algorithm == &ids_algorithm)
        return deepen_by_depth(run, pass);
    if (algorithm == &idastar_algorithm)
        return deepen_by_cost(run, pass,
                              pass->weight * run->rules->estimate(run->space, run->space->start));
    return algorithm == &dfbnb_algorithm ? branch_and_bound(run, pass) : make_pass(run, pass, NAN);
}

static bool search_depth_first(struct run *run)
{
    struct pass pass = {
        .weight = run->settings->weight, .bound = INFINITY, .depth_limit = run->depth_limit};
    if (keeps_closed_set(run->settings, run->rules))
        pass.duplicates = DUPLICATES_CLOSED;
    else if (run->rules->shape == SHAPE_GRAPH)
        pass.duplicates = DUPLICATES_ON_PATH;
    bool finished = (!pass.duplicates || marks_open(run, &pass.marks)) && make_passes(run, &pass);
    marks_close(run, &pass.marks);
    return finished;
}

const struct algorithm dfs_algorithm = {"dfs",
                                        "depth-first search",
                                        search_depth_first,
                                        .options = {SYSTEMATIC_OPTIONS},
                                        .closed_set = CLOSES_WITHOUT_DEPTH_LIMIT,
                                        .implies_parents = true};
const struct algorithm ids_algorithm = {"ids", "iterative deepening", search_depth_first,
                                        .options = {SYSTEMATIC_OPTIONS}, .implies_parents = true};
const struct algorithm idastar_algorithm = {"idastar", "iterative-deepening A*", search_depth_first,
                                            .options = {&weight_option, SYSTEMATIC_OPTIONS},
                                            .implies_parents = true};
const struct algorithm dfbnb_algorithm = {
    "dfbnb", "depth-first branch and bound", search_depth_first,
    .options = {&weight_option, SYSTEMATIC_OPTIONS}, .implies_parents = true};
