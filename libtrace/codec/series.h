/* A series of integers, reals or texts, stored as byte planes that deflate well. Each kind can be
 * put, got or skipped; the caller knows the count. Failures stick in the bytes or the cursor. */
#ifndef TSB_CODEC_SERIES_H
#define TSB_CODEC_SERIES_H

#include "container/packed.h"

#include <fenv.h>

enum { SHORTEST_MEAN_RUN = 8 }; /* that is worth storing as a run */

/* Working memory for one thread. Start from {0}. */
struct series_space {
    struct codec codec;
    bool may_code; /* planes with tsb_put_coded */
    struct bytes plane, numbers, distinct, slots, runs, steps, sums, word_bytes;
};

void tsb_series_space_free(struct series_space *space);

/* Integers are taken modulo 2^64, so they may be signed. The values are overwritten. */
void tsb_put_integers(struct bytes *out, struct series_space *space, uint64_t *values,
                      size_t count);
bool tsb_get_integers(struct cursor *cursor, struct series_space *space, uint64_t *values,
                      size_t count);
void tsb_skip_integers(struct cursor *cursor);

/* Packs bytes in the best way that the block allows. */
void tsb_put_plane(struct bytes *out, struct series_space *space, const uint8_t *bytes,
                   size_t count);

/* How many runs of equal 8-byte words there are. */
size_t tsb_count_runs(const void *words, size_t count);

/* Whether a series of this form comes next. Only then is the form consumed. */
bool tsb_take_form(struct cursor *cursor, uint64_t form);

/* The format's arithmetic rounds to nearest, whatever mode the program has chosen, so a block is
 * encoded and decoded between two calls of this. Returns the mode that was in force. */
static inline int use_rounding(int mode)
{
    const int before = fegetround();
    if (before != mode)
        fesetround(mode);
    return before;
}

/* Every bit of each real survives. */
void tsb_put_reals(struct bytes *out, struct series_space *space, const double *values,
                   size_t count);
bool tsb_get_reals(struct cursor *cursor, struct series_space *space, double *values, size_t count);
void tsb_skip_reals(struct cursor *cursor);

/* Each value less an earlier one: that at its position in `from`, or if that is NULL the one
 * before. False unless adding up the steps gives every value back. */
bool tsb_take_steps(const double *values, const uint16_t *from, size_t count, double *steps);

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

/* Copies texts end to end, each with its NUL, and returns their size. */
size_t tsb_join_texts(char *joined, const char *const *texts, size_t count);

/* Writes the distinct texts, and gives the position of each text among them: from 1, or 0 for NULL.
 * The positions, and the list that is read, last until the space next holds a list of either kind.
 * Both are NULL on failure. */
uint64_t *tsb_put_text_list(struct bytes *out, struct series_space *space, const char *const *texts,
                            size_t count, size_t most_bytes);
struct text_list {
    const char **texts; /* by position */
    size_t count;
};
struct text_list tsb_get_text_list(struct cursor *cursor, struct series_space *space, size_t most,
                                   struct bytes *memory);

/* As tsb_put_texts, but each distinct text is stored once, and NULL stays NULL. */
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
