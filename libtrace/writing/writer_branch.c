/* The stream's side of writing on several threads: taking the parts that branches made. */
#include "writing/writer.h"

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

/* Keeps the writer's place as if it had made the record. */
static bool follow_record(tsb_writer *writer, uint8_t type)
{
    if (type == RECORD_RUN) {
        if (!tsb_holds_kind(writer, TSB_TRACES, "tsb_write_part"))
            return false;
        writer->place = IN_BRANCH_RUN;
    }
    if (writer->place != IN_BRANCH_RUN)
        return false;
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
        struct outgoing_record record;
        bool whole = tsb_get_part_record(&records, &record);
        if (whole && record.type == RECORD_ASSET)
            require_asset(writer, cursor_over(record.payload, record.size));
        else if (whole && follow_record(writer, record.type))
            tsb_post_record(&writer->queue, &record);
        else
            tsb_writer_fail(writer, TSB_ERR_USAGE, "a branch's part is out of order");
    }
    return tsb_writer_status(writer);
}
