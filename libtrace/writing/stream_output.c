#include "writing/stream_output.h"

#include "codec/block_index.h"
#include "container/packed.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { PART_BYTES = 128 << 10, INDEX_PAGE_BYTES = 64 << 10 };

void tsb_output_fail(struct stream_output *output, tsb_status status)
{
    if (output->status == TSB_OK) {
        output->status = status;
        output->error_number = errno;
    }
}

bool tsb_output_is_ours(struct stream_output *output)
{
    pid_t process = getpid();
    if (!output->process)
        output->process = process;
    if (process != output->process)
        tsb_output_fail(output, TSB_ERR_USAGE);
    return process == output->process;
}

/* ---- Bytes ---- */

bool tsb_write_fully(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written =
            TEMP_FAILURE_RETRY(write(descriptor, (const uint8_t *)bytes + done, size - done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* Goes round stdio, which drops its buffer when a signal interrupts a write, and whose buffer a
 * forked child would write a second time when it exits. A file in memory has no descriptor. */
static bool write_file(void *file, const void *bytes, size_t size)
{
    if (fileno(file) < 0)
        return fwrite(bytes, 1, size, file) == size;
    return fflush(file) == 0 && tsb_write_fully(fileno(file), bytes, size);
}

void tsb_output_to_function(struct stream_output *output, tsb_write_function *write,
                            void *destination)
{
    output->write = write;
    output->destination = destination;
    output->end.offset = output->pending_size = MAGIC_SIZE;
    memcpy(output->pending, STREAM_MAGIC, output->pending_size);
}

void tsb_output_to_file(struct stream_output *output, FILE *file)
{
    tsb_output_to_function(output, file ? write_file : NULL, file);
    output->file = file;
}

void tsb_output_to_parts(struct stream_output *output, tsb_part_function *deliver, void *context)
{
    output->write = deliver;
    output->destination = context;
    output->is_branch = true;
}

static void send(struct stream_output *output, const void *bytes, size_t size)
{
    if (size && output->status == TSB_OK && tsb_output_is_ours(output) &&
        !output->write(output->destination, bytes, size))
        tsb_output_fail(output, TSB_ERR_IO);
}

static void send_pending(struct stream_output *output)
{
    if (output->part.failed)
        tsb_output_fail(output, TSB_ERR_MEMORY);
    if (output->status != TSB_OK)
        return;
    send(output, output->pending, output->pending_size);
    send(output, output->part.bytes, output->part.size);
    output->pending_size = output->part.size = 0;
}

static void write_bytes(struct stream_output *output, const void *bytes, size_t size)
{
    if (size > sizeof output->pending - output->pending_size)
        send_pending(output);
    if (size > sizeof output->pending - output->pending_size) {
        send(output, bytes, size);
    } else if (size) {
        memcpy(output->pending + output->pending_size, bytes, size);
        output->pending_size += size;
    }
}

void tsb_output_flush(struct stream_output *output)
{
    send_pending(output);
    if (output->file && output->status == TSB_OK && fflush(output->file) != 0)
        tsb_output_fail(output, TSB_ERR_IO);
}

/* ---- Parts ---- */

static void add_to_part(struct stream_output *output, const struct outgoing_record *record)
{
    tsb_put_uint(&output->part, record->type);
    tsb_put_uint(&output->part, record->size);
    tsb_put_bytes(&output->part, record->payload, record->size);
    if (record->type == RECORD_EVENTS)
        tsb_put_block_bounds(&output->part, record->bounds);
    if (output->part.size >= PART_BYTES || output->part.failed)
        send_pending(output);
}

bool tsb_get_part_record(struct cursor *part, struct outgoing_record *record)
{
    *record = (struct outgoing_record){.type = (uint8_t)tsb_get_uint(part)};
    record->size = (size_t)tsb_get_at_most(part, largest_record(record->type));
    record->payload = tsb_get_bytes(part, record->size);
    if (record->type == RECORD_EVENTS)
        record->bounds = tsb_get_block_bounds(part);
    return part->status == TSB_OK;
}

/* ---- Records ---- */

/* Returns the payload's checksum. */
static uint32_t write_record(struct stream_output *output, uint8_t type, const void *payload,
                             size_t size)
{
    uint32_t sequence = (uint32_t)output->end.totals.records;
    if (type == RECORD_RUN || type == RECORD_TABLE)
        output->owner = sequence;
    struct frame frame = {type, sequence, output->owner, (uint32_t)size,
                          tsb_crc32(0, payload, size)};
    uint8_t bytes[FRAME_SIZE];
    tsb_store_frame(bytes, &frame);
    tsb_count_frame(&output->end.totals, bytes);
    output->end.offset += FRAME_SIZE + size;
    write_bytes(output, bytes, sizeof bytes);
    write_bytes(output, payload, size);
    /* A program that exits without finishing still leaves, in a file, each item that it ended. */
    if (output->file && (type == RECORD_RESULT || type == RECORD_PROBLEM || type == RECORD_ROWS))
        send_pending(output);
    return frame.checksum;
}

static void write_scratch(struct stream_output *output, uint8_t type)
{
    if (output->scratch.failed || output->index_page.failed)
        tsb_output_fail(output, TSB_ERR_MEMORY);
    if (output->status == TSB_OK)
        write_record(output, type, output->scratch.bytes, output->scratch.size);
    output->scratch.size = 0;
}

static void write_index_page(struct stream_output *output)
{
    struct bytes *page = &output->index_page;
    if (!page->size && !page->failed)
        return;
    output->end.index =
        (struct record_place){output->end.offset, (uint32_t)output->end.totals.records};
    /* Checksums and offsets are most of it, and those do not deflate. */
    tsb_put_stored(&output->scratch, page->bytes, page->size);
    page->size = 0;
    write_scratch(output, RECORD_INDEX);
}

void tsb_output_record(struct stream_output *output, const struct outgoing_record *record)
{
    if (output->status != TSB_OK)
        return;
    if (output->is_branch) {
        add_to_part(output, record);
        return;
    }
    struct index_entry entry = {output->end.offset, (uint32_t)record->size,
                                .bounds = record->bounds};
    entry.checksum = write_record(output, record->type, record->payload, record->size);
    struct cursor payload = cursor_over(record->payload, record->size);
    if (record->type != RECORD_EVENTS || !tsb_get_block_header(&payload, &entry.header))
        return;
    output->end.totals.visits += entry.header.visits;
    if (!is_worth_indexing(&entry))
        return;
    if (!output->index_page.size)
        tsb_put_page_start(&output->index_page, output->end.index);
    tsb_put_index_entry(&output->index_page, &entry);
    if (output->index_page.size >= INDEX_PAGE_BYTES)
        write_index_page(output);
}

void tsb_output_end(struct stream_output *output)
{
    write_index_page(output);
    tsb_put_stream_end(&output->scratch, &output->end);
    write_scratch(output, RECORD_END);
}

void tsb_output_abort(struct stream_output *output, const char *message)
{
    char text[1024];
    snprintf(text, sizeof text, "%s", message);
    if (output->status == TSB_ERR_MEMORY)
        output->status = TSB_OK;
    write_record(output, RECORD_ABORT, text, strlen(text) + 1);
    tsb_output_flush(output);
}

void tsb_output_free(struct stream_output *output)
{
    tsb_release(output->part.bytes);
    tsb_release(output->index_page.bytes);
    tsb_release(output->scratch.bytes);
}
