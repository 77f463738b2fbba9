#include "analysis/check/audit.h"

#include "analysis/outcomes.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void audit_begin(struct audit *audit, const tsb_run *run, struct check_settings settings)
{
    const char *costs = tsb_field_value(run->settings, "costs");
    bool only_bounds = costs && strcmp(costs, "f") == 0;
    bool wanders = run->search == TSB_SEARCH_LOCAL || run->search == TSB_SEARCH_LEARNING;

    *audit = (struct audit){
        .settings = settings,
        .run = run,
        .parents_by_depth = !(run->columns & TSB_PARENT),
        .is_foreign = run->search == TSB_SEARCH_UNKNOWN,
        .is_graph = run->search == TSB_SEARCH_GRAPH || (settings.graph && !wanders),
        .uses_g = !only_bounds,
        .uses_h = !only_bounds && !wanders,
        .last_outcome = TSB_LEAF,
        .first_h = NAN,
        .layer = {NAN, INFINITY, -INFINITY, 0, TSB_NO_VISIT},
    };
}

unsigned audit_selection(const struct audit *audit)
{
    return TSB_DEPTH | TSB_OUTCOME | TSB_VISIT | TSB_STATE | TSB_ALL_EVENTS | TSB_PATHS |
           (audit->parents_by_depth ? 0U : TSB_PARENT) | (audit->uses_g ? TSB_G : 0U) |
           (audit->uses_h ? TSB_H : 0U);
}

void audit_iteration(struct audit *audit)
{
    dictionary_free(&audit->expanded_states);
}

static void count_expansion(struct audit *audit, const struct sighting *node)
{
    double f = node->g + node->h;

    if (f > audit->layer.most) {
        double slack = isinf(f) ? 0 : noise_between(audit, node->g, node->h, f);
        audit->layer = (struct layer){f, f - slack, f + slack, 0, node->visit};
    }
    audit->layer.count += f >= audit->layer.least;
    audit->expansions++;
}

static bool remember_expansion(struct audit *audit, const struct sighting *node)
{
    size_t known = audit->expanded_states.count, number;

    if (!audit->is_graph || !*node->state || isnan(node->g))
        return true;
    if (!RESERVE(audit->cheapest, audit->cheapest_capacity, known + 1) ||
        !dictionary_add(&audit->expanded_states, node->state, &number))
        return false;
    if (number < known)
        judge_return(audit, node, audit->cheapest[number]);
    if (number == known || node->g < audit->cheapest[number].g)
        audit->cheapest[number] = (struct expansion){node->visit, node->g};
    return true;
}

static bool meet_goal(struct audit *audit, const struct sighting *goal)
{
    const struct ancestry *best = &audit->to_goal;

    audit->has_goal = true;
    judge_goal(audit, goal);
    return audit->out_of_order || isnan(goal->g) ||
           (best->count && best->nodes[best->count - 1].g <= goal->g) ||
           ancestry_trace_back(&audit->ancestry, audit->parents_by_depth, &audit->to_goal);
}

/* Depths tell parents only in depth-first order, which a log need not be in. */
static void watch_order(struct audit *audit, uint32_t depth, tsb_outcome outcome)
{
    size_t next_depth = audit->ancestry.count;
    bool childless = audit->last_outcome == TSB_EXPANDED && depth < next_depth;

    audit->backtracks |= depth + 1 < next_depth;
    audit->out_of_order |= depth > next_depth || (audit->is_foreign && childless);
    audit->last_outcome = outcome;
}

static bool remember_visit(struct audit *audit, const struct sighting *node, uint32_t depth,
                           tsb_outcome outcome)
{
    struct ancestry *ancestry = &audit->ancestry;

    if (depth && (audit->parents_by_depth ? depth > audit->levels : node->parent == TSB_NO_VISIT))
        judge_orphan(audit, node, depth);
    if (depth >= audit->levels)
        audit->levels = depth + 1;
    audit->visits++;
    if (!audit->parents_by_depth)
        return !audit->has_g || ancestry_put(ancestry, ancestry->count, node);
    watch_order(audit, depth, outcome);
    return audit->out_of_order || ancestry_put(ancestry, depth, node);
}

static void examine_edge(struct audit *audit, const struct sighting *node, uint32_t depth,
                         bool is_visit)
{
    const struct ancestry *ancestry = &audit->ancestry;
    size_t above =
        audit->parents_by_depth ? (size_t)depth - 1 : ancestry_find(ancestry, node->parent);

    if (above < ancestry->count) {
        struct sighting parent = ancestry_get(ancestry, above);
        judge_edge(audit, &parent, node, is_visit);
    }
}

static bool examine(struct audit *audit, const tsb_batch *batch, size_t i)
{
    tsb_outcome outcome = batch->outcome[i];
    struct sighting node = {batch->visit[i], batch->parent ? batch->parent[i] : TSB_NO_VISIT,
                            batch->g ? batch->g[i] : NAN, batch->h ? batch->h[i] : NAN,
                            batch->state ? batch->state[i] : ""};

    audit->has_g |= !isnan(node.g);
    audit->has_h |= !isnan(node.h);
    audit->has_states |= *node.state != '\0';
    if (isnan(audit->first_h))
        audit->first_h = node.h;
    examine_edge(audit, &node, batch->depth[i], tsb_is_visit(outcome));
    if (!tsb_is_visit(outcome))
        return true;
    if (!remember_visit(audit, &node, batch->depth[i], outcome))
        return false;
    if (!is_expansion(outcome))
        return outcome != TSB_GOAL || meet_goal(audit, &node);
    count_expansion(audit, &node);
    return remember_expansion(audit, &node);
}

/* Does what `examine` would for as long as that is routine: nothing falls, no layer begins and
 * no goal is met. Returns the first event that needs examining. */
static inline __attribute__((always_inline)) size_t
skim(struct audit *audit, const tsb_batch *batch, size_t first, bool by_depth)
{
    const tsb_batch in = *batch;
    /* Bounds by outcome, since a branch on the outcome could not be predicted. */
    const double least[TSB_GOAL] = {[TSB_EXPANDED] = audit->layer.least,
                                    [TSB_CUTOFF] = NAN,
                                    [TSB_LEAF] = audit->layer.least,
                                    [TSB_DUPLICATE] = NAN};
    const double most[TSB_GOAL] = {[TSB_EXPANDED] = audit->layer.most,
                                   [TSB_CUTOFF] = NAN,
                                   [TSB_LEAF] = audit->layer.most,
                                   [TSB_DUPLICATE] = NAN};
    /* Less than any noise that noise_between allows, and than 1 in any likely whole cost. */
    const double keep = 1 - fmin(audit->settings.tolerance, 0x1p-45);
    const size_t capacity = audit->ancestry.capacity, levels = audit->levels;
    struct ancestor *nodes = audit->ancestry.nodes;
    size_t count = audit->ancestry.count, expansions = 0, in_layer = 0, i;

    for (i = first; i < in.count; i++) {
        size_t above = by_depth ? (size_t)in.depth[i] - 1 : in.parent[i];
        size_t position = by_depth ? above + 1 : count;
        if (above >= count || position >= (by_depth ? levels : capacity) ||
            in.outcome[i] >= TSB_GOAL || (!by_depth && in.visit[i] != count))
            break;

        double g = in.g[i], h = in.h[i], f = g + h;
        unsigned outcome = in.outcome[i];
        if (g < nodes[above].g || f < (nodes[above].g + nodes[above].h) * keep || f > most[outcome])
            break;
        expansions += is_expansion(outcome);
        in_layer += f >= least[outcome];
        nodes[position].visit = in.visit[i];
        nodes[position].g = g;
        nodes[position].h = h;
        if (!by_depth)
            nodes[position].parent = above;
        count = position + 1;
    }
    audit->ancestry.count = count;
    audit->visits += i - first;
    audit->expansions += expansions;
    audit->layer.count += in_layer;
    return i;
}

static bool can_skim(const struct audit *audit)
{
    return audit->has_g && audit->has_h && !(audit->run->columns & TSB_STATE) &&
           !(audit->parents_by_depth && (audit->is_foreign || audit->out_of_order));
}

/* Six digits leave a real below 1e5 its fraction, so if none has one, the costs are whole. */
static void study_costs(struct audit *audit, const double *costs, size_t count)
{
    for (size_t i = 0; costs && i < count && !audit->has_fractions; i++) {
        double size = fabs(costs[i]);
        audit->has_small_costs |= size > 0 && size < 1e5;
        audit->has_fractions = size < 0x1p52 && size != (double)(int64_t)size;
    }
}

bool audit_events(struct audit *audit, const tsb_batch *batch)
{
    if (audit->is_foreign) {
        study_costs(audit, batch->g, batch->count);
        study_costs(audit, batch->h, batch->count);
    }
    for (size_t i = 0; i < batch->count; i++) {
        if (can_skim(audit))
            i = audit->parents_by_depth ? skim(audit, batch, i, true)
                                        : skim(audit, batch, i, false);
        if (i < batch->count && !examine(audit, batch, i))
            return false;
    }
    return true;
}

bool audit_solution(struct audit *audit, const tsb_solution *solution)
{
    audit->solution.count = 0;
    for (size_t i = 0; audit->uses_h && i < solution->count; i++) {
        const tsb_waypoint *step = &solution->path[i];
        struct sighting node = {TSB_NO_VISIT, TSB_NO_VISIT, step->g, step->h, step->state};
        if (!ancestry_put(&audit->solution, i, &node))
            return false;
    }
    return true;
}

void audit_free(struct audit *audit)
{
    ancestry_free(&audit->ancestry);
    ancestry_free(&audit->to_goal);
    ancestry_free(&audit->solution);
    dictionary_free(&audit->expanded_states);
    free(audit->cheapest);
    for (size_t i = 0; i < CHECK_COUNT; i++)
        buffer_free(&audit->findings[i].detail);
    *audit = (struct audit){0};
}
