/* Expressions over columns, such as `reason == 'beta' and h - parent.h > 1`, evaluated a batch at a
 * time. An expression knows its columns only by name; the caller supplies their values.
 *
 *     expression_parse(&expression, text);
 *     for each of expression.columns: set its type      again whenever the types may have changed
 *     expression_check(&expression);
 *     for each batch:
 *         for each of expression.columns: set its values
 *         result = expression_evaluate(&expression, count);
 *     expression_free(&expression);
 *
 * A condition is an integer, 1 or 0. An operation on a missing value is missing, except that
 * `false and x` is false and `true or x` is true. tsb-tools(7) has the whole language. */
#ifndef TABLE_EXPRESSION_H
#define TABLE_EXPRESSION_H

#include "base/buffer.h"

#include <tsb.h>

/* A column that the expression mentions, listed once however often it does. */
struct expression_column {
    char *name;
    bool of_parent;    /* it was written parent.NAME */
    size_t position;   /* of its first mention in the text, in bytes */
    tsb_vector values; /* the caller's to set */
    size_t source;     /* for the caller to note where the values come from */
};

/* Start from {0}. */
struct expression {
    char *text; /* as it was typed, without the spaces around it */
    struct expression_column *columns;
    size_t column_count, column_capacity;
    tsb_type type;     /* of the result, once it is checked */
    bool needs_number; /* the caller's to set: the check then refuses a result that is text */

    struct instruction *operations; /* each after its operands, so the last gives the result */
    size_t count, capacity;
};

/* Fails with the position and cause of a mistake. Free the expression either way. */
MUST_CHECK bool expression_parse(struct expression *expression, const char *text);

/* The same for the first of a list with commas between. It moves *list to the next, or sets it to
 * NULL after the last. */
MUST_CHECK bool expression_parse_next(struct expression *expression, const char **list);

/* Appends a column's name as an expression must spell it: in double quotes, unless it is a plain
 * word. */
void append_column_name(struct buffer *text, const char *name);

/* Whether it is nothing but the name of one column. */
bool expression_is_column(const struct expression *expression);

/* Works out the result's type from the columns'. Fails where an operand has the wrong one. */
MUST_CHECK bool expression_check(struct expression *expression);

/* Fails, naming the place, because no column has that name. `known` lists those that exist. */
MUST_CHECK bool expression_lacks(const struct expression *expression,
                                 const struct expression_column *column, const char *known);

/* For a column that can hold only these words, which end with NULL. Fails, listing them, if the
 * expression tests whether it equals any other text. */
MUST_CHECK bool expression_check_words(const struct expression *expression,
                                       const struct expression_column *column,
                                       const char *const *words);

/* For up to TSB_BATCH_EVENTS rows. The result lasts until the next call, and no longer than the
 * columns' values. NULL after a failure: an integer overflows, or is compared with text. */
MUST_CHECK const tsb_vector *expression_evaluate(struct expression *expression, size_t count);

/* The same for just the listed rows, which rise, or the first `count` if `rows` is NULL. */
MUST_CHECK const tsb_vector *expression_evaluate_rows(struct expression *expression,
                                                      const uint32_t *rows, size_t count);

/* The same as reals, with NaN where missing, for one that `needs_number`. They may lie in `room`.
 */
MUST_CHECK const double *expression_reals(struct expression *expression, size_t count,
                                          double room[TSB_BATCH_EVENTS]);

/* Lists the rows in which a number is neither missing nor 0, and returns how many there are. */
size_t true_rows(const tsb_vector *condition, size_t count, uint32_t *rows);

/* Leaves it as {0}. */
void expression_free(struct expression *expression);

#endif
