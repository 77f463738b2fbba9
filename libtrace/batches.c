#include "batches.h"

#include "vectorised.h"

#include <stdlib.h>

static bool drops_events(const struct batches *batches)
{
    return batches->header.visits < batches->header.events &&
           !(batches->selection & TSB_ALL_EVENTS);
}

/* The selected columns that the block can give, and those that they are worked out from. */
static unsigned needed_columns(const struct batches *batches)
{
    bool plain = batches->header.encoding == ENCODING_PLAIN;
    unsigned needed = batches->selection & (batches->header.columns | IMPLIED_COLUMNS);
    if (needed & TSB_PARENT)
        needed |= TSB_DEPTH | TSB_OUTCOME | TSB_VISIT;
    if ((needed & TSB_VISIT && plain) || drops_events(batches))
        needed |= TSB_OUTCOME;
    return needed;
}

/* Stored parents are kept, but later blocks may still descend from these visits. */
static bool trace_parents(struct batches *batches)
{
    struct store *store = &batches->store;
    if (!(store->columns & TSB_PARENT))
        return true;
    uint64_t *parents =
        batches->header.columns & TSB_PARENT
            ? tsb_sink_scratch(&batches->implied_parents, store->count, sizeof *parents)
            : store_column(store, COLUMN_PARENT);
    tsb_batch events = tsb_store_view(store, TSB_ALL_COLUMNS, 0, store->count);
    return parents && tsb_trace_lineage(&batches->lineage, &events, parents);
}

static bool open_plain(struct cursor *cursor, struct batches *batches)
{
    struct store *store = &batches->store;
    if (!tsb_get_plain(cursor, &batches->space, &batches->header, store, &batches->states))
        return false;
    if (store->columns & TSB_VISIT) {
        tsb_batch last = tsb_store_view(store, TSB_ALL_COLUMNS, store->count - 1, 1);
        batches->next_visit = last.visit[0] + tsb_is_visit(last.outcome[0]);
    }
    if (!trace_parents(batches))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    if (drops_events(batches))
        tsb_store_keep_visits(store);
    return true;
}

bool tsb_open_batches(struct cursor *cursor, struct batches *batches,
                      const struct block_header *header, unsigned selection)
{
    batches->header = *header;
    batches->selection = selection;
    batches->next_visit = header->first_visit + header->visits;
    batches->handed_out = batches->store.count = batches->undecoded = 0;
    if (!(selection & TSB_PARENT))
        batches->lineage.latest.size = 0;
    if (!(selection & TSB_ALL_COLUMNS))
        return true;
    bool plain = header->encoding == ENCODING_PLAIN;
    unsigned needed = needed_columns(batches);
    if (!tsb_store_reset(&batches->store, needed, header->extras,
                         plain ? header->events : TSB_BATCH_EVENTS))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    if (plain)
        return open_plain(cursor, batches);
    bool ordered = !(selection & TSB_ANY_ORDER) || needed & IMPLIED_COLUMNS;
    bool opened = header->encoding == ENCODING_STEPS
                      ? tsb_open_steps(cursor, &batches->steps, &batches->space, header, needed)
                      : tsb_open_levels(cursor, &batches->levels, &batches->space.codec, ordered);
    batches->undecoded = opened ? header->events : 0;
    return opened;
}

/* The compact encodings are decoded a batch at a time, so that their columns stay in cache. */
VECTORISED static tsb_status decode_more(struct batches *batches)
{
    struct store *store = &batches->store;
    uint64_t first = batches->next_visit - batches->undecoded;
    if (!(batches->header.encoding == ENCODING_STEPS
              ? tsb_next_steps(&batches->steps, batches->undecoded, store)
              : tsb_next_levels(&batches->levels, batches->undecoded, store)))
        return TSB_ERR_CORRUPT;
    batches->undecoded -= store->count;
    batches->handed_out = 0;
    uint64_t *visit = store_column(store, COLUMN_VISIT);
    for (size_t i = 0, count = store->columns & TSB_VISIT ? store->count : 0; i < count; i++)
        visit[i] = first + i;
    return trace_parents(batches) ? TSB_OK : TSB_ERR_MEMORY;
}

tsb_status tsb_next_batch(struct batches *batches, tsb_batch *batch)
{
    tsb_status status = batches->undecoded ? decode_more(batches) : TSB_OK;
    size_t left = status == TSB_OK ? batches->store.count - batches->handed_out : 0;
    batch->count = left < TSB_BATCH_EVENTS ? left : TSB_BATCH_EVENTS;
    if (batch->count)
        *batch =
            tsb_store_view(&batches->store, batches->selection, batches->handed_out, batch->count);
    batches->handed_out += batch->count;
    return status;
}

void tsb_batches_forget(struct batches *batches)
{
    batches->handed_out = batches->store.count = batches->undecoded = 0;
    batches->lineage.latest.size = 0;
}

void tsb_batches_free(struct batches *batches)
{
    tsb_store_free(&batches->store);
    tsb_series_space_free(&batches->space);
    tsb_steps_decoder_free(&batches->steps);
    tsb_levels_decoder_free(&batches->levels);
    free(batches->states.bytes);
    free(batches->implied_parents.bytes);
    free(batches->lineage.latest.bytes);
}
