#include "tree/stretch_edges.h"

#include "base/compiler.h"

enum { GROUP = 32 };

VECTORISED struct depth_bounds bounds_of_depths(const uint32_t *depths, size_t count)
{
    uint32_t least = depths[0], most = depths[0];
    int32_t most_descent = 0;
    for (size_t i = 1; i < count; i++) {
        const int32_t descent = (int32_t)(depths[i] - depths[i - 1]);
        least = depths[i] < least ? depths[i] : least;
        most = depths[i] > most ? depths[i] : most;
        most_descent = descent > most_descent ? descent : most_descent;
    }
    return (struct depth_bounds){least, most, most_descent};
}

ALWAYS_INLINE uint32_t least_of(const uint32_t *depths, size_t count)
{
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = depths[i] < least ? depths[i] : least;
    return least;
}

/* Lists the row if it sets a new record, without a branch. */
ALWAYS_INLINE void note_if_least(const uint32_t *depths, size_t row, uint32_t *least,
                                 uint32_t **next)
{
    **next = (uint32_t)row;
    *next += depths[row] < *least;
    *least = depths[row] < *least ? depths[row] : *least;
}

/* Vectors give the least depth of each group, and few groups then need a closer look. */
VECTORISED void find_stretch_edges(const uint32_t *depths, size_t count,
                                   struct stretch_edges *edges)
{
    uint32_t group_least[TSB_BATCH_EVENTS / GROUP];
    const size_t groups = count / GROUP;
    for (size_t group = 0; group < groups; group++)
        group_least[group] = least_of(depths + group * GROUP, GROUP);

    uint32_t least = UINT32_MAX, *next = edges->closing;
    for (size_t group = 0; group < groups; group++)
        for (size_t row = group * GROUP; group_least[group] < least; row++)
            note_if_least(depths, row, &least, &next);
    for (size_t row = groups * GROUP; row < count; row++)
        note_if_least(depths, row, &least, &next);
    edges->closing_count = (size_t)(next - edges->closing);

    least = UINT32_MAX, next = edges->open;
    for (size_t row = count; row-- > groups * GROUP;)
        note_if_least(depths, row, &least, &next);
    for (size_t group = groups; group-- > 0;)
        for (size_t row = (group + 1) * GROUP; group_least[group] < least;)
            note_if_least(depths, --row, &least, &next);
    edges->open_count = (size_t)(next - edges->open);
}
