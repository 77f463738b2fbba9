#include "base/ordered_jobs.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    WINDOW = 1024,           /* the most jobs that have begun and are still pending */
    UNREAD_BYTES = 16 << 20, /* that all their results may hold */
    OLDEST_BYTES = 1 << 20,  /* that the oldest job may hold besides, so that it always moves on */
};

/* The unread results of one job. */
struct result_list {
    struct job_result *first, *last;
    size_t bytes;
    bool ended;
};

struct ordered_jobs {
    job_function *function;
    void *context;
    struct failure *failure; /* the owner's record */
    atomic_bool cancelled;
    unsigned thread_count;

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t can_take, can_begin, can_continue;
    size_t oldest, begun, added; /* job numbers, each at most the next */
    size_t bytes;
    unsigned workers_numbered;
    struct result_list lists[WINDOW]; /* by job number, as a ring */
    pthread_t threads[];
};

static void *run_worker(void *argument)
{
    struct ordered_jobs *jobs = argument;
    use_failure_record(jobs->failure);
    pthread_mutex_lock(&jobs->lock);
    struct job job = {jobs, .worker = jobs->workers_numbered++};
    while (!jobs->cancelled) {
        if (jobs->begun == jobs->added || jobs->begun == jobs->oldest + WINDOW) {
            pthread_cond_wait(&jobs->can_begin, &jobs->lock);
            continue;
        }
        job.number = jobs->begun++;
        pthread_mutex_unlock(&jobs->lock);
        jobs->function(&job, jobs->context);
        pthread_mutex_lock(&jobs->lock);
        jobs->lists[job.number % WINDOW].ended = true;
        if (job.number == jobs->oldest)
            pthread_cond_signal(&jobs->can_take);
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

struct ordered_jobs *jobs_start(unsigned threads, job_function *function, void *context)
{
    struct ordered_jobs *jobs = calloc(1, sizeof *jobs + threads * sizeof *jobs->threads);
    if (!jobs)
        return NULL;
    jobs->function = function;
    jobs->context = context;
    jobs->failure = failure_record();
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->can_take, NULL);
    pthread_cond_init(&jobs->can_begin, NULL);
    pthread_cond_init(&jobs->can_continue, NULL);
    while (jobs->thread_count < threads &&
           pthread_create(&jobs->threads[jobs->thread_count], NULL, run_worker, jobs) == 0)
        jobs->thread_count++;
    if (jobs->thread_count > 0)
        return jobs;
    jobs_stop(jobs);
    return NULL;
}

void jobs_add(struct ordered_jobs *jobs, size_t count)
{
    pthread_mutex_lock(&jobs->lock);
    jobs->added += count;
    (count == 1 ? pthread_cond_signal : pthread_cond_broadcast)(&jobs->can_begin);
    pthread_mutex_unlock(&jobs->lock);
}

size_t jobs_pending(struct ordered_jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    size_t pending = jobs->added - jobs->oldest;
    pthread_mutex_unlock(&jobs->lock);
    return pending;
}

struct job_result *jobs_take(struct ordered_jobs *jobs)
{
    pthread_mutex_lock(&jobs->lock);
    struct result_list *list = &jobs->lists[jobs->oldest % WINDOW];
    while (jobs->oldest < jobs->added && !list->first && !list->ended)
        pthread_cond_wait(&jobs->can_take, &jobs->lock);
    struct job_result *result = list->first;
    if (result) {
        list->first = result->next;
        list->bytes -= result->size;
        jobs->bytes -= result->size;
    } else if (list->ended) {
        list->ended = false;
        if (jobs->begun == jobs->oldest++ + WINDOW)
            pthread_cond_broadcast(&jobs->can_begin);
    }
    pthread_cond_broadcast(&jobs->can_continue);
    pthread_mutex_unlock(&jobs->lock);
    return result;
}

void jobs_stop(struct ordered_jobs *jobs)
{
    if (!jobs)
        return;
    pthread_mutex_lock(&jobs->lock);
    jobs->cancelled = true;
    pthread_cond_broadcast(&jobs->can_begin);
    pthread_cond_broadcast(&jobs->can_continue);
    pthread_mutex_unlock(&jobs->lock);
    for (unsigned i = 0; i < jobs->thread_count; i++)
        pthread_join(jobs->threads[i], NULL);

    for (struct result_list *list = jobs->lists; list < jobs->lists + WINDOW; list++)
        for (struct job_result *result; (result = list->first);) {
            list->first = result->next;
            result->release(result);
        }
    pthread_cond_destroy(&jobs->can_continue);
    pthread_cond_destroy(&jobs->can_begin);
    pthread_cond_destroy(&jobs->can_take);
    pthread_mutex_destroy(&jobs->lock);
    free(jobs);
}

bool job_pass(const struct job *job, struct job_result *result)
{
    struct ordered_jobs *jobs = job->jobs;
    struct result_list *list = &jobs->lists[job->number % WINDOW];
    result->next = NULL;
    pthread_mutex_lock(&jobs->lock);
    *(list->first ? &list->last->next : &list->first) = result;
    list->last = result;
    list->bytes += result->size;
    jobs->bytes += result->size;
    if (job->number == jobs->oldest)
        pthread_cond_signal(&jobs->can_take);
    while (!jobs->cancelled && jobs->bytes > UNREAD_BYTES &&
           (job->number != jobs->oldest || list->bytes > OLDEST_BYTES))
        pthread_cond_wait(&jobs->can_continue, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
    return !jobs->cancelled;
}

bool job_is_oldest(const struct job *job)
{
    pthread_mutex_lock(&job->jobs->lock);
    bool oldest = job->number == job->jobs->oldest;
    pthread_mutex_unlock(&job->jobs->lock);
    return oldest;
}

bool job_await_turn(const struct job *job)
{
    struct ordered_jobs *jobs = job->jobs;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->cancelled && job->number != jobs->oldest)
        pthread_cond_wait(&jobs->can_continue, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
    return !jobs->cancelled;
}

bool job_is_cancelled(const struct job *job)
{
    return job->jobs->cancelled;
}
