#include "analysis/forecast/open_tree.h"

#include "base/memory.h"

#include <stdlib.h>

/* Fitted on SCIP's trees for random knapsack, covering and assignment problems, in three orders. */
static const double rest_scale = 1.3, odds_power = 0.83, uncertainty = 2.1;
/* These keep the ratios finite. */
static const double most_odds = 1000, least_leaf_gap = 0.02;

static const double weight_unit = 0x1p62, share_unit = 0x1p20;

struct open_parent {
    uint32_t visit; /* counted from the root */
    float rise;     /* its bound less the root's */
    float depth;    /* in halvings of weight, which in a binary tree are levels */
    uint16_t children, gone;
};

/* Children are queued after their parent's visit. Until then it is taken to have two. */
static uint32_t children_of(const struct open_parent *parent)
{
    return parent->children ? parent->children : 2;
}

static bool is_finished(const struct open_parent *parent)
{
    return parent->gone == children_of(parent);
}

static double child_depth(const struct open_parent *parent)
{
    return parent->depth + log2(children_of(parent));
}

static double gap_of(const struct open_tree *tree, const struct open_parent *parent)
{
    /* It is rounded as the rise was, so that they can be equal. */
    float span = (float)(tree->incumbent - tree->root_bound);
    return !isfinite(span) ? 1 : span == 0 ? 0 : fmin(fmax(1 - parent->rise / span, 0), 1);
}

enum direction { TAKE_OUT = -1, PUT_IN = 1 };

/* Changes the sums by a node's waiting children, unless the incumbent rules them out. */
static void count_waiting(struct open_tree *tree, const struct open_parent *parent,
                          enum direction direction)
{
    double gap = gap_of(tree, parent), depth = child_depth(parent);
    uint64_t count = gap > 0 ? (uint64_t)direction * (children_of(parent) - parent->gone) : 0;
    struct open_sums *sums = &tree->sums;
    sums->waiting += count;
    sums->waiting_weight += count * (uint64_t)(exp2(-depth) * sqrt(sqrt(gap)) * weight_unit);
    sums->waiting_gap += count * (uint64_t)(gap * share_unit);
    sums->waiting_depth += count * (uint64_t)(depth * share_unit);
}

void open_tree_begin(struct open_tree *tree, double incumbent)
{
    *tree = (struct open_tree){tree->parents, .capacity = tree->capacity, .root_bound = NAN,
                               .incumbent = incumbent};
}

void open_tree_free(struct open_tree *tree)
{
    free(tree->parents);
    *tree = (struct open_tree){0};
}

static int compare_visits(const void *wanted, const void *parent)
{
    uint64_t a = *(const uint64_t *)wanted, b = ((const struct open_parent *)parent)->visit;
    return (a > b) - (a < b);
}

static struct open_parent *find_parent(struct open_tree *tree, uint64_t visit)
{
    visit -= tree->root_visit;
    return tree->count
               ? bsearch(&visit, tree->parents, tree->count, sizeof *tree->parents, compare_visits)
               : NULL;
}

static void drop_finished(struct open_tree *tree)
{
    size_t kept = 0;
    for (size_t i = 0; i < tree->count; i++)
        if (!is_finished(&tree->parents[i]))
            tree->parents[kept++] = tree->parents[i];
    tree->count = kept;
    tree->finished = 0;
}

static bool add_parent(struct open_tree *tree, struct open_parent parent)
{
    if (tree->finished > tree->count / 4)
        drop_finished(tree);
    if (!RESERVE_UNCLEARED(tree->parents, tree->capacity, tree->count + 1))
        return false;
    tree->parents[tree->count++] = parent;
    count_waiting(tree, &parent, PUT_IN);
    return true;
}

static void add_child(struct open_tree *tree, struct open_parent *parent, unsigned outcome)
{
    count_waiting(tree, parent, TAKE_OUT);
    if (outcome != TSB_QUEUED)
        parent->gone++;
    /* A child may also be visited without ever being queued. */
    if (outcome == TSB_QUEUED || parent->gone > parent->children)
        parent->children++;
    tree->finished += is_finished(parent);
    count_waiting(tree, parent, PUT_IN);
}

bool open_tree_add(struct open_tree *tree, uint64_t visit, uint64_t parent, unsigned outcome,
                   double bound)
{
    if (outcome == TSB_IMPROVED || outcome == TSB_REJECTED)
        return true;
    struct open_sums *sums = &tree->sums;
    struct open_parent *above = find_parent(tree, parent);
    if ((above && above->children == UINT16_MAX) ||
        (sums->visits && visit - tree->root_visit > UINT32_MAX))
        return fail(
            "branch and bound is forecast only up to 2^32 visits, and 65,534 children of a node");
    if (above)
        add_child(tree, above, outcome);
    if (!tsb_is_visit(outcome))
        return true;
    if (sums->visits++ == 0) {
        tree->root_visit = visit;
        tree->root_bound = bound;
    } else if (!above) {
        return true;
    }
    double depth = above ? child_depth(above) : 0;
    sums->visit_depth += depth;
    if (outcome != TSB_EXPANDED) {
        sums->leaves++;
        sums->leaf_gap += above ? gap_of(tree, above) : 1;
        return true;
    }
    double rise = bound - tree->root_bound;
    if (!isfinite(rise))
        rise = above ? above->rise : 0;
    return add_parent(tree, (struct open_parent){(uint32_t)(visit - tree->root_visit), (float)rise,
                                                 (float)depth, 0, 0});
}

void open_tree_improve(struct open_tree *tree, double cost)
{
    double root = tree->root_bound;
    if (!isfinite(cost) || fabs(cost - root) >= fabs(tree->incumbent - root))
        return;
    tree->incumbent = cost;
    struct open_sums *sums = &tree->sums;
    sums->waiting = sums->waiting_weight = sums->waiting_gap = sums->waiting_depth = 0;
    for (size_t i = 0; i < tree->count; i++)
        count_waiting(tree, &tree->parents[i], PUT_IN);
}

/* By tree weight alone, the rest is the visits made times the odds of the weight that waits. Two
 * ratios correct that: nodes whose gaps are wide beside those at which branches have ended have far
 * to go, and so have nodes that lie deep, for which the weight is too little. */
struct size_estimate open_tree_estimate(const struct open_sums *sums)
{
    if (sums->waiting == 0)
        return estimate_from_rest(sums->visits, 0, uncertainty);
    double made = (double)sums->visits, waiting = (double)sums->waiting;
    double weight = (double)sums->waiting_weight / weight_unit;
    double odds = weight / fmax(1 - weight, 1 / most_odds);
    double gap = (double)sums->waiting_gap / share_unit / waiting;
    double gaps =
        sums->leaves ? gap / fmax(sums->leaf_gap / (double)sums->leaves, least_leaf_gap) : 1;
    double depths =
        (double)sums->waiting_depth / share_unit / waiting / fmax(sums->visit_depth / made, 1);
    double rest = rest_scale * made * pow(odds, odds_power) * sqrt(gaps) * depths;
    return estimate_from_rest(sums->visits, rest, uncertainty);
}
