/* Expanding many nodes of one depth at once. With no branch that depends on a node, the
 * processor overlaps their work, and a domain can do it in vectors. */
#ifndef SEARCH_EXPANSION_H
#define SEARCH_EXPANSION_H

#include "search/successors.h"

/* A node's mode is its place (on tiles, the blank's cell) and the move that led there. Together
 * they decide its moves, so a table can stand in for the rules. */
enum { MODE_MOVES = TSB_MAX_MODE_MOVES, ROOT_MODE = 32 * MODE_MOVES, MODE_COUNT = ROOT_MODE + 1 };

struct modes {
    uint8_t moves[MODE_COUNT];            /* as a bit mask */
    uint8_t next[MODE_COUNT][MODE_MOVES]; /* by move */
};

/* The children of consecutive nodes, in order. Each array has EXPANSION_SLACK spare items, which
 * an expansion may read and write, beyond MODE_MOVES for each parent. */
enum { EXPANSION_SLACK = 64 };

struct generation {
    size_t count;
    uint8_t *h;
    int8_t *change;   /* in h, from the parent's */
    uint16_t *parent; /* a position in the generation above */

    /* The open ones: those within the bound, which will be expanded in turn. */
    struct open_nodes {
        size_t count;
        char *states;
        uint8_t *h, *mode;
        uint16_t *position;
    } open;
};

struct expansion {
    const struct modes *modes;
    struct open_nodes parents;
    int most_h; /* of an open child; below 0 if there can be none */
    struct generation children;
};

/* An expansion has three steps, each a flat loop. The first counts the children, and until the last
 * step each one's `parent` is MODE_MOVES times its parent's index, plus its move. */
ALWAYS_INLINE void list_children(struct expansion *expansion)
{
    /* By mask, its moves in order, each in 16 bits. */
    static const uint64_t listed[] = {
        0x0, 0x0,     0x1,     0x10000,     0x2,     0x20000,     0x20001,     0x200010000,
        0x3, 0x30000, 0x30001, 0x300010000, 0x30002, 0x300020000, 0x300020001, 0x3000200010000};
    static const uint8_t listed_count[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const struct modes *modes = expansion->modes;
    const struct open_nodes parents = expansion->parents;
    const struct generation children = expansion->children;
    size_t count = 0;
    for (size_t i = 0; i < parents.count; i++) {
        unsigned moves = modes->moves[parents.mode[i]];
        uint64_t four = listed[moves] + i * MODE_MOVES * 0x1000100010001;
#pragma GCC unroll 4
        for (unsigned k = 0; k < MODE_MOVES; k++)
            children.parent[count + k] = (uint16_t)(four >> 16 * k);
        count += listed_count[moves];
    }
    expansion->children.count = count;
}

/* Sets each child's h. Unless the rules can do that without the child, it makes them all, in the
 * room of the open states. */
ALWAYS_INLINE void estimate_children(const struct rules *rules, const struct space *space,
                                     const struct expansion *expansion)
{
    const struct open_nodes parents = expansion->parents;
    const struct generation children = expansion->children;
    for (size_t i = 0; i < children.count; i++) {
        size_t from = children.parent[i] / MODE_MOVES;
        uint32_t move = children.parent[i] % MODE_MOVES;
        const void *state = parents.states + from * rules->state_size;
        void *child = children.open.states + i * rules->state_size;
        if (!rules->estimate_move)
            rules->apply(space, state, move, child);
        children.h[i] =
            (uint8_t)(int)estimate_child(rules, space, state, parents.h[from], move, child);
    }
}

ALWAYS_INLINE void keep_open_children(const struct rules *rules, const struct space *space,
                                      struct expansion *expansion)
{
    const struct modes *modes = expansion->modes;
    const struct open_nodes parents = expansion->parents;
    const struct generation children = expansion->children;
    const int most_h = expansion->most_h;
    size_t open = 0;
    for (size_t i = 0; i < children.count; i++) {
        children.open.position[open] = (uint16_t)i;
        open += children.h[i] <= most_h;
    }
    for (size_t k = 0; k < open; k++) {
        size_t i = children.open.position[k], from = children.parent[i] / MODE_MOVES;
        uint32_t move = children.parent[i] % MODE_MOVES;
        void *child = children.open.states + k * rules->state_size;
        if (rules->estimate_move)
            rules->apply(space, parents.states + from * rules->state_size, move, child);
        else if (k != i)
            memcpy(child, children.open.states + i * rules->state_size, rules->state_size);
        children.open.mode[k] = modes->next[parents.mode[from]][move];
        children.open.h[k] = children.h[i];
    }
    for (size_t i = 0; i < children.count; i++) {
        size_t from = children.parent[i] / MODE_MOVES;
        children.change[i] = (int8_t)(children.h[i] - parents.h[from]);
        children.parent[i] = parents.position[from];
    }
    expansion->children.open.count = open;
}

/* Fills in the children of the parents. */
ALWAYS_INLINE void expand_nodes(const struct rules *rules, const struct space *space,
                                struct expansion *expansion)
{
    list_children(expansion);
    estimate_children(rules, space, expansion);
    keep_open_children(rules, space, expansion);
}

#endif
