/* The rules as engines use them, with the optional ones filled in. Given a constant table,
 * every test of it here is decided at compile time. */
#ifndef SEARCH_SUCCESSORS_H
#define SEARCH_SUCCESSORS_H

#include "search/run.h"

#include <math.h>
#include <string.h>

ALWAYS_INLINE size_t state_size_of(const struct rules *rules, const struct run *run)
{
    return rules->state_size ? rules->state_size : run->state_size;
}

/* The size of a record that is a header, a multiple of 8 bytes long, and then a state. */
ALWAYS_INLINE size_t size_with_state(const struct rules *rules, const struct run *run,
                                     size_t header)
{
    return header + (state_size_of(rules, run) + 7) / 8 * 8;
}

ALWAYS_INLINE uint32_t action_of(const struct rules *rules, const struct space *space,
                                 const void *state, uint32_t move)
{
    return rules->action ? rules->action(space, state, move) : move;
}

/* The estimate of `child`, which `move` made from `state`, whose own estimate is `h`. */
ALWAYS_INLINE double estimate_child(const struct rules *rules, const struct space *space,
                                    const void *state, double h, uint32_t move, const void *child)
{
    return rules->estimate_move ? rules->estimate_move(space, state, h, move)
                                : rules->estimate(space, child);
}

/* A successor, as next_successor makes it. The caller points `state` at room for one. */
struct successor {
    void *state;
    double cost;
    uint32_t move;
};

/* `previous` is the state that the move would undo to, or NULL to allow that. */
ALWAYS_INLINE bool next_successor(const struct rules *rules, const struct run *run,
                                  const void *state, const void *previous, uint64_t *cursor,
                                  struct successor *child)
{
    while (rules->next_move(run->space, state, cursor, &child->move)) {
        child->cost = rules->apply(run->space, state, child->move, child->state);
        if (!rules->undo_by_state || !previous ||
            memcmp(child->state, previous, state_size_of(rules, run)) != 0)
            return true;
    }
    return false;
}

/* Whether next_successor would give anything. `spare` is room for a state. */
ALWAYS_INLINE bool has_successor(const struct rules *rules, const struct run *run,
                                 const void *state, const void *previous, uint64_t cursor,
                                 void *spare)
{
    struct successor child = {.state = spare};
    return rules->undo_by_state ? next_successor(rules, run, state, previous, &cursor, &child)
                                : rules->next_move(run->space, state, &cursor, &child.move);
}

#endif
