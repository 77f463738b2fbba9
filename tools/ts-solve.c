/* ts-solve: search each problem, and write the trace. */
#include "base/memory.h"
#include "base/platform.h"
#include "search/algorithms.h"
#include "search/solve.h"

#include <sched.h>
#include <string.h>
#include <tsb.h>

/* Selects an algorithm, and takes its argument if it has one. */
static bool option_algorithm(const struct option_spec *spec, const char *text)
{
    struct search_settings *settings = spec->target;
    enum algorithm algorithm = (enum algorithm)spec->value;
    if (settings->algorithm != ALGORITHM_UNSET && settings->algorithm != algorithm)
        return fail("conflicts with --%s; give only one", traits_of(settings->algorithm)->name);
    settings->algorithm = algorithm;
    struct option_spec argument = *spec;
    if (algorithm == ALGORITHM_WALL || algorithm == ALGORITHM_HILL) {
        argument.target = algorithm == ALGORITHM_WALL ? (void *)&settings->hand : &settings->climb;
        return option_choice(&argument, text);
    }
    argument.target = &settings->switch_depth;
    return !spec->argument || option_count(&argument, text);
}

static bool option_record(const struct option_spec *spec, const char *text)
{
    static const char *const words[] = {"states", "generated", "time", "none"};
    struct search_settings *settings = spec->target;
    bool *const flags[] = {&settings->record_states, &settings->record_generated,
                           &settings->record_time, &settings->record_none};
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ","), at = 0;
        while (at < COUNT_OF(words) &&
               (strlen(words[at]) != length || strncmp(words[at], text, length) != 0))
            at++;
        if (at == COUNT_OF(words))
            return fail("expected states, generated, time or none, not '%.*s'", (int)length, text);
        *flags[at] = true;
        text += length;
    } while (*text++);
    return true;
}

/* The list is text, so a failure must not put an abort record after it. */
static bool option_list(const struct option_spec *spec, const char *text)
{
    (void)text;
    ((struct tool *)spec->target)->product = PRODUCT_BYTES;
    return true;
}

// clang-format off
#define ALGORITHM(which, name, argument, help) \
    {name, argument, help, option_algorithm, &settings, .value = ALGORITHM_##which}
// clang-format on
#define GIVEN(tuning) (&settings.given[TUNING_##tuning])

int main(int argc, char **argv)
{
    struct search_settings settings = default_search_settings();
    bool example = false, list = false;
    struct tool tool = {
        .name = "ts-solve",
        .operands_help = "[FILE...]",
        .summary = "Search each problem that ts-gen made, and write the trace.",
        .example = "ts-gen tiles 724506831 | ts-solve --idastar --heuristic misplaced | ts-stat",
        .product = PRODUCT_TRACES,
    };
    const struct option_spec options[] = {
        ALGORITHM(ASTAR, "astar", NULL, "A* (the default)"),
        ALGORITHM(IDASTAR, "idastar", NULL, "iterative-deepening A*"),
        ALGORITHM(DFS, "dfs", NULL, "depth-first search"),
        ALGORITHM(BFS, "bfs", NULL, "breadth-first search"),
        ALGORITHM(IDS, "ids", NULL, "iterative deepening"),
        ALGORITHM(UCS, "ucs", NULL, "uniform-cost search"),
        ALGORITHM(GREEDY, "greedy", NULL, "greedy best-first search"),
        ALGORITHM(DFBNB, "dfbnb", NULL, "depth-first branch and bound"),
        ALGORITHM(BREADTH_DEPTH, "breadth-depth", "K",
                  "breadth-first above depth K, then depth-first"),
        ALGORITHM(DEPTH_BREADTH, "depth-breadth", "K",
                  "depth-first above depth K, then breadth-first"),
        ALGORITHM(WALL, "wall", "left|right", "follow the wall with that hand"),
        ALGORITHM(HILL, "hill", "steepest|stochastic|first", "hill climbing"),
        ALGORITHM(RTA, "rta", NULL, "real-time A*"),
        ALGORITHM(LRTA, "lrta", NULL, "learning real-time A*"),
        {"heuristic", "NAME", "the estimate h (the domain's usual one)", option_text,
         .target = &settings.heuristic},
        {"list", NULL, "list each domain's heuristics, the default first", option_list, &tool,
         .given = &list},
        {"weight", "W", "order or bound by g + W h (1)", option_real, &settings.weight, .most = 1e9,
         .given = GIVEN(WEIGHT)},
        {"tie-break", "low-h|high-h|fifo|lifo", "among equal priorities (low-h for A*, else fifo)",
         option_choice, &settings.tie_break, .given = GIVEN(TIE_BREAK)},
        {"tree-search", NULL, "keep no closed set", option_flag, &settings.tree_search,
         .given = GIVEN(TREE_SEARCH)},
        {"no-reopen", NULL, "never expand a state twice", option_flag, &settings.no_reopen,
         .given = GIVEN(NO_REOPEN)},
        {"allow-undo", NULL, "also generate the move that undoes the last", option_flag,
         &settings.allow_undo, .given = GIVEN(ALLOW_UNDO)},
        {"exhaust", NULL, "go on past goals", option_flag, &settings.exhaust,
         .given = GIVEN(EXHAUST)},
        {"lookahead", "D", "moves that real-time search looks ahead (1)", option_count,
         &settings.lookahead, .least = 1, .most = TSB_MAX_DEPTH, .given = GIVEN(LOOKAHEAD)},
        {"trials", "N", "walks of real-time search, keeping what it learns (1)", option_count,
         &settings.trials, .least = 1, .given = GIVEN(TRIALS)},
        {"sideways", "N", "level moves in a row that hill climbing may make (0)", option_count,
         &settings.sideways, .given = GIVEN(SIDEWAYS)},
        {"restarts", "N", "further climbs, from random states (0)", option_count,
         &settings.restarts, .given = GIVEN(RESTARTS)},
        {"seed", "S", "for the random choices of hill climbing (1)", option_count,
         .target = &settings.seed},
        {"max-depth", "D", "expand no node at this depth", option_count,
         .target = &settings.max_depth},
        {"max-nodes", "N", "end a run after this many visits", option_count, &settings.max_nodes,
         .least = 1},
        {"max-time", "SECONDS", "end a run after this long", option_real,
         .target = &settings.max_time},
        {"max-memory", "SIZE", "end a run that needs more (most of what is free)", option_bytes,
         .target = &settings.max_memory},
        {"threads", "N", "use at most this many (all cores)", option_count, &settings.threads,
         .least = 1, .most = CPU_SETSIZE, .unrecorded = true},
        {"record", "LIST", "add states, generated, time; or none, for totals alone", option_record,
         .target = &settings},
        {"label", "TEXT", "name the runs (PROBLEM/ALGORITHM/HEURISTIC)", option_text,
         .target = &settings.label},
        {"example", NULL, "solve the example board, and read nothing", option_flag,
         .target = &example},
        {0},
    };
    tool.options = options;
    settings.threads = usable_cores(SYSTEM_ROOT);
    bool done =
        tool_start(&tool, argc, argv) &&
        (list ? list_heuristics(&tool)
              : complete_search_settings(&settings) && solve_input(&tool, &settings, example));
    return tool_finish(&tool, done);
}
