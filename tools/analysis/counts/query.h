/* ts-count's analysis: keeps the rows that meet a condition, groups them by keys, and aggregates.
 *
 * For traces, the driver runs count_kind with a query as its settings. For tables, make one with
 * count_kind.create, give its expressions their columns, and call query_add_rows. */
#ifndef ANALYSIS_COUNTS_QUERY_H
#define ANALYSIS_COUNTS_QUERY_H

#include "analysis/analysis.h"
#include "table/aggregation.h"

/* What the user asked for. Start from {0}. */
struct query {
    const char *where; /* or NULL */
    struct query_term {
        enum term_kind kind;
        char *text;
    } terms[MAX_TERMS]; /* the keys first */
    size_t key_count, term_count;
    bool all_events;
};

/* Adds a term for each expression in a list with commas between. Fails for a mistake in one. */
MUST_CHECK bool query_add_terms(struct query *query, enum term_kind kind, const char *list);
void query_free(struct query *query);

struct query_analysis {
    struct analysis analysis;
    struct aggregation by;
    uint32_t kept[TSB_BATCH_EVENTS]; /* the rows of the latest batch that met the condition */
    size_t kept_count;

    struct expression expressions[MAX_TERMS + 1]; /* one for each term, then any condition */
    struct buffer options;                        /* the query, as a command line gives it */
    struct table_shape shape;

    /* Of the table being merged. */
    tsb_type types[MAX_TERMS + COUNT_AND_SHARE];
    struct buffer left_out;
    size_t left_out_read, rows_merged;
};

/* Adds the rows whose values the expressions' columns hold. */
MUST_CHECK bool query_add_rows(struct query_analysis *query, size_t count);

/* Finishes the aggregation, and sets `shape`. */
MUST_CHECK bool query_finish(struct query_analysis *query);

#endif
