/* What the user asked of the search. */
#ifndef SEARCH_SETTINGS_H
#define SEARCH_SETTINGS_H

#include "base/error.h"

#include <stdint.h>

#define NO_LIMIT UINT64_MAX

enum algorithm {
    ALGORITHM_UNSET,
    ALGORITHM_DFS,
    ALGORITHM_IDS,
    ALGORITHM_IDASTAR,
    ALGORITHM_DFBNB,
    ALGORITHM_BFS,
    ALGORITHM_UCS,
    ALGORITHM_GREEDY,
    ALGORITHM_ASTAR,
    ALGORITHM_BREADTH_DEPTH,
    ALGORITHM_DEPTH_BREADTH,
    ALGORITHM_WALL,
    ALGORITHM_HILL,
    ALGORITHM_RTA,
    ALGORITHM_LRTA
};

enum tie_break { TIE_LOW_H, TIE_HIGH_H, TIE_FIFO, TIE_LIFO };
enum hand { HAND_LEFT, HAND_RIGHT };
enum climb { CLIMB_STEEPEST, CLIMB_STOCHASTIC, CLIMB_FIRST };

/* Options that only some algorithms take. */
enum tuning {
    TUNING_WEIGHT,
    TUNING_TIE_BREAK,
    TUNING_NO_REOPEN,
    TUNING_TREE_SEARCH,
    TUNING_EXHAUST,
    TUNING_ALLOW_UNDO,
    TUNING_LOOKAHEAD,
    TUNING_TRIALS,
    TUNING_SIDEWAYS,
    TUNING_RESTARTS,
    TUNING_COUNT
};

struct search_settings {
    enum algorithm algorithm;
    uint64_t switch_depth; /* of the hybrids */
    enum hand hand;
    enum climb climb;
    const char *heuristic, *label; /* NULL for the defaults */

    bool given[TUNING_COUNT];
    double weight;
    enum tie_break tie_break;
    bool no_reopen, tree_search, exhaust, allow_undo;
    uint64_t lookahead, trials, sideways, restarts, seed;

    uint64_t max_depth, max_nodes, max_memory; /* or NO_LIMIT */
    double max_time;                           /* or INFINITY */
    uint64_t memory_budget;                    /* of one run: max_memory, or what is safe here */
    uint64_t threads;

    bool record_states, record_generated, record_time, record_none;
};

struct search_settings default_search_settings(void);

/* Fills in the defaults that depend on other settings, and refuses what contradicts itself. */
MUST_CHECK bool complete_search_settings(struct search_settings *settings);

/* Whether the user set a limit that ends any search. One on memory would never end IDA*. */
bool is_bounded(const struct search_settings *settings);

#endif
