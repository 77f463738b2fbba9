#include "import/parent_links.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct logged_id unseen_id = {TSB_NO_VISIT, TSB_NO_VISIT, TSB_NO_VISIT,
                                           TSB_NO_VISIT, NAN,          .depth = NO_DEPTH};

bool means_no_parent(const char *id)
{
    static const char *const words[] = {"0",    "-1",    "-",          "none",
                                        "null", "nil",   "na",         "n/a",
                                        "nan",  "(nil)", "4294967295", "18446744073709551615",
                                        NULL};
    return is_among(id, words);
}

/* ---- Ids ---- */

/* Ids are compared as text, so "07" is not 7. */
static inline bool is_plain_number(const char *id, uint64_t *number)
{
    return (id[0] != '0' || !id[1]) && parse_short_whole(id, number);
}

/* The visit whose id this was while ids counted up by one, or NULL. */
static inline struct logged_visit *counted_visit(struct parent_links *links, const char *id)
{
    uint64_t number;
    if (!links->counted_ids || !is_plain_number(id, &number) ||
        number - links->first_id >= links->counted_ids)
        return NULL;
    return node_store_find(&links->visits, links->visits.first_visit + number - links->first_id);
}

bool links_find_id(struct parent_links *links, const char *id, struct logged_id *found)
{
    size_t at = id ? dictionary_find(&links->id_names, id) : NOT_IN_DICTIONARY;
    if (at != NOT_IN_DICTIONARY) {
        *found = links->ids[at];
        return true;
    }
    const struct logged_visit *visit = id ? counted_visit(links, id) : NULL;
    if (!visit)
        return false;
    bool may_have_children = visit->outcome == TSB_EXPANDED || visit->unless_parent;
    *found = (struct logged_id){.latest_visit = visit->node.visit,
                                .expansion = may_have_children ? visit->node.visit : TSB_NO_VISIT,
                                .cheapest = may_have_children ? visit->node.visit : TSB_NO_VISIT,
                                .parent = visit->node.parent,
                                .g = visit->g,
                                .depth = visit->depth,
                                .was_root = visit->depth == links->root_depth};
    return true;
}

/* Finds the id, or adds it as unseen. NULL on failure. */
static struct logged_id *entry_for(struct parent_links *links, const char *id)
{
    size_t known = links->id_names.count, at;
    if (!RESERVE_UNCLEARED(links->ids, links->id_capacity, known + 1))
        return NULL;
    if (!links->counted_ids || !links_find_id(links, id, &links->ids[known]))
        links->ids[known] = unseen_id;
    return dictionary_add(&links->id_names, id, &at) ? &links->ids[at] : NULL;
}

static bool continues_count(struct parent_links *links, const char *id, uint64_t visit)
{
    uint64_t number;
    if (links->id_names.count || visit - links->visits.first_visit != links->counted_ids ||
        !is_plain_number(id, &number))
        return false;
    if (links->counted_ids == 0)
        links->first_id = number;
    return number - links->first_id == links->counted_ids;
}

static const char *earlier_name(struct parent_links *links, const char *id, uint32_t depth)
{
    char digits[NUMBER_ROOM];
    links->name.size = 0;
    buffer_append(&links->name, digits, (size_t)(put_unsigned(digits, depth) - digits));
    buffer_append_char(&links->name, ' ');
    buffer_append_text(&links->name, id);
    return buffer_text(&links->name);
}

/* In a tree search, a state can be on the current path twice, or be expanded deeper down while
 * its first expansion still has children to come. */
static bool keep_earlier_expansion(struct parent_links *links, const char *id, uint64_t visit,
                                   uint32_t new_depth)
{
    const struct logged_visit *earlier = node_store_find(&links->visits, visit);
    if (!earlier || earlier->depth == new_depth)
        return true;
    size_t at;
    if (!dictionary_add(&links->earlier_names, earlier_name(links, id, earlier->depth), &at) ||
        links->name.failed || !RESERVE(links->earlier_expansions, links->earlier_capacity, at + 1))
        return false;
    links->earlier_expansions[at] = visit;
    return true;
}

static bool add_id(struct parent_links *links, const struct log_place *place,
                   const struct pending_event *event, bool may_have_children)
{
    bool is_visit = tsb_is_visit(event->outcome);
    if (is_visit && continues_count(links, place->id, event->visit)) {
        links->counted_ids++;
        return true;
    }
    struct logged_id *id = entry_for(links, place->id);
    if (!id)
        return false;
    if (event->outcome < TSB_REJECTED || id->depth == NO_DEPTH) {
        id->parent = event->parent;
        id->g = event->g;
        id->depth = event->depth;
        id->is_queued = !is_visit;
    }
    if (!is_visit)
        return true;
    /* In depth-first order, a visit no shallower than the last is its child or its sibling. */
    const struct logged_visit *last =
        links->breaks_depth_order ? NULL : node_store_find(&links->visits, event->visit - 1);
    links->breaks_depth_order |= last && event->depth >= last->depth &&
                                 event->parent != last->node.visit &&
                                 event->parent != last->node.parent;
    id->latest_visit = event->visit;
    id->was_root |= event->depth == links->root_depth;
    id->is_start = false;
    if (!may_have_children)
        return true;
    bool is_recent = id->cheapest != TSB_NO_VISIT && id->cheapest >= links->latest_root;
    const struct logged_visit *cheapest =
        is_recent ? node_store_find(&links->visits, id->cheapest) : NULL;
    if (cheapest && cheapest->g <= event->g)
        links->has_repeats = true;
    else
        id->cheapest = event->visit;
    uint64_t earlier = id->expansion;
    id->expansion = event->visit;
    return earlier == TSB_NO_VISIT || place->depth == NO_DEPTH ||
           keep_earlier_expansion(links, place->id, earlier, event->depth);
}

bool links_start_at(struct parent_links *links, const char *name)
{
    struct logged_id *id = entry_for(links, name);
    if (!id)
        return false;
    id->parent = TSB_NO_VISIT;
    id->depth = 0;
    id->is_start = true;
    return true;
}

/* ---- Threads ---- */

static uint64_t visit_in_thread(const struct parent_links *links, const char *thread,
                                uint32_t depth)
{
    size_t at = dictionary_find(&links->thread_names, thread);
    return at != NOT_IN_DICTIONARY && depth < links->threads[at].count
               ? links->threads[at].visits[depth]
               : TSB_NO_VISIT;
}

uint64_t links_root_of_thread(const struct parent_links *links, const char *thread)
{
    return visit_in_thread(links, thread, links->root_depth);
}

static bool add_to_thread(struct parent_links *links, const char *thread,
                          const struct pending_event *event)
{
    size_t at;
    if (!RESERVE(links->threads, links->thread_capacity, links->thread_names.count + 1) ||
        !dictionary_add(&links->thread_names, thread, &at))
        return false;
    struct thread_path *path = &links->threads[at];
    if (!RESERVE_UNCLEARED(path->visits, path->capacity, event->depth + 1U))
        return false;
    while (path->count < event->depth)
        path->visits[path->count++] = TSB_NO_VISIT;
    path->visits[event->depth] = event->visit;
    path->count = event->depth + 1U;
    return true;
}

bool links_add(struct parent_links *links, const struct log_place *place,
               const struct pending_event *event, bool may_have_children)
{
    if (place->link == LINK_BY_THREAD && tsb_is_visit(event->outcome) &&
        !add_to_thread(links, place->thread, event))
        return false;
    return !place->id || add_id(links, place, event, may_have_children);
}

/* ---- Parents ---- */

/* An event's parent, and the depth that follows from it, or NO_DEPTH. */
struct attachment {
    struct logged_visit *parent;
    uint32_t depth;
};

static const struct attachment no_parent = {NULL, NO_DEPTH};

static struct attachment as_root(const struct parent_links *links)
{
    return (struct attachment){NULL, links->root_depth};
}

static struct attachment below(struct parent_links *links, uint64_t visit)
{
    struct logged_visit *parent =
        visit == TSB_NO_VISIT ? NULL : node_store_find(&links->visits, visit);
    return parent ? (struct attachment){parent, parent->depth + 1U} : no_parent;
}

static struct attachment attach_by_depth(struct parent_links *links, uint32_t depth)
{
    struct logged_visit *path = links->visits.levels;
    uint32_t length = links->path_length;
    while (length && path[length - 1].depth >= depth)
        length--;
    links->path_length = length;
    bool has_parent = length && path[length - 1].depth + 1U == depth;
    return (struct attachment){has_parent ? &path[length - 1] : NULL, depth};
}

struct logged_visit *links_parent_of(struct parent_links *links, struct logged_visit *visit)
{
    if (!links->visits.by_depth)
        return below(links, visit->node.parent).parent;
    return visit != links->visits.levels && visit[-1].depth + 1U == visit->depth ? visit - 1 : NULL;
}

/* Threads that split the root's children between them have no row of their own for the root. */
static struct attachment attach_by_thread(struct parent_links *links, const struct log_place *place)
{
    if (place->depth == links->root_depth)
        return as_root(links);
    uint64_t parent = visit_in_thread(links, place->thread, place->depth - 1);
    bool shares_root =
        parent == TSB_NO_VISIT && links->has_root && place->depth == links->root_depth + 1;
    return below(links, shares_root ? links->latest_root : parent);
}

/* An id may have had several visits. The parent is one that was expanded and, if the child's depth
 * is given, is one level up. Failing that it is the latest, so that ts-check can report it. */
static struct attachment attach_to_visit(struct parent_links *links, const struct log_place *place,
                                         const struct logged_id *parent)
{
    struct attachment expansion = below(links, parent->expansion);
    if (expansion.parent && (place->depth == NO_DEPTH || place->depth == expansion.depth))
        return expansion;
    if (links->earlier_names.count && place->depth != NO_DEPTH) {
        const char *name = earlier_name(links, place->parent_id, place->depth - 1);
        size_t at = dictionary_find(&links->earlier_names, name);
        if (at != NOT_IN_DICTIONARY)
            return below(links, links->earlier_expansions[at]);
    }
    return below(links, parent->latest_visit);
}

static bool is_own_parent(const struct log_place *place)
{
    return place->id && strcmp(place->id, place->parent_id) == 0;
}

static struct attachment attach_to_id(struct parent_links *links, const struct log_place *place)
{
    if (!place->parent_id || (place->depth == NO_DEPTH && is_own_parent(place)))
        return as_root(links);
    /* While ids count up, each has one visit, and there is nothing to choose. */
    struct logged_visit *only =
        links->id_names.count ? NULL : counted_visit(links, place->parent_id);
    if (only)
        return (struct attachment){only, only->depth + 1U};
    struct logged_id parent;
    if (!links_find_id(links, place->parent_id, &parent))
        return links->visits.count == 0 || means_no_parent(place->parent_id) ? as_root(links)
                                                                             : no_parent;
    return parent.latest_visit == TSB_NO_VISIT ? (struct attachment){NULL, parent.depth + 1}
                                               : attach_to_visit(links, place, &parent);
}

static struct attachment as_queued(struct parent_links *links, const struct logged_id *id)
{
    return (struct attachment){below(links, id->parent).parent, id->depth};
}

/* A log of events often names the parent when it queues a node, and not again on visiting it. */
static struct attachment attach_by_id(struct parent_links *links, const struct log_place *place)
{
    struct logged_id id;
    if (place->depth == links->root_depth)
        return as_root(links);
    if (!place->parent_id && links_find_id(links, place->id, &id) && id.is_queued && !id.was_root)
        return as_queued(links, &id);
    return attach_to_id(links, place);
}

static struct attachment attach_by_queue(struct parent_links *links, const struct log_place *place)
{
    struct logged_id id;
    bool known = links_find_id(links, place->id, &id);
    if (known && id.is_start)
        return as_root(links);
    struct attachment named = attach_to_id(links, place);
    if (named.depth != 0 && named.depth != NO_DEPTH)
        return named;
    return known ? as_queued(links, &id) : as_root(links);
}

static struct attachment attach(struct parent_links *links, const struct log_place *place)
{
    switch (place->link) {
    case LINK_NONE:
    case LINK_BY_DEPTH:
        return attach_by_depth(links, place->depth);
    case LINK_BY_THREAD:
        return attach_by_thread(links, place);
    case LINK_BY_NUMBER:
        return place->parent == TSB_NO_VISIT ? as_root(links) : below(links, place->parent);
    case LINK_BY_ID:
        return attach_by_id(links, place);
    default:
        return attach_by_queue(links, place);
    }
}

/* Ids can do without a table only while each is its visit's number, give or take a constant. */
static bool parent_by_counting(const struct parent_links *links, const struct log_place *place,
                               const struct pending_event *event, uint64_t *id, uint64_t *parent)
{
    if (links->id_names.count || !tsb_is_visit(event->outcome) || !place->id ||
        event->visit != links->counted_ids || !is_plain_number(place->id, id))
        return false;
    if (links->counted_ids == 0)
        return place->depth == links->root_depth || place->depth == NO_DEPTH;
    if (*id - links->first_id != links->counted_ids)
        return false;
    if (place->depth == links->root_depth || !place->parent_id)
        return true;
    if (!is_plain_number(place->parent_id, parent))
        return false;
    *parent -= links->first_id;
    return *parent < links->counted_ids;
}

bool links_follow_path(struct parent_links *links, const struct log_place *place,
                       struct pending_event *event, struct logged_visit **parent)
{
    uint64_t number = place->parent, id = 0;
    if (place->link != LINK_BY_NUMBER &&
        (place->link != LINK_BY_ID || !parent_by_counting(links, place, event, &id, &number)))
        return false;
    struct logged_visit *path = links->visits.levels;
    uint32_t length = number == TSB_NO_VISIT ? 0 : links->path_length;
    while (length && path[length - 1].node.visit > number)
        length--;
    if (number != TSB_NO_VISIT && (!length || path[length - 1].node.visit != number))
        return false;
    uint32_t depth = length ? path[length - 1].depth + 1U : links->root_depth;
    if ((place->depth != depth && place->depth != NO_DEPTH) || depth > TSB_MAX_DEPTH)
        return false;
    if (place->link == LINK_BY_ID && links->counted_ids++ == 0)
        links->first_id = id;
    links->path_length = length;
    event->depth = depth & TSB_MAX_DEPTH;
    event->parent = number;
    *parent = length ? &path[length - 1] : NULL;
    return true;
}

static bool refuse_lost(const struct log_place *place)
{
    static const char remedy[] =
        "if rows are printed as each call returns, use --order post, or else add a depth column";
    if (place->link == LINK_BY_NUMBER)
        return fail("the parent %" PRIu64 " is no earlier visit; %s", place->parent, remedy);
    return fail("the parent '%.60s' is no earlier row's id; %s", place->parent_id, remedy);
}

/* A queue with lazy deletion gives up a state again at no lower g, and the log may not say that it
 * was skipped. Such a visit is a parent only if its child could have come straight from it. */
static struct attachment pass_stale_entry(struct parent_links *links, const struct log_place *place,
                                          const struct pending_event *child,
                                          struct attachment found)
{
    struct logged_id named, own;
    if (!found.parent || !found.parent->unless_parent || !tsb_is_visit(child->outcome) ||
        place->depth != NO_DEPTH || place->thread ||
        !links_find_id(links, place->parent_id, &named) ||
        named.expansion != found.parent->node.visit)
        return found;
    bool is_stale = links->breaks_depth_order || named.expansion != links->visits.last_visit ||
                    child->g < found.parent->g ||
                    (links_find_id(links, place->id, &own) && own.is_queued);
    return is_stale ? below(links, named.cheapest) : found;
}

bool links_find_parent(struct parent_links *links, const struct log_place *place,
                       struct pending_event *event, struct logged_visit **parent)
{
    if (place->depth < links->root_depth)
        return fail("the depth is %u, but the first row, which looks like a root, has %u; if rows "
                    "are printed as each call returns, use --order post",
                    place->depth, links->root_depth);
    struct attachment found = attach(links, place);
    if (links->has_repeats)
        found = pass_stale_entry(links, place, event, found);
    uint32_t depth = place->depth == NO_DEPTH ? found.depth : place->depth;
    if (depth == NO_DEPTH)
        return refuse_lost(place);
    if (depth > TSB_MAX_DEPTH)
        return fail("the depth is over %u, the most that a trace holds", TSB_MAX_DEPTH);
    if (found.parent && depth != found.depth) {
        if (!links->has_root && depth < found.parent->depth && place->link == LINK_BY_ID)
            return fail("the depth falls from %u in the parent to %u; if it is the depth left to "
                        "search, use --ignore depth",
                        found.depth - 1, depth);
        links->misplaced++;
    }
    links->lost += !found.parent && depth > links->root_depth &&
                   (place->link == LINK_BY_ID || place->link == LINK_BY_THREAD);
    event->depth = depth & TSB_MAX_DEPTH;
    event->parent = found.parent ? found.parent->node.visit : place->parent;
    *parent = found.parent;
    return true;
}

void links_free(struct parent_links *links)
{
    for (size_t i = 0; i < links->thread_names.count; i++)
        free(links->threads[i].visits);
    node_store_free(&links->visits);
    dictionary_free(&links->id_names);
    dictionary_free(&links->earlier_names);
    dictionary_free(&links->thread_names);
    buffer_free(&links->name);
    free(links->ids);
    free(links->earlier_expansions);
    free(links->threads);
}
