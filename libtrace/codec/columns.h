/* The columns of events, by number, and the one way to take part of a batch. */
#ifndef TSB_CODEC_COLUMNS_H
#define TSB_CODEC_COLUMNS_H

#include "container/bytes.h"

/* Column n is the bit 1 << n of a set; the extras share one bit. */
enum column {
    COLUMN_DEPTH,
    COLUMN_OUTCOME,
    COLUMN_VISIT,
    COLUMN_PARENT,
    COLUMN_G,
    COLUMN_H,
    COLUMN_ACTION,
    COLUMN_STATE,
    COLUMN_TIME,
    COLUMN_EXTRAS,
    MOST_COLUMNS = COLUMN_EXTRAS + TSB_MAX_EXTRAS
};

enum {
    /* A block leaves these out when their values are the implied ones. */
    IMPLIED_COLUMNS = TSB_VISIT | TSB_PARENT,
    /* These may be given when the search returns from a visit; the others place it in the tree. */
    LATE_COLUMNS = TSB_ALL_COLUMNS & ~(TSB_DEPTH | IMPLIED_COLUMNS),
    /* A run with extras_change may gain these. They are unknown in its earlier blocks. */
    GAINABLE_COLUMNS = TSB_G | TSB_H | TSB_ACTION | TSB_STATE | TSB_TIME,
};

static inline bool has_column(unsigned set, size_t column)
{
    return set >> (column < COLUMN_EXTRAS ? column : COLUMN_EXTRAS) & 1;
}

/* The number and types of a run's extras, or a block's. Extra n is the bit 1 << n of each mask. */
struct extra_types {
    size_t count;
    uint64_t integers, texts;
};

static inline tsb_type extra_type(const struct extra_types *extras, size_t extra)
{
    return extras->integers >> extra & 1 ? TSB_INTEGER
           : extras->texts >> extra & 1  ? TSB_TEXT
                                         : TSB_REAL;
}

static inline bool holds_texts(const struct extra_types *extras, size_t column)
{
    return column < COLUMN_EXTRAS ? column == COLUMN_STATE
                                  : extras->texts >> (column - COLUMN_EXTRAS) & 1;
}

static inline bool holds_integers(const struct extra_types *extras, size_t column)
{
    return column >= COLUMN_EXTRAS && extras->integers >> (column - COLUMN_EXTRAS) & 1;
}

/* Adds an extra if `extra` is the count. */
void tsb_set_extra_type(struct extra_types *extras, size_t extra, tsb_type type);

struct extra_types tsb_extra_types_of(const tsb_run *run);

static inline bool same_extras(const struct extra_types *a, const struct extra_types *b)
{
    return a->count == b->count && a->integers == b->integers && a->texts == b->texts;
}

/* Whether `later` is `earlier` with extras added or widened, if anything. */
static inline bool extras_fit(const struct extra_types *earlier, const struct extra_types *later)
{
    uint64_t shared = earlier->count < 64 ? ((uint64_t)1 << earlier->count) - 1 : UINT64_MAX;
    return earlier->count <= later->count && !(later->integers & shared & ~earlier->integers) &&
           !(earlier->texts & ~later->texts);
}

/* The array of a column, which may be NULL. That of an extra is taken from the batch's `values`. */
static inline const void *batch_column(const tsb_batch *batch, size_t column)
{
    const void *const named[COLUMN_EXTRAS] = {batch->depth,  batch->outcome, batch->visit,
                                              batch->parent, batch->g,       batch->h,
                                              batch->action, batch->state,   batch->time};
    return column < COLUMN_EXTRAS ? named[column] : batch->values[column - COLUMN_EXTRAS].reals;
}

/* A batch, with room for its lists of extras. */
struct batch_view {
    tsb_batch batch;
    const double *extras[TSB_MAX_EXTRAS];
    tsb_vector values[TSB_MAX_EXTRAS];
};

/* Points the view at some of a batch's events. The batch may be the view's own. */
const tsb_batch *tsb_slice(struct batch_view *view, const tsb_batch *batch, size_t extras,
                           size_t first, size_t count);

#endif
