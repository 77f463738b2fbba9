/* Shapes, lines and text at fixed places, written in Graphviz's language with its layout turned
 * off. Lines lie under all else, and the rest is drawn in order. Each page is one graph. */
#ifndef PLOT_TREES_CANVAS_H
#define PLOT_TREES_CANVAS_H

#include "figure/node_face.h"
#include "plot/settings.h"

struct spot {
    double x, y; /* y grows downward */
};

struct stroke {
    const char *colour;
    double width;
    const char *dashes; /* Graphviz's word: solid, dashed or dotted */
};

struct canvas {
    const struct plot_settings *settings;
    struct buffer *dot;
    struct spot origin; /* on the page, in pixels */
    double scale;       /* pixels to each of the caller's units, for text too */
    size_t pieces;      /* drawn so far, on all pages */
};

/* The size is in pixels. */
void canvas_begin_page(struct canvas *canvas, double width, double height);
void canvas_end_page(struct canvas *canvas);

/* `node` names the shape after a node of the forest, or is NO_NODE. */
void canvas_shape(struct canvas *canvas, size_t node, enum node_shape shape, struct spot middle,
                  struct spot size, const char *fill, struct stroke outline);

/* A line through the spots, which is the edge between two named shapes unless `child` is NO_NODE.
 */
void canvas_line(struct canvas *canvas, size_t parent, size_t child, const struct spot *spots,
                 size_t count, struct stroke stroke);

enum alignment { ALIGN_CENTRE, ALIGN_LEFT };

/* `at` is halfway down the text. Whatever it holds is drawn as it stands. */
void canvas_text(struct canvas *canvas, const struct label *text, struct spot at,
                 enum alignment alignment, double size, const char *colour);

#endif
