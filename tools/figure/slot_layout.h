/* Places a tree's nodes from left to right: each parent midway over its children, and subtrees as
 * close as their outlines allow (Reingold and Tilford), packed from both sides and averaged so that
 * a tree and its mirror image are drawn alike (Kennedy).
 *
 * Nodes ask for slots. Several trees may share a layout, and then the nth child of the same slot
 * lies in the same place in each, as the frames of an animation need. Start from {0}. */
#ifndef FIGURE_SLOT_LAYOUT_H
#define FIGURE_SLOT_LAYOUT_H

#include "base/error.h"

#include <stddef.h>

/* The parent of the roots. As a sibling or a child, it means none. */
enum { NO_SLOT };

struct tree_slot {
    size_t parent, first_child, next_sibling;
    size_t level; /* 0 for a root */
    double left,
        right; /* how far the node reaches from its x, both positive; the caller's to set */
    double x;
};

struct slot_layout {
    struct tree_slot *slots;
    size_t count, capacity;
    size_t levels;
    double width; /* every node lies between 0 and this */
};

/* The slot of the child of `parent` that follows `previous`, which is NO_SLOT for the first. Fails
 * when out of memory, as does the next. */
MUST_CHECK bool slot_layout_child(struct slot_layout *layout, size_t parent, size_t previous,
                                  size_t *slot);

/* Sets each x and the width, leaving `gap` between neighbours. It takes time in proportion to the
 * sum of the subtrees' heights. */
MUST_CHECK bool slot_layout_solve(struct slot_layout *layout, double gap);

/* Leaves it all zero. */
void slot_layout_free(struct slot_layout *layout);

#endif
