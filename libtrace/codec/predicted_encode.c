#include "codec/predicted.h"

#include "codec/series_words.h"
#include "codec/state_changes.h"

#include <math.h>

struct block {
    struct series_space *space;
    struct word_columns *columns;
    const struct block_header *header;
    const struct event_store *store;
    struct bytes *out, *body;
    bool g_is_plain;
};

/* ---- Columns to words. Each of these fails if a value does not fit. ---- */

VECTORISED static bool parents_to_words(const uint64_t *parents, uint64_t first, size_t count,
                                        uint32_t *restrict words, uint8_t *restrict missing)
{
    uint64_t too_wide = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t number = parents[i] == TSB_NO_VISIT ? 0 : parents[i] - first;
        missing[i] = parents[i] == TSB_NO_VISIT;
        words[i] = (uint32_t)number;
        too_wide |= (number - (uint64_t)INT32_MIN) >> 32;
    }
    return !too_wide;
}

VECTORISED static bool reals_to_words(const double *reals, size_t count, uint32_t *restrict words,
                                      uint8_t *restrict missing)
{
    enum { PART = 1024 }; /* so as to give up soon */
    const uint64_t unknown = bits_of_real(NAN);
    uint64_t inexact = 0, any_unknown = 0;
    for (size_t start = 0; start < count && !inexact; start += PART) {
        for (size_t i = start, end = count - start < PART ? count : start + PART; i < end; i++) {
            uint64_t bits = bits_of_real(reals[i]);
            int32_t whole = nearest_whole(reals[i]); /* 0 for the unknown one */
            words[i] = (uint32_t)whole;
            inexact |= bits == unknown ? 0 : bits ^ bits_of_real(whole);
            any_unknown |= bits == unknown;
        }
    }
    memset(missing, 0, count);
    for (size_t i = 0; any_unknown && !inexact && i < count; i++)
        missing[i] = bits_of_real(reals[i]) == unknown;
    return !inexact;
}

VECTORISED static bool integers_to_words(const int64_t *integers, const bool *absent, size_t count,
                                         uint32_t *restrict words, uint8_t *restrict missing)
{
    uint64_t too_wide = 0;
    memcpy(missing, absent, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t number = (uint64_t)integers[i] & ((uint64_t)missing[i] - 1);
        words[i] = (uint32_t)number;
        too_wide |= (number - (uint64_t)INT32_MIN) >> 32;
    }
    return !too_wide;
}

/* Also writes the list of texts. */
VECTORISED static bool texts_to_words(const struct block *block, const char *const *texts,
                                      uint32_t *restrict words, uint8_t *restrict missing)
{
    const size_t count = block->header->events;
    const uint64_t *positions =
        tsb_put_text_list(block->body, block->space, texts, count, block->store->texts.size);
    for (size_t i = 0; positions && i < count; i++) {
        words[i] = (uint32_t)positions[i];
        missing[i] = !positions[i];
    }
    return positions;
}

/* Sets the column's words, and which are missing, if it can be held so. */
VECTORISED static bool take_words(const struct block *block, size_t column)
{
    struct word_columns *columns = block->columns;
    const size_t count = columns->count;
    const uint64_t first = block->header->first_visit;
    const void *array = store_column(block->store, column);
    uint32_t *restrict words =
        tsb_bytes_scratch(&columns->word_memory[column], count, sizeof *words);
    uint8_t *missing = tsb_bytes_scratch(&columns->missing_memory[column], count, 1);
    if (!words || !missing) {
        block->out->failed = true;
        return false;
    }
    bool fits = true;
    switch (column) {
    case COLUMN_DEPTH:
    case COLUMN_ACTION:
        for (size_t i = 0, shift = column == COLUMN_ACTION; i < count; i++)
            words[i] = ((const uint32_t *)array)[i] + (uint32_t)shift;
        missing = NULL;
        break;
    case COLUMN_OUTCOME:
        for (size_t i = 0; i < count; i++)
            words[i] = ((const uint8_t *)array)[i];
        missing = NULL;
        break;
    case COLUMN_VISIT:
        for (size_t i = 0; i < count; i++)
            words[i] = (uint32_t)(((const uint64_t *)array)[i] - first);
        missing = NULL;
        break;
    case COLUMN_PARENT:
        fits = parents_to_words(array, first, count, words, missing);
        break;
    default:
        if (holds_texts(&block->header->extras, column))
            fits = texts_to_words(block, array, words, missing);
        else if (holds_integers(&block->header->extras, column))
            fits = integers_to_words(array, store_missing(block->store, column - COLUMN_EXTRAS),
                                     count, words, missing);
        else
            fits = reals_to_words(array, count, words, missing);
    }
    columns->words[column] = fits ? words : NULL;
    columns->missing[column] = fits && missing && memchr(missing, 1, count) ? missing : NULL;
    return fits;
}

/* ---- Writing columns ---- */

VECTORISED static void subtract(const struct word_columns *columns, size_t column,
                                struct prediction prediction, uint32_t *restrict residues)
{
    const size_t count = columns->count;
    const uint32_t *words = columns->words[column], *from = columns->words[prediction.column];
    const uint16_t *relatives = columns->relatives[prediction.source];
    const uint32_t sign = prediction.negated ? UINT32_MAX : 0;
    residues[0] = words[0];
    if (prediction.source == FROM_NOTHING)
        memcpy(residues, words, count * sizeof *words);
    else if (prediction.source == FROM_SAME_EVENT)
        for (size_t i = 0; i < count; i++)
            residues[i] = words[i] - ((from[i] ^ sign) - sign);
    else
        for (size_t i = 1; i < count; i++)
            residues[i] = words[i] - ((from[relatives[i]] ^ sign) - sign);
}

static size_t where_missing(const struct word_columns *columns, size_t column)
{
    const uint8_t *missing = columns->missing[column];
    for (size_t other = 0; missing && other < column; other++)
        if (columns->missing[other] && !memcmp(columns->missing[other], missing, columns->count))
            return MISSING_AS_COLUMN + other;
    return missing ? OWN_MISSING : NONE_MISSING;
}

static void put_word_column(const struct block *block, size_t column)
{
    struct word_columns *columns = block->columns;
    size_t count = columns->count;
    uint32_t *residues = tsb_bytes_scratch(&columns->residues, count, sizeof *residues);
    if (!residues) {
        block->out->failed = true;
        return;
    }
    const struct word_choice choice =
        tsb_choose_prediction(columns, column, holds_texts(&block->header->extras, column));
    const size_t where = where_missing(columns, column);
    tsb_put_uint(block->out, FORM_WORDS);
    tsb_put_uint(block->out, choice.prediction.source);
    if (choice.prediction.source)
        tsb_put_uint(block->out, 2 * choice.prediction.column + choice.prediction.negated);
    tsb_put_uint(block->out, where);
    subtract(columns, column, choice.prediction, residues);
    const uint8_t *missing = columns->missing[column];
    if (where == OWN_MISSING)
        tsb_put_coded(block->body, &block->space->codec, missing, count);
    if (missing) {
        size_t present = 0;
        for (size_t i = 0; i < count; i++) {
            residues[present] = residues[i];
            present += !missing[i];
        }
        count = present;
    }
    tsb_put_words(block->body, block->space, residues, count, choice.as_differences);
}

static bool put_real_changes(const struct block *block, const double *reals,
                             const uint16_t *relatives)
{
    const size_t count = block->columns->count;
    double *steps = tsb_bytes_scratch(&block->columns->residues, count, sizeof *steps);
    block->out->failed |= !steps;
    if (!steps || !tsb_prefers_steps(reals, relatives, count) ||
        !tsb_take_steps(reals, relatives, count, steps))
        return false;
    tsb_put_reals(block->body, block->space, steps, count);
    return true;
}

/* False if the column is better left plain. */
static bool put_changes(const struct block *block, size_t column)
{
    if (!may_hold_changes(&block->header->extras, column))
        return false;
    const enum source source = block->columns->words[COLUMN_PARENT] ? FROM_PARENT : FROM_ABOVE;
    const uint16_t *relatives = tsb_find_relatives(block->columns, source);
    const void *array = store_column(block->store, column);
    if (!relatives || !(column == COLUMN_STATE
                            ? tsb_put_state_changes(block->body, block->space, array, relatives,
                                                    block->header->events, block->store->texts.size)
                            : put_real_changes(block, array, relatives)))
        return false;
    tsb_put_uint(block->out, FORM_CHANGES);
    tsb_put_uint(block->out, source);
    return true;
}

static void put_column(struct block *block, size_t column)
{
    block->body->size = 0;
    if (column != COLUMN_VISIT && column != COLUMN_STATE && take_words(block, column)) {
        put_word_column(block, column);
    } else if (!put_changes(block, column)) {
        block->body->size = 0;
        block->g_is_plain |= column == COLUMN_G;
        tsb_put_uint(block->out, FORM_PLAIN);
        tsb_put_plain_column(block->body, block->space, block->header, block->store, column,
                             block->g_is_plain);
    }
    block->out->failed |= block->body->failed || block->columns->lacked_memory;
    tsb_put_uint(block->out, block->body->size);
    tsb_put_bytes(block->out, block->body->bytes, block->body->size);
}

void tsb_put_predicted(struct bytes *out, struct series_space *space, struct word_columns *columns,
                       const struct block_header *header, const struct event_store *store)
{
    struct block block = {space, columns, header, store, out, &columns->body, false};
    tsb_word_columns_begin(columns, header->events);
    if (header->visits < header->events)
        columns->outcomes = store_column(store, COLUMN_OUTCOME);
    for (size_t column = 0; column < COLUMN_EXTRAS + header->extras.count; column++) {
        if (column == COLUMN_PARENT && header->columns & TSB_PARENT)
            take_words(&block, COLUMN_VISIT);
        if (has_column(header->columns, column) && !out->failed)
            put_column(&block, column);
    }
}
