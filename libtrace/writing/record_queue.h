/* Records on their way out. Blocks are encoded on background threads; the caller's thread alone
 * passes records to the stream, in the order in which they were posted. */
#ifndef TSB_WRITING_RECORD_QUEUE_H
#define TSB_WRITING_RECORD_QUEUE_H

#include "codec/block_builder.h"
#include "writing/stream_output.h"

#include <pthread.h>

enum { MOST_THREADS = 8 };

struct queued_record;

struct record_queue {
    struct stream_output output; /* its status is the queue's */
    struct encoder encoder;      /* the caller's */
    struct bytes payload;

    struct block_builder *spare_builders;
    unsigned builder_count, thread_limit, thread_count;
    pthread_t threads[MOST_THREADS];

    pthread_mutex_t lock; /* of what follows, and of the records */
    pthread_cond_t work_waiting, work_done;
    struct queued_record *first, *last;
    bool closing;
};

/* Then set where the output goes. */
void tsb_queue_open(struct record_queue *queue);

/* The caller's until it is posted. NULL on failure. */
struct block_builder *tsb_queue_builder(struct record_queue *queue);
void tsb_post_block(struct record_queue *queue, struct block_builder *builder);

void tsb_post_record(struct record_queue *queue, const struct outgoing_record *record);

/* Waits until everything posted is written. */
void tsb_queue_drain(struct record_queue *queue);
/* The same, then flushes the output. */
void tsb_queue_flush(struct record_queue *queue);

/* Drops whatever is not yet written. */
void tsb_queue_close(struct record_queue *queue);

#endif
