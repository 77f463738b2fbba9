/* What the page asks, and the progress of the work on it. protocol.md lists the questions. */
#ifndef EXPLORE_QUESTION_H
#define EXPLORE_QUESTION_H

#include "base/buffer.h"

#include <stdint.h>
#include <time.h>

enum {
    MOST_BINS = 4096,
    MOST_LISTED_RUNS = 10000,
    MOST_PLAYED = 200000,
    FEWEST_PIXELS = 16,
    MOST_PIXELS = 1024
};

enum direction { EXACTLY, FORWARD, BACKWARD };

/* Start from NEW_QUESTION. A kind of question ignores the parameters that it has no use for. */
struct question {
    uint64_t run, other; /* positions in the catalogue */
    uint64_t from, to, least, spanning;
    uint64_t first, last; /* a range of visit numbers */
    uint64_t visit, bins, count;
    uint64_t played; /* visits, at most */
    uint64_t pixels; /* along the side of a map, at most */
    enum direction direction;
    char *column, *where; /* or NULL */
};

#define NEW_QUESTION                           \
    ((struct question){.to = UINT64_MAX,       \
                       .least = 1,             \
                       .last = UINT64_MAX - 1, \
                       .visit = UINT64_MAX,    \
                       .bins = 1000,           \
                       .count = 1000,          \
                       .played = MOST_PLAYED,  \
                       .pixels = MOST_PIXELS})

/* Sets a parameter from its text. Fails for an unknown name, or a value out of its range. */
MUST_CHECK bool question_set(struct question *question, const char *name, const char *value);

bool same_question(const struct question *a, const struct question *b);

/* Frees the texts that question_set copied. */
void question_free(struct question *question);

/* Shared by the thread that answers a question and those that wait for it. Start from {0}. */
struct work {
    bool is_served;               /* otherwise its progress goes to the terminal */
    _Atomic bool is_abandoned;    /* nobody wants the answer any more */
    const char *_Atomic doing;    /* a constant text, or NULL */
    _Atomic uint64_t done, total; /* a total of 0 is unknown */
};

/* Notes the progress. Fails if the work has been abandoned. */
MUST_CHECK bool work_goes_on(struct work *work, const char *doing, uint64_t done, uint64_t total);

/* A deadline for pthread_cond_timedwait. */
struct timespec time_after(long milliseconds);

#endif
