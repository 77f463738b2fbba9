/* The text in figures. Users' text is made fit to draw, as valid UTF-8 that XML allows, wrapped to
 * a width; and a run's name is given the warning that its status calls for. */
#ifndef FIGURE_LABEL_H
#define FIGURE_LABEL_H

#include "scan/method.h"

struct label {
    char text[1024]; /* rows, with newlines between them */
    size_t columns, rows;
};

/* Wraps the text. What does not fit in `most_rows` gives way to an ellipsis. Empty text has no
 * rows. */
struct label label_fit(const char *text, size_t most_columns, size_t most_rows);

/* The most that the label's widest row takes in a font of that size: in the usual sans-serif, or in
 * `any_font`, where narrow letters may be as wide as others. */
double label_width(const struct label *label, double size, bool any_font);

/* As label_fit, but to a width that label_width measures. */
struct label label_fit_width(const char *text, double width, double size, bool any_font,
                             size_t most_rows);

/* Appends a label's text for use between double quotes in Graphviz's language, with `newline`
 * between its rows. */
void append_dot_text(struct buffer *dot, const char *text, const char *newline);

/* What that family of searches calls one: "trial", "climb" or "iteration". */
const char *word_for_iteration(tsb_search family);

/* Appends what a reader must know of these runs, such as "cut short, filtered" for one, or
 * "20 of 100 runs cut short" for several. Appends nothing if all are solved and whole. */
void append_status(struct buffer *text, const struct run_status *status);

/* The name, with those words in brackets if there are any. The caller frees it; NULL on failure. */
MUST_CHECK char *name_with_status(const char *name, const struct run_status *status);

#endif
