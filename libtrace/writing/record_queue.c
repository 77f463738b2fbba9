#include "writing/record_queue.h"

#include <signal.h>
#include <stdlib.h>

/* A smaller block is encoded sooner than another thread wakes. */
enum { SMALLEST_BACKGROUND_BLOCK = 2048 };

struct queued_record {
    struct queued_record *next;
    enum { WAITING, ENCODING, READY } stage;
    uint8_t type;
    struct block_bounds bounds;
    struct block_builder *builder;
    struct bytes payload;
};

static void fail_for_memory(struct record_queue *queue)
{
    tsb_output_fail(&queue->output, TSB_ERR_MEMORY);
}

void tsb_queue_open(struct record_queue *queue)
{
    *queue = (struct record_queue){
        .thread_limit = 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_waiting = PTHREAD_COND_INITIALIZER,
        .work_done = PTHREAD_COND_INITIALIZER,
    };
}

static void *encode_blocks(void *argument)
{
    struct record_queue *queue = argument;
    struct encoder encoder = {0};
    pthread_mutex_lock(&queue->lock);
    while (!queue->closing) {
        struct queued_record *record = queue->first;
        while (record && record->stage != WAITING)
            record = record->next;
        if (!record) {
            pthread_cond_wait(&queue->work_waiting, &queue->lock);
            continue;
        }
        record->stage = ENCODING;
        pthread_mutex_unlock(&queue->lock);
        tsb_builder_encode(record->builder, &encoder, &record->payload);
        pthread_mutex_lock(&queue->lock);
        record->stage = READY;
        pthread_cond_signal(&queue->work_done);
    }
    pthread_mutex_unlock(&queue->lock);
    tsb_encoder_free(&encoder);
    return NULL;
}

/* Signals stay with the program's own threads. If none can start, the caller does the work. */
static bool has_threads(struct record_queue *queue)
{
    if (queue->thread_count < queue->thread_limit) {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        if (pthread_create(&queue->threads[queue->thread_count], NULL, encode_blocks, queue) == 0)
            queue->thread_count++;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    return queue->thread_limit > 0 && queue->thread_count > 0;
}

static void keep_builder(struct record_queue *queue, struct block_builder *builder)
{
    if (builder) {
        builder->next_spare = queue->spare_builders;
        queue->spare_builders = builder;
    }
}

static void free_record(struct record_queue *queue, struct queued_record *record)
{
    keep_builder(queue, record->builder);
    tsb_release(record->payload.bytes);
    tsb_release(record);
}

/* False if there is no record, or if it is not ready and there was to be no waiting. */
static bool write_first(struct record_queue *queue, bool wait)
{
    struct queued_record *record = queue->first;
    if (!record || !tsb_output_is_ours(&queue->output))
        return false;
    pthread_mutex_lock(&queue->lock);
    while (wait && record->stage != READY)
        pthread_cond_wait(&queue->work_done, &queue->lock);
    bool ready = record->stage == READY;
    if (ready)
        queue->first = record->next;
    pthread_mutex_unlock(&queue->lock);
    if (!ready)
        return false;
    if (record->payload.failed)
        fail_for_memory(queue);
    tsb_output_record(&queue->output,
                      &(struct outgoing_record){record->type, record->payload.bytes,
                                                record->payload.size, record->bounds});
    free_record(queue, record);
    return true;
}

static void write_ready(struct record_queue *queue)
{
    while (write_first(queue, false))
        ;
}

/* Takes over the builder and the payload. */
static void enqueue(struct record_queue *queue, struct queued_record contents)
{
    struct queued_record *record = tsb_allocate(sizeof *record);
    if (!record) {
        keep_builder(queue, contents.builder);
        tsb_release(contents.payload.bytes);
        fail_for_memory(queue);
        return;
    }
    *record = contents;
    pthread_mutex_lock(&queue->lock);
    *(queue->first ? &queue->last->next : &queue->first) = record;
    queue->last = record;
    pthread_mutex_unlock(&queue->lock);
    if (contents.builder)
        pthread_cond_signal(&queue->work_waiting);
}

void tsb_post_record(struct record_queue *queue, const struct outgoing_record *record)
{
    /* A large record waits its turn rather than being copied. */
    enum { LARGEST_QUEUED = 1 << 16 };
    while (write_first(queue, record->size > LARGEST_QUEUED))
        ;
    if (!queue->first) {
        tsb_output_record(&queue->output, record);
    } else if (queue->output.status == TSB_OK) {
        struct queued_record copy = {
            .stage = READY, .type = record->type, .bounds = record->bounds};
        tsb_put_bytes(&copy.payload, record->payload, record->size);
        enqueue(queue, copy);
    }
}

void tsb_post_block(struct record_queue *queue, struct block_builder *builder)
{
    if (builder->header.events >= SMALLEST_BACKGROUND_BLOCK && tsb_output_is_ours(&queue->output) &&
        has_threads(queue)) {
        enqueue(queue, (struct queued_record){.stage = WAITING,
                                              .type = RECORD_EVENTS,
                                              .bounds = builder->bounds,
                                              .builder = builder});
        write_ready(queue);
        return;
    }
    struct bytes *payload = &queue->payload;
    payload->size = 0;
    tsb_builder_encode(builder, &queue->encoder, payload);
    keep_builder(queue, builder);
    if (payload->failed)
        fail_for_memory(queue);
    else
        tsb_post_record(queue, &(struct outgoing_record){RECORD_EVENTS, payload->bytes,
                                                         payload->size, builder->bounds});
}

struct block_builder *tsb_queue_builder(struct record_queue *queue)
{
    /* One for each thread, one waiting for it and one to fill: memory stays bounded. */
    while (!queue->spare_builders && queue->builder_count >= queue->thread_count + 2)
        if (!write_first(queue, true))
            return NULL;
    struct block_builder *builder = queue->spare_builders;
    if (builder)
        queue->spare_builders = builder->next_spare;
    else if ((builder = tsb_allocate(sizeof *builder)))
        queue->builder_count++;
    else
        fail_for_memory(queue);
    return builder;
}

void tsb_queue_drain(struct record_queue *queue)
{
    while (write_first(queue, true))
        ;
}

void tsb_queue_flush(struct record_queue *queue)
{
    tsb_queue_drain(queue);
    tsb_output_flush(&queue->output);
}

void tsb_queue_close(struct record_queue *queue)
{
    bool has_lost_threads = queue->thread_count && !tsb_output_is_ours(&queue->output);
    tsb_output_free(&queue->output);
    tsb_encoder_free(&queue->encoder);
    tsb_release(queue->payload.bytes);
    /* Threads do not survive fork, and may have left the lock and the records in any state. */
    if (has_lost_threads)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->work_waiting);
    pthread_mutex_unlock(&queue->lock);
    for (unsigned i = 0; i < queue->thread_count; i++)
        pthread_join(queue->threads[i], NULL);

    for (struct queued_record *record; (record = queue->first);) {
        queue->first = record->next;
        free_record(queue, record);
    }
    for (struct block_builder *builder; (builder = queue->spare_builders);) {
        queue->spare_builders = builder->next_spare;
        tsb_builder_free(builder);
    }
    pthread_cond_destroy(&queue->work_done);
    pthread_cond_destroy(&queue->work_waiting);
    pthread_mutex_destroy(&queue->lock);
}
