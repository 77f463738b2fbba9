#include "search/engines/best_first.h"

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
            const struct parent_link *link = link_of(run->rules, run, visit);
            path[level - 1] = link->move;
            visit = link->parent;
        }
        if (!run_report(run, run->space->start, depth))
            return false;
    }
    return run->settings->exhaust || run_stop(run, TSB_SOLVED, NULL);
}

/* ---- Lists of paths, under a depth limit ---- */

/* They are numbered from 1. A state's mark is twice the number of its first, plus MARK_VISITED. */
struct known_path {
    double g;
    uint32_t depth, next;
    bool visited;
};

static struct known_path *known_paths(const struct run *run)
{
    return (struct known_path *)run->workspace->regions[REGION_KNOWN_PATHS].bytes;
}

/* A search that does not reopen states still does so for a path with fewer moves. */
static bool beats(const struct run *run, const struct frontier *frontier,
                  const struct known_path *a, const struct known_path *b)
{
    bool as_cheap = a->g * (1 - run_noise(run)) <= b->g;
    return a->depth <= b->depth &&
           (frontier->reopens ? as_cheap : a->visited || (as_cheap && !b->visited));
}

bool list_path(struct run *run, struct frontier *frontier, const void *state, double g,
               uint32_t depth, tsb_outcome *fate)
{
    uint64_t *mark = find_mark(run->rules, run, &frontier->marks, state);
    struct known_path path = {g, depth, (uint32_t)(*mark >> 1), false}, *paths = known_paths(run);
    *fate = TSB_REJECTED;
    for (uint32_t known = path.next; known; known = paths[known].next)
        if (beats(run, frontier, &paths[known], &path))
            return true;
    *fate = TSB_QUEUED;
    for (uint32_t *known = &path.next; *known;) {
        if (beats(run, frontier, &path, &paths[*known])) {
            *known = paths[*known].next;
            *fate = TSB_IMPROVED;
        } else {
            known = &paths[*known].next;
        }
    }
    if (frontier->path_count == UINT32_MAX)
        return run_exceed_memory(run);
    uint64_t number = ++frontier->path_count;
    if (!(paths = run_reserve(run, REGION_KNOWN_PATHS, (number + 1) * sizeof path)))
        return false;
    paths[number] = path;
    return set_mark(run->rules, run, &frontier->marks, state, mark,
                    number << 1 | (*mark & MARK_VISITED));
}

enum standing close_path(struct run *run, struct frontier *frontier, const void *state, double g,
                         uint32_t depth)
{
    uint64_t *mark = find_mark(run->rules, run, &frontier->marks, state), old = *mark;
    struct known_path path = {.g = g, .depth = depth}, *paths = known_paths(run), *own = NULL;
    for (uint32_t known = (uint32_t)(old >> 1); known; known = paths[known].next) {
        if (paths[known].depth == depth && paths[known].g == g)
            own = &paths[known];
        else if (beats(run, frontier, &paths[known], &path))
            return STALE;
    }
    if (!own)
        return STALE;
    own->visited = true;
    *mark |= MARK_VISITED;
    return old & MARK_VISITED ? REVISIT : FIRST_VISIT;
}

/* Whether the limit could hide a goal behind a closed state. Breadth-first search reaches each
 * state by its fewest moves anyway, and no useful path has as many moves as there are states. */
static bool depth_limit_matters(const struct run *run)
{
    return run->settings->algorithm != &bfs_algorithm &&
           run->settings->max_depth < (run->rules->numbered ? run->space->state_count : NO_LIMIT);
}

/* ---- The search ---- */

static struct queue_order ordering_of(const struct search_settings *settings)
{
    const uint64_t age = UINT32_MAX, h = ~age;
    struct queue_order ordering = {.g_weight = settings->algorithm != &greedy_algorithm};
    if (settings->algorithm == &astar_algorithm || settings->algorithm == &greedy_algorithm)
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
    struct queue_order ordering = ordering_of(settings);
    node_queue_begin(&frontier->queue, ordering);
    frontier->kind = settings->algorithm == &bfs_algorithm ? QUEUE_IN_ORDER : QUEUE_RANKED;
    if (!suits_buckets(run->rules) || settings->tie_break == TIE_LIFO ||
        ordering.h_weight != floor(ordering.h_weight) ||
        ordering.h_weight > (double)HEAVIEST_BUCKET_WEIGHT)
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
    frontier->reopens = !settings->no_reopen && settings->algorithm != &greedy_algorithm;
    if (frontier->closed_set && depth_limit_matters(run)) {
        /* With unit costs the cheapest path is also the shallowest, so reopening is enough. */
        frontier->reopens |= rules->unit_costs;
        frontier->lists_paths = !rules->unit_costs;
        frontier->closed_set = rules->unit_costs;
    }
    frontier->cost_mask = settings->algorithm == &bfs_algorithm ? 0 : UINT64_MAX;
    frontier->noise = run_noise(run) > 0 ? 2 << NOISE_BITS : 0;
    choose_queue(run, frontier);
    struct open_node root = {
        .h = rules->estimate(run->space, start), .parent = (uint32_t)NO_PARENT, .move = NO_MOVE};
    tsb_outcome fate;
    return (!keeps_closed_set(settings, rules) || marks_open(run, &frontier->marks)) &&
           (!frontier->lists_paths || list_path(run, frontier, start, 0, 0, &fate)) &&
           frontier_put(rules, run, frontier, &root, start);
}

static bool search_best_first(struct run *run)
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

#define QUEUE_OPTIONS &tie_break_option, &no_reopen_option, SYSTEMATIC_OPTIONS

/* Only A* consults h among equals: uniform-cost search must not depend on it. */
const struct algorithm astar_algorithm = {"astar",
                                          "A* (the default)",
                                          search_best_first,
                                          .options = {&weight_option, QUEUE_OPTIONS},
                                          .closed_set = CLOSES_STATES,
                                          .tie_break = TIE_LOW_H};
const struct algorithm ucs_algorithm = {"ucs",
                                        "uniform-cost search",
                                        search_best_first,
                                        .options = {QUEUE_OPTIONS},
                                        .closed_set = CLOSES_STATES,
                                        .tie_break = TIE_FIFO};
const struct algorithm greedy_algorithm = {"greedy",
                                           "greedy best-first search",
                                           search_best_first,
                                           .options = {QUEUE_OPTIONS},
                                           .closed_set = CLOSES_STATES,
                                           .tie_break = TIE_FIFO};
const struct algorithm bfs_algorithm = {"bfs",
                                        "breadth-first search",
                                        search_best_first,
                                        .options = {SYSTEMATIC_OPTIONS},
                                        .closed_set = CLOSES_STATES,
                                        .tie_break = TIE_FIFO};
