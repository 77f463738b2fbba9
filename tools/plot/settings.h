/* What the user asked of a figure. */
#ifndef PLOT_SETTINGS_H
#define PLOT_SETTINGS_H

#include "figure/forest.h"

/* Each list of words is in the order of the enumeration below it. */
#define FORMAT_WORDS "text|png|svg|pdf|gif"
enum format { FORMAT_TEXT, FORMAT_PNG, FORMAT_SVG, FORMAT_PDF, FORMAT_GIF };

#define LAYOUT_WORDS "auto|overlay|panels"
enum panel_layout { LAYOUT_AUTO, LAYOUT_OVERLAY, LAYOUT_PANELS };

#define SCALE_WORDS "auto|linear|log"
enum scale { SCALE_AUTO, SCALE_LINEAR, SCALE_LOG };

enum { MOST_PANELS = 100 };

struct plot_settings {
    const char *kind; /* NULL to choose by the input */
    const char *title;
    enum format format;
    enum panel_layout layout;
    enum scale x_scale, y_scale;
    enum detail detail;
    uint64_t width, height; /* in pixels, or for text in characters; a height of 0 is free */
    uint64_t panels;        /* 0 for the figure's default */
    uint64_t most_nodes;
    double zoom;  /* device pixels to a pixel */
    double model; /* the branching factor of the theoretical curve; 0 to fit it */
    bool size_given, format_given, zoom_given, most_nodes_given;
    bool no_model, no_ghosts, grey, script;
    bool on_terminal;
};

#endif
