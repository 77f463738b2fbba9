/* The part of a search tree that a sweep holds: a generation at each depth, each the children of
 * consecutive nodes above it. They are made breadth-first, and read out depth-first. */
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
    int most_h;           /* of an open node */
    size_t read, read_to; /* the nodes before `read` are done; the next reading ends at `read_to` */
    size_t next_open, stop; /* the open nodes that are still to expand */
    bool stops_at_goal;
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

size_t reading_size(const struct sweep_level *levels, uint32_t bottom);

/* Sets the next reading to the `count` nodes from `first`, which must all exist, and returns the
 * node after them. It walks the tree, so it is slow. */
struct node_index aim_reading_by_count(struct sweep_level *levels, uint32_t bottom,
                                       struct node_index first, size_t count);

void finish_reading(struct sweep_level *levels, uint32_t bottom);

/* The node's ancestors as a section that begins with it would give them, and the moves that
 * lead through them. */
void trace_ancestors(const struct sweep_level *levels, const struct modes *modes,
                     struct node_index node, tsb_ancestor *ancestors, uint8_t *moves);

#endif
