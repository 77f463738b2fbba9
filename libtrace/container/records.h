/* The contents of the records that describe things, each written and read side by side.
 * What is read points into the cursor's data, and into the lists given. */
#ifndef TSB_CONTAINER_RECORDS_H
#define TSB_CONTAINER_RECORDS_H

#include "container/bytes.h"

/* The limit on the action names that a run adds as it goes, each with what a reader needs
 * to find it. */
enum { MOST_ACTION_BYTES = 128 << 20 };

static inline size_t action_name_cost(const char *name)
{
    return strlen(name) + 16;
}

struct run_lists {
    struct bytes problem_fields, settings, actions, extras;
    tsb_type extra_types[TSB_MAX_EXTRAS];
};

struct table_lists {
    struct bytes columns, fields;
};

/* The asset comes back with its size and digest only. */
void tsb_put_problem(struct bytes *out, const tsb_problem *problem);
void tsb_get_problem(struct cursor *cursor, tsb_problem *problem, struct bytes *fields);

void tsb_put_run(struct bytes *out, const tsb_run *run);
void tsb_get_run(struct cursor *cursor, tsb_run *run, struct run_lists *lists);

/* A column that is added to a run, or widened. Reading gives its position: that of an extra, or
 * TSB_MAX_EXTRAS plus the number of a standard column. */
enum { LAST_CHANGE_POSITION = TSB_MAX_EXTRAS + 8 };
void tsb_put_extra_change(struct bytes *out, size_t position, tsb_column column);
size_t tsb_get_extra_change(struct cursor *cursor, tsb_column *column);

void tsb_put_iteration(struct bytes *out, const tsb_iteration *iteration);
void tsb_get_iteration(struct cursor *cursor, tsb_iteration *iteration);

/* A solution's record holds a summary, then its packed path. */
void tsb_put_solution(struct bytes *out, const tsb_solution *solution);
void tsb_get_solution(struct cursor *cursor, tsb_solution *solution);
void tsb_put_path(struct bytes *out, const tsb_solution *solution);
void tsb_get_path(struct cursor *cursor, tsb_solution *solution, struct bytes *waypoints);

void tsb_put_result(struct bytes *out, const tsb_result *result);
void tsb_get_result(struct cursor *cursor, tsb_result *result);

void tsb_put_table(struct bytes *out, const tsb_table *table);
void tsb_get_table(struct cursor *cursor, tsb_table *table, struct table_lists *lists);

void tsb_put_value(struct bytes *out, tsb_type type, const tsb_value *value);
tsb_value tsb_get_value(struct cursor *cursor, tsb_type type);

#endif
