/* The expressions that a figure asks of its input: a condition, two values, and two lists of keys.
 * It evaluates them a batch at a time, over a table's rows or a trace's visits alike.
 *
 *     row_query_parse(&query, &texts);
 *     row_query_add(&query, input, item, take_batch, context);      for each item
 *     row_query_flush(&query, take_batch, context);
 *
 * In take_batch, row_query_number and row_query_key read the rows listed in `kept`. */
#ifndef FIGURE_ROW_QUERY_H
#define FIGURE_ROW_QUERY_H

#include "cli/input.h"
#include "table/table_expressions.h"

enum query_part { QUERY_WHERE, QUERY_X, QUERY_Y, QUERY_GROUP, QUERY_INSTANCE, QUERY_PARTS };
enum { MOST_QUERY_EXPRESSIONS = 32 };

/* Any may be NULL. Those from QUERY_GROUP on are lists, with commas. */
struct query_texts {
    const char *of[QUERY_PARTS];
};

/* Start from {0}. */
struct row_query {
    struct expression expressions[MOST_QUERY_EXPRESSIONS];
    size_t starts[QUERY_PARTS + 1]; /* of each part among the expressions */
    struct table_expressions table; /* its batch has the rows, if they are a table's */
    struct event_expressions events;

    /* Of the current batch. */
    const tsb_vector *values[MOST_QUERY_EXPRESSIONS];
    uint32_t kept[TSB_BATCH_EVENTS];
    size_t kept_count;
};

typedef bool batch_taker(void *context);

/* Fails at a mistake in a text. Free the query either way. */
MUST_CHECK bool row_query_parse(struct row_query *query, const struct query_texts *texts);

/* Calls `take` for each batch that the item completes. Fails if that does, or if an expression does
 * not suit the table or the run. */
MUST_CHECK bool row_query_add(struct row_query *query, struct input *input, const tsb_item *item,
                              batch_taker *take, void *context);
/* The same for the rows that still wait. */
MUST_CHECK bool row_query_flush(struct row_query *query, batch_taker *take, void *context);

static inline size_t row_query_count(const struct row_query *query, enum query_part part)
{
    return query->starts[part + 1] - query->starts[part];
}

/* The values of a part that has one expression at least. */
static inline const tsb_vector *row_query_values(const struct row_query *query,
                                                 enum query_part part)
{
    return query->values[query->starts[part]];
}

/* NaN if it is missing or text. */
static inline double row_query_number(const tsb_vector *values, size_t row)
{
    if (values->type == TSB_INTEGER)
        return values->missing && values->missing[row] ? NAN : (double)values->integers[row];
    return values->type == TSB_REAL ? values->reals[row] : NAN;
}

/* Appends the part's values as text, with ", " between. Returns false if one is missing. */
bool row_query_key(const struct row_query *query, enum query_part part, size_t row,
                   struct buffer *key);

/* A cell of the table's batch as text: "" if it is missing, or not text. */
const char *row_query_cell(const struct row_query *query, size_t row, size_t column);

/* Whether the part names that column. */
bool row_query_mentions(const struct row_query *query, enum query_part part, const char *column);

/* What to call the part's first expression: as it was typed, or a lone column by its name. */
const char *row_query_title(const struct row_query *query, enum query_part part);

/* The name of the column that says which instance a run was of, or NULL. A table that has one has a
 * row for each run. */
const char *instance_column(const tsb_column *columns, size_t count);

void row_query_free(struct row_query *query);

#endif
