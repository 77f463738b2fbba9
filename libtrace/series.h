/* A series of integers or of reals, as byte planes that deflate well. The count is not stored. */
#ifndef TSB_SERIES_H
#define TSB_SERIES_H

#include "packed.h"

/* Working memory for one thread. Start from {0}. */
struct series_space {
    struct codec codec;
    struct sink plane, numbers, distinct, slots;
};

void tsb_series_space_free(struct series_space *space);

/* Integers are taken modulo 2^64, so they may be signed. The values are overwritten. */
void tsb_put_integers(struct sink *sink, struct series_space *space, uint64_t *values,
                      size_t count);
bool tsb_get_integers(struct cursor *cursor, struct series_space *space, uint64_t *values,
                      size_t count);
void tsb_skip_integers(struct cursor *cursor);

/* Every bit of each real survives. */
void tsb_put_reals(struct sink *sink, struct series_space *space, const double *values,
                   size_t count);
bool tsb_get_reals(struct cursor *cursor, struct series_space *space, double *values, size_t count);
void tsb_skip_reals(struct cursor *cursor);

#endif
