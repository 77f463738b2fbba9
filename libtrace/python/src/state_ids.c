#include "state_ids.h"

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

bool seek_state(const struct state_ids *ids, PyObject *state, struct found_state *found)
{
    *found = (struct found_state){state, .id = NOT_INDEXED};
    if (ids->index.count &&
        ITEMS(struct known_state, ids->known)[ids->latest_visit].state == state) {
        found->id = ids->latest_visit;
        return true;
    }
    const Py_hash_t hash = PyObject_Hash(state);
    found->hash = hash_of_word((uint64_t)hash);
    if (ids->index.count)
        __builtin_prefetch(&ids->index.slots[found->hash & (ids->index.slot_count - 1)]);
    return hash != -1;
}

bool find_state(const struct state_ids *ids, struct found_state *found)
{
    bool has_raised = false;
    const struct sought_state sought = {ITEMS(struct known_state, ids->known), found->state,
                                        &has_raised};
    if (found->id == NOT_INDEXED)
        found->id = index_find(&ids->index, found->hash, is_sought, &sought);
    return !has_raised;
}

bool add_state(struct state_ids *ids, struct found_state *found)
{
    const size_t id = ITEM_COUNT(struct known_state, ids->known);
    struct known_state *known = (void *)tsb_bytes_room(&ids->known, sizeof *known);
    if (!known || id >= NOT_INDEXED || !tsb_index_add(&ids->index, found->hash, (uint32_t)id))
        return PyErr_NoMemory();
    Py_INCREF(found->state);
    *known = (struct known_state){found->state, .iteration = ids->iteration};
    ids->known.size += sizeof *known;
    found->id = (uint32_t)id;
    return true;
}

int traverse_states(const struct state_ids *ids, visitproc visit, void *arg)
{
    for (size_t id = 0; id < ITEM_COUNT(struct known_state, ids->known); id++)
        Py_VISIT(ITEMS(struct known_state, ids->known)[id].state);
    return 0;
}

/* Dropping a state may run any code, the collector's too, so they are taken out first. */
void forget_states(struct state_ids *ids)
{
    const struct bytes known = ids->known;
    tsb_index_free(&ids->index);
    *ids = (struct state_ids){0};
    for (size_t id = 0; id < ITEM_COUNT(struct known_state, known); id++)
        Py_DECREF(ITEMS(struct known_state, known)[id].state);
    free(known.bytes);
}
