#include "search/algorithms.h"

#include "base/number.h"
#include "base/platform.h"
#include "search/memory_limit.h"

#include <math.h>

enum { BYTES_PER_THREAD = 32 << 20 };

#define TAKES(tuning) (1U << TUNING_##tuning)
#define SYSTEMATIC (TAKES(TREE_SEARCH) | TAKES(EXHAUST) | TAKES(ALLOW_UNDO))
#define PRIORITISED (SYSTEMATIC | TAKES(TIE_BREAK) | TAKES(NO_REOPEN))
#define REAL_TIME (TAKES(LOOKAHEAD) | TAKES(TRIALS) | TAKES(ALLOW_UNDO))

static const struct algorithm_traits algorithms[] = {
    [ALGORITHM_DFS] = {"dfs", search_depth_first, SYSTEMATIC},
    [ALGORITHM_IDS] = {"ids", search_depth_first, SYSTEMATIC},
    [ALGORITHM_IDASTAR] = {"idastar", search_depth_first, SYSTEMATIC | TAKES(WEIGHT)},
    [ALGORITHM_DFBNB] = {"dfbnb", search_depth_first, SYSTEMATIC | TAKES(WEIGHT)},
    [ALGORITHM_BFS] = {"bfs", search_best_first, SYSTEMATIC},
    [ALGORITHM_UCS] = {"ucs", search_best_first, PRIORITISED},
    [ALGORITHM_GREEDY] = {"greedy", search_best_first, PRIORITISED},
    [ALGORITHM_ASTAR] = {"astar", search_best_first, PRIORITISED | TAKES(WEIGHT)},
    [ALGORITHM_BREADTH_DEPTH] = {"breadth-depth", search_hybrid, SYSTEMATIC},
    [ALGORITHM_DEPTH_BREADTH] = {"depth-breadth", search_hybrid, SYSTEMATIC},
    [ALGORITHM_WALL] = {"wall", follow_wall, 0},
    [ALGORITHM_HILL] = {"hill", climb_hill, TAKES(SIDEWAYS) | TAKES(RESTARTS)},
    [ALGORITHM_RTA] = {"rta", search_real_time, REAL_TIME},
    [ALGORITHM_LRTA] = {"lrta", search_real_time, REAL_TIME},
};

static const struct {
    const char *name, *suits;
} tunings[TUNING_COUNT] = {
    [TUNING_WEIGHT] = {"weight", "--astar, --idastar or --dfbnb"},
    [TUNING_TIE_BREAK] = {"tie-break", "--astar, --greedy or --ucs"},
    [TUNING_NO_REOPEN] = {"no-reopen", "--astar"},
    [TUNING_TREE_SEARCH] = {"tree-search", "a systematic search such as --astar or --bfs"},
    [TUNING_EXHAUST] = {"exhaust", "a systematic search such as --bfs or --dfs"},
    [TUNING_ALLOW_UNDO] = {"allow-undo", "a search that would not step back, such as --idastar"},
    [TUNING_LOOKAHEAD] = {"lookahead", "--rta or --lrta"},
    [TUNING_TRIALS] = {"trials", "--lrta or --rta"},
    [TUNING_SIDEWAYS] = {"sideways", "--hill"},
    [TUNING_RESTARTS] = {"restarts", "--hill"},
};

const struct algorithm_traits *traits_of(enum algorithm algorithm)
{
    return &algorithms[algorithm];
}

static bool takes(const struct search_settings *settings, enum tuning tuning)
{
    return algorithms[settings->algorithm].tunings >> tuning & 1;
}

struct search_settings default_search_settings(void)
{
    return (struct search_settings){.weight = 1,
                                    .lookahead = 1,
                                    .trials = 1,
                                    .seed = 1,
                                    .max_depth = NO_LIMIT,
                                    .max_nodes = NO_LIMIT,
                                    .max_memory = NO_LIMIT,
                                    .max_time = INFINITY,
                                    .threads = 1};
}

bool complete_search_settings(struct search_settings *settings)
{
    if (settings->algorithm == ALGORITHM_UNSET)
        settings->algorithm = ALGORITHM_ASTAR;
    for (enum tuning tuning = 0; tuning < TUNING_COUNT; tuning++)
        if (settings->given[tuning] && !takes(settings, tuning))
            return fail("--%s does not apply to --%s; use it with %s", tunings[tuning].name,
                        algorithms[settings->algorithm].name, tunings[tuning].suits);
    if (settings->no_reopen && settings->tree_search)
        return fail("--no-reopen needs the closed set that --tree-search gives up; drop one");
    if (settings->record_none && (settings->record_states || settings->record_generated))
        return fail("--record none leaves no events to add to; drop it, or states and generated");
    /* Only A* consults h among equals: uniform-cost search must not depend on it. */
    if (!settings->given[TUNING_TIE_BREAK] && settings->algorithm != ALGORITHM_ASTAR)
        settings->tie_break = TIE_FIFO;
    settings->memory_budget =
        settings->max_memory == NO_LIMIT ? safe_memory_limit() : settings->max_memory;
    uint64_t affordable = 1 + address_limit() / BYTES_PER_THREAD;
    settings->threads = settings->threads < affordable ? settings->threads : affordable;
    return true;
}

bool is_bounded(const struct search_settings *settings)
{
    return settings->max_depth != NO_LIMIT || settings->max_nodes != NO_LIMIT ||
           isfinite(settings->max_time);
}

bool keeps_closed_set(const struct search_settings *settings, const struct rules *rules)
{
    if (settings->tree_search || rules->shape == SHAPE_TREE)
        return false;
    engine *search = algorithms[settings->algorithm].search;
    /* Under a depth limit, closing a state that was met deep would hide shallow goals. */
    if (settings->algorithm == ALGORITHM_DFS || search == search_hybrid)
        return settings->max_depth == NO_LIMIT;
    return search == search_best_first;
}

static void list_word(struct setting_list *list, bool applies, const char *name, const char *word)
{
    if (applies)
        list->fields[list->count++] = (tsb_field){name, word};
}

static void list_count(struct setting_list *list, bool applies, const char *name, uint64_t count)
{
    *put_unsigned(list->numbers[list->count], count) = '\0';
    list_word(list, applies && count != NO_LIMIT, name, list->numbers[list->count]);
}

static void list_real(struct setting_list *list, bool applies, const char *name, double real)
{
    *put_real(list->numbers[list->count], real) = '\0';
    list_word(list, applies && isfinite(real), name, list->numbers[list->count]);
}

tsb_fields list_settings(const struct search_settings *settings, struct setting_list *list)
{
    static const char *const ties[] = {"low-h", "high-h", "fifo", "lifo"};
    static const char *const hands[] = {"left", "right"};
    static const char *const climbs[] = {"steepest", "stochastic", "first"};
    engine *search = algorithms[settings->algorithm].search;

    list->count = 0;
    list_count(list, search == search_hybrid, "switch-depth", settings->switch_depth);
    list_word(list, search == follow_wall, "hand", hands[settings->hand]);
    list_word(list, search == climb_hill, "climb", climbs[settings->climb]);
    list_real(list, takes(settings, TUNING_WEIGHT), "weight", settings->weight);
    list_word(list, takes(settings, TUNING_TIE_BREAK), "tie-break", ties[settings->tie_break]);
    list_word(list, settings->no_reopen, "no-reopen", "yes");
    list_word(list, settings->tree_search, "tree-search", "yes");
    list_word(list, settings->exhaust, "exhaust", "yes");
    list_word(list, settings->allow_undo, "allow-undo", "yes");
    list_count(list, takes(settings, TUNING_LOOKAHEAD), "lookahead", settings->lookahead);
    list_count(list, takes(settings, TUNING_TRIALS), "trials", settings->trials);
    list_count(list, takes(settings, TUNING_SIDEWAYS), "sideways", settings->sideways);
    list_count(list, takes(settings, TUNING_RESTARTS), "restarts", settings->restarts);
    list_count(list, true, "max-depth", settings->max_depth);
    list_count(list, true, "max-nodes", settings->max_nodes);
    list_real(list, true, "max-time", settings->max_time);
    list_count(list, true, "max-memory", settings->max_memory);
    return (tsb_fields){list->fields, list->count};
}
