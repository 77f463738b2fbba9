/* Reads the problems to solve, and hands them out in batches that share a preparation. Small
 * problems cost less to solve than to pass to a thread one by one. */
#ifndef SOLVE_PROBLEM_BATCHES_H
#define SOLVE_PROBLEM_BATCHES_H

#include "cli/input.h"
#include "solve/preparation.h"

enum { LARGEST_BATCH = 256 };

struct problem_batch {
    struct preparation *preparation;
    char *commands;         /* that made the problems */
    bool is_first_prepared; /* no earlier batch has this preparation */
    size_t count;
    tsb_problem *problems[LARGEST_BATCH];
};

/* Start from {0}, with `settings`. It keeps one problem ahead, so it knows which is the last. */
struct batch_reader {
    const struct search_settings *settings;
    struct input *input; /* NULL once it has ended */
    tsb_item ahead;
    struct preparation *preparation;
};

/* Gives the reader its input, which it takes over, or else one problem, which must outlive it. */
MUST_CHECK bool batches_from_input(struct batch_reader *reader, struct input *input);
void batches_from_problem(struct batch_reader *reader, const tsb_problem *problem);

bool has_more_batches(const struct batch_reader *reader);

/* From 1 to `most` problems, for the caller to free. Ask only if there are more. NULL on
 * failure. */
MUST_CHECK struct problem_batch *next_batch(struct batch_reader *reader, size_t most);

/* Accepts NULL. */
void batch_free(struct problem_batch *batch);

/* Closes the input, if it is still open. Batches may outlive their reader. */
void batch_reader_close(struct batch_reader *reader);

#endif
