#include "codec/block_header.h"

void tsb_put_block_header(struct bytes *out, const struct block_header *header)
{
    tsb_put_uint(out, header->encoding);
    tsb_put_uint(out, header->iteration);
    tsb_put_uint(out, header->first_visit);
    tsb_put_uint(out, header->events);
    tsb_put_uint(out, header->visits);
    tsb_put_uint(out, header->columns);
    tsb_put_uint(out, header->extras);
}

bool tsb_get_block_header(struct cursor *cursor, struct block_header *header)
{
    uint64_t encoding = tsb_get_uint(cursor);
    if (encoding > ENCODING_LEVELS)
        return cursor_fail(cursor, TSB_ERR_TOO_NEW);
    bool plain = encoding == ENCODING_PLAIN;
    header->encoding = (enum encoding)encoding;
    header->iteration = tsb_get_at_most(cursor, TSB_MAX_COUNT);
    header->first_visit = tsb_get_at_most(cursor, TSB_MAX_COUNT);
    uint64_t events = tsb_get_uint(cursor);
    if (events > (plain ? MOST_PLAIN_EVENTS : TSB_MAX_BLOCK_VISITS))
        return cursor_fail(cursor, TSB_ERR_LIMIT);
    header->events = (size_t)events;
    header->visits = (size_t)tsb_get_at_most(cursor, events);
    cursor_require(cursor, header->first_visit + header->visits <= TSB_MAX_COUNT + 1);
    unsigned columns = header->columns = (unsigned)tsb_get_at_most(cursor, TSB_ALL_COLUMNS);
    header->extras = (size_t)tsb_get_at_most(cursor, TSB_MAX_EXTRAS);
    cursor_require(cursor,
                   plain || (header->visits == events && !(columns & ~(unsigned)STEP_COLUMNS)));
    cursor_require(cursor, encoding != ENCODING_LEVELS || columns == STEP_COLUMNS);
    return cursor_require(cursor, events > 0 && columns & TSB_DEPTH && columns & TSB_OUTCOME &&
                                      !(columns & TSB_EXTRAS) == !header->extras);
}
