/* A priority queue of ranks, which are the sort keys of open nodes. It is a sorted stack, for ranks
 * that come in bulk or belong near the top, and a binary heap for the rest. */
#ifndef SEARCH_RANKS_H
#define SEARCH_RANKS_H

#include "search/run.h"

/* Priority, tie key and node number in one integer, so that one comparison orders two nodes. */
typedef __uint128_t node_rank;

#define NO_RANK (~(node_rank)0)

struct rank_array {
    node_rank *items;
    size_t count, capacity;
};

/* Start from {0}. */
struct ranks {
    struct rank_array stack; /* the least last */
    struct rank_array heap;
};

MUST_CHECK bool ranks_grow_stack(struct run *run, struct ranks *ranks);
MUST_CHECK bool ranks_add_to_heap(struct run *run, struct ranks *ranks, node_rank rank);
void ranks_remove_from_heap(struct ranks *ranks);

/* To add ranks in bulk, spill the stack into the heap, fill it in any order, and sort it.
 * Sorting is fastest if they come greatest first, or spread evenly. */
MUST_CHECK bool ranks_spill_stack(struct run *run, struct ranks *ranks);
MUST_CHECK bool ranks_sort_stack(struct run *run, struct ranks *ranks);

ALWAYS_INLINE bool ranks_have_room(struct run *run, struct ranks *ranks)
{
    return !RARELY(ranks->stack.count == ranks->stack.capacity) || ranks_grow_stack(run, ranks);
}

ALWAYS_INLINE bool ranks_add(struct run *run, struct ranks *ranks, node_rank rank)
{
    if (!ranks_have_room(run, ranks))
        return false;
    node_rank *stack = ranks->stack.items;
    size_t at = ranks->stack.count;
    if (at > 0 && rank > stack[at - 1]) {
        if (at > 1 && rank > stack[at - 2])
            return ranks_add_to_heap(run, ranks, rank);
        stack[at] = stack[at - 1];
        at--;
    }
    stack[at] = rank;
    ranks->stack.count++;
    return true;
}

/* NO_RANK if there is none. */
ALWAYS_INLINE node_rank ranks_least(const struct ranks *ranks)
{
    node_rank least = ranks->stack.count ? ranks->stack.items[ranks->stack.count - 1] : NO_RANK;
    return ranks->heap.count && ranks->heap.items[0] < least ? ranks->heap.items[0] : least;
}

/* `least` is what ranks_least gave. */
ALWAYS_INLINE void ranks_remove(struct ranks *ranks, node_rank least)
{
    if (ranks->heap.count && ranks->heap.items[0] == least)
        ranks_remove_from_heap(ranks);
    else
        ranks->stack.count--;
}

#endif
