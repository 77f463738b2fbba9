#include "codec/block_decoder.h"

#include "codec/late_values.h"
#include "vectorised.h"

#include <math.h>
#include <stdlib.h>

static bool drops_events(const struct block_decoder *decoder)
{
    return decoder->header.visits < decoder->header.events &&
           !(decoder->selection & TSB_ALL_EVENTS);
}

/* The selected columns that the block can give, and those that they are worked out from. */
static unsigned needed_columns(const struct block_decoder *decoder, bool has_extras)
{
    const struct block_header *header = &decoder->header;
    unsigned needed =
        decoder->selection & (header->columns | IMPLIED_COLUMNS | (has_extras ? TSB_EXTRAS : 0U));
    if (needed & TSB_PARENT)
        needed |= TSB_DEPTH | TSB_OUTCOME | TSB_VISIT;
    if ((needed & TSB_VISIT && header->encoding == ENCODING_PLAIN) || drops_events(decoder) ||
        (needed | decoder->lacking) & header->late)
        needed |= TSB_OUTCOME;
    return needed;
}

/* Works out what the decoded events lack: parents, and columns that the run gained later. Stored
 * parents are kept, but later blocks may still descend from these visits. */
static bool complete_events(struct block_decoder *decoder)
{
    struct event_store *store = &decoder->store;
    if ((decoder->lacking && !tsb_store_add_columns(store, decoder->lacking, store->count)) ||
        (store->columns & TSB_EXTRAS && !tsb_store_widen(store, &decoder->run_extras)))
        return false;
    if (!(store->columns & TSB_PARENT))
        return true;
    bool stored = decoder->header.columns & TSB_PARENT;
    return tsb_imply_parents(&decoder->implied,
                             tsb_store_view(store, ~(unsigned)TSB_EXTRAS, 0, store->count),
                             stored ? NULL : store_column(store, COLUMN_PARENT));
}

static bool open_plain(struct cursor *cursor, struct block_decoder *decoder,
                       const struct block_request *request)
{
    struct event_store *store = &decoder->store;
    const struct block_header *header = &decoder->header;
    if (!(header->coded ? tsb_get_predicted(cursor, &decoder->space, &decoder->columns, header,
                                            store, decoder->texts)
                        : tsb_get_plain(cursor, &decoder->space, header, store, decoder->texts)))
        return false;
    if (store->columns & TSB_VISIT) {
        const tsb_batch *last = tsb_store_view(store, TSB_VISIT | TSB_OUTCOME, store->count - 1, 1);
        decoder->next_visit = last->visit[0] + tsb_is_visit(last->outcome[0]);
    }
    if (!complete_events(decoder))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    struct cursor late = request->late_values;
    if (decoder->selection & store->columns & decoder->header.late &&
        !tsb_apply_late_values(&late, store, decoder->header.late, request->lenient))
        return cursor_fail(cursor, late.status);
    if (drops_events(decoder))
        tsb_store_keep_visits(store);
    return true;
}

bool tsb_open_block(struct cursor *cursor, struct block_decoder *decoder,
                    const struct block_header *header, const struct block_request *request)
{
    const unsigned selection = decoder->selection = request->selection;
    decoder->header = *header;
    decoder->run_extras = request->extras;
    decoder->lacking = request->lacking;
    decoder->next_visit = header->first_visit + header->visits;
    decoder->handed_out = decoder->store.count = decoder->undecoded = 0;
    if (!(selection & TSB_ALL_COLUMNS))
        return true;
    if (header->encoding == ENCODING_UNKNOWN)
        return cursor_fail(cursor, TSB_ERR_TOO_NEW);
    bool plain = header->encoding == ENCODING_PLAIN;
    unsigned needed = needed_columns(decoder, request->extras.count > 0);
    if (!cursor_require(cursor,
                        !(needed & TSB_EXTRAS) || extras_fit(&header->extras, &request->extras)))
        return false;
    if (!tsb_store_reset(&decoder->store, needed, &header->extras, request->selected_extras,
                         plain ? header->events : TSB_BATCH_EVENTS))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    if (plain) {
        const int rounding = use_rounding(FE_TONEAREST);
        const bool done = open_plain(cursor, decoder, request);
        use_rounding(rounding);
        return done;
    }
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
    store->columns &= ~decoder->lacking;
    if (!(decoder->header.encoding == ENCODING_STEPS
              ? tsb_next_steps(&decoder->steps, decoder->undecoded, store)
              : tsb_next_levels(&decoder->levels, decoder->undecoded, store)))
        return TSB_ERR_CORRUPT;
    decoder->undecoded -= store->count;
    decoder->handed_out = 0;
    uint64_t *visit = store_column(store, COLUMN_VISIT);
    for (size_t i = 0, count = store->columns & TSB_VISIT ? store->count : 0; i < count; i++)
        visit[i] = first + i;
    store->extras = decoder->header.extras;
    return complete_events(decoder) ? TSB_OK : TSB_ERR_MEMORY;
}

VECTORISED static void convert_to_reals(const tsb_vector *vector, size_t count,
                                        double *restrict reals)
{
    const tsb_vector in = *vector;
    for (size_t i = 0; in.type == TSB_TEXT && i < count; i++)
        reals[i] = NAN;
    for (size_t i = 0; in.type != TSB_TEXT && i < count; i++)
        reals[i] = real_or_unknown((double)in.integers[i], in.missing[i]);
}

/* Fills in the batch's `extras` from its `values`. */
static bool add_extras_as_reals(struct block_decoder *decoder)
{
    struct batch_view *view = &decoder->store.view;
    size_t extras = decoder->store.extras.count, count = view->batch.count;
    double *reals = tsb_bytes_scratch(&decoder->extras_as_reals, extras * count, sizeof *reals);
    for (size_t i = 0; reals && i < extras; i++) {
        const tsb_vector *vector = &view->values[i];
        view->extras[i] = vector->reals;
        if (vector->reals && vector->type != TSB_REAL) {
            convert_to_reals(vector, count, reals + i * count);
            view->extras[i] = reals + i * count;
        }
    }
    view->batch.extras = view->extras;
    return reals;
}

tsb_status tsb_next_batch(struct block_decoder *decoder, const tsb_batch **batch)
{
    tsb_status status = decoder->undecoded ? decode_more(decoder) : TSB_OK;
    size_t left = status == TSB_OK ? decoder->store.count - decoder->handed_out : 0;
    size_t count = left < TSB_BATCH_EVENTS ? left : TSB_BATCH_EVENTS;
    *batch = count ? tsb_store_view(&decoder->store, decoder->selection, decoder->handed_out, count)
                   : NULL;
    decoder->handed_out += count;
    bool wants_reals = *batch && (*batch)->values && !(decoder->selection & TSB_VALUES_ONLY);
    return wants_reals && !add_extras_as_reals(decoder) ? TSB_ERR_MEMORY : status;
}

void tsb_pass_over(struct block_decoder *decoder, uint64_t visit)
{
    uint64_t first = decoder->next_visit - decoder->undecoded;
    if (decoder->header.encoding == ENCODING_LEVELS && !(decoder->selection & TSB_PARENT) &&
        first < visit && visit < decoder->next_visit)
        decoder->undecoded -= tsb_skip_sections(&decoder->levels, (size_t)(visit - first));
}

void tsb_block_decoder_reset(struct block_decoder *decoder)
{
    decoder->handed_out = decoder->store.count = decoder->undecoded = 0;
    forget_parents(&decoder->implied, NULL, NULL);
}

void tsb_block_decoder_free(struct block_decoder *decoder)
{
    tsb_store_free(&decoder->store);
    tsb_series_space_free(&decoder->space);
    tsb_word_columns_free(&decoder->columns);
    tsb_steps_decoder_free(&decoder->steps);
    tsb_levels_decoder_free(&decoder->levels);
    for (size_t column = 0; column < MOST_COLUMNS; column++)
        tsb_release(decoder->texts[column].bytes);
    tsb_release(decoder->extras_as_reals.bytes);
    tsb_release(decoder->implied.latest.bytes);
}
