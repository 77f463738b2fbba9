/* What begins every block of events, whatever its encoding. */
#ifndef TSB_CODEC_BLOCK_HEADER_H
#define TSB_CODEC_BLOCK_HEADER_H

#include "codec/event_store.h"

/* In memory, a block has one of the first three, or an unknown one. A typed block is a plain one
 * with a longer header, and the next two are the `coded` forms of typed and steps. */
enum encoding {
    ENCODING_PLAIN,
    ENCODING_STEPS,
    ENCODING_LEVELS,
    ENCODING_TYPED,
    ENCODING_PREDICTED,
    ENCODING_CODED_STEPS,
    ENCODING_UNKNOWN
};

enum { MOST_PLAIN_EVENTS = 1 << 16 };

/* The columns that the steps encoding can hold, and that the levels encoding does. */
enum { STEP_COLUMNS = TSB_DEPTH | TSB_OUTCOME | TSB_G | TSB_H | TSB_ACTION };

struct block_header {
    enum encoding encoding;
    uint64_t iteration, first_visit;
    size_t events, visits;
    unsigned columns;
    unsigned late; /* the columns in which later records replace some values */
    struct extra_types extras;
    bool coded;
};

/* Whether the block stores exactly those columns, leaving aside extras, any that it implies, and
 * any that its run has `gained`. */
static inline bool block_has_columns(const struct block_header *header, unsigned columns,
                                     unsigned gained)
{
    unsigned aside = (columns & IMPLIED_COLUMNS) | TSB_EXTRAS | gained;
    return (header->columns | aside) == (columns | aside);
}

static inline bool same_header(const struct block_header *a, const struct block_header *b)
{
    return a->encoding == b->encoding && a->coded == b->coded && a->iteration == b->iteration &&
           a->first_visit == b->first_visit && a->events == b->events && a->visits == b->visits &&
           a->columns == b->columns && a->late == b->late && same_extras(&a->extras, &b->extras);
}

/* The greatest number that an event of the block can have. One that is not a visit may have the
 * number after the last visit's. */
static inline uint64_t last_visit_of(const struct block_header *header)
{
    uint64_t last = header->first_visit + header->visits - (header->visits == header->events);
    return header->columns & TSB_VISIT ? TSB_MAX_COUNT : last;
}

void tsb_put_block_header(struct bytes *out, const struct block_header *header);

/* An unknown encoding is no failure yet, since a reader may have no need to decode the block. */
bool tsb_get_block_header(struct cursor *cursor, struct block_header *header);

/* What lets a reader pass over a block. No event lies outside these. */
struct block_bounds {
    uint32_t least_depth, most_depth;
    uint64_t least_parent; /* of those stored, or TSB_NO_VISIT */
};

#define UNKNOWN_BOUNDS ((struct block_bounds){0, TSB_MAX_DEPTH, 0})
#define EMPTY_BOUNDS ((struct block_bounds){TSB_MAX_DEPTH, 0, TSB_NO_VISIT})

static inline void widen_bounds(struct block_bounds *bounds, struct block_bounds more)
{
    if (more.least_depth < bounds->least_depth)
        bounds->least_depth = more.least_depth;
    if (more.most_depth > bounds->most_depth)
        bounds->most_depth = more.most_depth;
    if (more.least_parent < bounds->least_parent)
        bounds->least_parent = more.least_parent;
}

void tsb_put_block_bounds(struct bytes *out, struct block_bounds bounds);
struct block_bounds tsb_get_block_bounds(struct cursor *cursor);

#endif
