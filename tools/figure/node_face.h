/* What one node of a drawn tree shows after some step, and how large it is. Lengths are in pixels
 * at the usual size of font. */
#ifndef FIGURE_NODE_FACE_H
#define FIGURE_NODE_FACE_H

#include "figure/label.h"
#include "figure/node_look.h"

#define DETAIL_WORDS "auto|full|brief|order|dots"
enum detail { DETAIL_AUTO, DETAIL_FULL, DETAIL_BRIEF, DETAIL_ORDER, DETAIL_DOTS };

enum node_shape { SHAPE_BOX, SHAPE_ROUNDED, SHAPE_ELLIPSE, SHAPE_UP, SHAPE_DOWN };

/* Two sizes of text, the height of a row of each, and the room inside an outline. */
enum { BODY_TEXT = 12, BODY_ROW = 15, SMALL_TEXT = 11, SMALL_ROW = 13, FACE_PADDING = 3 };

/* What holds for every node of a picture. */
struct face_style {
    enum detail detail;   /* not DETAIL_AUTO */
    bool shows_costs;     /* of moves */
    size_t value_columns; /* of the longest value of a game's inner nodes */
    bool has_own_font;
};

/* From the top of the outline come the tag, the board and the body. Any part may be empty. */
struct node_face {
    enum look look;
    enum node_shape shape;
    struct label move; /* on the edge, just over the node */
    struct label tag;  /* its number, and what became of it */
    struct label body;
    struct label beside; /* to the right of the outline */
    struct state_board board;
    double cell;          /* the side of one of the board's cells; 0 if there is no board */
    double width, height; /* the least that the outline needs */
};

/* The style in which this forest is drawn with that much detail. */
struct face_style face_style_of(const struct forest *forest, enum detail detail, bool has_own_font);

/* The node must have been born by that step. Fails only for lack of memory. */
MUST_CHECK bool find_face(const struct forest *forest, const struct iteration_tree *tree,
                          size_t index, uint32_t step, const struct face_style *style,
                          struct node_face *face);

#endif
