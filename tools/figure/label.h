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

/* Appends what a reader must know of these runs, such as "cut short, filtered" for one, or
 * "20 of 100 runs cut short" for several. Appends nothing if all are solved and whole. */
void append_status(struct buffer *text, const struct run_status *status);

/* The name, with those words in brackets if there are any. The caller frees it; NULL on failure. */
MUST_CHECK char *name_with_status(const char *name, const struct run_status *status);

#endif
