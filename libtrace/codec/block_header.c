#include "codec/block_header.h"

void tsb_put_block_header(struct bytes *out, const struct block_header *header)
{
    const bool predicted = header->coded && header->encoding == ENCODING_PLAIN;
    const bool typed = predicted || header->late || header->extras.integers || header->extras.texts;
    tsb_put_uint(out, predicted       ? ENCODING_PREDICTED
                      : typed         ? ENCODING_TYPED
                      : header->coded ? ENCODING_CODED_STEPS
                                      : header->encoding);
    tsb_put_uint(out, header->iteration);
    tsb_put_uint(out, header->first_visit);
    tsb_put_uint(out, header->events);
    tsb_put_uint(out, header->visits);
    tsb_put_uint(out, header->columns);
    tsb_put_uint(out, header->extras.count);
    if (!typed)
        return;
    tsb_put_uint(out, header->late);
    for (size_t i = 0; i < header->extras.count; i++)
        tsb_put_uint(out, extra_type(&header->extras, i));
}

static void get_typed_part(struct cursor *cursor, struct block_header *header)
{
    header->late = (unsigned)tsb_get_at_most(cursor, TSB_ALL_COLUMNS);
    cursor_require(cursor, !(header->late & ~(unsigned)LATE_COLUMNS));
    for (size_t i = 0; i < header->extras.count; i++)
        tsb_set_extra_type(&header->extras, i, tsb_get_choice(cursor, TSB_TEXT));
}

bool tsb_get_block_header(struct cursor *cursor, struct block_header *header)
{
    const uint64_t stored = tsb_get_uint(cursor);
    const bool typed = stored == ENCODING_TYPED || stored == ENCODING_PREDICTED;
    const enum encoding encoding = typed                            ? ENCODING_PLAIN
                                   : stored == ENCODING_CODED_STEPS ? ENCODING_STEPS
                                   : stored < ENCODING_UNKNOWN      ? (enum encoding)stored
                                                                    : ENCODING_UNKNOWN;
    bool plain = encoding == ENCODING_PLAIN;
    bool compact = encoding == ENCODING_STEPS || encoding == ENCODING_LEVELS;
    *header = (struct block_header){
        encoding, .coded = stored == ENCODING_PREDICTED || stored == ENCODING_CODED_STEPS,
        .iteration = tsb_get_at_most(cursor, TSB_MAX_COUNT)};
    header->first_visit = tsb_get_at_most(cursor, TSB_MAX_COUNT);
    uint64_t events = tsb_get_uint(cursor);
    if (events > (plain ? MOST_PLAIN_EVENTS : TSB_MAX_BLOCK_VISITS))
        return cursor_fail(cursor, TSB_ERR_LIMIT);
    header->events = (size_t)events;
    header->visits = (size_t)tsb_get_at_most(cursor, events);
    cursor_require(cursor, header->first_visit + header->visits <= TSB_MAX_COUNT + 1);
    unsigned columns = header->columns = (unsigned)tsb_get_at_most(cursor, TSB_ALL_COLUMNS);
    header->extras.count = (size_t)tsb_get_at_most(cursor, TSB_MAX_EXTRAS);
    if (typed)
        get_typed_part(cursor, header);
    cursor_require(cursor,
                   !compact || (header->visits == events && !(columns & ~(unsigned)STEP_COLUMNS)));
    cursor_require(cursor, encoding != ENCODING_LEVELS || columns == STEP_COLUMNS);
    return cursor_require(cursor, events > 0 && columns & TSB_DEPTH && columns & TSB_OUTCOME &&
                                      !(columns & TSB_EXTRAS) == !header->extras.count);
}

void tsb_put_block_bounds(struct bytes *out, struct block_bounds bounds)
{
    tsb_put_uint(out, bounds.least_depth);
    tsb_put_uint(out, bounds.most_depth);
    tsb_put_uint(out, bounds.least_parent + 1);
}

struct block_bounds tsb_get_block_bounds(struct cursor *cursor)
{
    struct block_bounds bounds;
    bounds.least_depth = (uint32_t)tsb_get_at_most(cursor, TSB_MAX_DEPTH);
    bounds.most_depth = (uint32_t)tsb_get_at_most(cursor, TSB_MAX_DEPTH);
    bounds.least_parent = tsb_get_uint(cursor) - 1;
    return bounds;
}
