#include "codec/block_decoder.h"

#include "vectorised.h"

#include <stdlib.h>

static bool drops_events(const struct block_decoder *decoder)
{
    return decoder->header.visits < decoder->header.events &&
           !(decoder->selection & TSB_ALL_EVENTS);
}

/* The selected columns that the block can give, and those that they are worked out from. */
static unsigned needed_columns(const struct block_decoder *decoder)
{
    bool plain = decoder->header.encoding == ENCODING_PLAIN;
    unsigned needed = decoder->selection & (decoder->header.columns | IMPLIED_COLUMNS);
    if (needed & TSB_PARENT)
        needed |= TSB_DEPTH | TSB_OUTCOME | TSB_VISIT;
    if ((needed & TSB_VISIT && plain) || drops_events(decoder))
        needed |= TSB_OUTCOME;
    return needed;
}

/* Stored parents are kept, but later blocks may still descend from these visits. */
static bool trace_parents(struct block_decoder *decoder)
{
    struct event_store *store = &decoder->store;
    if (!(store->columns & TSB_PARENT))
        return true;
    uint64_t *parents =
        decoder->header.columns & TSB_PARENT
            ? tsb_bytes_scratch(&decoder->unused_parents, store->count, sizeof *parents)
            : store_column(store, COLUMN_PARENT);
    tsb_batch events = tsb_store_view(store, TSB_ALL_COLUMNS, 0, store->count);
    return parents && tsb_imply_parents(&decoder->implied, &events, parents);
}

static bool open_plain(struct cursor *cursor, struct block_decoder *decoder)
{
    struct event_store *store = &decoder->store;
    if (!tsb_get_plain(cursor, &decoder->space, &decoder->header, store, &decoder->states))
        return false;
    if (store->columns & TSB_VISIT) {
        tsb_batch last = tsb_store_view(store, TSB_ALL_COLUMNS, store->count - 1, 1);
        decoder->next_visit = last.visit[0] + tsb_is_visit(last.outcome[0]);
    }
    if (!trace_parents(decoder))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    if (drops_events(decoder))
        tsb_store_keep_visits(store);
    return true;
}

bool tsb_open_block(struct cursor *cursor, struct block_decoder *decoder,
                    const struct block_header *header, unsigned selection)
{
    decoder->header = *header;
    decoder->selection = selection;
    decoder->next_visit = header->first_visit + header->visits;
    decoder->handed_out = decoder->store.count = decoder->undecoded = 0;
    if (!(selection & TSB_PARENT))
        decoder->implied.latest.size = 0;
    if (!(selection & TSB_ALL_COLUMNS))
        return true;
    bool plain = header->encoding == ENCODING_PLAIN;
    unsigned needed = needed_columns(decoder);
    if (!tsb_store_reset(&decoder->store, needed, header->extras,
                         plain ? header->events : TSB_BATCH_EVENTS))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    if (plain)
        return open_plain(cursor, decoder);
    bool ordered = !(selection & TSB_ANY_ORDER) || needed & IMPLIED_COLUMNS;
    bool opened = header->encoding == ENCODING_STEPS
                      ? tsb_open_steps(cursor, &decoder->steps, &decoder->space, header, needed)
                      : tsb_open_levels(cursor, &decoder->levels, &decoder->space.codec, ordered);
    decoder->undecoded = opened ? header->events : 0;
    return opened;
}

/* The compact encodings are decoded a batch at a time, so that their columns stay in cache. */
VECTORISED static tsb_status decode_more(struct block_decoder *decoder)
{
    struct event_store *store = &decoder->store;
    uint64_t first = decoder->next_visit - decoder->undecoded;
    if (!(decoder->header.encoding == ENCODING_STEPS
              ? tsb_next_steps(&decoder->steps, decoder->undecoded, store)
              : tsb_next_levels(&decoder->levels, decoder->undecoded, store)))
        return TSB_ERR_CORRUPT;
    decoder->undecoded -= store->count;
    decoder->handed_out = 0;
    uint64_t *visit = store_column(store, COLUMN_VISIT);
    for (size_t i = 0, count = store->columns & TSB_VISIT ? store->count : 0; i < count; i++)
        visit[i] = first + i;
    return trace_parents(decoder) ? TSB_OK : TSB_ERR_MEMORY;
}

tsb_status tsb_next_batch(struct block_decoder *decoder, tsb_batch *batch)
{
    tsb_status status = decoder->undecoded ? decode_more(decoder) : TSB_OK;
    size_t left = status == TSB_OK ? decoder->store.count - decoder->handed_out : 0;
    batch->count = left < TSB_BATCH_EVENTS ? left : TSB_BATCH_EVENTS;
    if (batch->count)
        *batch =
            tsb_store_view(&decoder->store, decoder->selection, decoder->handed_out, batch->count);
    decoder->handed_out += batch->count;
    return status;
}

void tsb_block_decoder_reset(struct block_decoder *decoder)
{
    decoder->handed_out = decoder->store.count = decoder->undecoded = 0;
    decoder->implied.latest.size = 0;
}

void tsb_block_decoder_free(struct block_decoder *decoder)
{
    tsb_store_free(&decoder->store);
    tsb_series_space_free(&decoder->space);
    tsb_steps_decoder_free(&decoder->steps);
    tsb_levels_decoder_free(&decoder->levels);
    free(decoder->states.bytes);
    free(decoder->unused_parents.bytes);
    free(decoder->implied.latest.bytes);
}
