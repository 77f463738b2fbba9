/* The visits of one run as a tree: add each in turn, with whatever you want to remember of it, and
 * look up its parent, any earlier visit, or the path from the root.
 *
 *     struct costed { struct tree_node node; double g; };
 *
 *     node_store_begin(&store, sizeof(struct costed), !(run->columns & TSB_PARENT));
 *     for each visit:
 *         const struct costed *above = node_store_parent(&store, parent, depth);
 *         ...
 *         struct costed *added = node_store_add(&store, visit, parent, depth, state);
 *         added->g = g;
 *
 * Where parents are implied, only the latest visit at each depth can become one, and only those
 * are kept. Where they are stated, any visit can, however depth-first the run has looked so far. So
 * all are kept, in pages; but while the order is depth-first, pages are packed into a temporary
 * file and read back only when asked for. Memory then stays near NODE_STORE_BUDGET.
 *
 * A lean store, for stated parents, keeps only the caller's bytes and no struct tree_node.
 *
 * A pointer to a node or a state lasts until the next add. Nodes may be changed through it. */
#ifndef TREE_NODES_H
#define TREE_NODES_H

#include "base/buffer.h"

#include <tsb.h>

enum { NODE_STORE_BUDGET = 8 << 20, PAGE_NODES = 4096 };

/* The first member of the caller's node. The store fills it in. */
struct tree_node {
    uint64_t visit, parent; /* the parent may be TSB_NO_VISIT, or a visit that was never added */
};

struct node_page {
    uint64_t last_visit;
    char *nodes; /* NULL while the page is in the file */
    struct page_states *states;
    uint64_t offset;     /* in the file */
    size_t next_movable; /* one more than the number of the next page in that list, or 0 */

    /* In a lean store: how many numbers the page has skipped before each node, as low and high
     * halves. Each is NULL while it would be all zero. */
    uint64_t first_visit;
    uint32_t *skipped[2];
    bool has_skipped[2];
    bool breaks_depth_first;
};

/* Start from {0}. */
struct node_store {
    size_t node_size;
    bool by_depth, lean;
    bool failed; /* a lookup could not read a page back, and recorded why; adds then fail */

    /* By depth: an array of the latest node at each, whose visit is TSB_NO_VISIT if there has been
     * none. A hot loop may overwrite any of these directly, if the run has no states. */
    void *levels;
    size_t level_count, level_capacity;
    struct buffer *level_states;
    size_t level_state_capacity;

    /* Otherwise: every node, in order. */
    uint64_t count, first_visit, last_visit;
    struct node_page *pages;
    size_t page_capacity;
    char **slabs; /* the memory of all but the first few pages */
    size_t slab_count, slab_capacity, slab_pages_left;
    char *spare_nodes; /* a list of released pages' memory, linked through its first bytes */
    size_t first_movable, movable_bytes; /* the list of full pages that may go to the file */
    uint64_t pages_read;
    uint64_t outer_parent; /* if lean: the latest parent that lay before the last page */
    FILE *file;
    uint64_t file_size;
    struct buffer packed;
};

/* Empties the store for a run whose nodes take `node_size` bytes. `by_depth` says that a visit's
 * parent is the latest one level up, as in a run without TSB_PARENT. */
void node_store_begin(struct node_store *store, size_t node_size, bool by_depth);

/* Leaves it all zero. */
void node_store_free(struct node_store *store);

/* The node of that visit. NULL if it was never added or, by depth, has been replaced. */
static inline void *node_store_find(struct node_store *store, uint64_t visit);

/* The parent of an event that has these columns, or NULL. By depth, `parent` is ignored. */
static inline void *node_store_parent(struct node_store *store, uint64_t parent, uint32_t depth);

/* Adds a visit, whose number must be above all before it, and returns its node for the caller to
 * fill in. The state is copied, and may be NULL. By depth, `parent` is ignored; otherwise `depth`
 * is. NULL on failure. */
MUST_CHECK static inline void *node_store_add(struct node_store *store, uint64_t visit,
                                              uint64_t parent, uint32_t depth, const char *state);

/* The state that the node was added with, or "". */
const char *node_store_state(const struct node_store *store, const void *node);

/* Start from {0}, and free `nodes`. */
struct node_path {
    void **nodes;
    size_t count, capacity;
};

/* Sets `path` to the nodes from the earliest ancestor that the store has down to `tip`, or to none
 * if `tip` is NULL. Nothing is missing above the first if its parent is TSB_NO_VISIT. */
MUST_CHECK bool node_store_path(struct node_store *store, void *tip, struct node_path *path);

/* ---- The lean form ----
 *
 * It costs nothing beyond its nodes, or 4 bytes a visit where the numbers have gaps. Find, parent
 * and free work as above; it has no states or paths. A node's position counts those before it. */

/* `node_size` is a multiple of 8. */
void node_store_begin_lean(struct node_store *store, size_t node_size);

/* As node_store_add. The parent only shows whether the order is depth-first. */
MUST_CHECK void *node_store_add_lean(struct node_store *store, uint64_t visit, uint64_t parent);

/* The same for *count visits with consecutive numbers, in a store that has had no gaps. It lowers
 * *count to as many as fit in one page, and returns the first of their nodes. */
MUST_CHECK void *node_store_add_lean_visits(struct node_store *store, uint64_t visit,
                                            const uint64_t *parents, size_t *count);

/* TSB_NO_VISIT if the visit was never added, or on failure. */
uint64_t node_store_position(struct node_store *store, uint64_t visit);

/* NULL on failure. */
MUST_CHECK static inline void *node_store_at(struct node_store *store, uint64_t position);

/* For a last walk through every position, backward: says that this one will not be asked for
 * again, so that memory can be freed. Nothing may be added afterwards. */
void node_store_leave(struct node_store *store, uint64_t position);

/* ---- The common cases of the above, inline ---- */

void *node_store_search(struct node_store *store, uint64_t visit);
MUST_CHECK bool node_store_load(struct node_store *store, struct node_page *page);
MUST_CHECK void *node_store_grow(struct node_store *store, struct tree_node node, uint32_t depth,
                                 const char *state);

static inline struct tree_node *node_in(const struct node_store *store, void *nodes, size_t index)
{
    return (void *)((char *)nodes + index * store->node_size);
}

static inline void *node_store_find(struct node_store *store, uint64_t visit)
{
    uint64_t at = visit - store->first_visit;
    bool has_gaps = store->last_visit - store->first_visit + 1 != store->count;
    char *page = at < store->count && !has_gaps ? store->pages[at / PAGE_NODES].nodes : NULL;
    return page ? node_in(store, page, at % PAGE_NODES) : node_store_search(store, visit);
}

static inline void *node_store_at(struct node_store *store, uint64_t position)
{
    struct node_page *page = &store->pages[position / PAGE_NODES];
    return page->nodes || node_store_load(store, page)
               ? node_in(store, page->nodes, position % PAGE_NODES)
               : NULL;
}

static inline void *node_store_parent(struct node_store *store, uint64_t parent, uint32_t depth)
{
    if (!store->by_depth)
        return node_store_find(store, parent);
    if ((size_t)depth - 1 >= store->level_count)
        return NULL;
    struct tree_node *above = node_in(store, store->levels, depth - 1);
    return above->visit == TSB_NO_VISIT ? NULL : above;
}

static inline void *node_store_add(struct node_store *store, uint64_t visit, uint64_t parent,
                                   uint32_t depth, const char *state)
{
    struct tree_node *node;
    if (store->by_depth) {
        if (state || store->level_states || depth >= store->level_count)
            return node_store_grow(store, (struct tree_node){visit, parent}, depth, state);
        parent = depth ? node_in(store, store->levels, depth - 1)->visit : TSB_NO_VISIT;
        node = node_in(store, store->levels, depth);
    } else {
        if (state || store->count % PAGE_NODES == 0 || store->failed)
            return node_store_grow(store, (struct tree_node){visit, parent}, depth, state);
        struct node_page *page = &store->pages[store->count / PAGE_NODES];
        node = node_in(store, page->nodes, store->count++ % PAGE_NODES);
        page->last_visit = store->last_visit = visit;
    }
    *node = (struct tree_node){visit, parent};
    return node;
}

#endif
