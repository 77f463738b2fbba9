/* The part of a search tree that a sweep holds. Each depth has one generation: the children of
 * some consecutive nodes above it. Generations are made breadth-first, and read out depth-first.
 *
 * A stretch of depth-first order is a range of nodes at every depth, called a reading. Aim one,
 * use the nodes from `read` to `read_to` of each level, and then call finish_reading. */
#ifndef SEARCH_GENERATIONS_H
#define SEARCH_GENERATIONS_H

#include "search/sweep/expansion.h"

/* Depths and estimates are held in signed bytes. */
enum {
    GREATEST_SMALL = INT8_MAX,
    MOST_LEVELS = GREATEST_SMALL + 1,
    MOST_PARENTS = UINT16_MAX / MODE_MOVES
};

struct sweep_level {
    struct generation nodes;
    size_t capacity, state_size;
    int most_h;           /* the greatest h that is within the bound at this depth */
    size_t read, read_to; /* the nodes before `read` are done; the next reading ends at `read_to` */
    size_t next_open, stop; /* the open nodes that are still to expand */
    bool stops_at_goal;     /* the open node at `stop` is a goal */
};

/* A node, by depth and position. */
struct node_index {
    uint32_t depth;
    size_t position;
};

/* Empties the level, and makes room for the children of so many parents. */
MUST_CHECK bool prepare_level(struct sweep_level *level, size_t parents, size_t state_size);
void free_level(struct sweep_level *level);

/* Sets the next reading, down to `bottom`, to end just before the node: or with no node, to take
 * everything. Nothing that comes before the node may be left to expand. */
void aim_reading(struct sweep_level *levels, uint32_t bottom, const struct node_index *before);

/* The number of nodes in the reading. */
size_t reading_size(const struct sweep_level *levels, uint32_t bottom);

/* Sets the next reading to the `count` nodes from `first`, which must all exist, and returns the
 * node after them. It walks the tree, so it is slow. */
struct node_index aim_reading_by_count(struct sweep_level *levels, uint32_t bottom,
                                       struct node_index first, size_t count);

/* Marks them as read. */
void finish_reading(struct sweep_level *levels, uint32_t bottom);

/* Fills in the node's ancestors, as a tsb_section that begins at the node must state them, and
 * the moves that lead from the root to the node. */
void trace_ancestors(const struct sweep_level *levels, const struct modes *modes,
                     struct node_index node, tsb_ancestor *ancestors, uint8_t *moves);

#endif
