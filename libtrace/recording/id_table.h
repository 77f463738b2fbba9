/* What a recorder remembers of a search that names its states by id: each node that was queued or
 * visited in this iteration, and for each id its latest visit, its waiting nodes and its state.
 *
 * Nodes and ids are known by their positions in two arrays. While ids are small, an id is its own
 * position; after the first large one, all are found by hashing. */
#ifndef TSB_RECORDING_ID_TABLE_H
#define TSB_RECORDING_ID_TABLE_H

#include "container/text_pool.h"
#include "recording/hash_index.h"

/* This node is nobody's parent and in no queue, so it can stand for one that need not be kept. */
enum { NO_NODE = 0 };

struct recorded_node {
    double g, h;
    uint32_t parent, depth, action;
    uint32_t entry; /* of its id */
    union {
        struct { /* while it waits: the skew heap of its id's waiting nodes */
            uint32_t left, right;
        };
        struct {
            uint32_t visit;   /* counted from the iteration's first */
            uint32_t cheaper; /* the latest earlier visit to its id at a lower g */
        };
    };
};

struct id_entry {
    uint32_t visited, waiting;
};

/* Start from {0}. */
struct id_table {
    struct bytes nodes, entries;
    struct bytes ids; /* of the entries; empty while each is its own position */
    struct hash_index index;
    struct bytes states; /* of const char *, for the entries up to the last that has one */
    struct text_pool state_texts;
    size_t lookups;
};

static inline struct recorded_node *node_at(const struct id_table *table, uint32_t node)
{
    return ITEMS(struct recorded_node, table->nodes) + node;
}

static inline struct id_entry *entry_at(const struct id_table *table, uint32_t entry)
{
    return ITEMS(struct id_entry, table->entries) + entry;
}

static inline uint64_t id_of_entry(const struct id_table *table, uint32_t entry)
{
    return table->ids.size ? ITEMS(uint64_t, table->ids)[entry] : entry;
}

/* NULL if the id has none. */
static inline const char *state_of_entry(const struct id_table *table, uint32_t entry)
{
    return entry < ITEM_COUNT(const char *, table->states)
               ? ITEMS(const char *, table->states)[entry]
               : NULL;
}

/* These two forget the nodes, and the first the ids and states too. False when out of memory, which
 * throughout includes needing more than 2^32 nodes or ids. */
bool tsb_ids_begin_run(struct id_table *table);
void tsb_ids_begin_iteration(struct id_table *table);

bool tsb_find_unusual_entry(struct id_table *table, uint64_t id, uint32_t *entry);

/* The id's entry, which is made if it is new. */
static inline bool find_entry(struct id_table *table, uint64_t id, uint32_t *entry)
{
    table->lookups++;
    *entry = (uint32_t)id;
    return (id < ITEM_COUNT(struct id_entry, table->entries) && !table->ids.size) ||
           tsb_find_unusual_entry(table, id, entry);
}

/* A node for the caller to fill in, or NO_NODE when out of memory. */
static inline uint32_t add_node(struct id_table *table)
{
    struct bytes *nodes = &table->nodes;
    const size_t count = ITEM_COUNT(struct recorded_node, *nodes);
    if (count >= UINT32_MAX || (nodes->capacity - nodes->size < sizeof(struct recorded_node) &&
                                !tsb_bytes_room(nodes, sizeof(struct recorded_node))))
        return NO_NODE;
    nodes->size += sizeof(struct recorded_node);
    return (uint32_t)count;
}

/* The visit to that id from which a node of cost `g` descends, or NO_NODE. It is the latest, unless
 * that cost more than its child and an earlier one did not, as when a tree search leaves a cycle.
 */
static inline uint32_t find_parent(const struct id_table *table, uint32_t entry, double g)
{
    const uint32_t latest = entry_at(table, entry)->visited;
    uint32_t node = latest;
    while (node != NO_NODE && node_at(table, node)->g > g)
        node = node_at(table, node)->cheaper;
    return node != NO_NODE ? node : latest;
}

/* Makes a visit the latest of its id. */
static inline void remember_visit(struct id_table *table, uint32_t node)
{
    struct recorded_node *visit = node_at(table, node);
    struct id_entry *entry = entry_at(table, visit->entry);
    uint32_t cheaper = entry->visited;
    while (cheaper != NO_NODE && !(node_at(table, cheaper)->g < visit->g))
        cheaper = node_at(table, cheaper)->cheaper;
    visit->cheaper = cheaper;
    entry->visited = node;
}

/* Makes a node wait. Returns whether it improves on all that its id had, which was something. */
bool tsb_push_waiting(struct id_table *table, uint32_t node);

/* Takes the id's cheapest waiting node, the earliest of equals; or NO_NODE. */
uint32_t tsb_pop_waiting(struct id_table *table, uint32_t entry);

/* Gives an id a copy of the state. False when out of memory. */
bool tsb_remember_state(struct id_table *table, uint32_t entry, const char *state);

void tsb_ids_free(struct id_table *table);

#endif
