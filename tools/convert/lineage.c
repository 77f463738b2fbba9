#include "convert/lineage.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct node *lineage_find(const struct lineage *lineage, const char *id)
{
    size_t number = id ? dictionary_find(&lineage->ids, id) : NOT_IN_DICTIONARY;
    return number == NOT_IN_DICTIONARY ? NULL : &lineage->nodes[number];
}

struct node *lineage_node(struct lineage *lineage, const char *id)
{
    size_t known = lineage->ids.count, number;
    if (!RESERVE(lineage->nodes, lineage->node_capacity, known + 1) ||
        !dictionary_add(&lineage->ids, id, &number))
        return NULL;
    if (number == known)
        lineage->nodes[number] = (struct node){.latest_visit = NO_STEP, .up = NO_STEP};
    lineage->needs_history = true;
    return &lineage->nodes[number];
}

/* Where an event hangs, and the depth that follows from that, or NO_DEPTH. */
struct hook {
    size_t up;
    uint32_t depth;
};

static const struct hook root = {NO_STEP, 0}, adrift = {NO_STEP, NO_DEPTH};

static struct hook below(const struct steps *visits, size_t up)
{
    return up == NO_STEP ? adrift : (struct hook){up, visits->items[up].depth + 1U};
}

static struct hook hook_by_depth(struct lineage *lineage, const struct steps *visits,
                                 uint32_t depth)
{
    size_t tip = lineage->tip;
    while (tip != NO_STEP && visits->items[tip].depth >= depth)
        tip = visits->items[tip].up;
    lineage->tip = tip;
    if (depth == 0 || below(visits, tip).depth == depth)
        return below(visits, tip);
    lineage->skipped_levels |= tip != NO_STEP;
    return adrift;
}

static struct hook hook_by_number(struct lineage *lineage, const struct steps *visits,
                                  uint64_t parent)
{
    if (parent == TSB_NO_VISIT)
        return root;
    if (!lineage->needs_history) {
        while (lineage->tip != NO_STEP && visits->items[lineage->tip].visit > parent)
            lineage->tip = visits->items[lineage->tip].up;
        if (lineage->tip != NO_STEP && visits->items[lineage->tip].visit == parent)
            return below(visits, lineage->tip);
    }
    size_t up = steps_find(visits, parent);
    lineage->needs_history |= up != NO_STEP;
    return below(visits, up);
}

static bool means_no_parent(const char *id)
{
    static const char *const words[] = {"0",    "-1",    "-",          "none",
                                        "null", "nil",   "na",         "n/a",
                                        "nan",  "(nil)", "4294967295", "18446744073709551615"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(id, words[i]) == 0)
            return true;
    return false;
}

static bool is_own_parent(const struct place *place)
{
    return place->id && place->parent_id && strcmp(place->id, place->parent_id) == 0;
}

static struct hook hook_by_id(const struct lineage *lineage, const struct steps *visits,
                              const struct place *place)
{
    if (!place->parent_id || place->depth == 0 ||
        (place->depth == NO_DEPTH && is_own_parent(place)))
        return root;
    const struct node *parent = lineage_find(lineage, place->parent_id);
    if (!parent)
        return visits->count == 0 || means_no_parent(place->parent_id) ? root : adrift;
    return parent->latest_visit == NO_STEP ? (struct hook){NO_STEP, parent->depth + 1}
                                           : below(visits, parent->latest_visit);
}

static struct hook hook_by_queue(const struct lineage *lineage, const struct steps *visits,
                                 const struct place *place)
{
    const struct node *node = lineage_find(lineage, place->id);
    if (node && node->is_start)
        return root;
    struct hook hook = hook_by_id(lineage, visits, place);
    if (hook.depth != 0 && hook.depth != NO_DEPTH)
        return hook;
    return node ? (struct hook){node->up, node->depth} : root;
}

static bool refuse_orphan(const struct place *place)
{
    static const char remedy[] = "put parents before their children, or add a depth column";
    if (place->link == LINK_BY_NUMBER)
        return fail("the parent %" PRIu64 " is no earlier visit; %s", place->parent, remedy);
    return fail("the parent '%.60s' is no earlier row's id; %s", place->parent_id, remedy);
}

bool lineage_link(struct lineage *lineage, const struct steps *visits, const struct place *place,
                  struct step *step)
{
    lineage->needs_history |= place->depth == NO_DEPTH;
    struct hook hook = place->link == LINK_BY_DEPTH ? hook_by_depth(lineage, visits, place->depth)
                       : place->link == LINK_BY_NUMBER
                           ? hook_by_number(lineage, visits, place->parent)
                       : place->link == LINK_BY_ID ? hook_by_id(lineage, visits, place)
                                                   : hook_by_queue(lineage, visits, place);
    uint32_t depth = place->depth == NO_DEPTH ? hook.depth : place->depth;
    if (depth == NO_DEPTH)
        return refuse_orphan(place);
    if (depth > TSB_MAX_DEPTH)
        return fail("the depth is over %u, the most that a trace holds", TSB_MAX_DEPTH);
    step->depth = depth & TSB_MAX_DEPTH;
    step->up = hook.up;
    step->parent = hook.up != NO_STEP              ? visits->items[hook.up].visit
                   : place->link == LINK_BY_NUMBER ? place->parent
                                                   : TSB_NO_VISIT;
    return true;
}

void lineage_free(struct lineage *lineage)
{
    dictionary_free(&lineage->ids);
    free(lineage->nodes);
}
