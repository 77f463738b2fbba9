/* Groups rows by any keys, and keeps each group's count and aggregates, as SQL's GROUP BY does.
 *
 *     aggregation_define(&by, TERM_KEY, "depth");       each key, then each aggregate
 *     aggregation_define(&by, TERM_MEAN, "mean_h");
 *     aggregation_add(&by, vectors, count);             for each batch, with a vector for each term
 *     aggregation_finish(&by);
 *     aggregation_row(&by, rank, row);                  for each rank below by.group_count
 *
 * A row is the keys, `count`, `share`, and the aggregates. The hash tables are those of group_by.h,
 * whose fixed key makes it quicker still for the analyses that it fits. */
#ifndef TABLE_AGGREGATION_H
#define TABLE_AGGREGATION_H

#include "base/dictionary.h"
#include "table/group_by.h"

#include <tsb.h>

enum { MAX_TERMS = 60, COUNT_AND_SHARE = 2 };

// clang-format off
enum term_kind { TERM_KEY, TERM_SUM, TERM_MEAN, TERM_MEDIAN, TERM_MIN, TERM_MAX, TERM_GEOMEAN, TERM_KINDS };
// clang-format on

/* "by", "sum", "mean" and so on. */
extern const char *const term_names[TERM_KINDS];

/* Start from {0}. */
struct aggregation {
    /* A column's type is the widest that its term has been given. */
    tsb_column columns[MAX_TERMS + COUNT_AND_SHARE];
    size_t key_count, term_count, group_count;
    /* For each row of the latest batch. Groups are numbered in order of first appearance. */
    uint32_t group_of[TSB_BATCH_EVENTS];

    struct term {
        enum term_kind kind;
        /* Of a key: its values within each group of the keys before. Of a median: how often each
         * value came in each group. */
        struct groups values;
        uint32_t *dense; /* a key's quick way to `values` */
        struct dictionary texts;
        bool has_values;
        struct total *totals; /* an aggregate's, by group */
        size_t capacity;
    } terms[MAX_TERMS];
    uint64_t *counts, row_count;
    size_t capacity;
    uint32_t *order; /* the groups by rank */
};

/* Adds a term, with a copy of its column's name. Fails if that is taken, or past MAX_TERMS. */
MUST_CHECK bool aggregation_define(struct aggregation *by, enum term_kind kind, const char *name);

/* Adds up to TSB_BATCH_EVENTS rows. Only keys may be text. Fails if a key has been both text and a
 * number, or past MAX_GROUPS. */
MUST_CHECK bool aggregation_add(struct aggregation *by, const tsb_vector *vectors, size_t count);

/* Adds a row that another aggregation gave, with the same terms and no median. `types` are those of
 * its columns, and `left_out` has its aggregation_left_out for each term. */
MUST_CHECK bool aggregation_merge(struct aggregation *by, const tsb_value *row,
                                  const tsb_type *types, const uint64_t *left_out);

/* Ranks the groups by their keys: numbers by value, text bytewise, and missing values last. With no
 * keys there is one group, even if it has no rows. Nothing more may be added until it is cleared.
 */
MUST_CHECK bool aggregation_finish(struct aggregation *by);

/* Texts last until it is cleared. Fails if a sum of integers does not fit in one. */
MUST_CHECK bool aggregation_row(const struct aggregation *by, size_t rank, tsb_value *row);

/* How many of a group's rows had no value for that aggregate. */
uint64_t aggregation_left_out(const struct aggregation *by, size_t rank, size_t term);

/* Forgets the rows, and keeps the terms. */
void aggregation_clear(struct aggregation *by);
void aggregation_free(struct aggregation *by);

#endif
