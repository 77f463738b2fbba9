#include "state_ids.h"

#include "slab.h"

struct sought_state {
    const struct known_state *known;
    PyObject *state;
    bool *has_raised;
};

/* An exception counts as a match, so that the search ends. */
static bool is_sought(const void *key, uint32_t id)
{
    const struct sought_state *sought = key;
    int equal = PyObject_RichCompareBool(sought->known[id].state, sought->state, Py_EQ);
    *sought->has_raised = equal < 0;
    return equal != 0;
}

static size_t state_count(const struct state_ids *ids)
{
    return ITEM_COUNT(struct known_state, ids->known);
}

/* ---- The index, and its filter ---- */

enum { SLOTS_A_WORD = 16 };

/* In the order of the index's slots, so that one is quickly made from the other. */
static uint32_t *filter_word(const struct state_ids *ids, uint32_t hash)
{
    return &ids->filter[hash / SLOTS_A_WORD & (ids->filter_words - 1)];
}

static uint32_t filter_bits(uint32_t hash)
{
    hash *= 0x9e3779b9U;
    return 1U << (hash >> 27) | 1U << (hash >> 22 & 31) | 1U << (hash >> 17 & 31);
}

static bool rebuild_filter(struct state_ids *ids)
{
    const struct hash_index *index = &ids->index;
    uint32_t *filter = calloc(index->slot_count / SLOTS_A_WORD, sizeof *filter);
    if (!filter)
        return false;
    free(ids->filter);
    ids->filter = filter;
    ids->filter_words = index->slot_count / SLOTS_A_WORD;
    for (size_t i = 0; i < index->slot_count; i++) {
        const struct index_slot slot = index->slots[i];
        *filter_word(ids, slot.hash) |= filter_bits(slot.hash) & -(uint32_t)(slot.number != 0);
    }
    return true;
}

static bool may_be_known(const struct state_ids *ids, uint32_t hash)
{
    return !ids->filter || !(filter_bits(hash) & ~*filter_word(ids, hash));
}

/* Finding the page of a slot is much of a visit's time, so a large index moves to huge pages
 * before it would grow by itself. */
static bool make_room(struct hash_index *index)
{
    const size_t size = 4 * index->slot_count * sizeof *index->slots;
    if (size < HUGE_PAGE || index->count < index->slot_count / 8 * 5)
        return true;
    struct hash_index larger = {allocate_huge(size), .slot_count = 4 * index->slot_count};
    if (!larger.slots)
        return false;
    memset(larger.slots, 0, size);
    for (size_t i = 0; i < index->slot_count; i++)
        if (index->slots[i].number)
            tsb_index_add(&larger, index->slots[i].hash, index->slots[i].number - 1);
    tsb_index_free(index);
    *index = larger;
    return true;
}

/* Brings the index up to date. */
static bool index_newest(struct state_ids *ids)
{
    struct hash_index *index = &ids->index;
    if (index->count == state_count(ids))
        return true;
    return (make_room(index) && tsb_index_add(index, ids->newest_hash, (uint32_t)index->count) &&
            (ids->filter_words == index->slot_count / SLOTS_A_WORD || rebuild_filter(ids))) ||
           PyErr_NoMemory();
}

/* ---- States ---- */

bool seek_state(const struct state_ids *ids, PyObject *state, struct found_state *found)
{
    *found = (struct found_state){state, .id = NOT_INDEXED};
    const Py_hash_t hash = PyObject_Hash(state);
    found->hash = hash_of_word((uint64_t)hash);
    if (ids->filter) {
        __builtin_prefetch(filter_word(ids, found->hash));
        __builtin_prefetch(&ids->index.slots[found->hash & (ids->index.slot_count - 1)]);
    }
    return hash != -1;
}

bool find_state(struct state_ids *ids, struct found_state *found)
{
    bool has_raised = false;
    const struct sought_state sought = {ITEMS(struct known_state, ids->known), found->state,
                                        &has_raised};
    if (!may_be_known(ids, found->hash))
        return true;
    if (found->hash == ids->newest_hash && !index_newest(ids))
        return false;
    found->id = index_find(&ids->index, found->hash, is_sought, &sought);
    return !has_raised;
}

bool find_visited_state(struct state_ids *ids, PyObject *state, struct found_state *found)
{
    *found = (struct found_state){state, .id = ids->recent[recent_place(state)]};
    return (found->id < state_count(ids) &&
            ITEMS(struct known_state, ids->known)[found->id].state == state) ||
           (seek_state(ids, state, found) && find_state(ids, found));
}

bool add_state(struct state_ids *ids, struct found_state *found)
{
    const size_t id = state_count(ids);
    if (!index_newest(ids))
        return false;
    struct known_state *known = (void *)tsb_bytes_room(&ids->known, sizeof *known);
    if (!known || id >= NOT_INDEXED)
        return PyErr_NoMemory();
    ids->newest_hash = found->hash;
    if (ids->filter)
        *filter_word(ids, found->hash) |= filter_bits(found->hash);
    Py_INCREF(found->state);
    *known = (struct known_state){found->state, .iteration = ids->iteration};
    ids->known.size += sizeof *known;
    found->id = (uint32_t)id;
    return true;
}

int traverse_states(const struct state_ids *ids, visitproc visit, void *arg)
{
    for (size_t id = 0; id < state_count(ids); id++)
        Py_VISIT(ITEMS(struct known_state, ids->known)[id].state);
    return 0;
}

/* Dropping a state may run any code, the collector's too, so they are taken out first. */
void forget_states(struct state_ids *ids)
{
    const struct bytes known = ids->known;
    tsb_index_free(&ids->index);
    free(ids->filter);
    ids->filter = NULL;
    ids->filter_words = 0;
    ids->known = (struct bytes){0};
    ids->iteration = 0;
    for (size_t id = 0; id < ITEM_COUNT(struct known_state, known); id++)
        Py_DECREF(ITEMS(struct known_state, known)[id].state);
    free(known.bytes);
}
