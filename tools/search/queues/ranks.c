#include "search/queues/ranks.h"

#include <string.h>

enum { FEW_RANKS = 24, MOST_SHIFTS_EACH = 12 };

static bool grow(struct run *run, struct rank_array *array, enum region_use use)
{
    array->items = run_reserve(run, use, (array->count + 1) * sizeof *array->items);
    array->capacity = run->workspace->regions[use].size / sizeof *array->items;
    return array->items;
}

bool ranks_grow_stack(struct run *run, struct ranks *ranks)
{
    return grow(run, &ranks->stack, REGION_QUEUE_FRONT);
}

static void sift_up(node_rank *heap, size_t at, node_rank rank)
{
    for (; at > 0 && rank < heap[(at - 1) / 2]; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = rank;
}

bool ranks_add_to_heap(struct run *run, struct ranks *ranks, node_rank rank)
{
    if (ranks->heap.count == ranks->heap.capacity && !grow(run, &ranks->heap, REGION_QUEUE))
        return false;
    sift_up(ranks->heap.items, ranks->heap.count++, rank);
    return true;
}

/* The hole sinks all the way without a test that could be mispredicted, and the last rank,
 * which seldom belongs much higher, rises from there. */
void ranks_remove_from_heap(struct ranks *ranks)
{
    node_rank *heap = ranks->heap.items;
    size_t count = --ranks->heap.count, hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += heap[child + 1] < heap[child];
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, heap[count]);
}

bool ranks_spill_stack(struct run *run, struct ranks *ranks)
{
    while (ranks->stack.count > 0)
        if (!ranks_add_to_heap(run, ranks, ranks->stack.items[--ranks->stack.count]))
            return false;
    return true;
}

static unsigned bit_length(node_rank value)
{
    uint64_t high = (uint64_t)(value >> 64);
    return high ? 128 - (unsigned)__builtin_clzll(high)
                : 64 - (unsigned)__builtin_clzll((uint64_t)value | 1);
}

/* Deals the ranks into bins of equal width, which leaves most of them close to their places. */
static bool deal(struct run *run, node_rank *items, size_t count)
{
    node_rank least = NO_RANK, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = items[i] < least ? items[i] : least;
        most = items[i] > most ? items[i] : most;
    }
    unsigned bin_bits = bit_length(count) + 1, spread_bits = bit_length(most - least);
    unsigned shift = spread_bits > bin_bits ? spread_bits - bin_bits : 0;
    size_t bin_count = (size_t)((most - least) >> shift) + 1;
    node_rank *copy = run_reserve(run, REGION_SORTING,
                                  count * sizeof *copy + (count + bin_count) * sizeof(uint32_t));
    if (!copy)
        return false;
    uint32_t *bin_of = (uint32_t *)(copy + count), *starts = bin_of + count;
    memset(starts, 0, bin_count * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        copy[i] = items[i];
        bin_of[i] = (uint32_t)((most - items[i]) >> shift);
        starts[bin_of[i]]++;
    }
    for (uint32_t bin = 0, start = 0; bin < bin_count; bin++) {
        uint32_t size = starts[bin];
        starts[bin] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        items[starts[bin_of[i]]++] = copy[i];
    return true;
}

bool ranks_sort_stack(struct run *run, struct ranks *ranks)
{
    node_rank *items = ranks->stack.items;
    size_t count = ranks->stack.count, shifts = 0;
    if (count > UINT32_MAX / 4)
        return ranks_spill_stack(run, ranks);
    if (count > FEW_RANKS && !deal(run, items, count))
        return false;
    for (size_t i = 1; i < count; i++) {
        node_rank rank = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1] < rank; at--)
            items[at] = items[at - 1];
        items[at] = rank;
        /* Insertion would take quadratic time on ranks that crowd into a few bins. */
        shifts += i - at;
        if (shifts > MOST_SHIFTS_EACH * count)
            return ranks_spill_stack(run, ranks);
    }
    return true;
}
