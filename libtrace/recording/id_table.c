#include "recording/id_table.h"

/* ---- Ids ---- */

static bool fill_with_zeros(struct bytes *array, size_t size)
{
    if (size <= array->size)
        return true;
    uint8_t *room = tsb_bytes_room(array, size - array->size);
    if (!room)
        return false;
    memset(room, 0, size - array->size);
    array->size = size;
    return true;
}

static bool have_entries(struct id_table *table, size_t count)
{
    return count < UINT32_MAX && fill_with_zeros(&table->entries, count * sizeof(struct id_entry));
}

struct id_key {
    const uint64_t *ids;
    uint64_t id;
};

static bool has_id(const void *key, uint32_t entry)
{
    const struct id_key *sought = key;
    return sought->ids[entry] == sought->id;
}

/* Gives the id to the first entry that has none. */
static bool index_id(struct id_table *table, uint64_t id)
{
    const uint32_t entry = (uint32_t)ITEM_COUNT(uint64_t, table->ids);
    tsb_put_bytes(&table->ids, &id, sizeof id);
    return !table->ids.failed && tsb_index_add(&table->index, hash_of_word(id), entry);
}

bool tsb_find_unusual_entry(struct id_table *table, uint64_t id, uint32_t *entry)
{
    /* An id is small if entries for all those below it take no more memory than the nodes do. */
    enum { ALWAYS_SMALL = 1 << 14, ENTRIES_A_LOOKUP = 2, AHEAD = 64 };
    const size_t count = ITEM_COUNT(struct id_entry, table->entries);
    if (!table->ids.size) {
        if (id < ALWAYS_SMALL + ENTRIES_A_LOOKUP * table->lookups)
            return have_entries(table, (size_t)id + AHEAD);
        for (size_t small = 0; small < count; small++)
            if (!index_id(table, small))
                return false;
    }
    *entry = index_find(&table->index, hash_of_word(id), has_id,
                        &(struct id_key){ITEMS(uint64_t, table->ids), id});
    if (*entry != NOT_INDEXED)
        return true;
    *entry = (uint32_t)count;
    return have_entries(table, count + 1) && index_id(table, id);
}

bool tsb_remember_state(struct id_table *table, uint32_t entry, const char *state)
{
    if (!fill_with_zeros(&table->states, ((size_t)entry + 1) * sizeof(const char *)))
        return false;
    const char **known = ITEMS(const char *, table->states) + entry;
    return (*known && strcmp(*known, state) == 0) ||
           (*known = pool_copy(&table->state_texts, state, strlen(state)));
}

/* ---- Waiting nodes. A tree search may queue one id very many times, so each id has a heap. ----
 */

static bool comes_first(const struct id_table *table, uint32_t a, uint32_t b)
{
    const double first = node_at(table, a)->g, second = node_at(table, b)->g;
    return first < second || (!(second < first) && a < b);
}

static void merge_heaps(struct id_table *table, uint32_t *root, uint32_t a, uint32_t b)
{
    while (a != NO_NODE && b != NO_NODE) {
        const uint32_t first = comes_first(table, a, b) ? a : b;
        struct recorded_node *node = node_at(table, first);
        b = first == a ? b : a;
        a = node->right;
        node->right = node->left;
        *root = first;
        root = &node->left;
    }
    *root = a != NO_NODE ? a : b;
}

bool tsb_push_waiting(struct id_table *table, uint32_t node)
{
    struct recorded_node *queued = node_at(table, node);
    struct id_entry *entry = entry_at(table, queued->entry);
    const uint32_t waiting = entry->waiting, visited = entry->visited;
    queued->left = queued->right = NO_NODE;
    merge_heaps(table, &entry->waiting, waiting, node);
    return (waiting != NO_NODE || visited != NO_NODE) &&
           (waiting == NO_NODE || queued->g < node_at(table, waiting)->g) &&
           (visited == NO_NODE || queued->g < node_at(table, visited)->g);
}

uint32_t tsb_pop_waiting(struct id_table *table, uint32_t entry)
{
    uint32_t *waiting = &entry_at(table, entry)->waiting;
    const uint32_t node = *waiting;
    if (node != NO_NODE)
        merge_heaps(table, waiting, node_at(table, node)->left, node_at(table, node)->right);
    return node;
}

/* ---- Forgetting ---- */

bool tsb_ids_begin_run(struct id_table *table)
{
    table->entries.size = table->ids.size = table->nodes.size = table->lookups = 0;
    tsb_index_free(&table->index);
    table->states.size = 0;
    tsb_pool_clear(&table->state_texts);
    tsb_put_bytes(&table->nodes, &(struct recorded_node){0}, sizeof(struct recorded_node));
    return !table->nodes.failed;
}

/* By way of the nodes, so that a short iteration costs little however many ids there are. */
void tsb_ids_begin_iteration(struct id_table *table)
{
    for (uint32_t node = 1; node < ITEM_COUNT(struct recorded_node, table->nodes); node++) {
        struct id_entry *entry = entry_at(table, node_at(table, node)->entry);
        entry->visited = entry->waiting = NO_NODE;
    }
    table->nodes.size = sizeof(struct recorded_node);
}

void tsb_ids_free(struct id_table *table)
{
    tsb_release(table->nodes.bytes);
    tsb_release(table->entries.bytes);
    tsb_release(table->ids.bytes);
    tsb_index_free(&table->index);
    tsb_release(table->states.bytes);
    tsb_pool_free(&table->state_texts);
}
