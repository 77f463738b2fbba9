/* Answers each question on a thread of its own, so that a slow one holds up no other.
 *
 * The page repeats a question until it gets the answer, and meanwhile gets its progress. A task
 * that is no longer asked about is abandoned, which is all the cancelling that there is. */
#ifndef EXPLORE_TASKS_H
#define EXPLORE_TASKS_H

#include "explore/answers.h"

struct tasks;

/* NULL when out of memory. */
MUST_CHECK struct tasks *tasks_new(struct explorer *explorer);

/* Abandons every task, and waits for them. Nobody may still be in tasks_ask. Accepts NULL. */
void tasks_free(struct tasks *tasks);

struct reply {
    enum { REPLY_ANSWER, REPLY_PROGRESS, REPLY_ERROR } kind;
    struct buffer text; /* JSON; the caller's to free */
};

/* Starts on the question unless that has been done, and waits a moment for its answer. A new task
 * takes over the question's texts. Any thread. */
struct reply tasks_ask(struct tasks *tasks, const struct question_kind *kind,
                       struct question *question);

/* Starts on a question that the page will make once a browser has opened it. */
void tasks_anticipate(struct tasks *tasks, const struct question_kind *kind,
                      struct question *question);

/* Abandons, and later frees, the tasks that nobody asks about. Call it every so often. */
void tasks_expire(struct tasks *tasks);

#endif
