#include "analysis/forecast/backtrack.h"

/* Fitted on puzzles, tours and randomly pruned trees. The first is a factor on what remains. */
static const double uncertainty = 6, tightened_power = 0.3;

/* The mean of the finished parents at this depth, or 0 if there are none. */
static double mean_of(const struct backtrack *tree, uint32_t depth, bool only_expanded)
{
    const struct backtrack_level *level = &tree->levels[depth];
    struct child_counts counts = only_expanded ? level->expanded : level->all;
    if (depth >= tree->length)
        finish_parent(&counts);
    return counts.parents ? (double)counts.total / (double)counts.parents : 0;
}

/* How many children share the weight of a node at this depth, or `otherwise` if none has shown. */
static double usual_children(const struct backtrack *tree, uint32_t depth, double otherwise)
{
    double expanded = mean_of(tree, depth, true), all = mean_of(tree, depth, false);
    return expanded > 0 ? expanded : all > 0 ? all : otherwise;
}

struct size_estimate backtrack_estimate(const struct backtrack *tree, uint64_t made)
{
    if (tree->out_of_order || tree->length == 0)
        return no_estimate();
    /* A depth with no finished parent borrows from the nearest below, or else the deepest. */
    double usual = 0;
    for (uint32_t depth = tree->length - 1; usual == 0 && depth < tree->reached; depth++)
        usual = usual_children(tree, depth, 0);
    for (uint32_t depth = tree->length - 1; usual == 0 && depth-- > 0;)
        usual = usual_children(tree, depth, 0);
    if (usual == 0)
        return no_estimate();

    /* The share of each node on the path that is done, from the tip up. Such a node counts by that
     * share, which makes the estimate exact for a uniform tree. */
    double done = !tree->is_open, counted = (double)(made - tree->length) + done;
    for (uint32_t depth = tree->length - 1; depth-- > 0;) {
        const struct backtrack_level *level = &tree->levels[depth];
        bool has_expanded = level->expanded.latest > 0;
        double seen = (double)(has_expanded ? level->expanded : level->all).latest;
        usual = usual_children(tree, depth, usual);
        double likely = has_expanded ? usual : fmax(mean_of(tree, depth, false), usual);
        /* A node that has passed the usual number is as likely as not to have one more. */
        done = (seen - 1 + done) / (seen <= likely ? likely : seen + 0.5);
        counted += done;
    }
    double rest = fmax(counted / done - (double)made, 0);
    double odds = rest / (double)made;
    if (tree->tightens && odds > 1)
        rest = (double)made * pow(odds, tightened_power);
    return isfinite(counted / done) ? estimate_from_rest(made, rest, uncertainty) : no_estimate();
}
