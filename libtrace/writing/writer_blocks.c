/* Events that come already encoded: by levels from a search, or as a reader found them. */
#include "writing/writer.h"

tsb_status tsb_write_block(tsb_writer *writer, const tsb_block *block)
{
    struct run_progress *run = &writer->run;
    if (!tsb_takes_events(writer, __func__) || !tsb_post_events(writer))
        return writer->status;
    if (block->status == TSB_ERR_MEMORY)
        tsb_writer_out_of_memory(writer);
    else if (block->status != TSB_OK || run->columns != STEP_COLUMNS)
        tsb_writer_fail(writer, TSB_ERR_USAGE, "a block is malformed, or lacks its run's columns");
    if (writer->status != TSB_OK || !block->visits)
        return writer->status;
    struct block_header header = {
        .encoding = ENCODING_LEVELS,
        .iteration = current_iteration(run),
        .first_visit = run->next_visit,
        .events = block->visits,
        .visits = block->visits,
        .columns = STEP_COLUMNS,
    };
    run->next_visit += block->visits;
    add_to_totals(run, block->visits, block->expanded, block->bounds.most_depth);
    struct bytes *payload = tsb_new_record(writer);
    tsb_put_block_header(payload, &header);
    /* At a bit or two a visit, deflating would take longer than the search and save little. */
    tsb_put_stored(payload, block->body.bytes, block->body.size);
    tsb_post_encoded_block(writer, payload, block->bounds);
    return writer->status;
}

static bool can_follow(struct run_progress *run, const struct block_header *header)
{
    return block_has_columns(header, run->columns, 0) &&
           same_extras(&header->extras, &run->extras) && !header->late &&
           header->iteration == current_iteration(run) &&
           (header->first_visit == run->next_visit ||
            (header->first_visit > run->next_visit && run->columns & TSB_VISIT));
}

/* Decodes no more than the run's totals, its next visit and the index need. */
static tsb_status count_copied(tsb_writer *writer, struct cursor *body,
                               const struct block_header *header, struct block_bounds *bounds)
{
    unsigned needed = TSB_DEPTH | TSB_OUTCOME | (header->columns & TSB_VISIT);
    const struct block_request request = {.selection = needed | TSB_ALL_EVENTS | TSB_ANY_ORDER};
    if (!tsb_open_block(body, &writer->copied, header, &request))
        return body->status;
    *bounds = EMPTY_BOUNDS;
    bounds->least_parent = header->columns & TSB_PARENT ? 0 : TSB_NO_VISIT;
    const tsb_batch *batch;
    tsb_status status;
    while ((status = tsb_next_batch(&writer->copied, &batch)) == TSB_OK && batch) {
        struct chunk chunk = {.events = *batch};
        tsb_tally(&chunk);
        add_to_totals(&writer->run, chunk.visits, chunk.expanded, chunk.deepest_visit);
        widen_bounds(bounds, chunk.bounds);
    }
    writer->run.next_visit = writer->copied.next_visit;
    return status;
}

tsb_status tsb_copy_block(tsb_writer *writer, const tsb_stored_block *block)
{
    if (!tsb_takes_events(writer, __func__) || !tsb_post_events(writer))
        return writer->status;
    struct cursor body =
        cursor_over(block->bytes ? block->bytes : "", block->bytes ? block->size : 0);
    struct block_header header;
    if (!tsb_get_block_header(&body, &header) || !can_follow(&writer->run, &header)) {
        tsb_writer_fail(writer, TSB_ERR_USAGE,
                        "a copied block is incomplete, or does not continue its run");
        return writer->status;
    }
    struct block_bounds bounds = UNKNOWN_BOUNDS;
    tsb_status status = count_copied(writer, &body, &header, &bounds);
    if (status == TSB_ERR_MEMORY)
        tsb_writer_out_of_memory(writer);
    else if (status == TSB_ERR_TOO_NEW)
        tsb_writer_fail(writer, status, "a block to be copied is too new for this version");
    else if (status != TSB_OK)
        tsb_writer_fail(writer, status, "corrupt: a block to be copied is malformed");
    writer->run.has_copies = true;
    /* Bytes after the encoding's end may depend on others that are not being copied. */
    tsb_put_bytes(tsb_new_record(writer), block->bytes, block->size - cursor_left(&body));
    tsb_post_encoded_block(writer, &writer->record, bounds);
    return writer->status;
}
