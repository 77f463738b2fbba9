/* Users' text, made fit to draw: valid UTF-8, no control characters, wrapped to a width. */
#ifndef PLOT_LABEL_H
#define PLOT_LABEL_H

#include <stddef.h>

struct label {
    char text[1024]; /* rows, with newlines between them */
    size_t columns, rows;
};

/* What does not fit in `most_rows` gives way to an ellipsis. Empty text has no rows. */
struct label label_fit(const char *text, size_t most_columns, size_t most_rows);

#endif
