#include "plot/trees/canvas.h"

#include <math.h>
#include <string.h>

/* Graphviz has positions in points, and sizes in inches. */
static const double PIXELS_PER_INCH = 96, POINTS_PER_PIXEL = 0.75;

void canvas_begin_page(struct canvas *canvas, double width, double height)
{
    const struct plot_settings *settings = canvas->settings;
    double dpi = settings->format == FORMAT_PNG   ? PIXELS_PER_INCH * settings->zoom
                 : settings->format == FORMAT_GIF ? PIXELS_PER_INCH
                                                  : PIXELS_PER_INCH * POINTS_PER_PIXEL;
    buffer_printf(canvas->dot,
                  "digraph search {\n"
                  "  graph [layout=nop2, outputorder=edgesfirst, pad=0, margin=0, dpi=%g, "
                  "viewport=\"%g,%g,1,'page'\"]\n"
                  "  node [fontname=\"%s\", shape=none, fixedsize=true, margin=0, label=\"\"]\n"
                  "  edge [dir=none]\n"
                  "  page [pos=\"%g,%g\", width=%.5f, height=%.5f]\n",
                  dpi, POINTS_PER_PIXEL * width, POINTS_PER_PIXEL * height, settings->font.name,
                  POINTS_PER_PIXEL * width / 2, -POINTS_PER_PIXEL * height / 2,
                  width / PIXELS_PER_INCH, height / PIXELS_PER_INCH);
}

void canvas_end_page(struct canvas *canvas)
{
    buffer_append_text(canvas->dot, "}\n");
}

static double in_points(const struct canvas *canvas, double length)
{
    return POINTS_PER_PIXEL * canvas->scale * length;
}

static void put_spot(struct canvas *canvas, struct spot spot)
{
    buffer_printf(canvas->dot, "%.2f,%.2f",
                  POINTS_PER_PIXEL * canvas->origin.x + in_points(canvas, spot.x),
                  -POINTS_PER_PIXEL * canvas->origin.y - in_points(canvas, spot.y));
}

static void begin_node(struct canvas *canvas, size_t node, struct spot middle, struct spot size)
{
    buffer_printf(canvas->dot, "  %c%zu [pos=\"", node == NO_NODE ? 'p' : 'n',
                  node == NO_NODE ? canvas->pieces : node);
    canvas->pieces++;
    put_spot(canvas, middle);
    buffer_printf(canvas->dot, "\", width=%.4f, height=%.4f",
                  canvas->scale * size.x / PIXELS_PER_INCH,
                  canvas->scale * size.y / PIXELS_PER_INCH);
}

static void end_with_stroke(struct canvas *canvas, const char *styles, struct stroke stroke)
{
    buffer_printf(canvas->dot, ", style=\"%s%s\", color=\"%s\", penwidth=%.2f]\n", styles,
                  stroke.dashes, stroke.colour, in_points(canvas, stroke.width));
}

void canvas_shape(struct canvas *canvas, size_t node, enum node_shape shape, struct spot middle,
                  struct spot size, const char *fill, struct stroke outline)
{
    static const char *const NAMES[] = {"box", "box", "ellipse", "triangle", "invtriangle"};
    /* Graphviz puts a triangle's centre of gravity at the position, and its tip at the edge. */
    if (shape == SHAPE_UP || shape == SHAPE_DOWN) {
        middle.y += (shape == SHAPE_UP ? 1 : -1) * size.y / 6;
        size.y *= 4.0 / 3;
    }
    begin_node(canvas, node, middle, size);
    buffer_printf(canvas->dot, ", shape=%s, fillcolor=\"%s\"", NAMES[shape], fill);
    end_with_stroke(canvas, shape == SHAPE_ROUNDED ? "filled,rounded," : "filled,", outline);
}

void canvas_line(struct canvas *canvas, size_t parent, size_t child, const struct spot *spots,
                 size_t count, struct stroke stroke)
{
    canvas->pieces++;
    if (child == NO_NODE)
        buffer_append_text(canvas->dot, "  page -> page [pos=\"");
    else
        buffer_printf(canvas->dot, "  n%zu -> n%zu [pos=\"", parent, child);
    put_spot(canvas, spots[0]);
    /* Each straight piece is a Bezier curve whose control points are its ends. */
    for (size_t i = 2; i < 3 * count - 1; i++) {
        buffer_append_char(canvas->dot, ' ');
        put_spot(canvas, spots[i / 3]);
    }
    buffer_append_char(canvas->dot, '"');
    end_with_stroke(canvas, "", stroke);
}

void canvas_text(struct canvas *canvas, const struct label *text, struct spot at,
                 enum alignment alignment, double size, const char *colour)
{
    if (!text->rows)
        return;
    /* Graphviz complains of a tight box, and this one is never seen. */
    struct spot box = {2 * label_width(text, size, true) + size, 2 * size * (double)text->rows};
    at.x += alignment == ALIGN_LEFT ? box.x / 2 : 0;
    begin_node(canvas, NO_NODE, at, box);
    buffer_printf(canvas->dot, ", fontsize=%.2f, fontcolor=\"%s\", label=\"",
                  in_points(canvas, size), colour);
    append_dot_text(canvas->dot, text->text, alignment == ALIGN_LEFT ? "\\l" : "\\n");
    buffer_append_text(canvas->dot, alignment == ALIGN_LEFT ? "\\l\"]\n" : "\"]\n");
}
