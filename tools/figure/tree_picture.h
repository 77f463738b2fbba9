/* Where each node of a forest is drawn. A tree has a panel of its own or, for an animation, all
 * share one. A node keeps its place and size at every step. Lengths are as in node_face.h, from the
 * panel's upper left. */
#ifndef FIGURE_TREE_PICTURE_H
#define FIGURE_TREE_PICTURE_H

#include "figure/node_face.h"
#include "figure/slot_layout.h"

enum { BESIDE_GAP = 2 }; /* from an outline to the text beside it */

/* Which of the nodes that were only generated are drawn. */
enum unvisited_shown { SHOW_ALL, SHOW_QUEUED, SHOW_NONE };

struct picture_request {
    struct face_style style;
    enum unvisited_shown unvisited;
    bool shares_panel;
    double room; /* the width into which dots are fitted, and at which a row ends */
};

/* Edges slant only between one level's bottom and the next one's top, so they cross nothing. */
struct tree_level {
    double top, node_top, bottom; /* the moves' labels lie above node_top */
    size_t count;                 /* of its slots */
};

struct tree_panel {
    struct slot_layout layout;
    struct tree_level *levels;
    double height;
};

struct drawn_node {
    size_t slot; /* in its panel's layout; NO_SLOT if it is not drawn */
    double width, height;
};

struct tree_picture {
    const struct forest *forest;
    struct picture_request request;
    struct drawn_node *nodes; /* beside the forest's */
    struct tree_panel *panels;
    size_t panel_count;
    double widest;   /* of the panels */
    bool is_in_rows; /* no tree branches, so each is read like text, from left to right */
    size_t left_out; /* nodes that are not drawn */
};

/* Fails only for lack of memory. Call tree_picture_free either way. */
MUST_CHECK bool tree_picture_make(struct tree_picture *picture, const struct forest *forest,
                                  struct picture_request request);

/* Leaves it all zero. */
void tree_picture_free(struct tree_picture *picture);

static inline struct tree_panel *panel_of_tree(const struct tree_picture *picture,
                                               const struct iteration_tree *tree)
{
    return &picture->panels[picture->request.shares_panel ? 0 : tree - picture->forest->trees];
}

#endif
