/* The cells of a line of delimited text. */
#ifndef CLI_CELLS_H
#define CLI_CELLS_H

#include "base/error.h"

#include <stddef.h>

/* A tab if the line has one, else a semicolon, else a comma, else NUL. */
char guess_separator(const char *line);

/* Splits in place, dropping padding and double quotes. Keeps up to `capacity` cells; *count
 * is how many there were, less any empty ones beyond that. */
MUST_CHECK bool split_cells(char *line, char separator, char **cells, size_t capacity,
                            size_t *count);

/* As parse_real, but also Inf, and a decimal comma that cannot be a thousands separator. */
MUST_CHECK bool parse_cell_number(const char *cell, double *value);

#endif
