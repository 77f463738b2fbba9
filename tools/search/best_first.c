#include "search/best_first.h"

#include "search/algorithms.h"

/* Beyond it, most buckets would stay empty. */
enum { HEAVIEST_BUCKET_WEIGHT = 16 };

bool frontier_reach_goal(struct run *run, double cost, uint32_t depth)
{
    if (run_improves(run, cost)) {
        uint32_t *path = run_path(run, depth);
        if (!path)
            return false;
        size_t visit = run->result.visits - 1;
        for (uint32_t level = depth; level > 0; level--) {
            const struct link *link = link_of(run->rules, run, visit);
            path[level - 1] = link->move;
            visit = link->parent;
        }
        if (!run_report(run, run->space->start, depth))
            return false;
    }
    return run->settings->exhaust || run_stop(run, TSB_SOLVED, NULL);
}

static struct ordering ordering_of(const struct search_settings *settings)
{
    const uint64_t age = UINT32_MAX, h = ~age;
    struct ordering ordering = {.g_weight = settings->algorithm != ALGORITHM_GREEDY};
    if (settings->algorithm == ALGORITHM_ASTAR || settings->algorithm == ALGORITHM_GREEDY)
        ordering.h_weight = settings->weight;
    if (settings->tie_break == TIE_LOW_H || settings->tie_break == TIE_HIGH_H)
        ordering.tie_mask = h;
    if (settings->tie_break == TIE_HIGH_H || settings->tie_break == TIE_LIFO)
        ordering.tie_flip = settings->tie_break == TIE_LIFO ? age : h;
    return ordering;
}

static void choose_queue(const struct run *run, struct frontier *frontier)
{
    const struct search_settings *settings = run->settings;
    struct ordering ordering = ordering_of(settings);
    node_queue_begin(&frontier->queue, ordering);
    frontier->kind = settings->algorithm == ALGORITHM_BFS ? QUEUE_IN_ORDER : QUEUE_RANKED;
    if (!suits_buckets(run->rules) || settings->tie_break == TIE_LIFO ||
        ordering.h_weight != floor(ordering.h_weight) || ordering.h_weight > HEAVIEST_BUCKET_WEIGHT)
        return;
    frontier->kind = QUEUE_BUCKETS;
    frontier->g_factor = (size_t)ordering.g_weight;
    frontier->h_factor = (size_t)ordering.h_weight;
    frontier->tie_mask = ordering.tie_mask ? TIE_KEYS - 1 : 0;
    frontier->tie_flip = ordering.tie_flip ? TIE_KEYS - 1 : 0;
    /* The best path to a state must leave the queue first, which it need not in greedy search. */
    frontier->checks_late =
        frontier->closed_set && frontier->g_factor > 0 && !settings->record_generated;
}

static bool open_frontier(struct run *run, struct frontier *frontier)
{
    const struct search_settings *settings = run->settings;
    const struct rules *rules = run->rules;
    const void *start = run->space->start;
    frontier->closed_set = keeps_closed_set(settings, rules);
    frontier->reopens = !settings->no_reopen && settings->algorithm != ALGORITHM_GREEDY;
    frontier->cost_mask = settings->algorithm == ALGORITHM_BFS ? 0 : UINT64_MAX;
    frontier->noise = run_noise(run) > 0 ? 2 << NOISE_BITS : 0;
    choose_queue(run, frontier);
    struct open_node root = {
        .h = rules->estimate(run->space, start), .parent = (uint32_t)NO_PARENT, .move = NO_MOVE};
    return (!frontier->closed_set || marks_open(run, &frontier->marks)) &&
           frontier_put(rules, run, frontier, &root, start);
}

bool search_best_first(struct run *run)
{
    const struct engines *engines = run->space->engines;
    struct frontier frontier = {0};
    run->result.has_reexpanded = keeps_closed_set(run->settings, run->rules);
    bool finished = run_begin_iteration(run, NAN) && open_frontier(run, &frontier) &&
                    (engines->best_first ? engines->best_first(run, &frontier)
                                         : best_first_search(run->rules, run, &frontier));
    marks_close(run, &frontier.marks);
    return finished;
}
