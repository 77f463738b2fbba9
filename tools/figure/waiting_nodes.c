#include "figure/waiting_nodes.h"

#include "base/memory.h"
#include "base/random.h"
#include "cli/input.h"
#include "scan/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_CHAINS = 64 };

/* Sums of the same costs in another order differ by less than this share. */
static const double rounding = 1e-9;

enum entry_kind {
    ENTRY_WAITING,
    /* A cheaper path that the search turned down, as greedy search does. It does not wait, but the
     * best solution may lie along it, so it holds the bound down. */
    ENTRY_DROPPED,
    ENTRY_CLOSED
};

struct waiting_entry {
    uint64_t key;
    double g, f;          /* an f that is not known is minus infinity */
    uint32_t next, place; /* in its chain or the free list, and in the heap */
    uint32_t event;
    unsigned depth : 24, kind : 2;
};

/* ---- The heap and the chains ---- */

static double f_at(const struct waiting_nodes *nodes, size_t place)
{
    return nodes->entries[nodes->heap[place]].f;
}

static void put_at(struct waiting_nodes *nodes, size_t place, uint32_t number)
{
    nodes->heap[place] = number;
    nodes->entries[number].place = (uint32_t)place;
}

/* Fills the hole at `place` with the entry, moving it up or down as its f demands. */
static void sift(struct waiting_nodes *nodes, size_t place, uint32_t number)
{
    double f = nodes->entries[number].f;
    for (; place > 0 && f < f_at(nodes, (place - 1) / 2); place = (place - 1) / 2)
        put_at(nodes, place, nodes->heap[(place - 1) / 2]);
    for (size_t child; (child = 2 * place + 1) < nodes->heap_count; place = child) {
        child += child + 1 < nodes->heap_count && f_at(nodes, child + 1) < f_at(nodes, child);
        if (f <= f_at(nodes, child))
            break;
        put_at(nodes, place, nodes->heap[child]);
    }
    put_at(nodes, place, number);
}

static uint32_t *chain_of(const struct waiting_nodes *nodes, uint64_t key)
{
    return &nodes->chains[key & (nodes->chain_count - 1)];
}

static void link_entry(struct waiting_nodes *nodes, uint32_t number)
{
    uint32_t *chain = chain_of(nodes, nodes->entries[number].key);
    nodes->entries[number].next = *chain;
    *chain = number;
}

/* The table fills only when no entry is free, so all are linked again. */
static bool grow_chains(struct waiting_nodes *nodes)
{
    size_t count = nodes->chain_count ? 2 * nodes->chain_count : FEWEST_CHAINS;
    if (count > UINT32_MAX)
        return fail("over 2^31 nodes are waiting");
    free(nodes->chains);
    if (!(nodes->chains = allocate(count, sizeof *nodes->chains)))
        return false;
    nodes->chain_count = count;
    for (uint32_t number = 1; number <= nodes->entry_count; number++)
        link_entry(nodes, number);
    return true;
}

static bool add_entry(struct waiting_nodes *nodes, struct waiting_entry entry, enum entry_kind kind)
{
    if (!RESERVE_UNCLEARED(nodes->entries, nodes->entry_capacity, nodes->entry_count + 2) ||
        !RESERVE_UNCLEARED(nodes->heap, nodes->heap_capacity, nodes->heap_count + 1))
        return false;
    uint32_t number = nodes->first_free;
    if (number)
        nodes->first_free = nodes->entries[number].next;
    else
        number = (uint32_t)++nodes->entry_count;
    entry.kind = kind & 3;
    nodes->entries[number] = entry;
    link_entry(nodes, number);
    if (kind == ENTRY_CLOSED)
        return true;
    nodes->count += kind == ENTRY_WAITING;
    if (entry.f == -INFINITY && !nodes->doubt)
        nodes->doubt = DOUBT_NO_COSTS;
    sift(nodes, nodes->heap_count++, number);
    return true;
}

/* `link` is what points to the entry in its chain, and then points to the next. */
static bool remove_entry(struct waiting_nodes *nodes, uint32_t *link)
{
    uint32_t number = *link;
    struct waiting_entry *entry = &nodes->entries[number];
    struct waiting_change *change = &nodes->change;
    if (nodes->reports_changes && entry->kind == ENTRY_WAITING) {
        if (!RESERVE(change->ended, change->ended_capacity, change->ended_count + 1))
            return false;
        change->ended[change->ended_count++] = entry->event;
    }
    if (entry->kind != ENTRY_CLOSED && entry->place != --nodes->heap_count)
        sift(nodes, entry->place, nodes->heap[nodes->heap_count]);
    nodes->count -= entry->kind == ENTRY_WAITING;
    *link = entry->next;
    *entry = (struct waiting_entry){.next = nodes->first_free};
    nodes->first_free = number;
    return true;
}

/* ---- Matching events with entries ---- */

static uint64_t mix_real(uint64_t key, double real)
{
    uint64_t bits;
    real = isnan(real) ? NAN : real + 0.0;
    memcpy(&bits, &real, sizeof bits);
    return mix_bits(key ^ bits);
}

static struct waiting_entry entry_of(const struct waiting_nodes *nodes, const tsb_batch *batch,
                                     size_t event)
{
    const char *state = batch->state ? batch->state[event] : "";
    uint32_t action = batch->action ? batch->action[event] : TSB_NO_ACTION;
    double g = batch->g ? batch->g[event] : NAN, h = batch->h ? batch->h[event] : NAN;
    double f = isnan(h) ? search_f(&nodes->kind, g, h) : g + h;
    uint64_t key = 0;
    for (const char *at = state; *at; at++)
        key = mix_bits(key + (unsigned char)*at);
    if (!nodes->by_state) {
        key = mix_bits(key ^ (nodes->has_parents ? batch->parent[event] : 0));
        key = mix_bits(key ^ (*state ? 0 : action));
        /* A solver's bound on a node tightens between its queueing and its visit. */
        if (!*state && action == TSB_NO_ACTION && !nodes->kind.only_bounds)
            key = mix_real(mix_real(key, g), h);
    }
    return (struct waiting_entry){key, g,
                                  isnan(f)                ? -INFINITY
                                  : nodes->kind.maximises ? -f
                                                          : f,
                                  .event = nodes->event_count - 1,
                                  .depth = batch->depth[event] & TSB_MAX_DEPTH};
}

/* Of two paths to one state. Under a depth limit, a dearer path may be of use if it is shorter. */
static bool is_as_good(const struct waiting_nodes *nodes, const struct waiting_entry *path,
                       const struct waiting_entry *other)
{
    return !(path->g > other->g + rounding * fabs(other->g)) &&
           (!nodes->kind.limited_depth || path->depth <= other->depth);
}

static bool take_path(struct waiting_nodes *nodes, struct waiting_entry path, unsigned outcome,
                      bool *is_known)
{
    bool is_new = true, joins = outcome == TSB_QUEUED || outcome == TSB_IMPROVED;
    for (uint32_t *link = chain_of(nodes, path.key); *link;) {
        struct waiting_entry *old = &nodes->entries[*link];
        if (old->key != path.key) {
            link = &old->next;
            continue;
        }
        *is_known = true;
        if (path.f == -INFINITY && isfinite(path.g - old->g))
            path.f = old->f + (path.g - old->g);
        bool stands =
            outcome == TSB_REJECTED || (outcome == TSB_QUEUED && old->kind != ENTRY_DROPPED);
        if (stands && is_as_good(nodes, old, &path)) {
            nodes->change.rival = old->event;
            return true;
        }
        bool outlasts = outcome == TSB_REJECTED
                            ? old->kind != ENTRY_DROPPED
                            : outcome == TSB_SKIPPED && old->kind == ENTRY_CLOSED;
        if (!outlasts && is_as_good(nodes, &path, old)) {
            if (!remove_entry(nodes, link))
                return false;
            continue;
        }
        is_new &= old->kind != ENTRY_CLOSED || !is_as_good(nodes, old, &path);
        link = &old->next;
    }
    if (outcome == TSB_REJECTED)
        return !*is_known || add_entry(nodes, path, ENTRY_DROPPED);
    if (joins)
        return add_entry(nodes, path, ENTRY_WAITING);
    /* A node that was pruned may rightly be queued again. */
    return !nodes->keeps_closed || !is_new || outcome == TSB_SKIPPED ||
           add_entry(nodes, path, ENTRY_CLOSED);
}

/* Siblings may look alike. The one that leaves is that of the greatest f not above the event's,
 * which is exact if costs do not change, and otherwise keeps the bound safe. */
static bool take_child(struct waiting_nodes *nodes, struct waiting_entry child, unsigned outcome,
                       bool *is_known)
{
    if (outcome == TSB_QUEUED)
        return add_entry(nodes, child, ENTRY_WAITING);
    uint32_t *best = NULL;
    double best_f = NAN;
    for (uint32_t *link = chain_of(nodes, child.key); *link && best_f != child.f;
         link = &nodes->entries[*link].next) {
        double f = nodes->entries[*link].f;
        bool fits = f <= child.f;
        if (nodes->entries[*link].key == child.key &&
            (!best || (fits == (best_f <= child.f) ? f > best_f : fits))) {
            best = link;
            best_f = f;
        }
    }
    *is_known = best != NULL;
    return !best || remove_entry(nodes, best);
}

bool waiting_take(struct waiting_nodes *nodes, const tsb_batch *batch, size_t event)
{
    unsigned outcome = batch->outcome[event];
    bool is_known = false, is_first = !nodes->has_visits;
    nodes->event_count++;
    nodes->change.ended_count = 0;
    nodes->change.rival = NO_EVENT;
    nodes->has_visits |= tsb_is_visit(outcome);
    nodes->has_queued |= outcome == TSB_QUEUED;
    if (nodes->by_state ? !*batch->state[event] && outcome != TSB_REJECTED
                        : outcome == TSB_IMPROVED) {
        nodes->doubt = DOUBT_NO_STATES;
        return true;
    }
    if (outcome == TSB_REJECTED && !nodes->by_state && nodes->may_drop)
        nodes->doubt = DOUBT_MAY_DROP;
    if (outcome == TSB_REJECTED && (!nodes->by_state || !nodes->keeps_closed))
        return true;
    if (!nodes->first_free && nodes->entry_count == nodes->chain_count && !grow_chains(nodes))
        return false;
    struct waiting_entry entry = entry_of(nodes, batch, event);
    if (!(nodes->by_state ? take_path : take_child)(nodes, entry, outcome, &is_known))
        return false;
    /* A search may accept a goal, or cut a node off, as soon as it is generated. */
    bool is_root = is_first || (nodes->has_parents && batch->parent[event] == TSB_NO_VISIT);
    if (!is_known && !is_root &&
        (outcome == TSB_EXPANDED || outcome == TSB_LEAF ||
         (tsb_is_visit(outcome) && !nodes->has_queued)))
        nodes->doubt = DOUBT_NEVER_QUEUED;
    return true;
}

double waiting_least_f(const struct waiting_nodes *nodes)
{
    double least = nodes->heap_count ? f_at(nodes, 0) : INFINITY;
    return least == -INFINITY ? NAN : least;
}

/* ---- Runs and iterations ---- */

unsigned waiting_begin_run(struct waiting_nodes *nodes, const tsb_item *item)
{
    const tsb_run *run = item->run;
    waiting_free(nodes);
    nodes->kind = search_kind_of(run);
    bool merges_paths = run->search != TSB_SEARCH_TREE && !nodes->kind.only_bounds;
    nodes->by_state = merges_paths && run->columns & TSB_STATE;
    nodes->has_parents = run_has_depths(run);
    bool is_own = is_own_search(item->commands);
    nodes->may_drop = merges_paths && (nodes->kind.claim == CLAIM_NONE ||
                                       tsb_field_value(run->settings, "no-reopen"));
    nodes->keeps_closed = !is_own || nodes->may_drop;
    if (run->search == TSB_SEARCH_LOCAL || run->search == TSB_SEARCH_LEARNING ||
        (is_own && nodes->kind.order != ORDER_OPEN_LIST))
        nodes->doubt = DOUBT_NO_QUEUE;
    else if (slice_of(run->filtered, item->commands).cuts & ~(unsigned)CUT_ITERATIONS)
        nodes->doubt = DOUBT_FILTERED;
    return waiting_is_tracked(nodes) ? TSB_ALL_EVENTS | TSB_DEPTH | TSB_OUTCOME | TSB_PARENT |
                                           TSB_G | TSB_H | TSB_ACTION | TSB_STATE
                                     : 0U;
}

void waiting_begin_iteration(struct waiting_nodes *nodes)
{
    free(nodes->chains);
    nodes->chains = NULL;
    nodes->count = nodes->entry_count = nodes->chain_count = nodes->heap_count = 0;
    nodes->first_free = nodes->event_count = 0;
    nodes->has_visits = false;
}

void waiting_free(struct waiting_nodes *nodes)
{
    free(nodes->entries);
    free(nodes->chains);
    free(nodes->heap);
    free(nodes->change.ended);
    *nodes = (struct waiting_nodes){0};
}
