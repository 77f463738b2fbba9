/* A block taken out of its reader, so that another thread can decode it. */
#include "reading/reader.h"

#include <stdlib.h>

struct tsb_decoder {
    tsb_status status;
    bool is_waiting; /* it holds a block that it has not yet opened */
    struct bytes payload, late_values;
    struct block_request request;
    struct block_decoder decoder;
};

tsb_decoder *tsb_decoder_new(void)
{
    return calloc(1, sizeof(tsb_decoder));
}

tsb_status tsb_take_block(tsb_reader *reader, tsb_decoder *decoder, unsigned selection)
{
    const tsb_stored_block *block = &reader->run.block;
    tsb_block_decoder_reset(&decoder->decoder);
    decoder->payload.size = 0;
    if (selection & TSB_PARENT && !block->stores_parents)
        tsb_reader_fail(reader, reader->record.offset, TSB_ERR_USAGE,
                        "implied parents depend on other blocks, so only tsb_read gives them");
    if (tsb_load_block(reader) == TSB_OK) {
        tsb_put_bytes(&decoder->payload, block->bytes, block->size);
        if (decoder->payload.failed)
            tsb_reader_out_of_memory(reader);
        else
            tsb_make_request(reader, &reader->run.header, selection, &decoder->late_values,
                             &decoder->request);
    }
    decoder->is_waiting = true;
    return decoder->status = reader->status;
}

tsb_status tsb_decode(tsb_decoder *decoder, const tsb_batch **batch)
{
    *batch = NULL;
    if (decoder->is_waiting && decoder->status == TSB_OK) {
        struct cursor payload = cursor_over(decoder->payload.bytes, decoder->payload.size);
        struct block_header header;
        if (tsb_get_block_header(&payload, &header))
            tsb_open_block(&payload, &decoder->decoder, &header, &decoder->request);
        decoder->status = payload.status;
    }
    decoder->is_waiting = false;
    if (decoder->status == TSB_OK)
        decoder->status = tsb_next_batch(&decoder->decoder, batch);
    return decoder->status;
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
