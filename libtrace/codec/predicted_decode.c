#include "codec/predicted.h"

#include "codec/series_words.h"
#include "codec/state_changes.h"

struct stored_column {
    enum column_form form;
    struct prediction prediction;
    size_t where_missing;
    struct cursor body;
    bool is_needed;
};

struct block {
    struct series_space *space;
    struct word_columns *columns;
    const struct block_header *header;
    struct event_store *store;
    struct bytes *texts;
    struct stored_column *stored; /* by column */
};

/* ---- What each column depends on ---- */

static bool has_words(const struct block *block, size_t column)
{
    return column == COLUMN_VISIT ? block->header->columns & TSB_PARENT
                                  : block->stored[column].form == FORM_WORDS;
}

static size_t column_to_find(enum source relative)
{
    return relative == FROM_PARENT ? COLUMN_PARENT : COLUMN_DEPTH;
}

/* Whether the column may have its form, and all that it depends on is earlier and held as words. */
static bool is_decodable(const struct block *block, size_t column)
{
    const struct stored_column *stored = &block->stored[column];
    const struct prediction from = stored->prediction;
    const bool is_relative = from.source >= FIRST_RELATIVE;
    const size_t finder = column_to_find(from.source);
    if (is_relative && (finder >= column || !has_words(block, finder)))
        return false;
    if (stored->form != FORM_WORDS)
        return stored->form == FORM_PLAIN ||
               (may_hold_changes(&block->header->extras, column) && is_relative);
    const bool may_be_missing = !(column <= COLUMN_OUTCOME || column == COLUMN_ACTION);
    const size_t where = stored->where_missing;
    return column != COLUMN_VISIT && column != COLUMN_STATE &&
           (!from.source ||
            (from.column < column + is_relative && has_words(block, from.column))) &&
           (where == NONE_MISSING || may_be_missing) &&
           (where < MISSING_AS_COLUMN ||
            block->stored[where - MISSING_AS_COLUMN].where_missing == OWN_MISSING);
}

static bool get_description(struct cursor *cursor, struct block *block, size_t column)
{
    struct stored_column *stored = &block->stored[column];
    stored->form = tsb_get_choice(cursor, FORM_CHANGES);
    if (stored->form != FORM_PLAIN)
        stored->prediction.source = tsb_get_choice(cursor, SOURCE_COUNT - 1);
    if (stored->form == FORM_WORDS) {
        size_t from = stored->prediction.source ? tsb_get_at_most(cursor, 2 * column + 1) : 0;
        stored->prediction.column = from / 2;
        stored->prediction.negated = from % 2;
        stored->where_missing = (size_t)tsb_get_at_most(cursor, MISSING_AS_COLUMN + column - 1);
    }
    const size_t size = (size_t)tsb_get_uint(cursor);
    const uint8_t *body = tsb_get_bytes(cursor, size);
    stored->body = cursor_over(body ? body : cursor->at, body ? size : 0);
    return cursor_require(cursor, is_decodable(block, column));
}

static void need_sources(struct block *block, size_t column)
{
    struct stored_column *all = block->stored;
    const struct prediction from = all[column].prediction;
    if (all[column].form == FORM_WORDS && from.source)
        all[from.column].is_needed = true;
    if (from.source >= FIRST_RELATIVE)
        all[column_to_find(from.source)].is_needed = true;
    if (all[column].where_missing >= MISSING_AS_COLUMN)
        all[all[column].where_missing - MISSING_AS_COLUMN].is_needed = true;
    if (column == COLUMN_PARENT)
        all[COLUMN_VISIT].is_needed = true;
    if (column == COLUMN_VISIT)
        all[COLUMN_OUTCOME].is_needed = true;
}

/* ---- Words ---- */

/* Returns how many are missing. */
VECTORISED static size_t get_missing(struct cursor *cursor, struct block *block, size_t column)
{
    struct word_columns *columns = block->columns;
    struct bytes *memory = &columns->missing_memory[column];
    const size_t count = columns->count, where = block->stored[column].where_missing;
    if (where == NONE_MISSING ||
        (where == OWN_MISSING && !tsb_get_exactly(cursor, &block->space->codec, count, memory)))
        return 0;
    const uint8_t *missing = columns->missing[column] =
        where == OWN_MISSING ? memory->bytes : columns->missing[where - MISSING_AS_COLUMN];
    uint32_t absent = 0;
    uint8_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        absent += missing[i];
        bits |= missing[i];
    }
    return cursor_require(cursor, bits <= 1) ? absent : 0;
}

/* Moves the `present` words at the front to their events' positions, with 0 for missing ones. It
 * works from the end, so that no word is overwritten before it has moved. */
static void spread_out(uint32_t *words, const uint8_t *missing, size_t count, size_t present)
{
    size_t i = count;
    while (i > present && present) {
        i--;
        words[i] = words[present - 1] & (missing[i] - 1U);
        present -= !missing[i];
    }
    memset(words + present, 0, (i - present) * sizeof *words);
}

/* `from` may be the words themselves, and then each event waits for an earlier one. So this is
 * inlined for each case, to keep that chain short. `sign` is all ones to subtract, or else 0. */
static inline void add_relatives(uint32_t *words, const uint32_t *from, const uint16_t *relatives,
                                 uint32_t sign, const uint8_t *missing, size_t count)
{
    for (size_t i = 1; i < count; i++)
        words[i] = ((from[relatives[i]] ^ sign) + (words[i] - sign)) &
                   (missing ? missing[i] - 1U : UINT32_MAX);
}

VECTORISED static bool add_predictions(struct word_columns *columns, size_t column,
                                       struct prediction prediction)
{
    const size_t count = columns->count;
    const uint32_t *from = columns->words[prediction.column];
    const uint32_t sign = prediction.negated ? UINT32_MAX : 0;
    const uint8_t *missing = columns->missing[column];
    uint32_t *words = columns->words[column];
    if (prediction.source == FROM_SAME_EVENT) {
        for (size_t i = 0; i < count; i++)
            words[i] += (from[i] ^ sign) - sign;
        for (size_t i = 0; missing && i < count; i++)
            words[i] &= missing[i] - 1U;
    }
    if (prediction.source < FIRST_RELATIVE)
        return true;
    const uint16_t *relatives = tsb_find_relatives(columns, prediction.source);
    if (relatives && missing)
        add_relatives(words, from, relatives, sign, missing, count);
    else if (relatives && sign)
        add_relatives(words, from, relatives, UINT32_MAX, NULL, count);
    else if (relatives)
        add_relatives(words, from, relatives, 0, NULL, count);
    return relatives;
}

static bool get_word_column(struct cursor *cursor, struct block *block, size_t column)
{
    struct word_columns *columns = block->columns;
    const size_t count = columns->count, present = count - get_missing(cursor, block, column);
    uint32_t *words = columns->words[column] =
        column == COLUMN_DEPTH && store_holds(block->store, column)
            ? store_column(block->store, column)
            : tsb_get_scratch(cursor, &columns->word_memory[column], count, sizeof *words);
    if (!words || !tsb_get_words(cursor, block->space, words, present))
        return false;
    if (present < count)
        spread_out(words, columns->missing[column], count, present);
    return add_predictions(columns, column, block->stored[column].prediction) ||
           cursor_fail(cursor, TSB_ERR_MEMORY);
}

/* ---- Words to columns. Each of these fails if a value is out of range. ---- */

VECTORISED static uint32_t greatest_of(const uint32_t *words, size_t count)
{
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = words[i] > greatest ? words[i] : greatest;
    return greatest;
}

VECTORISED static bool to_outcomes(const uint32_t *words, const struct block_header *header,
                                   uint8_t *restrict outcomes)
{
    uint32_t visits = 0;
    for (size_t i = 0, count = header->events; i < count; i++) {
        outcomes[i] = (uint8_t)words[i];
        visits += tsb_is_visit(words[i]);
    }
    return visits == header->visits && greatest_of(words, header->events) < TSB_OUTCOME_COUNT;
}

VECTORISED static bool to_parents(const struct block *block, uint64_t *restrict parents)
{
    const size_t count = block->columns->count;
    const uint32_t *words = block->columns->words[COLUMN_PARENT];
    const uint8_t *missing = block->columns->missing[COLUMN_PARENT];
    const uint64_t *visits = store_column(block->store, COLUMN_VISIT);
    const uint64_t first = block->header->first_visit;
    uint64_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        parents[i] = first + (uint64_t)(int32_t)words[i];
        if (missing && missing[i])
            parents[i] = TSB_NO_VISIT;
        else
            wrong |= parents[i] | (visits[i] - 1 - parents[i]);
    }
    return !(wrong >> 63);
}

VECTORISED static void to_reals(const uint32_t *words, const uint8_t *missing, size_t count,
                                double *restrict reals)
{
    for (size_t i = 0; i < count; i++)
        reals[i] = (int32_t)words[i];
    for (size_t i = 0; missing && i < count; i++)
        reals[i] = real_or_unknown(reals[i], missing[i]);
}

VECTORISED static bool fill_column(const struct block *block, size_t column, struct text_list list)
{
    const size_t count = block->columns->count;
    const uint32_t *words = block->columns->words[column];
    const uint8_t *missing = block->columns->missing[column];
    void *restrict array = store_column(block->store, column);
    if (column == COLUMN_DEPTH)
        return greatest_of(words, count) <= TSB_MAX_DEPTH;
    if (column == COLUMN_OUTCOME)
        return to_outcomes(words, block->header, array);
    if (column == COLUMN_PARENT)
        return to_parents(block, array);
    if (column == COLUMN_ACTION) {
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)array)[i] = words[i] - 1;
    } else if (list.texts) {
        if (greatest_of(words, count) > list.count)
            return false;
        for (size_t i = 0; i < count; i++)
            ((const char **)array)[i] = list.texts[words[i]];
    } else if (holds_integers(&block->header->extras, column)) {
        for (size_t i = 0; i < count; i++)
            ((int64_t *)array)[i] = (int32_t)words[i];
        bool *absent = store_missing(block->store, column - COLUMN_EXTRAS);
        if (missing)
            memcpy(absent, missing, count);
        else
            memset(absent, false, count);
    } else {
        to_reals(words, missing, count, array);
    }
    return true;
}

/* ---- Columns ---- */

static void get_changes(struct cursor *cursor, struct block *block, size_t column)
{
    const size_t count = block->columns->count;
    const uint16_t *relatives =
        tsb_find_relatives(block->columns, block->stored[column].prediction.source);
    void *array = store_column(block->store, column);
    if (!relatives)
        cursor_fail(cursor, TSB_ERR_MEMORY);
    else if (column == COLUMN_STATE)
        tsb_get_state_changes(cursor, block->space, array, relatives, count, &block->texts[column]);
    else if (tsb_get_reals(cursor, block->space, array, count))
        for (size_t i = 1; i < count; i++)
            ((double *)array)[i] += ((double *)array)[relatives[i]];
}

static void get_column(struct cursor *cursor, struct block *block, size_t column)
{
    const struct stored_column *stored = &block->stored[column], *g = &block->stored[COLUMN_G];
    if (stored->form == FORM_PLAIN) {
        tsb_get_plain_column(cursor, block->space, block->header, block->store, column,
                             &block->texts[column], g->form == FORM_PLAIN ? &g->body : NULL);
    } else if (stored->form == FORM_CHANGES) {
        get_changes(cursor, block, column);
    } else {
        struct text_list list = {0};
        if (holds_texts(&block->header->extras, column))
            list = tsb_get_text_list(cursor, block->space, block->columns->count,
                                     &block->texts[column]);
        if (get_word_column(cursor, block, column) && store_holds(block->store, column))
            cursor_require(cursor, fill_column(block, column, list));
    }
    cursor_require(cursor, !cursor_left(cursor));
}

VECTORISED static void take_visit_words(struct cursor *cursor, const struct block *block)
{
    struct word_columns *columns = block->columns;
    const uint64_t *visits = store_column(block->store, COLUMN_VISIT);
    const uint64_t first = block->header->first_visit;
    uint32_t *restrict words = columns->words[COLUMN_VISIT] =
        tsb_get_scratch(cursor, &columns->word_memory[COLUMN_VISIT], columns->count, sizeof *words);
    for (size_t i = 0, count = columns->count; words && i < count; i++)
        words[i] = (uint32_t)(visits[i] - first);
}

bool tsb_get_predicted(struct cursor *cursor, struct series_space *space,
                       struct word_columns *columns, const struct block_header *header,
                       struct event_store *store, struct bytes texts[MOST_COLUMNS])
{
    const size_t end = COLUMN_EXTRAS + header->extras.count;
    struct stored_column stored[MOST_COLUMNS];
    memset(stored, 0, end * sizeof *stored);
    struct block block = {space, columns, header, store, texts, stored};
    for (size_t column = 0; column < end; column++)
        if (has_column(header->columns, column) && !get_description(cursor, &block, column))
            return false;
    bool uses_visit_words = false;
    for (size_t column = end; column-- > 0;) {
        if ((block.stored[column].is_needed |= store_holds(store, column))) {
            need_sources(&block, column);
            uses_visit_words |= block.stored[column].prediction.column == COLUMN_VISIT;
        }
    }
    /* Visits are numbered in the store, whoever needs them. */
    const unsigned numbering = TSB_OUTCOME | TSB_VISIT;
    if (block.stored[COLUMN_VISIT].is_needed && numbering & ~store->columns &&
        !tsb_store_add_columns(store, numbering & ~store->columns, header->events))
        return cursor_fail(cursor, TSB_ERR_MEMORY);
    tsb_word_columns_begin(columns, header->events);
    if (header->visits < header->events)
        columns->outcomes = store_column(store, COLUMN_OUTCOME);

    for (size_t column = 0; column < end; column++) {
        struct cursor body = block.stored[column].body;
        if (!block.stored[column].is_needed)
            continue;
        if (has_column(header->columns, column))
            get_column(&body, &block, column);
        else if (column == COLUMN_VISIT)
            cursor_require(&body, tsb_number_visits(header, store, NULL));
        if (column == COLUMN_VISIT && uses_visit_words)
            take_visit_words(&body, &block);
        if (body.status != TSB_OK)
            return cursor_fail(cursor, body.status);
    }
    store->count = header->events;
    return true;
}
