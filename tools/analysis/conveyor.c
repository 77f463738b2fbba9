#include "analysis/conveyor.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LOAD_BYTES = 512 << 10, LOADS = 8 };

struct conveyor {
    _Alignas(max_align_t) char loads[LOADS][LOAD_BYTES];
    size_t filled; /* of load number `sent` */
    unload_function *unload;
    void *context;
    bool threaded, started;
    pthread_t thread;

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t changed;
    uint64_t sent, unloaded;
    bool failed, stopping;
};

struct conveyor *conveyor_new(unload_function *unload, void *context, bool threaded)
{
    struct conveyor *conveyor = allocate(1, sizeof *conveyor);
    if (!conveyor)
        return NULL;
    conveyor->unload = unload;
    conveyor->context = context;
    conveyor->threaded = threaded;
    pthread_mutex_init(&conveyor->lock, NULL);
    pthread_cond_init(&conveyor->changed, NULL);
    return conveyor;
}

static void *keep_unloading(void *argument)
{
    struct conveyor *conveyor = argument;
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->stopping && !conveyor->failed) {
        if (conveyor->unloaded == conveyor->sent) {
            pthread_cond_wait(&conveyor->changed, &conveyor->lock);
            continue;
        }
        const char *load = conveyor->loads[conveyor->unloaded % LOADS];
        pthread_mutex_unlock(&conveyor->lock);
        bool done = conveyor->unload(conveyor->context, load, LOAD_BYTES);
        pthread_mutex_lock(&conveyor->lock);
        conveyor->failed = !done;
        conveyor->unloaded++;
        pthread_cond_signal(&conveyor->changed);
    }
    pthread_mutex_unlock(&conveyor->lock);
    return NULL;
}

/* Sends that many loads, then waits until at most `most_waiting` are left. */
static bool hand_over(struct conveyor *conveyor, unsigned loads, unsigned most_waiting)
{
    pthread_mutex_lock(&conveyor->lock);
    conveyor->sent += loads;
    pthread_cond_signal(&conveyor->changed);
    while (!conveyor->failed && conveyor->sent - conveyor->unloaded > most_waiting)
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
    bool done = !conveyor->failed;
    pthread_mutex_unlock(&conveyor->lock);
    return done;
}

static bool send_load(struct conveyor *conveyor)
{
    conveyor->filled = 0;
    if (!conveyor->started)
        conveyor->threaded = conveyor->started =
            pthread_create(&conveyor->thread, NULL, keep_unloading, conveyor) == 0;
    return conveyor->started ? hand_over(conveyor, 1, LOADS - 1)
                             : conveyor->unload(conveyor->context, conveyor->loads[0], LOAD_BYTES);
}

bool conveyor_put(struct conveyor *conveyor, const void *bytes, size_t size)
{
    const char *next = bytes;
    while (conveyor->threaded && size > 0) {
        size_t room = LOAD_BYTES - conveyor->filled, taken = size < room ? size : room;
        memcpy(conveyor->loads[conveyor->sent % LOADS] + conveyor->filled, next, taken);
        conveyor->filled += taken;
        next += taken;
        size -= taken;
        if (taken == room && !send_load(conveyor))
            return false;
    }
    return size == 0 || conveyor->unload(conveyor->context, next, size);
}

bool conveyor_drain(struct conveyor *conveyor)
{
    size_t size = conveyor->filled;
    conveyor->filled = 0;
    return (!conveyor->started || hand_over(conveyor, 0, 0)) &&
           conveyor->unload(conveyor->context, conveyor->loads[conveyor->sent % LOADS], size);
}

void conveyor_free(struct conveyor *conveyor)
{
    if (!conveyor)
        return;
    pthread_mutex_lock(&conveyor->lock);
    conveyor->stopping = true;
    pthread_cond_signal(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
    if (conveyor->started)
        pthread_join(conveyor->thread, NULL);
    pthread_cond_destroy(&conveyor->changed);
    pthread_mutex_destroy(&conveyor->lock);
    free(conveyor);
}
