/* Trees that exist only as rules, so that they may be of any size. Whatever is random about a
 * node follows from the seed and the node's place, and is the same in every search order. */
#include "base/memory.h"
#include "base/number.h"
#include "domains/fields.h"
#include "domains/generator.h"
#include "search/engines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LEVELS = 64, MAX_BRANCHING = 1000000, MAX_GOALS = 100000 };

/* Past this, the exact number of leaves makes no difference to where goals fall. */
#define MANY_LEAVES ((uint64_t)1 << 40)

struct node {
    uint64_t index; /* in its level of the unpruned tree; a hash once that overflows */
    uint32_t depth;
    uint32_t goals; /* in its subtree */
};

struct tree {
    struct space space;
    uint32_t branching[MAX_LEVELS], levels; /* the list repeats */
    uint64_t depth, goals, seed;
    double prune;
    bool is_chain, estimates_depth;
    struct node root;
};

static inline const struct tree *tree_of(const struct space *space)
{
    return (const struct tree *)space;
}

static inline uint32_t branching_at(const struct tree *tree, uint32_t depth)
{
    return tree->branching[tree->levels == 1 ? 0 : depth % tree->levels];
}

static uint64_t leaves_below(const struct tree *tree, uint32_t depth)
{
    uint64_t leaves = 1;
    for (; depth < tree->depth && leaves < MANY_LEAVES && !tree->is_chain; depth++)
        leaves *= branching_at(tree, depth);
    return leaves < MANY_LEAVES ? leaves : MANY_LEAVES;
}

/* Independent for each node and each of its children, or with 0, for the node itself. */
static inline struct random random_at(const struct tree *tree, const struct node *node,
                                      uint32_t child)
{
    return random_from(tree->seed ^ ((uint64_t)node->depth << 32 | child), node->index);
}

/* Deals the node's goals between the two halves of its children, then within the half that
 * holds `child`, and so on. Each deal is without replacement, so all sets of leaves are
 * equally likely. */
static uint32_t goals_of_child(const struct tree *tree, const struct node *node, uint32_t child)
{
    uint64_t span = leaves_below(tree, node->depth + 1);
    uint32_t low = 0, high = branching_at(tree, node->depth), goals = node->goals;
    while (goals && high - low > 1) {
        uint32_t middle = (low + high) / 2, left = 0;
        struct random random = random_at(tree, node, middle);
        for (uint32_t dealt = 0; dealt < goals; dealt++)
            left +=
                random_below(&random, (high - low) * span - dealt) < (middle - low) * span - left;
        goals = child < middle ? left : goals - left;
        *(child < middle ? &high : &low) = middle;
    }
    return goals;
}

static inline struct node child_of(const struct tree *tree, const struct node *node, uint32_t move)
{
    struct node child = {.depth = node->depth + 1};
    if (__builtin_mul_overflow(node->index, branching_at(tree, node->depth), &child.index))
        child.index = mix_bits(node->index);
    child.index += move;
    child.goals = node->goals ? goals_of_child(tree, node, move) : 0;
    return child;
}

static bool is_pruned(const struct tree *tree, const struct node *node, uint32_t move)
{
    struct node child = child_of(tree, node, move);
    struct random random = random_at(tree, &child, 0);
    return !child.goals && random_real(&random) < tree->prune;
}

static inline uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    (void)last;
    const struct tree *tree = tree_of(space);
    const struct node *node = state;
    return move_range(0, node->depth < tree->depth ? branching_at(tree, node->depth) : 0);
}

static inline bool next_move(const struct space *space, const void *state, uint64_t *cursor,
                             uint32_t *move)
{
    while (next_move_in_range(space, state, cursor, move))
        if (tree_of(space)->prune == 0 || !is_pruned(tree_of(space), state, *move))
            return true;
    return false;
}

static inline double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    *(struct node *)child = child_of(tree_of(space), state, move);
    return 1;
}

static inline double estimate(const struct space *space, const void *state)
{
    const struct tree *tree = tree_of(space);
    return tree->estimates_depth ? (uint32_t)tree->depth - ((const struct node *)state)->depth : 0;
}

static inline bool is_goal(const struct space *space, const void *state, double h)
{
    (void)h;
    const struct node *node = state;
    return node->goals && node->depth == tree_of(space)->depth;
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    (void)space;
    const struct node *node = state;
    buffer_printf(text, "%" PRIu32 ":%" PRIu64, node->depth, node->index);
}

static const struct rules rules = {
    .state_size = sizeof(struct node),
    .shape = SHAPE_TREE,
    .ranged_moves = true,
    .moves = moves,
    .next_move = next_move,
    .apply = apply,
    .estimate = estimate,
    .is_goal = is_goal,
    .describe = describe,
};

DEFINE_ENGINES(engines, rules);

static bool parse_branching(struct tree *tree, const char *text)
{
    tree->levels = 0;
    tree->is_chain = true;
    for (const char *at = text;; at++) {
        char *end;
        unsigned long branching = strtoul(at, &end, 10);
        if (branching < 1 || branching > MAX_BRANCHING || (*end && *end != ',') ||
            tree->levels == MAX_LEVELS)
            return fail("expected up to %d whole numbers from 1 to %d, such as 3 or 2,4, not '%s'",
                        MAX_LEVELS, MAX_BRANCHING, text);
        tree->branching[tree->levels++] = (uint32_t)branching;
        tree->is_chain &= branching == 1;
        if (!*(at = end))
            return true;
    }
}

static bool check_goals(const struct tree *tree)
{
    return tree->goals <= leaves_below(tree, 0) ||
           fail("%" PRIu64 " goals do not fit on %" PRIu64 " leaves", tree->goals,
                leaves_below(tree, 0));
}

static bool read_tree(struct tree *tree, const tsb_problem *problem)
{
    return parse_branching(tree, problem_text(problem, "branching")) &&
           problem_count(problem, "depth", 0, TSB_MAX_DEPTH, &tree->depth) &&
           problem_count(problem, "goals", 0, MAX_GOALS, &tree->goals) &&
           problem_count(problem, "seed", 0, UINT64_MAX, &tree->seed) &&
           (parse_real(problem_text(problem, "prune"), &tree->prune) ||
            fail("the problem's prune is not a number")) &&
           check_goals(tree);
}

enum { ZERO, DEPTH };

static struct space *open_tree(const struct request *request, const void *shared)
{
    (void)shared;
    struct tree *tree = allocate(1, sizeof *tree);
    if (!tree || !read_tree(tree, request->problem)) {
        free(tree);
        return NULL;
    }
    tree->space = (struct space){.engines = &engines, .start = &tree->root};
    tree->root.goals = (uint32_t)tree->goals;
    tree->estimates_depth = request->heuristic == DEPTH;
    return &tree->space;
}

static const struct domain tree_domain = {
    .name = "tree",
    .heuristics = (const struct heuristic[]){[ZERO] = {"zero", "no estimate"},
                                             [DEPTH] = {"depth", "the levels left to the leaves"},
                                             {0}},
    .open = open_tree,
};

struct settings {
    struct tree tree;
    const char *branching;
    bool depth_given;
};

static bool make_tree(struct generator *generator, struct random *random, void *context)
{
    const struct settings *settings = context;
    const struct tree *tree = &settings->tree;
    char depth[NUMBER_ROOM], prune[NUMBER_ROOM], goals[NUMBER_ROOM], seed[NUMBER_ROOM];
    *put_unsigned(depth, tree->depth) = '\0';
    *put_real(prune, tree->prune) = '\0';
    *put_unsigned(goals, tree->goals) = '\0';
    *put_unsigned(seed, random_bits(random)) = '\0';
    const tsb_field fields[] = {{"branching", settings->branching},
                                {"depth", depth},
                                {"prune", prune},
                                {"goals", goals},
                                {"seed", seed}};
    return generator_emit_numbered(
        generator, "tree", (tsb_problem){.domain = "tree", .fields = {fields, COUNT_OF(fields)}});
}

static bool complete_settings(struct settings *settings)
{
    struct tree *tree = &settings->tree;
    if (!settings->branching)
        return fail("a tree needs --branching, as in --branching 3 --depth 5");
    if (!parse_branching(tree, settings->branching))
        return fail_in("--branching");
    if (!settings->depth_given && tree->levels == 1)
        return fail("a tree needs --depth, as in --branching 3 --depth 5");
    if (!settings->depth_given)
        tree->depth = tree->levels;
    return check_goals(tree);
}

static bool generate(struct generator *generator)
{
    struct settings settings = {0};
    struct tree *tree = &settings.tree;
    const struct option_spec options[] = {
        {"branching", "B[,B...]", "children of a node; a list goes by level, and repeats",
         option_text, .target = &settings.branching},
        {"depth", "D", "the depth of the leaves (the length of the list)", option_count,
         &tree->depth, .most = TSB_MAX_DEPTH, .given = &settings.depth_given},
        {"prune", "P", "remove each subtree that holds no goal with chance P (0)", option_real,
         &tree->prune, .most = 1},
        {"goals", "N", "make N random leaves goals (0)", option_count, &tree->goals,
         .most = MAX_GOALS},
        {0},
    };
    return generator_start(generator, options) && complete_settings(&settings) &&
           generator_repeat(generator, make_tree, &settings);
}

const struct problem_kind tree_kind = {
    .name = "tree",
    .summary = "Balanced or randomly pruned trees, of any size.",
    .example = "ts-gen tree --branching 3 --depth 5 | ts-solve --dfs | ts-intervals",
    .generate = generate,
    .domain = &tree_domain,
};
