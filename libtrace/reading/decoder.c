/* Blocks taken out of their reader, so that another thread can decode them. */
#include "reading/decoder.h"

#include "reading/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct taken_block {
    struct outlined_block outlined; /* only its offset and size, if it was not in an outline */
    uint64_t visit_after;           /* as tsb_visit_after, if that is known */
    struct block_request request;
    size_t payload_at, late_at, late_size; /* in the decoder's `copies` */
    int file;                              /* from which it is yet to be read, or -1 */
    int64_t file_start;
};

struct tsb_decoder {
    tsb_status status;
    char error[128];
    struct bytes blocks; /* of struct taken_block */
    size_t opened;       /* how many of them */
    uint64_t offset;     /* in the input, of the block that failures concern */
    struct bytes copies, record, late_values;
    struct block_decoder decoder;
};

tsb_decoder *tsb_decoder_new(void)
{
    return calloc(1, sizeof(tsb_decoder));
}

static tsb_status fail(tsb_decoder *decoder, tsb_status status, const char *cause)
{
    snprintf(decoder->error, sizeof decoder->error, "byte %" PRIu64 ": %s", decoder->offset, cause);
    return decoder->status = status;
}

static tsb_status set_status(tsb_decoder *decoder, tsb_status status)
{
    if (status == TSB_OK)
        return decoder->status;
    return fail(decoder, status,
                status == TSB_ERR_MEMORY ? "out of memory"
                : status == TSB_ERR_TOO_NEW
                    ? "a block is too new for this version; upgrade the tools"
                : status == TSB_ERR_LIMIT   ? "a block is larger than the format allows"
                : status == TSB_ERR_CORRUPT ? "corrupt: a block is malformed"
                                            : "the block could not be taken");
}

const char *tsb_decoder_error(const tsb_decoder *decoder)
{
    return decoder->status == TSB_OK ? "" : decoder->error;
}

/* ---- Taking blocks ---- */

static void drop_blocks(tsb_decoder *decoder)
{
    tsb_block_decoder_reset(&decoder->decoder);
    decoder->blocks.size = decoder->copies.size = decoder->opened = 0;
    decoder->status = TSB_OK;
}

static bool may_read_later(const tsb_reader *reader, unsigned selection)
{
    return selection & TSB_SEEK && reader->source.is_on_disk;
}

/* The payload counts only if the reader has not failed. Without one, the block is read later. */
static tsb_status take(tsb_reader *reader, tsb_decoder *decoder, struct taken_block block,
                       const uint8_t *payload, unsigned selection)
{
    const struct index_entry *entry = &block.outlined.entry;
    decoder->offset = entry->offset;
    if (reader->status == TSB_OK && selection & TSB_PARENT && !(entry->header.columns & TSB_PARENT))
        tsb_reader_fail(reader, entry->offset, TSB_ERR_USAGE,
                        "implied parents depend on other blocks, so only tsb_read gives them");
    if (reader->status != TSB_OK)
        return set_status(decoder, reader->status);
    block.file = payload ? -1 : fileno(reader->source.file);
    block.file_start = reader->source.start;
    block.payload_at = decoder->copies.size;
    tsb_put_bytes(&decoder->copies, payload, payload ? entry->size : 0);
    block.late_at = decoder->copies.size;
    if (tsb_make_request(reader, &entry->header, selection, &decoder->late_values,
                         &block.request)) {
        tsb_put_bytes(&decoder->copies, decoder->late_values.bytes, decoder->late_values.size);
        block.late_size = decoder->late_values.size;
        tsb_put_bytes(&decoder->blocks, &block, sizeof block);
    }
    if (decoder->copies.failed || decoder->blocks.failed)
        tsb_reader_out_of_memory(reader);
    return set_status(decoder, reader->status);
}

tsb_status tsb_take_further_block(tsb_reader *reader, tsb_decoder *decoder, unsigned selection)
{
    if (reader->run.announced && reader->unread && may_read_later(reader, selection))
        return take(reader, decoder,
                    (struct taken_block){*reader->unread,
                                         .visit_after = tsb_visit_after(reader, reader->unread)},
                    NULL, selection);
    tsb_load_block(reader);
    const struct index_entry entry = {reader->record.offset, (uint32_t)reader->run.block.size,
                                      .header = reader->run.header};
    return take(reader, decoder, (struct taken_block){{.entry = entry}, .visit_after = UINT64_MAX},
                reader->run.block.bytes, selection);
}

tsb_status tsb_take_block(tsb_reader *reader, tsb_decoder *decoder, unsigned selection)
{
    drop_blocks(decoder);
    return tsb_take_further_block(reader, decoder, selection);
}

tsb_status tsb_take_block_at(tsb_reader *reader, size_t number, tsb_decoder *decoder,
                             unsigned selection)
{
    drop_blocks(decoder);
    const struct outlined_block *block = tsb_numbered_block(reader, number);
    struct cursor payload = {0};
    if (!block || (!may_read_later(reader, selection) && !tsb_fetch_block(reader, block, &payload)))
        return set_status(decoder, reader->status);
    return take(reader, decoder,
                (struct taken_block){*block, .visit_after = tsb_visit_after(reader, block)},
                payload.at, selection);
}

/* ---- Decoding them ---- */

/* The verified payload, or NULL. */
static const uint8_t *read_payload(tsb_decoder *decoder, const struct taken_block *block)
{
    const struct index_entry *entry = &block->outlined.entry;
    const size_t size = FRAME_SIZE + (size_t)entry->size;
    uint8_t *record = tsb_bytes_scratch(&decoder->record, size, 1);
    const ssize_t got = !record
                            ? 0
                            : TEMP_FAILURE_RETRY(pread(block->file, record, size,
                                                       block->file_start + (off_t)entry->offset));
    struct frame frame;
    if (!record)
        set_status(decoder, TSB_ERR_MEMORY);
    else if (got < 0)
        fail(decoder, TSB_ERR_IO, strerror(errno));
    else if ((size_t)got < size)
        fail(decoder, TSB_ERR_TRUNCATED, "the stream is truncated: it has no end record");
    else if (!tsb_load_frame(record, &frame))
        fail(decoder, TSB_ERR_CORRUPT, "corrupt: a record's frame fails its checksum");
    else if (frame.size == entry->size &&
             tsb_crc32(0, record + FRAME_SIZE, entry->size) != frame.checksum)
        fail(decoder, TSB_ERR_CORRUPT, "corrupt: a record fails its checksum");
    else if (!tsb_is_as_outlined(&frame, record + FRAME_SIZE, &block->outlined))
        fail(decoder, TSB_ERR_CORRUPT, NOT_AS_INDEXED);
    return decoder->status == TSB_OK ? record + FRAME_SIZE : NULL;
}

static void open_next(tsb_decoder *decoder)
{
    struct taken_block *block = ITEMS(struct taken_block, decoder->blocks) + decoder->opened++;
    decoder->offset = block->outlined.entry.offset;
    const uint8_t *bytes =
        block->file < 0 ? decoder->copies.bytes + block->payload_at : read_payload(decoder, block);
    if (!bytes)
        return;
    struct cursor payload = cursor_over(bytes, block->outlined.entry.size);
    block->request.late_values =
        cursor_over(decoder->copies.bytes + block->late_at, block->late_size);
    struct block_header header;
    if (tsb_get_block_header(&payload, &header) &&
        tsb_open_block(&payload, &decoder->decoder, &header, &block->request))
        cursor_require(&payload, decoder->decoder.next_visit <= block->visit_after);
    set_status(decoder, payload.status);
}

static bool has_unopened(const tsb_decoder *decoder)
{
    return decoder->opened < ITEM_COUNT(struct taken_block, decoder->blocks);
}

tsb_status tsb_decode(tsb_decoder *decoder, const tsb_batch **batch)
{
    *batch = NULL;
    while (decoder->status == TSB_OK &&
           set_status(decoder, tsb_next_batch(&decoder->decoder, batch)) == TSB_OK && !*batch &&
           has_unopened(decoder))
        open_next(decoder);
    return decoder->status;
}

size_t tsb_blocks_opened(const tsb_decoder *decoder)
{
    return decoder->opened;
}

size_t tsb_skip_visits(tsb_decoder *decoder, size_t most)
{
    if (decoder->status == TSB_OK && !decoder->opened && has_unopened(decoder))
        open_next(decoder);
    if (decoder->status != TSB_OK)
        return 0;
    struct block_decoder *block = &decoder->decoder;
    const size_t left = block->undecoded;
    tsb_pass_over(block, block->next_visit - left + (most < left ? most : left));
    return left - block->undecoded;
}

void tsb_decoder_free(tsb_decoder *decoder)
{
    if (!decoder)
        return;
    tsb_block_decoder_free(&decoder->decoder);
    free(decoder->blocks.bytes);
    free(decoder->copies.bytes);
    free(decoder->record.bytes);
    free(decoder->late_values.bytes);
    free(decoder);
}
