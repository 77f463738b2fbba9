/* Records on their way to the file. Drafts are encoded on background threads; the caller's
 * thread alone writes, in the order of submission. */
#ifndef TSB_OUTBOX_H
#define TSB_OUTBOX_H

#include "draft.h"
#include "frame.h"

#include <pthread.h>

enum { MOST_THREADS = 8 };

struct parcel;

struct outbox {
    FILE *file;
    /* Without a file, records are gathered into parts: each a type, a size and a payload. */
    tsb_part_function *deliver;
    void *context;
    struct sink part;

    tsb_status status; /* after a failure, nothing more is written */
    int error_number;
    struct stream_totals totals;
    uint32_t owner;
    struct encoder encoder; /* the caller's */
    struct sink payload;

    struct draft *spare_drafts;
    unsigned draft_count, thread_limit, thread_count;
    pthread_t threads[MOST_THREADS];

    pthread_mutex_t lock; /* of what follows, and of the parcels */
    pthread_cond_t work_waiting, work_done;
    struct parcel *first, *last;
    bool closing;
};

/* Writes the magic number, unless `file` is NULL. */
void tsb_outbox_open(struct outbox *outbox, FILE *file);

/* The caller's until it is posted. NULL on failure. */
struct draft *tsb_outbox_draft(struct outbox *outbox);
void tsb_post_draft(struct outbox *outbox, struct draft *draft);

void tsb_post_record(struct outbox *outbox, uint8_t type, const void *payload, size_t size);

/* Waits until everything posted is written. */
void tsb_outbox_drain(struct outbox *outbox);
/* The same, then flushes the file. */
void tsb_outbox_flush(struct outbox *outbox);

/* Drops whatever is not yet written. */
void tsb_outbox_close(struct outbox *outbox);

#endif
