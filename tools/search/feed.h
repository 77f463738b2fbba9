/* The problems to solve, handed out in batches that share a preparation. */
#ifndef SEARCH_FEED_H
#define SEARCH_FEED_H

#include "cli/input.h"
#include "search/preparation.h"

enum { LARGEST_BATCH = 256 };

struct batch {
    struct preparation *preparation;
    char *commands; /* that made the problems */
    size_t count;
    tsb_problem *problems[LARGEST_BATCH];
};

/* Start from {0}, with `settings`. It keeps one problem ahead, so it knows which is the last. */
struct feed {
    const struct search_settings *settings;
    struct input *input; /* NULL once it has ended */
    tsb_item ahead;
    struct preparation *preparation;
};

/* Gives the feed its input, which it takes over, or else one problem, which must outlive it. */
MUST_CHECK bool feed_from_input(struct feed *feed, struct input *input);
void feed_from_problem(struct feed *feed, const tsb_problem *problem);

bool feed_has_more(const struct feed *feed);

/* From 1 to `most` problems, if there are more. NULL on failure. */
MUST_CHECK struct batch *feed_next(struct feed *feed, size_t most);

void batch_free(struct batch *batch);
void feed_close(struct feed *feed);

#endif
