/* The part of a search tree that a sweep holds: a generation at each depth, each the children of
 * consecutive nodes above it. They are made breadth-first, and read out depth-first. */
#ifndef SEARCH_LEVELS_H
#define SEARCH_LEVELS_H

#include "search/expansion.h"

enum { MOST_LEVELS = TSB_MAX_SMALL + 1, MOST_PARENTS = UINT16_MAX / MODE_MOVES };

struct level {
    struct generation nodes;
    size_t capacity;
    uint32_t *scratch;    /* a number for each node */
    int most_h;           /* of a node that is expanded */
    size_t read, read_to; /* the nodes before `read` are done; the next reading ends at `read_to` */
    size_t next_open, stop; /* the open nodes that are still to expand */
    bool stops_at_goal;
};

/* A node, by depth and position. */
struct spot {
    uint32_t depth;
    size_t position;
};

/* Empties the level, and makes room for the children of so many parents. */
MUST_CHECK bool prepare_level(struct level *level, size_t parents, size_t state_size);
void free_level(struct level *level);

/* Sets the next reading, down to `bottom`, to end just before the node: or with no node, to take
 * everything. Nothing that comes before the node may be left to expand. */
void aim_reading(struct level *levels, uint32_t bottom, const struct spot *before);

/* Puts the reading's nodes in depth-first order, as from tsb_small_visit. */
void order_reading(struct level *levels, uint32_t bottom, uint32_t *visits);

void finish_reading(struct level *levels, uint32_t bottom);

/* The moves that lead from the root to the node. */
void find_moves(const struct level *levels, const struct modes *modes, struct spot node,
                uint8_t *moves);

#endif
