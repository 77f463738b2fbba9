/* A series of integers, reals or texts, stored as byte planes that deflate well. Each kind can be
 * put, got or skipped; the caller knows the count. Failures stick in the bytes or the cursor. */
#ifndef TSB_CODEC_SERIES_H
#define TSB_CODEC_SERIES_H

#include "container/packed.h"

enum { SHORTEST_MEAN_RUN = 8 }; /* that is worth storing as a run */

/* Working memory for one thread. Start from {0}. */
struct series_space {
    struct codec codec;
    struct bytes plane, numbers, distinct, slots, runs, steps, sums;
};

void tsb_series_space_free(struct series_space *space);

/* Integers are taken modulo 2^64, so they may be signed. The values are overwritten. */
void tsb_put_integers(struct bytes *out, struct series_space *space, uint64_t *values,
                      size_t count);
bool tsb_get_integers(struct cursor *cursor, struct series_space *space, uint64_t *values,
                      size_t count);
void tsb_skip_integers(struct cursor *cursor);

/* How many runs of equal 8-byte words there are. */
size_t tsb_count_runs(const void *words, size_t count);

/* Whether a series of this form comes next. Only then is the form consumed. */
bool tsb_take_form(struct cursor *cursor, uint64_t form);

/* Every bit of each real survives. */
void tsb_put_reals(struct bytes *out, struct series_space *space, const double *values,
                   size_t count);
bool tsb_get_reals(struct cursor *cursor, struct series_space *space, double *values, size_t count);
void tsb_skip_reals(struct cursor *cursor);

/* The h column of a block that has g. It is stored as g + h where that seldom changes, as in A*.
 * To read it, `g` is the decoded column, or else NULL and `g_series` is where that is stored. */
void tsb_put_estimates(struct bytes *out, struct series_space *space, const double *h,
                       const double *g, size_t count);
bool tsb_get_estimates(struct cursor *cursor, struct series_space *space, double *h,
                       const double *g, struct cursor g_series, size_t count);
void tsb_skip_estimates(struct cursor *cursor);

enum { MOST_TEXT_BYTES = 8 << 20 }; /* in one series */

/* Texts, as they come; NULL is written as "". To write them, `most_bytes` is at least their total
 * length. Those that are read point into `memory`. Skip them with tsb_skip_packed. */
void tsb_put_texts(struct bytes *out, struct series_space *space, const char *const *texts,
                   size_t count, size_t most_bytes);
bool tsb_get_texts(struct cursor *cursor, struct series_space *space, const char **texts,
                   size_t count, struct bytes *memory);

/* The same, but each distinct text is stored once, and NULL stays NULL. */
void tsb_put_text_values(struct bytes *out, struct series_space *space, const char *const *texts,
                         size_t count, size_t most_bytes);
bool tsb_get_text_values(struct cursor *cursor, struct series_space *space, const char **texts,
                         size_t count, struct bytes *memory);
void tsb_skip_text_values(struct cursor *cursor);

/* Integers of which some may be missing. Those are read as 0. */
void tsb_put_integer_values(struct bytes *out, struct series_space *space, const int64_t *integers,
                            const bool *missing, size_t count);
bool tsb_get_integer_values(struct cursor *cursor, struct series_space *space, int64_t *integers,
                            bool *missing, size_t count);
void tsb_skip_integer_values(struct cursor *cursor);

#endif
