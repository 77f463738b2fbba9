/* Numbered jobs, done on several threads, whose results come back in order as if done on one.
 * A job passes its results in pieces, and waits while too many are unread. */
#ifndef BASE_RELAY_H
#define BASE_RELAY_H

#include "base/error.h"

#include <stddef.h>

/* The first member of whatever a job passes on. */
struct piece {
    struct piece *next;
    size_t size; /* of the memory that it holds */
    void (*release)(struct piece *piece);
};

struct relay;
struct relay_job;

/* Runs on each thread, with a `worker` from 0. It takes jobs until there are none. */
typedef void relay_work(struct relay *relay, void *context, unsigned worker);

/* Starts as many of the threads as the system allows. NULL, with no failure recorded, if none. */
MUST_CHECK struct relay *relay_start(unsigned threads, relay_work *work, void *context);

/* ---- For workers ---- */

/* Ends the worker's job, if it has one. */
void relay_end_job(struct relay *relay, unsigned worker);

/* The same, and gives the next. NULL once the relay is stopping. */
struct relay_job *relay_next_job(struct relay *relay, unsigned worker, size_t *number);

/* Takes the piece over. False if the relay is stopping. */
MUST_CHECK bool relay_pass(struct relay_job *job, struct piece *piece);

/* Waits until every earlier job has been read. False if the relay is stopping. */
MUST_CHECK bool relay_await_turn(struct relay_job *job);

bool relay_has_turn(const struct relay_job *job);
bool relay_is_stopping(const struct relay_job *job);

/* ---- For the thread that started it ---- */

/* The next piece of the current job, which is the caller's. NULL at the job's end, and the next
 * job becomes current. A job that no worker takes has no pieces. */
MUST_CHECK struct piece *relay_take(struct relay *relay);

/* Waits for the workers, and drops what is unread. */
void relay_stop(struct relay *relay);

#endif
