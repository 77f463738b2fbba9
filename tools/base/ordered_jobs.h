/* Runs numbered jobs on worker threads, and gives their results back in the order of the jobs.
 *
 *     jobs = jobs_start(threads, do_job, context);
 *     jobs_add(jobs, count);                      do_job is called for numbers 0 to count - 1
 *     while (jobs_pending(jobs) > 0)
 *         while ((result = jobs_take(jobs)))      the results of the oldest job, as they come
 *             use(result);
 *     jobs_stop(jobs);
 *
 * A job finds its input by its number, for instance in a ring of buffers that the owner fills
 * before each jobs_add. If it leaves its output there too, it need pass no results: jobs_take
 * then just waits for it. Memory is bounded, since a job waits while too much is unread. */
#ifndef BASE_ORDERED_JOBS_H
#define BASE_ORDERED_JOBS_H

#include "base/error.h"

#include <stddef.h>

struct ordered_jobs;

struct job {
    struct ordered_jobs *jobs;
    size_t number;   /* from 0, in the order that jobs were added */
    unsigned worker; /* below the number of threads: an index for each thread's own state */
};

/* The first member of whatever a job passes to the owner. */
struct job_result {
    struct job_result *next;
    size_t size;                                /* of the memory that it holds */
    void (*release)(struct job_result *result); /* called if it is never taken */
};

/* Jobs begin in order, so with one thread they also run one after another. */
typedef void job_function(const struct job *job, void *context);

/* ---- For the owner: the thread that calls jobs_start ---- */

/* Starts as many of the threads as the system allows. If it allows none, returns NULL and records
 * no failure: the caller should do the work itself. */
MUST_CHECK struct ordered_jobs *jobs_start(unsigned threads, job_function *function, void *context);

/* Makes `count` more jobs ready to run, and never waits. A job may call it too. */
void jobs_add(struct ordered_jobs *jobs, size_t count);

/* The jobs that have been added, and whose end jobs_take has not yet returned. */
size_t jobs_pending(struct ordered_jobs *jobs);

/* Waits for the next result of the oldest pending job, and gives it to the caller. Returns NULL
 * once at the end of each job, and at once if none is pending. */
struct job_result *jobs_take(struct ordered_jobs *jobs);

/* Cancels the jobs that remain, waits for those that are running, releases the results that were
 * not taken, and frees the queue. Accepts NULL. */
void jobs_stop(struct ordered_jobs *jobs);

/* ---- For a running job ---- */

/* Hands over a result, then waits while too much is unread. False if the job is cancelled. */
MUST_CHECK bool job_pass(const struct job *job, struct job_result *result);

/* Whether it is the oldest pending job, which the owner is waiting for. */
bool job_is_oldest(const struct job *job);

/* Waits until it is. False if the job is cancelled. */
MUST_CHECK bool job_await_turn(const struct job *job);

/* Takes no lock, so a long job can ask often. */
bool job_is_cancelled(const struct job *job);

#endif
