#include "search/levels.h"

#include "base/memory.h"

#include <stdlib.h>

bool prepare_level(struct level *level, size_t parents, size_t state_size)
{
    level->read = level->next_open = 0;
    size_t needed = parents * MODE_MOVES + EXPANSION_SLACK;
    if (needed <= level->capacity)
        return true;
    size_t capacity = needed > 2 * level->capacity ? needed : 2 * level->capacity;
    free_level(level);
    /* One allocation, widest items first. */
    struct generation *nodes = &level->nodes;
    nodes->open.states =
        allocate(capacity, state_size + sizeof(uint32_t) + 2 * sizeof(uint16_t) + 3);
    if (!nodes->open.states)
        return false;
    level->capacity = capacity;
    level->scratch = (void *)(nodes->open.states + capacity * state_size);
    nodes->parent = (void *)(level->scratch + capacity);
    nodes->open.position = nodes->parent + capacity;
    nodes->h = (void *)(nodes->open.position + capacity);
    nodes->open.h = nodes->h + capacity;
    nodes->open.mode = nodes->open.h + capacity;
    return true;
}

void free_level(struct level *level)
{
    free(level->nodes.open.states);
    level->nodes = (struct generation){0};
    level->capacity = 0;
}

void aim_reading(struct level *levels, uint32_t bottom, const struct spot *before)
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

/* A node's position in depth-first order is the number of nodes before it at its own depth or
 * deeper, which is counted upward, plus the number before it that are shallower, counted downward.
 * The node before a level's reading takes part too, as its descendants may be still to read. */

/* Scratch goes from what each node's children counted, or 0, to what comes before the node. */
static void count_upward(const struct level *level, uint32_t *restrict above)
{
    const uint16_t *parent = level->nodes.parent;
    uint32_t *restrict scratch = level->scratch;
    size_t first = level->read, end = level->read_to;
    uint32_t deeper = first ? scratch[first - 1] : 0, passed = deeper;
    if (first)
        above[parent[first - 1]] = passed;
    for (size_t i = first; i < end; i++) {
        deeper = scratch[i] > deeper ? scratch[i] : deeper;
        scratch[i] = passed;
        above[parent[i]] = passed = deeper + (uint32_t)(i + 1 - first);
    }
}

/* Scratch becomes the number of nodes at this depth or above, up to and including each. */
static void place_downward(const struct level *level, uint32_t depth, const uint32_t *above,
                           uint32_t *restrict visits)
{
    const uint16_t *parent = level->nodes.parent;
    const uint8_t *h = level->nodes.h;
    uint32_t *restrict scratch = level->scratch;
    size_t first = level->read, end = level->read_to;
    const int most_h = level->most_h;
    if (first)
        scratch[first - 1] = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t shallower = above[parent[i]];
        visits[shallower + scratch[i]] =
            tsb_small_visit(depth, depth, h[i], h[i] > most_h ? TSB_CUTOFF : TSB_EXPANDED);
        scratch[i] = shallower + (uint32_t)(i + 1 - first);
    }
}

void order_reading(struct level *levels, uint32_t bottom, uint32_t *visits)
{
    for (uint32_t depth = 0; depth <= bottom; depth++) {
        const struct level *level = &levels[depth];
        size_t first = level->read ? level->read - 1 : 0;
        memset(level->scratch + first, 0, (level->read_to - first) * sizeof *level->scratch);
    }
    uint32_t above_root = 0;
    for (uint32_t depth = bottom + 1; depth-- > 0;)
        count_upward(&levels[depth], depth ? levels[depth - 1].scratch : &above_root);
    above_root = 0;
    for (uint32_t depth = 0; depth <= bottom; depth++)
        place_downward(&levels[depth], depth, depth ? levels[depth - 1].scratch : &above_root,
                       visits);
}

void finish_reading(struct level *levels, uint32_t bottom)
{
    for (uint32_t depth = 0; depth <= bottom; depth++)
        levels[depth].read = levels[depth].read_to;
}

void find_moves(const struct level *levels, const struct modes *modes, struct spot node,
                uint8_t *moves)
{
    /* Going up finds how many elder siblings each has; coming down turns those into moves. */
    for (uint32_t depth = node.depth; depth > 0; depth--) {
        const uint16_t *parent = levels[depth].nodes.parent;
        size_t eldest = node.position;
        while (eldest > 0 && parent[eldest - 1] == parent[node.position])
            eldest--;
        moves[depth - 1] = (uint8_t)(node.position - eldest);
        node.position = parent[node.position];
    }
    for (unsigned depth = 0, mode = ROOT_MODE; depth < node.depth; depth++) {
        unsigned left = modes->moves[mode];
        for (unsigned elders = moves[depth]; elders > 0; elders--)
            left &= left - 1;
        moves[depth] = (uint8_t)__builtin_ctz(left);
        mode = modes->next[mode][moves[depth]];
    }
}
