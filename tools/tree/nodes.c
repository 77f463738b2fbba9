#include "tree/nodes.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/scratch.h"
#include "tree/visits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Made for a page when one of its nodes first has a state. */
struct page_states {
    struct buffer texts;         /* "", then each state that is not empty, with its NUL */
    uint32_t starts[PAGE_NODES]; /* in `texts` */
};

static size_t page_count(const struct node_store *store)
{
    return (size_t)((store->count + PAGE_NODES - 1) / PAGE_NODES);
}

/* ---- The memory of pages ----
 *
 * Faulting in small pages of memory costs more than filling them, so a large store cuts its pages
 * from slabs, each a whole number of huge pages. */

enum { SMALL_STORE_PAGES = 32, SLAB_PAGES = HUGE_PAGE / sizeof(uint64_t) / PAGE_NODES };

static size_t page_bytes(const struct node_store *store)
{
    return PAGE_NODES * store->node_size;
}

static bool is_in_slab(const struct node_store *store, const struct node_page *page)
{
    return page - store->pages >= SMALL_STORE_PAGES;
}

static bool add_slab(struct node_store *store)
{
    if (!RESERVE(store->slabs, store->slab_capacity, store->slab_count + 1))
        return false;
    if (!(store->slabs[store->slab_count] = grow_pages(NULL, 0, SLAB_PAGES * page_bytes(store))))
        return fail("out of memory");
    store->slab_count++;
    store->slab_pages_left = SLAB_PAGES;
    return true;
}

/* They are not cleared, which would be much of the work on a tiny run. */
static bool allocate_nodes(struct node_store *store, struct node_page *page)
{
    if (!is_in_slab(store, page))
        return grow_array_uncleared(&page->nodes, &(size_t){0}, PAGE_NODES, store->node_size);
    if ((page->nodes = store->spare_nodes))
        memcpy(&store->spare_nodes, page->nodes, sizeof store->spare_nodes);
    else if (store->slab_pages_left || add_slab(store))
        page->nodes = store->slabs[store->slab_count - 1] +
                      (SLAB_PAGES - store->slab_pages_left--) * page_bytes(store);
    return page->nodes;
}

static void release_page(struct node_store *store, struct node_page *page)
{
    if (!is_in_slab(store, page)) {
        free(page->nodes);
    } else if (page->nodes) {
        memcpy(page->nodes, &store->spare_nodes, sizeof store->spare_nodes);
        store->spare_nodes = page->nodes;
    }
    if (page->states)
        buffer_free(&page->states->texts);
    free(page->states);
    page->states = NULL;
    page->nodes = NULL;
    for (size_t half = 0; half < 2; half++) {
        free(page->skipped[half]);
        page->skipped[half] = NULL;
    }
}

void node_store_free(struct node_store *store)
{
    for (size_t i = 0; i < store->level_state_capacity; i++)
        buffer_free(&store->level_states[i]);
    free(store->level_states);
    free(store->levels);
    for (size_t i = 0; i < page_count(store); i++)
        release_page(store, &store->pages[i]);
    free(store->pages);
    for (size_t i = 0; i < store->slab_count; i++)
        munmap(store->slabs[i], SLAB_PAGES * page_bytes(store));
    free(store->slabs);
    if (store->file)
        fclose(store->file);
    buffer_free(&store->packed);
    *store = (struct node_store){0};
}

void node_store_begin(struct node_store *store, size_t node_size, bool by_depth)
{
    node_store_free(store);
    store->node_size = node_size;
    store->by_depth = by_depth;
}

void node_store_begin_lean(struct node_store *store, size_t node_size)
{
    node_store_begin(store, node_size, false);
    store->lean = true;
}

/* ---- Pages in the temporary file ----
 *
 * A page is packed as columns of 64-bit words, with visits and parents as distances. A word that
 * recurs in its column, as nearly all do in a tree with whole costs, takes one byte: its slot in a
 * hash table of recent words. Any other takes NEW_WORD and its own eight. */

enum { NEW_WORD = 128, WORD = sizeof(uint64_t), SKIPPED_BYTES = PAGE_NODES * sizeof(uint32_t) };

struct packed_page {
    size_t node_bytes, state_bytes;
};

static size_t slot_of(uint64_t word)
{
    return (word ^ word >> 44) * 0x9e3779b97f4a7c15U >> 57;
}

static char *pack_column(char *out, const char *column, size_t stride)
{
    uint64_t recent[NEW_WORD] = {0}, word;
    for (size_t i = 0; i < PAGE_NODES; i++) {
        memcpy(&word, column + i * stride, WORD);
        size_t slot = slot_of(word);
        bool is_new = recent[slot] != word;
        recent[slot] = word;
        *out = (char)(is_new ? NEW_WORD : slot);
        memcpy(out + 1, &word, WORD);
        out += 1 + is_new * WORD;
    }
    return out;
}

static const char *unpack_column(const char *in, char *column, size_t stride)
{
    uint64_t recent[NEW_WORD] = {0}, word;
    for (size_t i = 0; i < PAGE_NODES; i++) {
        unsigned char slot = (unsigned char)*in++;
        if (slot < NEW_WORD) {
            word = recent[slot];
        } else {
            memcpy(&word, in, WORD);
            in += WORD;
            recent[slot_of(word)] = word;
        }
        memcpy(column + i * stride, &word, WORD);
    }
    return in;
}

static bool put(struct node_store *store, const void *bytes, size_t size)
{
    store->file_size += size;
    return fwrite(bytes, 1, size, store->file) == size || scratch_failed();
}

static bool get(struct node_store *store, void *bytes, size_t size)
{
    return bytes && (fread(bytes, 1, size, store->file) == size || scratch_failed());
}

/* Its nodes may have been changed since it was last read, so it is always written anew. */
static bool write_page(struct node_store *store, struct node_page *page)
{
    char *start = buffer_room(&store->packed, store->node_size / WORD * (WORD + 1) * PAGE_NODES);
    if (!start)
        return false;
    uint64_t next = page->last_visit;
    for (size_t i = PAGE_NODES; !store->lean && i-- > 0;) {
        struct tree_node *node = node_in(store, page->nodes, i), was = *node;
        *node = (struct tree_node){next - was.visit, was.visit - was.parent};
        next = was.visit;
    }
    char *end = start;
    for (size_t column = 0; column < store->node_size; column += WORD)
        end = pack_column(end, page->nodes + column, store->node_size);

    const struct page_states *states = page->states;
    struct packed_page sizes = {(size_t)(end - start), states ? states->texts.size : 0};
    page->offset = store->file_size;
    bool done = put(store, &sizes, sizeof sizes) && put(store, start, sizes.node_bytes) &&
                (!states || (put(store, states->starts, sizeof states->starts) &&
                             put(store, states->texts.bytes, sizes.state_bytes)));
    for (size_t half = 0; half < 2; half++)
        done = done && (!page->has_skipped[half] || put(store, page->skipped[half], SKIPPED_BYTES));
    release_page(store, page);
    return done;
}

static bool read_states(struct node_store *store, struct node_page *page, size_t size)
{
    struct page_states *states = page->states = allocate(1, sizeof *states);
    if (!states || !get(store, states->starts, sizeof states->starts) ||
        !get(store, buffer_room(&states->texts, size), size))
        return false;
    states->texts.size = size;
    return true;
}

static void list_as_movable(struct node_store *store, struct node_page *page)
{
    page->next_movable = store->first_movable;
    store->first_movable = (size_t)(page - store->pages) + 1;
    store->movable_bytes += page_bytes(store);
    if (page->states)
        store->movable_bytes += sizeof *page->states + page->states->texts.size;
}

static bool read_page(struct node_store *store, struct node_page *page)
{
    struct packed_page sizes;
    if (fseeko(store->file, (off_t)page->offset, SEEK_SET) != 0)
        return scratch_failed();
    if (!get(store, &sizes, sizeof sizes) || !get(store, store->packed.bytes, sizes.node_bytes) ||
        (sizes.state_bytes && !read_states(store, page, sizes.state_bytes)) ||
        !allocate_nodes(store, page))
        return false;
    for (size_t half = 0; half < 2; half++)
        if (page->has_skipped[half] &&
            !get(store, page->skipped[half] = allocate(1, SKIPPED_BYTES), SKIPPED_BYTES))
            return false;
    const char *in = store->packed.bytes;
    for (size_t column = 0; column < store->node_size; column += WORD)
        in = unpack_column(in, page->nodes + column, store->node_size);
    uint64_t visit = page->last_visit;
    for (size_t i = PAGE_NODES; !store->lean && i-- > 0;) {
        struct tree_node *node = node_in(store, page->nodes, i);
        visit -= node->visit;
        *node = (struct tree_node){visit, visit - node->parent};
    }
    store->pages_read++;
    list_as_movable(store, page);
    return true;
}

/* In depth-first order the parents from before a page are ancestors of its first node, and the
 * search returns to them from the deepest up. That holds even if visits were filtered out. */
static bool looks_depth_first(const struct node_store *store, const struct node_page *page)
{
    if (store->lean)
        return !page->breaks_depth_first;
    uint64_t first = node_in(store, page->nodes, 0)->visit, latest = first;
    bool rises = false;
    for (size_t i = 0; i < PAGE_NODES; i++) {
        uint64_t parent = node_in(store, page->nodes, i)->parent;
        if (parent < first) {
            rises |= parent > latest;
            latest = parent;
        }
    }
    return !rises;
}

/* Other orders would soon ask for their pages again, so those stay in memory for good. So does
 * everything once reading pages back has come to cost more than adding them. */
static bool move_pages_out(struct node_store *store)
{
    size_t first = store->first_movable, listed = 0, depth_first = 0;
    store->first_movable = store->movable_bytes = 0;
    for (size_t at = first; at; at = store->pages[at - 1].next_movable, listed++)
        depth_first += looks_depth_first(store, &store->pages[at - 1]);
    if (4 * depth_first < 3 * listed || store->pages_read > 2 * page_count(store))
        return true;
    if (!store->file && !(store->file = scratch_open()))
        return false;
    if (fseeko(store->file, (off_t)store->file_size, SEEK_SET) != 0)
        return scratch_failed();
    for (size_t at = first; at; at = store->pages[at - 1].next_movable)
        if (!write_page(store, &store->pages[at - 1]))
            return false;
    return true;
}

/* ---- Adding ---- */

static void *add_at_level(struct node_store *store, uint64_t visit, uint32_t depth,
                          const char *state)
{
    size_t needed = (size_t)depth + 1;
    if (!grow_array(&store->levels, &store->level_capacity, needed, store->node_size))
        return NULL;
    for (; store->level_count < needed; store->level_count++)
        node_in(store, store->levels, store->level_count)->visit = TSB_NO_VISIT;
    if (*state || store->level_states) {
        if (!RESERVE(store->level_states, store->level_state_capacity, needed))
            return NULL;
        struct buffer *kept = &store->level_states[depth];
        kept->size = 0;
        buffer_append(kept, state, strlen(state) + 1);
        if (kept->failed)
            return NULL;
    }
    struct tree_node *node = node_in(store, store->levels, depth);
    node->visit = visit;
    node->parent = depth ? node_in(store, store->levels, depth - 1)->visit : TSB_NO_VISIT;
    return node;
}

static bool begin_page(struct node_store *store)
{
    size_t full = page_count(store);
    if (full)
        list_as_movable(store, &store->pages[full - 1]);
    return (store->movable_bytes < NODE_STORE_BUDGET || move_pages_out(store)) &&
           RESERVE(store->pages, store->page_capacity, full + 1) &&
           allocate_nodes(store, &store->pages[full]);
}

/* PAGE_NODES states of the greatest size still start below 2^32. */
static bool keep_state(struct node_page *page, size_t index, const char *state)
{
    if (!page->states) {
        if (!(page->states = allocate(1, sizeof *page->states)))
            return false;
        buffer_append_char(&page->states->texts, '\0');
    }
    page->states->starts[index] = (uint32_t)page->states->texts.size;
    buffer_append(&page->states->texts, state, strlen(state) + 1);
    return !page->states->texts.failed;
}

void *node_store_grow(struct node_store *store, struct tree_node node, uint32_t depth,
                      const char *state)
{
    if (store->by_depth)
        return add_at_level(store, node.visit, depth, state ? state : "");
    size_t index = store->count % PAGE_NODES;
    store->failed = store->failed || (index == 0 && !begin_page(store));
    if (store->failed)
        return NULL;
    if (store->count == 0)
        store->first_visit = node.visit;
    struct node_page *page = &store->pages[store->count++ / PAGE_NODES];
    page->last_visit = store->last_visit = node.visit;
    struct tree_node *added = node_in(store, page->nodes, index);
    *added = node;
    store->failed = state && *state && !keep_state(page, index, state);
    return store->failed ? NULL : added;
}

static bool keep_skipped(struct node_page *page, size_t index, uint64_t skipped)
{
    for (size_t half = 0; skipped; half++, skipped >>= 32) {
        if (!page->skipped[half] && !(page->skipped[half] = allocate(1, SKIPPED_BYTES)))
            return false;
        page->has_skipped[half] = true;
        page->skipped[half][index] = (uint32_t)skipped;
    }
    return true;
}

/* As in looks_depth_first. */
static void note_parent(struct node_store *store, struct node_page *page, uint64_t parent)
{
    if (parent < page->first_visit) {
        page->breaks_depth_first |= parent > store->outer_parent;
        store->outer_parent = parent;
    }
}

void *node_store_add_lean(struct node_store *store, uint64_t visit, uint64_t parent)
{
    size_t index = store->count % PAGE_NODES;
    store->failed = store->failed || (index == 0 && !begin_page(store));
    if (store->failed)
        return NULL;
    if (store->count == 0)
        store->first_visit = visit;
    struct node_page *page = &store->pages[store->count++ / PAGE_NODES];
    if (index == 0)
        page->first_visit = store->outer_parent = visit;
    page->last_visit = store->last_visit = visit;
    note_parent(store, page, parent);
    store->failed = !keep_skipped(page, index, visit - page->first_visit - index);
    return store->failed ? NULL : node_in(store, page->nodes, index);
}

void *node_store_add_lean_visits(struct node_store *store, uint64_t visit, const uint64_t *parents,
                                 size_t *count)
{
    size_t room = PAGE_NODES - store->count % PAGE_NODES;
    void *nodes = node_store_add_lean(store, visit, parents[0]);
    if (!nodes)
        return NULL;
    struct node_page *page = &store->pages[page_count(store) - 1];
    *count = *count < room ? *count : room;
    for (size_t i = 1; i < *count && !page->breaks_depth_first; i++)
        note_parent(store, page, parents[i]);
    store->count += *count - 1;
    page->last_visit = store->last_visit = visit + *count - 1;
    return nodes;
}

/* ---- Looking up ---- */

bool node_store_load(struct node_store *store, struct node_page *page)
{
    store->failed = store->failed || (!page->nodes && !read_page(store, page));
    return !store->failed;
}

/* The only page that can hold a visit which is no later than the last. Most often it is the last.
 */
static struct node_page *page_of(const struct node_store *store, uint64_t visit)
{
    size_t full = page_count(store) - 1;
    if (!full || visit > store->pages[full - 1].last_visit)
        return &store->pages[full];
    return &store->pages[visits_before(store->pages, full, sizeof *store->pages, visit)];
}

static void *search_levels(struct node_store *store, uint64_t visit)
{
    for (size_t depth = 0; visit != TSB_NO_VISIT && depth < store->level_count; depth++)
        if (node_in(store, store->levels, depth)->visit == visit)
            return node_in(store, store->levels, depth);
    return NULL;
}

static uint64_t lean_visit(const struct node_page *page, size_t index)
{
    uint64_t low = page->skipped[0] ? page->skipped[0][index] : 0;
    uint64_t high = page->skipped[1] ? page->skipped[1][index] : 0;
    return page->first_visit + index + (high << 32 | low);
}

uint64_t node_store_position(struct node_store *store, uint64_t visit)
{
    if (!store->count || visit < store->first_visit || visit > store->last_visit)
        return TSB_NO_VISIT;
    if (store->last_visit - store->first_visit + 1 == store->count)
        return visit - store->first_visit;
    struct node_page *page = page_of(store, visit);
    if (!node_store_load(store, page))
        return TSB_NO_VISIT;
    uint64_t start = (uint64_t)(page - store->pages) * PAGE_NODES;
    size_t low = 0, high = store->count - start < PAGE_NODES ? store->count - start : PAGE_NODES;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(lean_visit(page, middle) <= visit ? &low : &high) = middle;
    }
    return lean_visit(page, low) == visit ? start + low : TSB_NO_VISIT;
}

void node_store_leave(struct node_store *store, uint64_t position)
{
    struct node_page *page = &store->pages[position / PAGE_NODES];
    if (position % PAGE_NODES)
        return;
    /* One spare page serves for reading the next back. */
    if (page->nodes && is_in_slab(store, page) && store->spare_nodes) {
        discard_pages(page->nodes, page_bytes(store));
        page->nodes = NULL;
    }
    release_page(store, page);
}

void *node_store_search(struct node_store *store, uint64_t visit)
{
    if (store->lean) {
        uint64_t position = node_store_position(store, visit);
        return position == TSB_NO_VISIT ? NULL : node_store_at(store, position);
    }
    if (store->by_depth)
        return search_levels(store, visit);
    if (!store->count || visit < store->first_visit || visit > store->last_visit)
        return NULL;
    struct node_page *page = page_of(store, visit);
    if (!page->nodes && !node_store_load(store, page))
        return NULL;
    /* Numbers rise, so a recent visit is among the last few. */
    bool is_last = page->last_visit == store->last_visit;
    size_t end = is_last ? (store->count - 1) % PAGE_NODES + 1 : PAGE_NODES;
    size_t span = page->last_visit - visit < end ? (size_t)(page->last_visit - visit) + 1 : end;
    struct tree_node *node = node_in(store, page->nodes, end - span);
    if (node->visit != visit)
        node = node_in(store, node, visits_before(node, span, store->node_size, visit));
    return node->visit == visit ? node : NULL;
}

static size_t index_in(const struct node_store *store, const void *nodes, const void *node)
{
    return (size_t)((const char *)node - (const char *)nodes) / store->node_size;
}

const char *node_store_state(const struct node_store *store, const void *node)
{
    if (store->by_depth) {
        size_t depth = index_in(store, store->levels, node);
        bool is_kept = depth < store->level_state_capacity && store->level_states[depth].size;
        return is_kept ? store->level_states[depth].bytes : "";
    }
    const struct node_page *page = page_of(store, ((const struct tree_node *)node)->visit);
    const struct page_states *states = page->states;
    return states ? states->texts.bytes + states->starts[index_in(store, page->nodes, node)] : "";
}

static struct tree_node *node_above(struct node_store *store, struct tree_node *node)
{
    if (!store->by_depth)
        return node->parent < node->visit ? node_store_find(store, node->parent) : NULL;
    if (node == store->levels)
        return NULL;
    /* A later visit one level up has replaced the parent. */
    struct tree_node *above = (void *)((char *)node - store->node_size);
    return above->visit < node->visit ? above : NULL;
}

bool node_store_path(struct node_store *store, void *tip, struct node_path *path)
{
    path->count = 0;
    for (struct tree_node *node = tip; node; node = node_above(store, node)) {
        if (!RESERVE(path->nodes, path->capacity, path->count + 1))
            return false;
        path->nodes[path->count++] = node;
    }
    for (size_t first = 0, end = path->count; first + 1 < end; first++, end--) {
        void *node = path->nodes[first];
        path->nodes[first] = path->nodes[end - 1];
        path->nodes[end - 1] = node;
    }
    return !store->failed;
}
