#include "search/sweep/generations.h"

#include "base/memory.h"

#include <stdlib.h>

bool prepare_level(struct sweep_level *level, size_t parents, size_t state_size)
{
    level->read = level->next_open = 0;
    size_t needed = parents * MODE_MOVES + EXPANSION_SLACK;
    if (needed <= level->capacity && state_size == level->state_size)
        return true;
    size_t capacity = needed + needed / 2;
    free_level(level);
    /* One allocation, widest items first. */
    struct generation *nodes = &level->nodes;
    nodes->open.states = allocate(capacity, state_size + 2 * sizeof(uint16_t) + 4);
    if (!nodes->open.states)
        return false;
    level->capacity = capacity;
    level->state_size = state_size;
    nodes->parent = (void *)(nodes->open.states + capacity * state_size);
    nodes->open.position = nodes->parent + capacity;
    nodes->h = (void *)(nodes->open.position + capacity);
    nodes->open.h = nodes->h + capacity;
    nodes->open.mode = nodes->open.h + capacity;
    nodes->change = (void *)(nodes->open.mode + capacity);
    return true;
}

void free_level(struct sweep_level *level)
{
    free(level->nodes.open.states);
    level->nodes = (struct generation){0};
    level->capacity = 0;
}

void aim_reading(struct sweep_level *levels, uint32_t bottom, const struct node_index *before)
{
    for (uint32_t depth = before ? before->depth + 1 : 0; depth <= bottom; depth++)
        levels[depth].read_to = levels[depth].nodes.count;
    if (!before)
        return;
    size_t position = levels[before->depth].read_to = before->position;
    for (uint32_t depth = before->depth; depth > 0; depth--) {
        position = levels[depth].nodes.parent[position];
        levels[depth - 1].read_to = position + 1;
    }
}

size_t reading_size(const struct sweep_level *levels, uint32_t bottom)
{
    size_t size = 0;
    for (uint32_t depth = 0; depth <= bottom; depth++)
        size += levels[depth].read_to - levels[depth].read;
    return size;
}

/* Whether the level's next node is a child of the latest node above it. */
static bool continues_family(const struct sweep_level *level)
{
    return level->read_to < level->nodes.count &&
           level->nodes.parent[level->read_to] + 1U == level[-1].read_to;
}

struct node_index aim_reading_by_count(struct sweep_level *levels, uint32_t bottom,
                                       struct node_index first, size_t count)
{
    for (uint32_t depth = 0; depth <= bottom; depth++)
        levels[depth].read_to = levels[depth].read;
    uint32_t depth = first.depth;
    for (; count > 0; count--) {
        levels[depth].read_to++;
        depth += depth < bottom;
        while (depth > 1 && !continues_family(&levels[depth]))
            depth--;
    }
    return (struct node_index){depth, levels[depth].read_to};
}

void finish_reading(struct sweep_level *levels, uint32_t bottom)
{
    for (uint32_t depth = 0; depth <= bottom; depth++)
        levels[depth].read = levels[depth].read_to;
}

void trace_ancestors(const struct sweep_level *levels, const struct modes *modes,
                     struct node_index node, tsb_ancestor *ancestors, uint8_t *moves)
{
    /* Going up finds how many elder siblings each has; coming down turns those into moves. */
    for (uint32_t depth = node.depth; depth > 0; depth--) {
        const uint16_t *parent = levels[depth].nodes.parent;
        size_t eldest = node.position;
        while (eldest > 0 && parent[eldest - 1] == parent[node.position])
            eldest--;
        ancestors[depth - 1].visited = (uint8_t)(node.position - eldest);
        node.position = parent[node.position];
        ancestors[depth - 1].h = levels[depth - 1].nodes.h[node.position];
    }
    for (unsigned depth = 0, mode = ROOT_MODE; depth < node.depth; depth++) {
        unsigned left = modes->moves[mode];
        for (unsigned elders = ancestors[depth].visited; elders > 0; elders--)
            left &= left - 1;
        ancestors[depth].mode = (uint8_t)mode;
        if (depth + 1 < node.depth)
            ancestors[depth].visited++;
        moves[depth] = (uint8_t)__builtin_ctz(left);
        mode = modes->next[mode][moves[depth]];
    }
}
