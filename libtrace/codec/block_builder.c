#include "codec/block_builder.h"

#include "vectorised.h"

#include <stdlib.h>

enum {
    BLOCK_STEPS = 1 << 19,
    BLOCK_PLAIN_EVENTS = 1 << 15,
    BLOCK_PLAIN_VALUES = 1 << 19, /* keeps a block of many columns within a record's limit */
    LEAST_CODED_EVENTS = 64,      /* fewer are too few to sample, and gain nothing */
};

void tsb_builder_begin(struct block_builder *builder, const struct block_header *header)
{
    builder->run_columns = header->columns;
    builder->bounds = EMPTY_BOUNDS;
    builder->header = *header;
    builder->header.columns &= ~(unsigned)IMPLIED_COLUMNS;
    if (builder->header.columns & ~(unsigned)STEP_COLUMNS)
        builder->header.encoding = ENCODING_PLAIN;
}

/* wholes[0] is left for the value before these. False unless all are whole. */
VECTORISED static bool reals_to_wholes(const double *reals, size_t count, int32_t *restrict wholes)
{
    uint64_t differing_bits = 0;
    for (size_t i = 0; i < count; i++) {
        wholes[i + 1] = nearest_whole(reals[i]);
        differing_bits |= bits_of_real(reals[i]) ^ bits_of_real(wholes[i + 1]);
    }
    return !differing_bits;
}

/* Puts each change in its byte of the words. False unless all fit. */
VECTORISED static bool add_changes(const int32_t *wholes, size_t count, unsigned shift,
                                   uint32_t *restrict words)
{
    uint32_t overflow = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t change = (uint32_t)wholes[i + 1] - (uint32_t)wholes[i];
        overflow |= change + 0x80;
        words[i] |= (change & 0xff) << shift;
    }
    return overflow <= 0xff;
}

/* False unless all the actions fit. */
VECTORISED static bool start_words(const tsb_batch *events, bool has_actions,
                                   uint32_t *restrict words)
{
    const uint8_t *outcome = events->outcome;
    const uint32_t *action = events->action;
    uint32_t overflow = 0;
    for (size_t i = 0, count = events->count; i < count; i++) {
        uint32_t number = has_actions ? action[i] + 1 : 0;
        overflow |= number;
        words[i] = number << STEP_OUTCOME_BITS | outcome[i];
    }
    return overflow <= MOST_STEP_ACTIONS;
}

/* False if the events are not small steps; the builder then holds what it did before. */
static bool add_steps(struct block_builder *builder, const tsb_batch *events, uint32_t *words)
{
    const unsigned columns = builder->header.columns;
    const size_t count = events->count;
    if (!count || !start_words(events, columns & TSB_ACTION, words))
        return false;
    int32_t wholes[CHUNK_EVENTS + 1], latest[SUM_COUNT] = {0};
    for (unsigned sum = 0; sum < SUM_COUNT; sum++) {
        if (!builder->header.events)
            builder->origin[sum] = 0;
        if (sum == SUM_DEPTH)
            memcpy(wholes + 1, events->depth, count * sizeof *wholes);
        else if (!(columns & (sum == SUM_G ? TSB_G : TSB_H)))
            continue;
        else if (!reals_to_wholes(sum == SUM_G ? events->g : events->h, count, wholes))
            return false;
        if (!builder->header.events) {
            if (wholes[1] < -LARGEST_ORIGIN || wholes[1] > LARGEST_ORIGIN)
                return false;
            builder->origin[sum] = builder->latest[sum] = wholes[1];
        }
        wholes[0] = builder->latest[sum];
        if (!add_changes(wholes, count, 24 - 8 * sum, words))
            return false;
        latest[sum] = wholes[count];
    }
    memcpy(builder->latest, latest, sizeof latest);
    memset(words + count, 0, LONGEST_PHRASE * sizeof *words);
    return true;
}

static enum builder_answer add_plain(struct block_builder *builder, const struct chunk *chunk)
{
    struct block_header *header = &builder->header;
    size_t capacity = BLOCK_PLAIN_VALUES / (COLUMN_EXTRAS + header->extras.count);
    capacity = capacity < BLOCK_PLAIN_EVENTS ? capacity : BLOCK_PLAIN_EVENTS;
    if (!header->events) {
        unsigned columns = builder->run_columns;
        columns |= columns & TSB_PARENT ? TSB_VISIT : 0U;
        header->encoding = ENCODING_PLAIN;
        if (!tsb_store_reset(&builder->store, columns, &header->extras, ALL_EXTRAS, capacity))
            return BUILDER_OUT_OF_MEMORY;
    }
    if (header->events + chunk->events.count > capacity ||
        builder->store.texts.size > BLOCK_TEXT_BYTES)
        return BUILDER_IS_FULL;
    tsb_store_append(&builder->store, &chunk->events);
    header->columns |= chunk->not_implied;
    return builder->store.failed ? BUILDER_OUT_OF_MEMORY : BUILDER_TOOK_IT;
}

/* The first chunk that is not small steps ends a block of steps. A plain block then runs to its
 * full size, so a trace that wavers between the two does not fall into tiny blocks. */
static enum builder_answer add_events(struct block_builder *builder, const struct chunk *chunk)
{
    const struct block_header *header = &builder->header;
    if (header->encoding == ENCODING_PLAIN)
        return add_plain(builder, chunk);
    uint32_t *words =
        tsb_bytes_scratch(&builder->words, BLOCK_STEPS + LONGEST_PHRASE, sizeof *words);
    if (!words)
        return BUILDER_OUT_OF_MEMORY;
    if (header->events + chunk->events.count <= BLOCK_STEPS && !chunk->not_implied &&
        chunk->visits == chunk->events.count &&
        add_steps(builder, &chunk->events, words + header->events))
        return BUILDER_TOOK_IT;
    return header->events ? BUILDER_IS_FULL : add_plain(builder, chunk);
}

enum builder_answer tsb_builder_add(struct block_builder *builder, const struct chunk *chunk)
{
    enum builder_answer answer = add_events(builder, chunk);
    if (answer == BUILDER_TOOK_IT) {
        builder->header.events += chunk->events.count;
        builder->header.visits += chunk->visits;
        widen_bounds(&builder->bounds, chunk->bounds);
    }
    return answer;
}

void tsb_encoder_free(struct encoder *encoder)
{
    tsb_series_space_free(&encoder->space);
    tsb_steps_encoder_free(&encoder->steps);
    tsb_word_columns_free(&encoder->columns);
}

void tsb_builder_encode(const struct block_builder *builder, struct encoder *encoder,
                        struct bytes *payload)
{
    struct block_header chosen = builder->header;
    const struct block_header *header = &chosen;
    encoder->space.may_code = chosen.coded = chosen.events >= LEAST_CODED_EVENTS;
    tsb_put_block_header(payload, header);
    if (header->encoding == ENCODING_PLAIN) {
        const int rounding = use_rounding(FE_TONEAREST);
        if (header->coded)
            tsb_put_predicted(payload, &encoder->space, &encoder->columns, header, &builder->store);
        else
            tsb_put_plain(payload, &encoder->space, header, &builder->store);
        use_rounding(rounding);
        return;
    }
    struct steps steps = {(void *)builder->words.bytes, header->events, .columns = header->columns};
    memcpy(steps.origin, builder->origin, sizeof steps.origin);
    tsb_put_steps(payload, &encoder->steps, &encoder->space, &steps);
}

void tsb_builder_free(struct block_builder *builder)
{
    if (!builder)
        return;
    tsb_release(builder->words.bytes);
    tsb_store_free(&builder->store);
    tsb_release(builder);
}
