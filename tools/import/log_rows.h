/* Logs with an event a record, such as ts-view prints. */
#ifndef IMPORT_LOG_ROWS_H
#define IMPORT_LOG_ROWS_H

#include "base/number.h"
#include "import/log_columns.h"

/* Start from {0}. */
struct rows {
    bool started, ids_name_states, ids_are_reals, iteration_counts_steps;
    char id[NUMBER_ROOM], parent_id[NUMBER_ROOM]; /* where they had to be respelled */
    const char *run;                              /* as the log spells it; in `runs` */
    struct dictionary runs;
    uint64_t iteration, solved_iteration;
    double best_cost;
    struct buffer scratch;
};

/* Whether the fields can place an event in a tree. */
bool rows_have_enough(const struct fields *fields);

MUST_CHECK bool rows_add(struct rows *rows, struct fields *fields, struct builder *builder);

/* Leaves it as new. */
void rows_free(struct rows *rows);

#endif
