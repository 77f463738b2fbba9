/* What the logs of branch-and-bound solvers share: lines of words that begin with a time. */
#ifndef IMPORT_SOLVER_LOG_H
#define IMPORT_SOLVER_LOG_H

#include "import/log_format.h"

/* Takes a line that is neither blank nor a comment. */
typedef bool line_taker(void *reader, char *line);

MUST_CHECK bool read_solver_lines(struct source *source, line_taker *take, void *reader);

/* Cuts the next word from the line. At its end, "". */
char *next_word(char **line);

/* From 1e20 up, a bound is infinite. `what` is for the message. */
MUST_CHECK bool read_bound(const char *text, const char *what, double *value);

/* Begins the run if need be. The bound serves as f. */
MUST_CHECK bool add_solver_event(struct builder *builder, struct log_event *event, double bound,
                                 double time);
MUST_CHECK bool add_incumbent(struct builder *builder, double cost);

#endif
