#include "codec/steps.h"

#include "vectorised.h"

#include <stdlib.h>

/* A phrase is held as one word: the position of its first step in the tables, then its length in
 * the low bits. */
enum { LENGTH_BITS = 4, LENGTH_MASK = 15 };

static const enum column sum_column[SUM_COUNT] = {COLUMN_DEPTH, COLUMN_G, COLUMN_H};

/* What opening a block works with. */
struct opening {
    struct cursor *cursor;
    struct steps_decoder *decoder;
    struct series_space *space;
    size_t phrase_count, step_count;
};

/* The next series, whose values must lie in [least, most]. NULL on failure. */
VECTORISED static const uint64_t *get_series(const struct opening *in, size_t count, int64_t least,
                                             int64_t most)
{
    uint64_t *numbers = tsb_get_scratch(in->cursor, &in->space->numbers, count, sizeof *numbers);
    if (!numbers || !tsb_get_integers(in->cursor, in->space, numbers, count))
        return NULL;
    uint64_t signs = 0;
    for (size_t i = 0; i < count; i++)
        signs |= (numbers[i] - (uint64_t)least) | ((uint64_t)most - numbers[i]);
    return cursor_require(in->cursor, !(signs >> 63)) ? numbers : NULL;
}

/* A table with an entry for each listed step, and zeros for a vector to run on into. */
static void *step_table(const struct opening *in, struct bytes *memory, size_t size)
{
    char *table = tsb_get_scratch(in->cursor, memory, in->step_count + LONGEST_PHRASE, size);
    if (table)
        memset(table + in->step_count * size, 0, LONGEST_PHRASE * size);
    return table;
}

static bool get_lengths(struct opening *in, size_t events)
{
    size_t count = in->phrase_count = (size_t)tsb_get_at_most(in->cursor, events);
    uint32_t *phrases = tsb_get_scratch(in->cursor, &in->decoder->phrases, count, sizeof *phrases);
    const uint64_t *lengths = get_series(in, count, 1, LONGEST_PHRASE);
    for (size_t i = 0; lengths && i < count; i++) {
        phrases[i] = (uint32_t)(in->step_count << LENGTH_BITS | lengths[i]);
        in->step_count += lengths[i];
    }
    return cursor_require(in->cursor, count > 0 && in->step_count <= events);
}

/* The table of a sum holds, before each step, the changes of all the steps listed earlier. g is
 * stored less the depth and h plus g, so each starts from the table of the sum before it, if any.
 */
VECTORISED static void get_sums(const struct opening *in, size_t sum, bool has_previous)
{
    enum { WIDEST_CHANGE = 256 };
    const size_t count = in->step_count;
    int32_t *restrict sums = step_table(in, &in->decoder->sums[sum], sizeof *sums);
    const uint64_t *changes = get_series(in, count, -WIDEST_CHANGE, WIDEST_CHANGE);
    if (!changes)
        return;
    sums[0] = 0;
    for (size_t step = 0; step < count; step++)
        sums[step + 1] = sums[step] + (int32_t)changes[step];
    const int32_t *previous = has_previous ? (void *)in->decoder->sums[sum - 1].bytes : NULL;
    for (size_t step = 0; previous && step <= count; step++)
        sums[step] += sum == SUM_G ? previous[step] : -previous[step];
}

static void get_outcomes(const struct opening *in)
{
    uint8_t *outcomes = step_table(in, &in->decoder->outcomes, sizeof *outcomes);
    const uint64_t *numbers = get_series(in, in->step_count, 0, TSB_GOAL);
    for (size_t step = 0, count = in->step_count; numbers && step < count; step++)
        outcomes[step] = (uint8_t)numbers[step];
}

static void get_actions(const struct opening *in)
{
    uint32_t *actions = step_table(in, &in->decoder->actions, sizeof *actions);
    const uint64_t *numbers = get_series(in, in->step_count, 0, UINT32_MAX);
    for (size_t step = 0, count = in->step_count; numbers && step < count; step++)
        actions[step] = (uint32_t)numbers[step] - 1;
}

static void get_step_tables(const struct opening *in, unsigned stored, unsigned wanted)
{
    wanted |= (wanted & TSB_H ? TSB_G : 0U);
    wanted |= (wanted & TSB_G ? TSB_DEPTH : 0U);
    for (enum column column = 0; column <= COLUMN_ACTION; column++) {
        if (!has_column(stored, column))
            continue;
        if (!has_column(wanted, column))
            tsb_skip_integers(in->cursor);
        else if (column == COLUMN_OUTCOME)
            get_outcomes(in);
        else if (column == COLUMN_ACTION)
            get_actions(in);
        else if (column == COLUMN_H)
            get_sums(in, SUM_H, stored & TSB_G);
        else
            get_sums(in, column == COLUMN_G ? SUM_G : SUM_DEPTH, column == COLUMN_G);
    }
}

VECTORISED static void get_spelling(const struct opening *in, size_t events)
{
    struct steps_decoder *decoder = in->decoder;
    if (!tsb_get_packed(in->cursor, &in->space->codec, events, &decoder->symbols))
        return;
    const uint8_t *symbols = decoder->symbols.bytes;
    uint32_t rare_count = 0;
    uint8_t greatest = 0;
    for (size_t i = 0, count = decoder->symbols.size; i < count; i++) {
        rare_count += symbols[i] == RARE_PHRASE;
        greatest = symbols[i] > greatest ? symbols[i] : greatest;
    }
    cursor_require(in->cursor, greatest < in->phrase_count);
    uint32_t *rare = tsb_get_scratch(in->cursor, &decoder->rare, rare_count, sizeof *rare);
    const uint64_t *numbers = get_series(in, rare_count, 0, (int64_t)in->phrase_count - 1);
    const uint32_t *phrases = (void *)decoder->phrases.bytes;
    for (size_t i = 0; numbers && i < rare_count; i++)
        rare[i] = phrases[numbers[i]];
}

bool tsb_open_steps(struct cursor *cursor, struct steps_decoder *decoder,
                    struct series_space *space, const struct block_header *header, unsigned columns)
{
    struct opening in = {.cursor = cursor, .decoder = decoder, .space = space};
    for (size_t sum = 0; sum < SUM_COUNT; sum++) {
        int64_t origin = tsb_get_int(cursor);
        cursor_require(cursor, -LARGEST_ORIGIN <= origin && origin <= LARGEST_ORIGIN);
        decoder->latest[sum] = (int32_t)origin;
    }
    if (!get_lengths(&in, header->events))
        return false;
    get_step_tables(&in, header->columns, columns);
    get_spelling(&in, header->events);
    decoder->next_symbol = decoder->next_rare = 0;
    decoder->vectors = codec_vectors(&space->codec);
    return cursor->status == TSB_OK;
}

/* The phrases of one batch. */
struct passage {
    size_t count, steps;
    uint32_t phrases[TSB_BATCH_EVENTS];
};

/* Looks up the next `count` symbols, then replaces each RARE_PHRASE by the next rare phrase. */
VECTORISED static void add_phrases(struct steps_decoder *decoder, size_t count,
                                   struct passage *restrict passage)
{
    const uint32_t *phrases = (void *)decoder->phrases.bytes, *rare = (void *)decoder->rare.bytes;
    const uint8_t *symbols = decoder->symbols.bytes + decoder->next_symbol;
    uint32_t *restrict added = passage->phrases + passage->count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        added[i] = phrases[symbols[i]];
    uint8_t bitmap[TSB_BATCH_EVENTS / 8 + VECTOR_SLACK];
    tsb_mark_at_least(decoder->vectors, symbols, count, RARE_PHRASE, bitmap);
    FOR_EACH_BIT (i, 1, bitmap, count)
        added[i] = rare[decoder->next_rare++];
    uint32_t steps = 0;
    for (size_t i = 0; i < count; i++)
        steps += added[i] & LENGTH_MASK;
    decoder->next_symbol += count;
    passage->count += count;
    passage->steps += steps;
}

/* Each time it takes as many as are sure to fit, until the batch is nearly full. */
static void choose_phrases(struct steps_decoder *decoder, struct passage *passage)
{
    enum { FEWEST = 64 };
    passage->count = passage->steps = 0;
    for (size_t room, left;
         (room = (TSB_BATCH_EVENTS - passage->steps) / LONGEST_PHRASE) >= FEWEST &&
         (left = decoder->symbols.size - decoder->next_symbol);)
        add_phrases(decoder, room < left ? room : left, passage);
}

/* Each phrase is written at full length; the next one overwrites what is too much. */
VECTORISED static uint32_t unfold_sums(const struct passage *passage, const uint32_t *sums,
                                       uint32_t latest, uint32_t *restrict out)
{
    for (size_t i = 0, count = passage->count; i < count; i++) {
        const uint32_t *phrase = sums + (passage->phrases[i] >> LENGTH_BITS);
        const size_t length = passage->phrases[i] & LENGTH_MASK;
        const uint32_t offset = latest - phrase[0];
#pragma GCC unroll 1
        for (size_t step = 0; step < LONGEST_PHRASE; step++)
            out[step] = offset + phrase[step + 1];
        latest += phrase[length] - phrase[0];
        out += length;
    }
    return latest;
}

static inline void unfold_values(const struct passage *passage, const uint8_t *values, size_t size,
                                 uint8_t *restrict out)
{
    for (size_t i = 0, count = passage->count; i < count; i++) {
        memcpy(out, values + (passage->phrases[i] >> LENGTH_BITS) * size, LONGEST_PHRASE * size);
        out += (passage->phrases[i] & LENGTH_MASK) * size;
    }
}

/* False if a depth is out of range. */
VECTORISED static bool unfold_sum_columns(struct steps_decoder *decoder,
                                          const struct passage *passage, struct event_store *store)
{
    int32_t wholes[TSB_BATCH_EVENTS];
    uint32_t depth_bits = 0;
    for (size_t sum = 0, count = passage->steps; sum < SUM_COUNT; sum++) {
        if (!has_column(store->columns, sum_column[sum]))
            continue;
        void *column = store_column(store, sum_column[sum]);
        decoder->latest[sum] = (int32_t)unfold_sums(passage, (void *)decoder->sums[sum].bytes,
                                                    (uint32_t)decoder->latest[sum],
                                                    sum == SUM_DEPTH ? column : wholes);
        if (sum == SUM_DEPTH)
            for (size_t i = 0; i < count; i++)
                depth_bits |= ((const uint32_t *)column)[i];
        else
            for (size_t i = 0; i < count; i++)
                ((double *)column)[i] = wholes[i];
    }
    return depth_bits <= TSB_MAX_DEPTH;
}

bool tsb_next_steps(struct steps_decoder *decoder, size_t left, struct event_store *store)
{
    struct passage passage;
    choose_phrases(decoder, &passage);
    bool last = decoder->next_symbol == decoder->symbols.size;
    if (last ? passage.steps != left : passage.steps >= left)
        return false;
    store->count = passage.steps;

    if (!unfold_sum_columns(decoder, &passage, store))
        return false;
    if (store->columns & TSB_OUTCOME)
        unfold_values(&passage, decoder->outcomes.bytes, 1, store_column(store, COLUMN_OUTCOME));
    if (store->columns & TSB_ACTION)
        unfold_values(&passage, decoder->actions.bytes, sizeof(uint32_t),
                      store_column(store, COLUMN_ACTION));
    return true;
}

void tsb_steps_decoder_free(struct steps_decoder *decoder)
{
    tsb_release(decoder->phrases.bytes);
    for (size_t sum = 0; sum < SUM_COUNT; sum++)
        tsb_release(decoder->sums[sum].bytes);
    tsb_release(decoder->outcomes.bytes);
    tsb_release(decoder->actions.bytes);
    tsb_release(decoder->symbols.bytes);
    tsb_release(decoder->rare.bytes);
}
