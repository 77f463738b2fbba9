#include "figure/step_lists.h"

#include "base/memory.h"
#include "base/number.h"
#include "tree/visits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Logs round their costs, so a visit may seem to pass over a node that is cheaper by this share. */
static const double rounding = 1e-5;

struct ranked_node {
    double rank;
    uint32_t taken; /* the step of its visit, which settles ties as the search did */
    size_t index;
};

double steps_cost(const struct step_lists *lists, const struct forest_node *node)
{
    const double g = node->queued_g, h = node->queued_h;
    const double costs[KEY_COUNT] = {[KEY_PRIORITY] = node->priority,
                                     [KEY_F] = g + h,
                                     [KEY_WEIGHTED] = g + lists->weight * h,
                                     [KEY_G] = g,
                                     [KEY_H] = h,
                                     [KEY_OLDEST] = NAN,
                                     [KEY_NEWEST] = NAN};
    /* A log's priority is kept only where it differs from f. */
    return lists->key == KEY_PRIORITY && isnan(node->priority) ? g + h : costs[lists->key];
}

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_node *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->taken != b->taken)
        return a->taken < b->taken ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

/* False if some node has no such cost. Those come last. */
static bool rank_by(struct step_lists *lists, enum queue_key key)
{
    bool is_known = true;
    lists->key = key;
    lists->ranked_count = 0;
    for (size_t i = lists->tree->first; i < lists->tree->first + lists->tree->count; i++) {
        const struct forest_node *node = &lists->forest->nodes[i];
        if (node->arrival != TSB_QUEUED && node->arrival != TSB_IMPROVED)
            continue;
        double rank = key == KEY_OLDEST   ? (double)i
                      : key == KEY_NEWEST ? -(double)node->born
                                          : (lists->maximises ? -1 : 1) * steps_cost(lists, node);
        is_known &= !isnan(rank) || node->parent == NO_NODE;
        lists->ranking[lists->ranked_count++] = (struct ranked_node){
            isnan(rank) ? HUGE_VAL : rank, node->fate == FATE_VISITED ? node->settled : NEVER, i};
    }
    qsort(lists->ranking, lists->ranked_count, sizeof *lists->ranking, compare_ranks);
    return is_known;
}

static bool waits_after(const struct forest_node *node, uint32_t step)
{
    return node->born <= step && step < node->settled;
}

static bool is_obeyed(const struct step_lists *lists)
{
    const struct ranked_node *first = lists->ranking, *end = first + lists->ranked_count;
    for (const struct ranked_node *visit = first; visit < end; visit++) {
        double least = visit->rank - (lists->key < KEY_OLDEST ? rounding * fabs(visit->rank) : 0);
        for (const struct ranked_node *at = first; visit->taken != NEVER && at->rank < least; at++)
            if (waits_after(&lists->forest->nodes[at->index], visit->taken - 1))
                return false;
    }
    return true;
}

/* Every order obeys a key that is the same for all. */
static bool tells_nodes_apart(const struct step_lists *lists)
{
    size_t count = lists->ranked_count;
    return count < 2 || lists->ranking[0].rank < lists->ranking[count - 1].rank;
}

/* KEY_COUNT if the run does not say. */
static enum queue_key declared_key(struct step_lists *lists, const tsb_run *run)
{
    for (size_t i = 0; i < lists->tree->count; i++)
        if (!isnan(lists->forest->nodes[lists->tree->first + i].priority))
            return KEY_PRIORITY;
    struct search_kind kind = search_kind_of(run);
    const char *weight = tsb_field_value(run->settings, "weight");
    if (lists->tree->ignores_g)
        return KEY_H;
    if (weight && parse_real(weight, &lists->weight) && lists->weight != 1)
        return KEY_WEIGHTED;
    if (kind.ignores_h)
        return kind.by_priority ? KEY_G : KEY_OLDEST;
    if (kind.order == ORDER_DEPTH_FIRST)
        return KEY_NEWEST;
    return kind.is_recognised && kind.by_priority ? KEY_F : KEY_COUNT;
}

/* A search that disobeys the key that it names keeps that key, so that its fault shows. */
static void choose_key(struct step_lists *lists, const tsb_run *run)
{
    static const enum queue_key usual[] = {KEY_F, KEY_G, KEY_H, KEY_OLDEST, KEY_NEWEST};
    enum queue_key declared = declared_key(lists, run);
    if (declared != KEY_COUNT && rank_by(lists, declared)) {
        lists->key_is_obeyed = is_obeyed(lists);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (rank_by(lists, usual[i]) && tells_nodes_apart(lists) &&
            (lists->key_is_obeyed = is_obeyed(lists)))
            return;
    for (size_t i = 0; !rank_by(lists, usual[i]); i++)
        continue;
    lists->key_is_obeyed = is_obeyed(lists);
}

bool steps_begin(struct step_lists *lists, const struct forest *forest,
                 const struct iteration_tree *tree, const tsb_run *run)
{
    *lists = (struct step_lists){.forest = forest,
                                 .tree = tree,
                                 .maximises = search_kind_of(run).maximises,
                                 .merges_paths = run->search != TSB_SEARCH_TREE};
    if (!(lists->open = allocate(tree->count, sizeof *lists->open)) ||
        !(lists->closed = allocate(tree->steps, sizeof *lists->closed)) ||
        !(lists->ranking = allocate(tree->count, sizeof *lists->ranking)))
        return false;
    choose_key(lists, run);
    return true;
}

static void reopen(struct step_lists *lists, size_t state)
{
    size_t kept = 0;
    if (!lists->merges_paths || state == NO_TEXT)
        return;
    for (size_t i = 0; i < lists->closed_count; i++)
        if (lists->forest->nodes[lists->closed[i]].state != state)
            lists->closed[kept++] = lists->closed[i];
    lists->closed_count = kept;
}

bool steps_next(struct step_lists *lists)
{
    const struct forest_node *nodes = lists->forest->nodes;
    if (lists->step == lists->tree->steps)
        return false;
    uint32_t step = ++lists->step;
    lists->popped = lists->tree->first;
    while (nodes[lists->popped].fate != FATE_VISITED || nodes[lists->popped].settled != step)
        lists->popped++;
    const struct forest_node *popped = &nodes[lists->popped];
    if (is_expansion(popped->outcome) || popped->first_child != NO_NODE) {
        reopen(lists, popped->state);
        lists->closed[lists->closed_count++] = lists->popped;
    }
    lists->open_count = 0;
    for (size_t i = 0; i < lists->ranked_count; i++) {
        const struct forest_node *node = &nodes[lists->ranking[i].index];
        if (!waits_after(node, step))
            continue;
        lists->open[lists->open_count++] = lists->ranking[i].index;
        if (node->born == step && !node->was_redundant)
            reopen(lists, node->state);
    }
    return true;
}

void steps_free(struct step_lists *lists)
{
    free(lists->open);
    free(lists->closed);
    free(lists->ranking);
}
