#include "writing/record_queue.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

/* A smaller block is encoded sooner than another thread wakes. */
enum { SMALLEST_BACKGROUND_BLOCK = 2048 };

struct queued_record {
    struct queued_record *next;
    enum { WAITING, ENCODING, READY } stage;
    uint8_t type;
    struct block_builder *builder;
    struct bytes payload;
};

static void fail(struct record_queue *queue, tsb_status status)
{
    if (queue->status == TSB_OK) {
        queue->status = status;
        queue->error_number = errno;
    }
}

static void write_bytes(struct record_queue *queue, const void *bytes, size_t size)
{
    if (queue->status == TSB_OK && size && fwrite(bytes, 1, size, queue->file) != size)
        fail(queue, TSB_ERR_IO);
}

static void deliver_part(struct record_queue *queue)
{
    struct bytes *part = &queue->part;
    if (part->failed)
        fail(queue, TSB_ERR_MEMORY);
    if (queue->status == TSB_OK && part->size &&
        !queue->deliver(queue->context, part->bytes, part->size))
        fail(queue, TSB_ERR_IO);
    part->size = 0;
}

static void add_to_part(struct record_queue *queue, uint8_t type, const void *payload, size_t size)
{
    enum { PART_BYTES = 128 << 10 };
    tsb_put_uint(&queue->part, type);
    tsb_put_uint(&queue->part, size);
    tsb_put_bytes(&queue->part, payload, size);
    if (queue->part.size >= PART_BYTES || queue->part.failed)
        deliver_part(queue);
}

static void write_record(struct record_queue *queue, uint8_t type, const void *payload, size_t size)
{
    if (queue->status != TSB_OK)
        return;
    if (!queue->file) {
        add_to_part(queue, type, payload, size);
        return;
    }
    uint32_t sequence = (uint32_t)queue->totals.records;
    if (type == RECORD_RUN || type == RECORD_TABLE)
        queue->owner = sequence;
    struct frame frame = {type, sequence, queue->owner, (uint32_t)size,
                          tsb_crc32(0, payload, size)};
    uint8_t bytes[FRAME_SIZE];
    tsb_store_frame(bytes, &frame);
    tsb_count_frame(&queue->totals, bytes);
    write_bytes(queue, bytes, sizeof bytes);
    write_bytes(queue, payload, size);
}

void tsb_queue_open(struct record_queue *queue, FILE *file)
{
    *queue = (struct record_queue){
        .file = file,
        .thread_limit = 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_waiting = PTHREAD_COND_INITIALIZER,
        .work_done = PTHREAD_COND_INITIALIZER,
    };
    if (file)
        write_bytes(queue, STREAM_MAGIC, MAGIC_SIZE);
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
    free(record->payload.bytes);
    free(record);
}

/* False if there is no record, or if it is not ready and there was to be no waiting. */
static bool write_first(struct record_queue *queue, bool wait)
{
    struct queued_record *record = queue->first;
    if (!record)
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
        fail(queue, TSB_ERR_MEMORY);
    write_record(queue, record->type, record->payload.bytes, record->payload.size);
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
    struct queued_record *record = malloc(sizeof *record);
    if (!record) {
        keep_builder(queue, contents.builder);
        free(contents.payload.bytes);
        fail(queue, TSB_ERR_MEMORY);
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

void tsb_post_record(struct record_queue *queue, uint8_t type, const void *payload, size_t size)
{
    /* A large record waits its turn rather than being copied. */
    enum { LARGEST_QUEUED = 1 << 16 };
    while (write_first(queue, size > LARGEST_QUEUED))
        ;
    if (!queue->first) {
        write_record(queue, type, payload, size);
        return;
    }
    struct queued_record record = {.stage = READY, .type = type};
    tsb_put_bytes(&record.payload, payload, size);
    enqueue(queue, record);
}

void tsb_post_block(struct record_queue *queue, struct block_builder *builder)
{
    if (builder->header.events >= SMALLEST_BACKGROUND_BLOCK && has_threads(queue)) {
        enqueue(queue, (struct queued_record){
                           .stage = WAITING, .type = RECORD_EVENTS, .builder = builder});
        write_ready(queue);
        return;
    }
    queue->payload.size = 0;
    tsb_builder_encode(builder, &queue->encoder, &queue->payload);
    keep_builder(queue, builder);
    if (queue->payload.failed)
        fail(queue, TSB_ERR_MEMORY);
    else
        tsb_post_record(queue, RECORD_EVENTS, queue->payload.bytes, queue->payload.size);
}

struct block_builder *tsb_queue_builder(struct record_queue *queue)
{
    /* One for each thread, one waiting for it and one to fill: memory stays bounded. */
    while (!queue->spare_builders && queue->builder_count >= queue->thread_count + 2)
        write_first(queue, true);
    struct block_builder *builder = queue->spare_builders;
    if (builder)
        queue->spare_builders = builder->next_spare;
    else if ((builder = calloc(1, sizeof *builder)))
        queue->builder_count++;
    else
        fail(queue, TSB_ERR_MEMORY);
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
    if (!queue->file)
        deliver_part(queue);
    else if (queue->status == TSB_OK && fflush(queue->file) != 0)
        fail(queue, TSB_ERR_IO);
}

void tsb_queue_close(struct record_queue *queue)
{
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
    tsb_encoder_free(&queue->encoder);
    free(queue->payload.bytes);
    free(queue->part.bytes);
    pthread_cond_destroy(&queue->work_done);
    pthread_cond_destroy(&queue->work_waiting);
    pthread_mutex_destroy(&queue->lock);
}
