#include "scan/search_kind.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { NAME_ROOM = 64 };

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    const char *const *names;
    struct search_kind kind;
} algorithms[] = {
    {NAMES("astar"), {CLAIM_OPTIMAL, ORDER_OPEN_LIST, .by_priority = true}},
    {NAMES("dijkstra", "dijkstras", "ucs", "uniformcost"),
     {CLAIM_OPTIMAL, ORDER_OPEN_LIST, .by_priority = true, .ignores_h = true}},
    {NAMES("idastar", "ida", "iterativedeepeningastar"),
     {CLAIM_OPTIMAL, ORDER_DEPTH_FIRST, .deepens = true}},
    {NAMES("dfbnb", "dfbb", "depthfirstbranchandbound"),
     {CLAIM_OPTIMAL, .order = ORDER_DEPTH_FIRST}},
    {NAMES("bnb", "bb", "branchandbound", "branchbound"), {CLAIM_OPTIMAL, .order = ORDER_UNKNOWN}},
    {NAMES("bfs", "breadthfirst"), {CLAIM_NONE, ORDER_OPEN_LIST, .ignores_h = true}},
    {NAMES("greedy", "gbfs", "greedybestfirst", "wastar", "weightedastar", "beam", "breadthdepth",
           "depthbreadth"),
     {CLAIM_NONE, .order = ORDER_OPEN_LIST}},
    {NAMES("dfs", "depthfirst"), {CLAIM_NONE, .order = ORDER_DEPTH_FIRST}},
    {NAMES("ids", "iddfs", "dfid", "iterativedeepening"),
     {CLAIM_NONE, ORDER_DEPTH_FIRST, .limited_depth = true}},
};

/* "Dijkstra's algorithm" becomes "dijkstras", and "A* search" "astar". */
static void simplify(const char *name, char plain[NAME_ROOM])
{
    char *end = plain;
    for (; *name && end + sizeof "star" < plain + NAME_ROOM; name++) {
        if (*name == '*')
            end = stpcpy(end, "star");
        else if (isalnum((unsigned char)*name))
            *end++ = (char)tolower((unsigned char)*name);
    }
    *end = '\0';
    for (const char *const *word = NAMES("algorithm", "search", "graph", "tree"); *word; word++)
        if (ends_with(plain, *word))
            plain[strlen(plain) - strlen(*word)] = '\0';
}

struct search_kind search_kind_of(const tsb_run *run)
{
    struct search_kind kind = {.by_priority = true, .deepens = true};
    char name[NAME_ROOM];

    simplify(run->algorithm, name);
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        if (is_among(name, algorithms[i].names)) {
            kind = algorithms[i].kind;
            kind.is_recognised = true;
        }
    }

    const char *weight_text = tsb_field_value(run->settings, "weight");
    double weight = 1;
    bool wanders = run->search == TSB_SEARCH_LOCAL || run->search == TSB_SEARCH_LEARNING;
    if (wanders || (weight_text && (!parse_real(weight_text, &weight) || weight != 1)))
        kind = (struct search_kind){CLAIM_NONE, wanders ? ORDER_DEPTH_FIRST : kind.order,
                                    .is_recognised = true};
    kind.limited_depth |= tsb_field_value(run->settings, "max-depth") != NULL;
    const char *costs = tsb_field_value(run->settings, "costs");
    const char *objective = tsb_field_value(run->settings, "objective");
    kind.only_bounds = costs && strcmp(costs, "f") == 0;
    kind.maximises = objective && strcmp(objective, "max") == 0;
    return kind;
}

bool run_has_depths(const tsb_run *run)
{
    const char *tree = tsb_field_value(run->settings, "tree");
    return !tree || strcmp(tree, "unknown") != 0;
}
