#include "import/parent_links.h"

#include "base/memory.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Ids are compared as text, so "07" is not 7. */
static bool is_plain_number(const char *id, uint64_t *number)
{
    return (id[0] != '0' || !id[1]) && parse_short_whole(id, number);
}

bool lineage_find(const struct lineage *lineage, const struct steps *visits, const char *id,
                  struct node *node)
{
    size_t at = id && lineage->ids.count ? dictionary_find(&lineage->ids, id) : NOT_IN_DICTIONARY;
    if (at != NOT_IN_DICTIONARY) {
        *node = lineage->nodes[at];
        return true;
    }
    uint64_t number;
    if (!id || !lineage->counted || !is_plain_number(id, &number) ||
        number - lineage->first_id >= lineage->counted)
        return false;
    at = (size_t)(number - lineage->first_id);
    *node = (struct node){at, visits->items[at].up, .depth = visits->items[at].depth};
    return true;
}

size_t lineage_visit_of(const struct lineage *lineage, const struct steps *visits, const char *id)
{
    struct node node;
    return lineage_find(lineage, visits, id, &node) ? node.latest_visit : NO_STEP;
}

/* Finds the node, or adds it with no depth. NULL on failure. */
static struct node *node_for(struct lineage *lineage, const struct steps *visits, const char *id)
{
    size_t known = lineage->ids.count, at;
    if (!RESERVE_UNCLEARED(lineage->nodes, lineage->node_capacity, known + 1))
        return NULL;
    struct node *fresh = &lineage->nodes[known];
    if (!lineage->counted || !lineage_find(lineage, visits, id, fresh))
        *fresh = (struct node){NO_STEP, NO_STEP, .depth = NO_DEPTH};
    return dictionary_add(&lineage->ids, id, &at) ? &lineage->nodes[at] : NULL;
}

static bool counts_on(struct lineage *lineage, const struct steps *visits, const char *id)
{
    uint64_t number;
    if (lineage->ids.count || lineage->counted + 1 != visits->count ||
        !is_plain_number(id, &number))
        return false;
    if (lineage->counted == 0)
        lineage->first_id = number;
    return number - lineage->first_id == lineage->counted;
}

bool lineage_name(struct lineage *lineage, const struct steps *visits, const char *id,
                  const struct step *step)
{
    bool is_visit = tsb_is_visit(step->outcome);
    lineage->needs_history = true;
    if (is_visit && counts_on(lineage, visits, id)) {
        lineage->counted++;
        return true;
    }
    struct node *node = node_for(lineage, visits, id);
    if (!node)
        return false;
    if (step->outcome < TSB_REJECTED || node->depth == NO_DEPTH) {
        node->up = step->up;
        node->depth = step->depth;
    }
    if (is_visit) {
        node->latest_visit = visits->count - 1;
        node->is_start = false;
    }
    return true;
}

bool lineage_start_at(struct lineage *lineage, const struct steps *visits, const char *id)
{
    struct node *node = node_for(lineage, visits, id);
    if (node)
        *node = (struct node){node->latest_visit, NO_STEP, .depth = 0, .is_start = true};
    return node != NULL;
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
    lineage->backtracked |= depth < lineage->depth;
    lineage->depth = depth;
    size_t tip = lineage->tip;
    while (tip != NO_STEP && visits->items[tip].depth >= depth)
        tip = visits->items[tip].up;
    lineage->tip = tip;
    if (depth == 0 || below(visits, tip).depth == depth)
        return below(visits, tip);
    lineage->skipped_levels |= tip != NO_STEP;
    return adrift;
}

/* Many visits a level, with never a step back, is how breadth-first search looks. */
bool lineage_is_doubtful(const struct lineage *lineage, uint64_t visits)
{
    return lineage->skipped_levels ||
           (!lineage->backtracked && lineage->depth > 1 && visits > 3 * (uint64_t)lineage->depth);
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
    struct node parent;
    if (!lineage_find(lineage, visits, place->parent_id, &parent))
        return visits->count == 0 || means_no_parent(place->parent_id) ? root : adrift;
    return parent.latest_visit == NO_STEP ? (struct hook){NO_STEP, parent.depth + 1}
                                          : below(visits, parent.latest_visit);
}

static struct hook hook_by_queue(const struct lineage *lineage, const struct steps *visits,
                                 const struct place *place)
{
    struct node node;
    bool known = lineage_find(lineage, visits, place->id, &node);
    if (known && node.is_start)
        return root;
    struct hook hook = hook_by_id(lineage, visits, place);
    if (hook.depth != 0 && hook.depth != NO_DEPTH)
        return hook;
    return known ? (struct hook){node.up, node.depth} : root;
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
    lineage->orphans += place->link == LINK_BY_ID && place->parent_id && hook.depth == NO_DEPTH;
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
