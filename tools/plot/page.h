/* A figure as a gnuplot script: panels in rows, a title, a legend and a colour bar.
 *
 * Describe the page, call page_begin, and then for each panel call page_panel, write its
 * data, and call page_draw with a template. Lengths are in pixels, from the upper left.
 *
 * The page applies the user's font, labels, ranges and place for the legend. gnuplot clips data to
 * the ranges, but not text, so test page_shows before labelling a point. */
#ifndef PLOT_PAGE_H
#define PLOT_PAGE_H

#include "figure/label.h"
#include "plot/axis.h"
#include "plot/settings.h"

enum { MOST_KEYS = 20 };

/* What the script is written in. A tree replaces the usual one, and uses nothing else here. */
enum language { LANGUAGE_GNUPLOT, LANGUAGE_DOT, LANGUAGE_TEXT };

/* The line types that style.gp defines. Runs take those from 1 to RUN_PENS. */
enum pen {
    RUN_COLOURS = 7, /* the later pens repeat these, in dashes */
    RUN_PENS = 14,
    PEN_UNSOLVED = 20,
    PEN_MODEL,
    PEN_PATH,
    PEN_GUIDE,
    PEN_RANGE,
    PEN_QUARTILES,
    PEN_MIDDLE,
    PEN_START,
    PEN_GOAL,
    PEN_WALL
};

enum swatch { SWATCH_LINE = 1, SWATCH_POINT = 2, SWATCH_BOX = 4 };

struct key {
    size_t text; /* an offset in the page's words */
    unsigned swatch, pen;
    double x, y; /* from the legend's corner */
};

struct box {
    double left, top, width, height;
};

struct page {
    const struct plot_settings *settings;
    enum language language;
    struct buffer script;

    /* The description. */
    const char *title;        /* the user's takes its place */
    struct axis x, y, colour; /* one without a title is not drawn */
    /* Optional: a y axis for each panel after the first, which alone has the user's settings. The
     * panels then share their x axis. */
    const struct axis *other_ys;
    double usual_width;  /* of an image that the user gives no size; 0 for the usual */
    double aspect;       /* a panel's height over its width; 0 for the usual */
    double panel_height; /* in place of an aspect */
    bool keep_aspect;    /* even when the user gives the page's height */
    bool keep_ranges;    /* the figure has applied the user's ranges itself */
    bool keeps_y_range;  /* the same, for y alone */
    bool strips;         /* panels are wide, and stack */
    bool may_animate;    /* a GIF has a frame for each panel */
    size_t frames;       /* or else so many of the whole page; see page_next_frame */
    double least_column; /* the least width of a panel with its labels; 0 for the usual */
    size_t most_columns; /* 0 for no limit */
    double above, below, before, beside; /* more room around a panel, for its own labels */
    double tick_room;                    /* more room between a panel and its x title */
    struct buffer notes;                 /* rows under the legend */
    struct buffer notices;               /* for standard error, once the figure is made */
    struct buffer words;                 /* the texts of headings and keys */
    size_t headings[MOST_PANELS], panel_count;
    struct key keys[MOST_KEYS];
    size_t key_count;

    /* Set by page_begin. */
    bool is_text, is_animated;
    double width, height, character, line; /* the last two measure text */
    size_t columns, rows, heading_rows;
    struct box first;    /* the first panel's plotting area */
    double across, down; /* from one panel to the next */
    double tick_width;   /* the room at a panel's left */
    size_t y_title_rows;
    struct box legend;
    double notes_top;

    size_t panel;   /* the one being drawn */
    struct box box; /* its plotting area */
    unsigned label_count;
};

/* The heading is the name, the detail, or both with a comma. Either may be "". */
void page_add_panel(struct page *page, const char *name, const char *detail);
void page_add_key(struct page *page, unsigned swatch, unsigned pen, const char *name,
                  const char *detail);

/* Each adds a row under the legend. The last also tells the user, in a notice. Under
 * --no-notes, each does only that. */
void page_note(struct page *page, const char *text);
void page_notef(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);
void page_warn(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);

/* How many of `count` things get a panel: what the user asked, or else at most `usual`. */
size_t page_panel_limit(const struct plot_settings *settings, size_t count, size_t usual);
/* Says on the page, and to the user, that only some of the `things` are drawn. */
void page_note_omission(struct page *page, size_t shown, size_t count, const char *things);

/* Lays the page out and opens its script. It notes any data that the user's ranges cut off. Fails
 * if they cut off all, or if the size leaves the panels no room. */
MUST_CHECK bool page_begin(struct page *page);
/* Starts the next panel, with the page's axes as they now stand. */
void page_panel(struct page *page);
/* Ends the panel with gnuplot commands that draw its data. */
void page_draw(struct page *page, const char *template);
/* After the last panel, starts the page again as the next frame. Add its panels anew. */
void page_next_frame(struct page *page);
void page_free(struct page *page);

/* Text for the current panel, by the middle of its first row. It only ever enters the script
 * as data. `how` is gnuplot's, such as "center". */
void page_label(struct page *page, const struct label *label, double x, double y, const char *how);
#define UPRIGHT "center rotate by 90"
/* The same for one row, never shortened. */
void page_text(struct page *page, const char *text, double x, double y, const char *how);

/* A dotted line between two points of the current panel. A text page has none. */
void page_guide(struct page *page, double x, double y, double to_x, double to_y);

/* Where a value lies in the current panel. */
double page_x(const struct page *page, double value);
double page_y(const struct page *page, double value);

/* A point size at which so many points in the current panel can be told apart. */
static inline double page_point_size(const struct page *page, size_t count)
{
    double crowding = (double)count / (page->box.width * page->box.height);
    return crowding > 0.015 ? 0.3 : crowding > 0.002 ? 0.5 : 0.75;
}

static inline bool page_shows(const struct page *page, double x, double y)
{
    return axis_shows(&page->x, x) && axis_shows(&page->y, y);
}

/* Whether an axis is logarithmic: as the user asked, or else as `usual`. */
static inline bool is_log_scale(enum scale asked, bool usual)
{
    return asked ? asked == SCALE_LOG : usual;
}

/* Gives the axis the ends that the user set, if any. */
void limit_axis(struct axis *axis, const struct axis_settings *asked);

/* ---- Data for a template ---- */

/* The .gp files: the style of every page, what --grey and text add, and a template for $shades. */
extern const char style_gp[], grey_gp[], text_gp[], shades_gp[];

void page_set(struct page *page, const char *variable, double value);
/* Sets the range and ticks of the axis that gnuplot calls `name`, such as "x2". */
void page_axis(struct page *page, const char *name, const struct axis *axis, struct ticks ticks);

/* A data block, which a template knows as $NAME, is rows of numbers between these calls. */
void page_begin_data(struct page *page, const char *name);
void page_values(struct page *page, const double *values, size_t count);
/* On a text page, which draws no line in its pen's own mark: rows of x, y and 1 that cover each
 * character of the current panel between the two x. */
void page_level_marks(struct page *page, double x, double to_x, double y);
/* Separates one curve from the next. */
void page_break(struct page *page);
void page_end_data(struct page *page);

#define page_row(page, ...)                          \
    page_values(page, (const double[]){__VA_ARGS__}, \
                sizeof(const double[]){__VA_ARGS__} / sizeof(double))

/* On a text page, $shades stands in for colour: a character wherever `sample` gives a value
 * on the colour axis, or SHADE_WALL. NaN leaves the place blank. */
#define SHADE_WALL (-HUGE_VAL)
void page_shades(struct page *page, double (*sample)(const void *picture, double x, double y),
                 const void *picture);

/* Whether the figure is for one column of a paper, where margins must be spared. */
static inline bool is_narrow(const struct plot_settings *settings)
{
    return settings->format != FORMAT_TEXT && (double)settings->width < 500 * font_scale(settings);
}

/* A GIF is made from PNG frames, but a script for the user must write it with gnuplot alone. */
static inline bool uses_gif_terminal(const struct plot_settings *settings)
{
    return settings->format == FORMAT_GIF && settings->script;
}

/* The page's `character` and `line`, for use before page_begin. */
static inline double character_width(const struct plot_settings *settings)
{
    return settings->format == FORMAT_TEXT ? 8 : 7.2 * font_scale(settings);
}

static inline double line_height(const struct plot_settings *settings)
{
    return settings->format == FORMAT_TEXT ? 16 : 16 * font_scale(settings);
}

/* The `index`th of `shown` places spread evenly over `count`, ending with the last. */
static inline size_t spread(size_t index, size_t shown, size_t count)
{
    return shown > 1 ? index * (count - 1) / (shown - 1) : count - 1;
}

#endif
