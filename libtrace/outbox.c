#include "outbox.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

/* A smaller block is encoded sooner than another thread wakes. */
enum { SMALLEST_BACKGROUND_BLOCK = 2048 };

struct parcel {
    struct parcel *next;
    enum { WAITING, ENCODING, READY } stage;
    uint8_t type;
    struct draft *draft;
    struct sink payload;
};

static void fail(struct outbox *outbox, tsb_status status)
{
    if (outbox->status == TSB_OK) {
        outbox->status = status;
        outbox->error_number = errno;
    }
}

static void write_bytes(struct outbox *outbox, const void *bytes, size_t size)
{
    if (outbox->status == TSB_OK && size && fwrite(bytes, 1, size, outbox->file) != size)
        fail(outbox, TSB_ERR_IO);
}

static void deliver_part(struct outbox *outbox)
{
    struct sink *part = &outbox->part;
    if (part->failed)
        fail(outbox, TSB_ERR_MEMORY);
    if (outbox->status == TSB_OK && part->size &&
        !outbox->deliver(outbox->context, part->bytes, part->size))
        fail(outbox, TSB_ERR_IO);
    part->size = 0;
}

static void add_to_part(struct outbox *outbox, uint8_t type, const void *payload, size_t size)
{
    enum { PART_BYTES = 128 << 10 };
    tsb_put_uint(&outbox->part, type);
    tsb_put_uint(&outbox->part, size);
    tsb_put_bytes(&outbox->part, payload, size);
    if (outbox->part.size >= PART_BYTES || outbox->part.failed)
        deliver_part(outbox);
}

static void write_record(struct outbox *outbox, uint8_t type, const void *payload, size_t size)
{
    if (outbox->status != TSB_OK)
        return;
    if (!outbox->file) {
        add_to_part(outbox, type, payload, size);
        return;
    }
    uint32_t sequence = (uint32_t)outbox->totals.records;
    if (type == RECORD_RUN || type == RECORD_TABLE)
        outbox->owner = sequence;
    struct frame frame = {type, sequence, outbox->owner, (uint32_t)size,
                          tsb_crc32(0, payload, size)};
    uint8_t bytes[FRAME_SIZE];
    tsb_store_frame(bytes, &frame);
    tsb_count_frame(&outbox->totals, bytes);
    write_bytes(outbox, bytes, sizeof bytes);
    write_bytes(outbox, payload, size);
}

void tsb_outbox_open(struct outbox *outbox, FILE *file)
{
    *outbox = (struct outbox){
        .file = file,
        .thread_limit = 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_waiting = PTHREAD_COND_INITIALIZER,
        .work_done = PTHREAD_COND_INITIALIZER,
    };
    if (file)
        write_bytes(outbox, STREAM_MAGIC, MAGIC_SIZE);
}

static void *encode_parcels(void *argument)
{
    struct outbox *outbox = argument;
    struct encoder encoder = {0};
    pthread_mutex_lock(&outbox->lock);
    while (!outbox->closing) {
        struct parcel *parcel = outbox->first;
        while (parcel && parcel->stage != WAITING)
            parcel = parcel->next;
        if (!parcel) {
            pthread_cond_wait(&outbox->work_waiting, &outbox->lock);
            continue;
        }
        parcel->stage = ENCODING;
        pthread_mutex_unlock(&outbox->lock);
        tsb_draft_encode(parcel->draft, &encoder, &parcel->payload);
        pthread_mutex_lock(&outbox->lock);
        parcel->stage = READY;
        pthread_cond_signal(&outbox->work_done);
    }
    pthread_mutex_unlock(&outbox->lock);
    tsb_encoder_free(&encoder);
    return NULL;
}

/* Signals stay with the program's own threads. If none can start, the caller does the work. */
static bool has_threads(struct outbox *outbox)
{
    if (outbox->thread_count < outbox->thread_limit) {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        if (pthread_create(&outbox->threads[outbox->thread_count], NULL, encode_parcels, outbox) ==
            0)
            outbox->thread_count++;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    return outbox->thread_limit > 0 && outbox->thread_count > 0;
}

static void keep_draft(struct outbox *outbox, struct draft *draft)
{
    if (draft) {
        draft->next_spare = outbox->spare_drafts;
        outbox->spare_drafts = draft;
    }
}

static void free_parcel(struct outbox *outbox, struct parcel *parcel)
{
    keep_draft(outbox, parcel->draft);
    free(parcel->payload.bytes);
    free(parcel);
}

/* False if there is no parcel, or if it is not ready and there was to be no waiting. */
static bool write_first(struct outbox *outbox, bool wait)
{
    struct parcel *parcel = outbox->first;
    if (!parcel)
        return false;
    pthread_mutex_lock(&outbox->lock);
    while (wait && parcel->stage != READY)
        pthread_cond_wait(&outbox->work_done, &outbox->lock);
    bool ready = parcel->stage == READY;
    if (ready)
        outbox->first = parcel->next;
    pthread_mutex_unlock(&outbox->lock);
    if (!ready)
        return false;
    if (parcel->payload.failed)
        fail(outbox, TSB_ERR_MEMORY);
    write_record(outbox, parcel->type, parcel->payload.bytes, parcel->payload.size);
    free_parcel(outbox, parcel);
    return true;
}

static void write_ready(struct outbox *outbox)
{
    while (write_first(outbox, false))
        ;
}

/* Takes over the draft and the payload. */
static void enqueue(struct outbox *outbox, struct parcel contents)
{
    struct parcel *parcel = malloc(sizeof *parcel);
    if (!parcel) {
        keep_draft(outbox, contents.draft);
        free(contents.payload.bytes);
        fail(outbox, TSB_ERR_MEMORY);
        return;
    }
    *parcel = contents;
    pthread_mutex_lock(&outbox->lock);
    *(outbox->first ? &outbox->last->next : &outbox->first) = parcel;
    outbox->last = parcel;
    pthread_mutex_unlock(&outbox->lock);
    if (contents.draft)
        pthread_cond_signal(&outbox->work_waiting);
}

void tsb_post_record(struct outbox *outbox, uint8_t type, const void *payload, size_t size)
{
    /* A large record waits its turn rather than being copied. */
    enum { LARGEST_QUEUED = 1 << 16 };
    while (write_first(outbox, size > LARGEST_QUEUED))
        ;
    if (!outbox->first) {
        write_record(outbox, type, payload, size);
        return;
    }
    struct parcel parcel = {.stage = READY, .type = type};
    tsb_put_bytes(&parcel.payload, payload, size);
    enqueue(outbox, parcel);
}

void tsb_post_draft(struct outbox *outbox, struct draft *draft)
{
    if (draft->header.events >= SMALLEST_BACKGROUND_BLOCK && has_threads(outbox)) {
        enqueue(outbox, (struct parcel){.stage = WAITING, .type = RECORD_EVENTS, .draft = draft});
        write_ready(outbox);
        return;
    }
    outbox->payload.size = 0;
    tsb_draft_encode(draft, &outbox->encoder, &outbox->payload);
    keep_draft(outbox, draft);
    if (outbox->payload.failed)
        fail(outbox, TSB_ERR_MEMORY);
    else
        tsb_post_record(outbox, RECORD_EVENTS, outbox->payload.bytes, outbox->payload.size);
}

struct draft *tsb_outbox_draft(struct outbox *outbox)
{
    /* One for each thread, one waiting for it and one to fill: memory stays bounded. */
    while (!outbox->spare_drafts && outbox->draft_count >= outbox->thread_count + 2)
        write_first(outbox, true);
    struct draft *draft = outbox->spare_drafts;
    if (draft)
        outbox->spare_drafts = draft->next_spare;
    else if ((draft = calloc(1, sizeof *draft)))
        outbox->draft_count++;
    else
        fail(outbox, TSB_ERR_MEMORY);
    return draft;
}

void tsb_outbox_drain(struct outbox *outbox)
{
    while (write_first(outbox, true))
        ;
}

void tsb_outbox_flush(struct outbox *outbox)
{
    tsb_outbox_drain(outbox);
    if (!outbox->file)
        deliver_part(outbox);
    else if (outbox->status == TSB_OK && fflush(outbox->file) != 0)
        fail(outbox, TSB_ERR_IO);
}

void tsb_outbox_close(struct outbox *outbox)
{
    pthread_mutex_lock(&outbox->lock);
    outbox->closing = true;
    pthread_cond_broadcast(&outbox->work_waiting);
    pthread_mutex_unlock(&outbox->lock);
    for (unsigned i = 0; i < outbox->thread_count; i++)
        pthread_join(outbox->threads[i], NULL);

    for (struct parcel *parcel; (parcel = outbox->first);) {
        outbox->first = parcel->next;
        free_parcel(outbox, parcel);
    }
    for (struct draft *draft; (draft = outbox->spare_drafts);) {
        outbox->spare_drafts = draft->next_spare;
        tsb_draft_free(draft);
    }
    tsb_encoder_free(&outbox->encoder);
    free(outbox->payload.bytes);
    free(outbox->part.bytes);
    pthread_cond_destroy(&outbox->work_done);
    pthread_cond_destroy(&outbox->work_waiting);
    pthread_mutex_destroy(&outbox->lock);
}
