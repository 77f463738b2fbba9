/* Expressions over a table's rows. It gathers the rows in batches, and gives each expression the
 * values of the columns that it names.
 *
 *     struct table_expressions set = {expressions, count};
 *     table_expressions_bind(&set, item.table);             for each table
 *     data_table_append(&set.batch, item.row);              up to TSB_BATCH_EVENTS times
 *     table_expressions_load(&set);
 *     expression_evaluate(&expressions[0], set.batch.row_count);
 *     data_table_clear(&set.batch); */
#ifndef TABLE_TABLE_EXPRESSIONS_H
#define TABLE_TABLE_EXPRESSIONS_H

#include "table/data_table.h"
#include "table/expression.h"

/* Set the first two fields, and zero the rest. The expressions stay the caller's. */
struct table_expressions {
    struct expression *expressions;
    size_t count;
    struct data_table batch;
    struct column_values *values; /* for each column of each expression */
};

/* Empties the batch, and checks every expression against the table. Fails for an unknown name,
 * listing those that it has. */
MUST_CHECK bool table_expressions_bind(struct table_expressions *set, const tsb_table *table);

/* The values last until the batch changes. */
void table_expressions_load(struct table_expressions *set);

void table_expressions_free(struct table_expressions *set);

#endif
