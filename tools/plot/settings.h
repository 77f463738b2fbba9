/* What the user asked of a figure. */
#ifndef PLOT_SETTINGS_H
#define PLOT_SETTINGS_H

#include "figure/node_face.h"
#include "figure/row_query.h"

/* Each list of words is in the order of the enumeration below it. */
#define FORMAT_WORDS "text|png|svg|pdf|gif"
enum format { FORMAT_TEXT, FORMAT_PNG, FORMAT_SVG, FORMAT_PDF, FORMAT_GIF };

#define LAYOUT_WORDS "auto|overlay|panels"
enum panel_layout { LAYOUT_AUTO, LAYOUT_OVERLAY, LAYOUT_PANELS };

#define SCALE_WORDS "auto|linear|log"
enum scale { SCALE_AUTO, SCALE_LINEAR, SCALE_LOG };

#define LEGEND_WORDS "below|above|right|top-left|top-right|bottom-left|bottom-right|none"
enum legend_place {
    LEGEND_BELOW,
    LEGEND_ABOVE,
    LEGEND_RIGHT,
    LEGEND_TOP_LEFT,
    LEGEND_TOP_RIGHT,
    LEGEND_BOTTOM_LEFT,
    LEGEND_BOTTOM_RIGHT,
    LEGEND_NONE
};

enum { MOST_PANELS = 100, USUAL_FONT_SIZE = 9 };

struct font {
    char name[80]; /* with no character that gnuplot, DOT or XML would interpret */
    double size;   /* in points */
    bool given;
};

/* What the user asked of one axis. */
struct axis_settings {
    const char *label; /* NULL for the figure's own */
    double low, high;
    bool has_low, has_high;
};

struct plot_settings {
    const char *kind; /* NULL to choose by the input */
    const char *title;
    struct query_texts query;
    enum format format;
    enum panel_layout layout;
    enum scale x_scale, y_scale;
    struct axis_settings x_axis, y_axis;
    struct font font;
    enum legend_place legend;
    bool legend_given;
    enum detail detail;
    uint64_t width, height; /* in pixels, or for text in characters; a height of 0 is free */
    uint64_t panels;        /* 0 for the figure's default */
    uint64_t frames;        /* the same */
    double delay;           /* seconds to a frame; 0 for the default */
    uint64_t most_nodes;
    double zoom;  /* device pixels to a pixel */
    double model; /* the branching factor of the theoretical curve; 0 to fit it */
    bool size_given, format_given, zoom_given, most_nodes_given;
    bool no_model, no_ghosts, no_notes, grey, script;
    bool on_terminal;
};

/* How much larger than usual all text is. */
static inline double font_scale(const struct plot_settings *settings)
{
    return settings->font.size / USUAL_FONT_SIZE;
}

#endif
