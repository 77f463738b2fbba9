/* What makes a block slow to decode is reading it, verifying it and rebuilding its columns, and the
 * library does all that for the block's first batch. So a job decodes only that batch, and the
 * caller's thread takes the rest straight from the job's decoder. No batch is copied, and memory is
 * that of one decoder for each job in the ring. Where order does not matter, a job is many blocks,
 * and hands over their batches itself. */
#include "scan/scan.h"

#include "base/memory.h"
#include "base/ordered_jobs.h"
#include "base/platform.h"

#include <stdlib.h>

enum {
    SPARE_SLOTS = 2, /* one that is being delivered, and one that is ready for a free thread */
    LEAST_BLOCK_BYTES = 16 << 10,
    LEAST_BITS_A_VISIT = 4,
    SMALL_RUN_BYTES = 512 << 10, /* this much of each run is left to the reader */
    JOB_BYTES = 1 << 20,         /* a job of many blocks is full at this, */
    JOB_VISITS = 2 << 20,        /* or this, so that it outweighs waking a thread */
    CHEAP_COLUMNS = TSB_DEPTH | TSB_OUTCOME | TSB_VISIT
};

/* Blocks of one iteration that were handed to a thread. */
struct slot {
    tsb_decoder *decoder;
    tsb_item item;           /* its EVENTS item, with the latest batch */
    tsb_iteration iteration; /* a copy, since the reader may move on to the next */
    tsb_status status;
    uint64_t bytes, visits; /* of its blocks */
    tsb_batch taken;        /* what takes_batch was given */
};

struct scan {
    tsb_reader *reader;
    struct scan_request request;
    uint64_t threads;
    bool sees_blocks;
    bool drops_batches; /* of the reader's block, which it decodes only to follow parents */
    uint64_t run_offset;

    struct ordered_jobs *jobs;
    struct slot slots[MOST_SCAN_THREADS + SPARE_SLOTS]; /* a ring, by job number */
    size_t slot_count, added, finished;
    bool is_filling;    /* the slot after those that were added has blocks */
    bool is_delivering; /* the oldest slot's job has ended */

    /* What the reader gave after the blocks in the ring. It waits until they are delivered. */
    bool has_next;
    tsb_item next;
    tsb_status next_status;
    const char *error; /* of a slot's decoder, or NULL */
};

struct scan *scan_new(tsb_reader *reader, uint64_t threads)
{
    struct scan *scan = allocate(1, sizeof *scan);
    if (scan) {
        scan->reader = reader;
        scan->threads = threads;
    }
    return scan;
}

/* A block's parents may be implied by the blocks before it, so only the reader can give them. */
static bool may_use_threads(struct scan *scan)
{
    const unsigned columns = scan->request.select & TSB_ALL_COLUMNS;
    if (!(columns & (scan->request.takes_batch ? ~0U : ~(unsigned)CHEAP_COLUMNS)) ||
        columns & TSB_PARENT || !tsb_can_seek(scan->reader))
        return false;
    if (scan->threads == EVERY_CORE)
        scan->threads = usable_cores(SYSTEM_ROOT);
    scan->threads = scan->threads < MOST_SCAN_THREADS ? scan->threads : MOST_SCAN_THREADS;
    return scan->threads > 1;
}

static void select_in_reader(struct scan *scan, bool decodes)
{
    unsigned select = scan->request.select & (decodes ? ~0U : ~(unsigned)TSB_ALL_COLUMNS);
    tsb_reader_select(scan->reader, select | (scan->sees_blocks ? TSB_BLOCKS | TSB_SEEK : 0U));
}

void scan_select(struct scan *scan, const tsb_item *run, const struct scan_request *request)
{
    scan->run_offset = run->offset;
    scan->request = *request;
    scan->sees_blocks = request->wants_block != NULL;
    select_in_reader(scan, true);
    tsb_reader_select_extras(scan->reader, request->extras ? request->extras : UINT64_MAX);
}

/* ---- Handing blocks to threads ---- */

static void decode_slot(const struct job *job, void *context)
{
    struct scan *scan = context;
    struct slot *slot = &scan->slots[job->number % scan->slot_count];
    const struct scan_request *request = &scan->request;
    while ((slot->status = tsb_decode(slot->decoder, &slot->item.batch)) == TSB_OK &&
           request->takes_batch) {
        if (!slot->item.batch) {
            slot->item.batch = &slot->taken;
            return;
        }
        slot->taken.count += slot->item.batch->count;
        if (!request->takes_batch(request->context, job->worker, &slot->item)) {
            slot->status = TSB_ERR_USAGE;
            return;
        }
    }
}

/* The compact encodings take a bit or two a visit, and leave a thread almost nothing to do. */
static bool is_costly(const tsb_stored_block *block)
{
    bool is_compact = block->last_visit != TSB_MAX_COUNT &&
                      block->last_visit - block->first_visit > 8 * block->size / LEAST_BITS_A_VISIT;
    return block->size >= LEAST_BLOCK_BYTES && !is_compact;
}

/* If no thread is to be had, the reader goes on doing the work. */
static bool start_threads(struct scan *scan)
{
    scan->slot_count = scan->threads + SPARE_SLOTS;
    if (!(scan->jobs = jobs_start((unsigned)scan->threads, decode_slot, scan)))
        scan->threads = 1;
    return scan->jobs;
}

static void start_job(struct scan *scan)
{
    scan->is_filling = false;
    scan->added++;
    jobs_add(scan->jobs, 1);
}

static bool hand_to_thread(struct scan *scan, const tsb_item *item)
{
    const bool is_ordered = !scan->request.takes_batch;
    if ((is_ordered && !is_costly(item->block)) || !may_use_threads(scan) ||
        (!scan->jobs && !start_threads(scan)))
        return false;
    struct slot *slot = &scan->slots[scan->added % scan->slot_count];
    if (!scan->is_filling) {
        *slot = (struct slot){slot->decoder, *item, *item->iteration, .status = TSB_OK};
        slot->item.type = TSB_ITEM_EVENTS;
        slot->item.iteration = &slot->iteration;
        slot->item.block = NULL;
    }
    /* Without a decoder the block is left to the reader. If it cannot be taken, the reader has
     * failed, and its next read says why. */
    if ((!slot->decoder && !(slot->decoder = tsb_decoder_new())) ||
        (scan->is_filling ? tsb_take_further_block : tsb_take_block)(
            scan->reader, slot->decoder, scan->request.select | TSB_SEEK) != TSB_OK)
        return scan->is_filling = false;
    scan->is_filling = true;
    slot->bytes += item->block->size;
    slot->visits += item->block->visits;
    if (is_ordered || slot->bytes >= JOB_BYTES || slot->visits >= JOB_VISITS)
        start_job(scan);
    return true;
}

/* Decides whether a block is decoded by a thread, by the reader, or not at all. */
static void assign_block(struct scan *scan, const tsb_item *item)
{
    const struct scan_request *request = &scan->request;
    bool wanted = !request->wants_block || request->wants_block(request->context, item);
    scan->drops_batches = !wanted && request->select & TSB_PARENT && !tsb_can_seek(scan->reader);
    select_in_reader(scan, wanted ? !hand_to_thread(scan, item) : scan->drops_batches);
}

/* ---- Delivering in order ---- */

static void read_ahead(struct scan *scan)
{
    while (!scan->has_next && (!scan->jobs || scan->added - scan->finished < scan->slot_count)) {
        if ((scan->next_status = tsb_read(scan->reader, &scan->next)) != TSB_OK)
            scan->has_next = true;
        else if (scan->next.type == TSB_ITEM_BLOCK)
            assign_block(scan, &scan->next);
        else
            scan->has_next = scan->next.type != TSB_ITEM_EVENTS || !scan->drops_batches;
    }
    if (scan->is_filling)
        start_job(scan);
}

/* Moves the oldest slot on to its next batch, which is NULL at the block's end or on failure. */
static struct slot *advance_oldest(struct scan *scan)
{
    struct slot *slot = &scan->slots[scan->finished % scan->slot_count];
    if (scan->is_delivering)
        slot->status = tsb_decode(slot->decoder, &slot->item.batch);
    else
        jobs_take(scan->jobs);
    scan->is_delivering = true;
    return slot;
}

static tsb_status read_by_blocks(struct scan *scan, tsb_item *item)
{
    for (read_ahead(scan); scan->finished < scan->added; read_ahead(scan)) {
        const struct slot *slot = advance_oldest(scan);
        if (slot->status != TSB_OK) {
            scan->error = tsb_decoder_error(slot->decoder);
            return slot->status;
        }
        if (slot->item.batch) {
            *item = slot->item;
            return TSB_OK;
        }
        scan->finished++;
        scan->is_delivering = false;
    }
    scan->has_next = false;
    *item = scan->next;
    return scan->next_status;
}

tsb_status scan_read(struct scan *scan, tsb_item *item)
{
    if (scan->sees_blocks)
        return read_by_blocks(scan, item);
    tsb_status status = tsb_read(scan->reader, item);
    if (status == TSB_OK && item->type == TSB_ITEM_EVENTS &&
        item->offset - scan->run_offset > SMALL_RUN_BYTES && may_use_threads(scan)) {
        scan->sees_blocks = true;
        select_in_reader(scan, true);
    }
    return status;
}

const char *scan_error(const struct scan *scan)
{
    return scan->error ? scan->error : tsb_reader_error(scan->reader);
}

void scan_free(struct scan *scan)
{
    if (!scan)
        return;
    jobs_stop(scan->jobs);
    for (size_t i = 0; i < scan->slot_count; i++)
        tsb_decoder_free(scan->slots[i].decoder);
    free(scan);
}
