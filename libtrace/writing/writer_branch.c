#include "writing/writer.h"

#include <stdlib.h>

tsb_writer *tsb_writer_branch(tsb_part_function *deliver, void *context)
{
    tsb_writer *writer = calloc(1, sizeof *writer);
    if (!writer)
        return NULL;
    writer->kind = TSB_TRACES;
    tsb_queue_open(&writer->queue, NULL);
    writer->queue.deliver = deliver;
    writer->queue.context = context;
    tsb_writer_set_threads(writer, 0);
    if (!deliver)
        tsb_writer_fail(writer, TSB_ERR_USAGE, "tsb_writer_branch needs a function");
    return writer;
}

tsb_status tsb_write_asset(tsb_writer *writer, tsb_asset asset)
{
    if (tsb_has_stream(writer, __func__) && tsb_between_items(writer, __func__))
        tsb_post_asset(writer, asset);
    return writer->status;
}

static void require_asset(tsb_writer *writer, struct cursor name)
{
    if (tsb_get_uint(&name) != writer->asset.digest || tsb_get_uint(&name) != writer->asset.size)
        tsb_writer_fail(writer, TSB_ERR_USAGE, "a branch's run needs tsb_write_asset before it");
}

/* Keeps the writer's place and totals as if it had made the record. */
static bool follow_record(tsb_writer *writer, uint8_t type, struct cursor payload)
{
    if (type == RECORD_RUN) {
        if (!tsb_holds_kind(writer, TSB_TRACES, "tsb_write_part"))
            return false;
        writer->place = IN_BRANCH_RUN;
    }
    if (writer->place != IN_BRANCH_RUN)
        return false;
    struct block_header header;
    if (type == RECORD_EVENTS && tsb_get_block_header(&payload, &header))
        writer->queue.totals.visits += header.visits;
    if (type == RECORD_RESULT)
        writer->place = BETWEEN_ITEMS;
    return true;
}

tsb_status tsb_write_part(tsb_writer *writer, const void *part, size_t size)
{
    if (!tsb_has_stream(writer, __func__) || !size)
        return writer->status;
    for (struct cursor records = cursor_over(part, size);
         cursor_left(&records) && tsb_writer_status(writer) == TSB_OK;) {
        uint8_t type = (uint8_t)tsb_get_uint(&records);
        size_t length = (size_t)tsb_get_at_most(&records, largest_record(type));
        const uint8_t *payload = tsb_get_bytes(&records, length);
        if (payload && type == RECORD_ASSET)
            require_asset(writer, cursor_over(payload, length));
        else if (payload && follow_record(writer, type, cursor_over(payload, length)))
            tsb_post_record(&writer->queue, type, payload, length);
        else
            tsb_writer_fail(writer, TSB_ERR_USAGE, "a branch's part is out of order");
    }
    return tsb_writer_status(writer);
}
