#include "base/relay.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    WINDOW = 1024,           /* jobs begun but not yet read */
    UNREAD_BYTES = 16 << 20, /* that later jobs may hold */
    CURRENT_BYTES = 1 << 20, /* that the current job may hold besides */
};

struct relay_job {
    struct relay *relay;
    struct piece *first, *last;
    size_t bytes;
    bool ended;
};

struct worker {
    struct relay *relay;
    struct relay_job *job;
    pthread_t thread;
};

struct relay {
    relay_work *work;
    void *context;
    atomic_bool stopping;
    unsigned started;

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t can_read, can_work;
    size_t current, next, bytes;
    unsigned running;
    struct relay_job jobs[WINDOW];
    struct worker workers[];
};

static bool is_current(const struct relay_job *job)
{
    return job == &job->relay->jobs[job->relay->current % WINDOW];
}

static void end_job(struct worker *worker)
{
    if (!worker->job)
        return;
    worker->job->ended = true;
    if (is_current(worker->job))
        pthread_cond_signal(&worker->relay->can_read);
    worker->job = NULL;
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct relay *relay = worker->relay;
    relay->work(relay, relay->context, (unsigned)(worker - relay->workers));
    pthread_mutex_lock(&relay->lock);
    end_job(worker);
    relay->running--;
    pthread_cond_signal(&relay->can_read);
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

struct relay *relay_start(unsigned threads, relay_work *work, void *context)
{
    struct relay *relay = calloc(1, sizeof *relay + threads * sizeof *relay->workers);
    if (!relay)
        return NULL;
    relay->work = work;
    relay->context = context;
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->can_read, NULL);
    pthread_cond_init(&relay->can_work, NULL);

    pthread_mutex_lock(&relay->lock);
    for (; relay->started < threads; relay->started++) {
        struct worker *worker = &relay->workers[relay->started];
        worker->relay = relay;
        if (pthread_create(&worker->thread, NULL, run_worker, worker) != 0)
            break;
    }
    relay->running = relay->started;
    pthread_mutex_unlock(&relay->lock);
    if (relay->started)
        return relay;
    relay_stop(relay);
    return NULL;
}

bool relay_has_turn(const struct relay_job *job)
{
    pthread_mutex_lock(&job->relay->lock);
    bool current = is_current(job);
    pthread_mutex_unlock(&job->relay->lock);
    return current;
}

bool relay_is_stopping(const struct relay_job *job)
{
    return job->relay->stopping;
}

void relay_end_job(struct relay *relay, unsigned worker)
{
    pthread_mutex_lock(&relay->lock);
    end_job(&relay->workers[worker]);
    pthread_mutex_unlock(&relay->lock);
}

struct relay_job *relay_next_job(struct relay *relay, unsigned worker, size_t *number)
{
    struct worker *self = &relay->workers[worker];
    pthread_mutex_lock(&relay->lock);
    end_job(self);
    while (!relay->stopping && relay->next >= relay->current + WINDOW)
        pthread_cond_wait(&relay->can_work, &relay->lock);
    if (!relay->stopping) {
        *number = relay->next++;
        self->job = &relay->jobs[*number % WINDOW];
        *self->job = (struct relay_job){.relay = relay};
    }
    pthread_mutex_unlock(&relay->lock);
    return self->job;
}

bool relay_pass(struct relay_job *job, struct piece *piece)
{
    struct relay *relay = job->relay;
    piece->next = NULL;
    pthread_mutex_lock(&relay->lock);
    *(job->first ? &job->last->next : &job->first) = piece;
    job->last = piece;
    job->bytes += piece->size;
    relay->bytes += piece->size;
    if (is_current(job))
        pthread_cond_signal(&relay->can_read);
    while (!relay->stopping && relay->bytes > UNREAD_BYTES &&
           (!is_current(job) || job->bytes > CURRENT_BYTES))
        pthread_cond_wait(&relay->can_work, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
    return !relay->stopping;
}

bool relay_await_turn(struct relay_job *job)
{
    struct relay *relay = job->relay;
    pthread_mutex_lock(&relay->lock);
    while (!relay->stopping && !is_current(job))
        pthread_cond_wait(&relay->can_work, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
    return !relay->stopping;
}

struct piece *relay_take(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    struct relay_job *job = &relay->jobs[relay->current % WINDOW];
    while (relay->current < relay->next ? !job->first && !job->ended : relay->running > 0)
        pthread_cond_wait(&relay->can_read, &relay->lock);
    struct piece *piece = job->first;
    if (piece) {
        job->first = piece->next;
        job->bytes -= piece->size;
        relay->bytes -= piece->size;
    } else {
        relay->current++;
    }
    pthread_cond_broadcast(&relay->can_work);
    pthread_mutex_unlock(&relay->lock);
    return piece;
}

void relay_stop(struct relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->stopping = true;
    pthread_cond_broadcast(&relay->can_work);
    pthread_mutex_unlock(&relay->lock);
    for (unsigned i = 0; i < relay->started; i++)
        pthread_join(relay->workers[i].thread, NULL);

    for (size_t i = 0; i < WINDOW; i++)
        for (struct piece *piece; (piece = relay->jobs[i].first);) {
            relay->jobs[i].first = piece->next;
            piece->release(piece);
        }
    pthread_cond_destroy(&relay->can_work);
    pthread_cond_destroy(&relay->can_read);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}
