/* Gives each hashable state of a run an id, counting up from 0, and remembers just enough of each
 * to refuse a call that would fail the recorder. */
#ifndef PYTHON_STATE_IDS_H
#define PYTHON_STATE_IDS_H

#include "extension.h"

#include "recording/hash_index.h"

struct known_state {
    PyObject *state;
    uint64_t iteration; /* of which the other two speak */
    bool is_visited;
    uint32_t waiting; /* the recorder has at least so many of its nodes in the queue */
};

enum { RECENT_BITS = 12 };

/* Start from {0}. */
struct state_ids {
    struct bytes known;
    struct hash_index index;
    /* Most states are new, and a large index is slow to say so. A small Bloom filter says it
     * sooner; the newest state then joins the index later, once its slot has been fetched. */
    uint32_t *filter;
    size_t filter_words;
    uint32_t newest_hash;
    uint64_t iteration;
    /* A parent is usually the very object of a recent visit, and so is tried without hashing. Each
     * entry is only a guess at the id. */
    uint32_t recent[1 << RECENT_BITS];
};

struct found_state {
    PyObject *state;
    uint32_t id; /* NOT_INDEXED if it has none */
    uint32_t hash;
};

/* A search takes these two steps, so that other work can hide the wait for memory between them.
 * They may run the state's own __hash__ and __eq__, which must not change the ids. */
bool seek_state(const struct state_ids *ids, PyObject *state, struct found_state *found);
bool find_state(struct state_ids *ids, struct found_state *found);

/* Both steps, for a state that was probably visited lately. */
bool find_visited_state(struct state_ids *ids, PyObject *state, struct found_state *found);

/* Gives an id to a state that was not found. */
bool add_state(struct state_ids *ids, struct found_state *found);

/* What is known of an id in this iteration. It lasts until a state is added. */
static inline struct known_state *known_state(struct state_ids *ids, uint32_t id)
{
    struct known_state *known = ITEMS(struct known_state, ids->known) + id;
    if (known->iteration != ids->iteration)
        *known = (struct known_state){known->state, .iteration = ids->iteration};
    return known;
}

static inline size_t recent_place(const PyObject *state)
{
    return (uintptr_t)state * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS);
}

static inline void note_visit(struct state_ids *ids, uint32_t id)
{
    ids->recent[recent_place(ITEMS(struct known_state, ids->known)[id].state)] = id;
}

/* For Python's collector of cycles. */
int traverse_states(const struct state_ids *ids, visitproc visit, void *arg);

/* Leaves it empty, and ready for use. */
void forget_states(struct state_ids *ids);

#endif
