/* A block taken out of its reader, so that another thread can decode it. */
#include "reading/reader.h"

#include <inttypes.h>
#include <stdlib.h>

struct tsb_decoder {
    tsb_status status;
    char error[96];
    bool is_waiting;      /* it holds a block that it has not yet opened */
    uint64_t offset;      /* of the block in the input */
    uint64_t visit_after; /* as tsb_visit_after, if that is known */
    struct bytes payload, late_values;
    struct block_request request;
    struct block_decoder decoder;
};

tsb_decoder *tsb_decoder_new(void)
{
    return calloc(1, sizeof(tsb_decoder));
}

static tsb_status set_status(tsb_decoder *decoder, tsb_status status)
{
    if (status != TSB_OK)
        snprintf(decoder->error, sizeof decoder->error, "byte %" PRIu64 ": %s", decoder->offset,
                 status == TSB_ERR_MEMORY ? "out of memory"
                 : status == TSB_ERR_TOO_NEW
                     ? "a block is too new for this version; upgrade the tools"
                 : status == TSB_ERR_LIMIT   ? "a block is larger than the format allows"
                 : status == TSB_ERR_CORRUPT ? "corrupt: a block is malformed"
                                             : "the block could not be taken");
    return decoder->status = status;
}

const char *tsb_decoder_error(const tsb_decoder *decoder)
{
    return decoder->status == TSB_OK ? "" : decoder->error;
}

/* ---- Taking a block ---- */

/* The payload counts only if the reader has not failed. */
static tsb_status take(tsb_reader *reader, tsb_decoder *decoder, const struct block_header *header,
                       struct cursor payload, unsigned selection)
{
    tsb_block_decoder_reset(&decoder->decoder);
    decoder->payload.size = 0;
    decoder->is_waiting = true;
    if (reader->status == TSB_OK && selection & TSB_PARENT && !(header->columns & TSB_PARENT))
        tsb_reader_fail(reader, decoder->offset, TSB_ERR_USAGE,
                        "implied parents depend on other blocks, so only tsb_read gives them");
    if (reader->status == TSB_OK) {
        tsb_put_bytes(&decoder->payload, payload.at, cursor_left(&payload));
        if (decoder->payload.failed)
            tsb_reader_out_of_memory(reader);
        else
            tsb_make_request(reader, header, selection, &decoder->late_values, &decoder->request);
    }
    return set_status(decoder, reader->status);
}

tsb_status tsb_take_block(tsb_reader *reader, tsb_decoder *decoder, unsigned selection)
{
    const tsb_stored_block *block = &reader->run.block;
    struct cursor payload = {0};
    if (tsb_load_block(reader) == TSB_OK)
        payload = cursor_over(block->bytes, block->size);
    decoder->offset = reader->record.offset;
    decoder->visit_after = UINT64_MAX;
    return take(reader, decoder, &reader->run.header, payload, selection);
}

tsb_status tsb_take_block_at(tsb_reader *reader, size_t number, tsb_decoder *decoder,
                             unsigned selection)
{
    const struct outlined_block *block = tsb_numbered_block(reader, number);
    struct cursor payload;
    if (!block || !tsb_fetch_block(reader, block, &payload))
        return set_status(decoder, reader->status);
    decoder->offset = block->entry.offset;
    decoder->visit_after = tsb_visit_after(reader, block);
    return take(reader, decoder, &block->entry.header, payload, selection);
}

/* ---- Decoding it ---- */

static bool open_if_waiting(tsb_decoder *decoder)
{
    if (decoder->is_waiting && decoder->status == TSB_OK) {
        struct cursor payload = cursor_over(decoder->payload.bytes, decoder->payload.size);
        struct block_header header;
        if (tsb_get_block_header(&payload, &header) &&
            tsb_open_block(&payload, &decoder->decoder, &header, &decoder->request))
            cursor_require(&payload, decoder->decoder.next_visit <= decoder->visit_after);
        set_status(decoder, payload.status);
    }
    decoder->is_waiting = false;
    return decoder->status == TSB_OK;
}

tsb_status tsb_decode(tsb_decoder *decoder, const tsb_batch **batch)
{
    *batch = NULL;
    return open_if_waiting(decoder) ? set_status(decoder, tsb_next_batch(&decoder->decoder, batch))
                                    : decoder->status;
}

size_t tsb_skip_visits(tsb_decoder *decoder, size_t most)
{
    if (!open_if_waiting(decoder))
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
    free(decoder->payload.bytes);
    free(decoder->late_values.bytes);
    free(decoder);
}
