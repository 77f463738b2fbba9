/* Records on their way to the file. Drafts are encoded on background threads; the caller's
 * thread alone writes, in the order of submission. */
#ifndef TSB_WRITING_RECORD_QUEUE_H
#define TSB_WRITING_RECORD_QUEUE_H

#include "codec/block_builder.h"
#include "container/frame.h"

#include <pthread.h>

enum { MOST_THREADS = 8 };

struct queued_record;

struct record_queue {
    FILE *file;
    /* Without a file, records are gathered into parts: each a type, a size and a payload. */
    tsb_part_function *deliver;
    void *context;
    struct bytes part;

    tsb_status status; /* after a failure, nothing more is written */
    int error_number;
    struct stream_totals totals;
    uint32_t owner;
    struct encoder encoder; /* the caller's */
    struct bytes payload;

    struct block_builder *spare_builders;
    unsigned builder_count, thread_limit, thread_count;
    pthread_t threads[MOST_THREADS];

    pthread_mutex_t lock; /* of what follows, and of the records */
    pthread_cond_t work_waiting, work_done;
    struct queued_record *first, *last;
    bool closing;
};

/* Writes the magic number, unless `file` is NULL. */
void tsb_queue_open(struct record_queue *queue, FILE *file);

/* The caller's until it is posted. NULL on failure. */
struct block_builder *tsb_queue_builder(struct record_queue *queue);
void tsb_post_block(struct record_queue *queue, struct block_builder *builder);

void tsb_post_record(struct record_queue *queue, uint8_t type, const void *payload, size_t size);

/* Waits until everything posted is written. */
void tsb_queue_drain(struct record_queue *queue);
/* The same, then flushes the file. */
void tsb_queue_flush(struct record_queue *queue);

/* Drops whatever is not yet written. */
void tsb_queue_close(struct record_queue *queue);

#endif
