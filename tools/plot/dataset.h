/* The part of a table that one figure needs, as series of points, each of which knows the method
 * and status of its run. Long series are thinned as they arrive, so the table is never held whole.
 * Set the first two fields and zero the rest, give dataset_add each item, then dataset_finish. */
#ifndef PLOT_DATASET_H
#define PLOT_DATASET_H

#include "cli/labels.h"
#include "plot/axis.h"
#include "plot/settings.h"
#include "scan/method.h"

enum { MOST_MEASURES = 6 };

/* Which column is what. A table must have those given as x, the first y, z and the tag. A column
 * that the user gives as --x takes the place of x. */
struct reading {
    const char *x;
    const char *y[MOST_MEASURES];        /* with several, each is a part of its run */
    const char *y_titles[MOST_MEASURES]; /* optional: what to call those parts */
    const char *z;
    const char *tag;    /* in place of z, a number that is no count */
    const char *ghosts; /* what --no-ghosts takes from z */
    const char *mark;
    const char *name[3]; /* columns that stand in for `run`, shown as in "prune none" */
    const char *part;    /* a column that divides each run's rows, shown likewise */
    bool staged;         /* an iteration or snapshot column, if there is one, does so instead */
    bool is_history;     /* rows that share an x keep their order */
    bool thin;           /* a long series may be reduced to its peaks and troughs */
};

struct data_point {
    double x, y, z;
    bool marked;
};

/* The numbers are of the dataset's texts. */
struct table_run {
    size_t title;  /* its label, with its status where that needs saying */
    size_t method; /* "" if nothing tells */
    size_t search; /* its algorithm and heuristic, in a table that has those columns */
    struct run_status status;
    bool has_series;
    bool method_is_inferred;            /* the table has no column for it */
    bool is_partly_solved, is_left_out; /* of a run that has come to stand for its method */
};

/* One part of one run. It has at least one point. */
struct series {
    size_t run, part;
    size_t measure;    /* which of the reading's y it holds */
    double stage;      /* the iteration or snapshot */
    double cell_width; /* in x, or 0 if the table does not say */
    struct data_point *points;
    size_t count, capacity;
};

/* The columns that say whose row it is. */
enum identity {
    COLUMN_RUN,
    COLUMN_SECOND_NAME,
    COLUMN_THIRD_NAME,
    COLUMN_METHOD,
    COLUMN_ALGORITHM,
    COLUMN_HEURISTIC,
    COLUMN_STATUS,
    COLUMN_FILTERED,
    COLUMN_PART,
    IDENTITIES
};

struct dataset {
    const struct reading *reading;
    const struct plot_settings *settings;
    struct series *series;
    size_t count, capacity;
    struct labels labels; /* numbers the runs */
    struct table_run *runs;
    size_t run_capacity;
    struct dictionary parts, texts;
    const char *stage_column; /* NULL if there are no stages */
    size_t empty_runs;        /* those with no series */
    size_t unplaced_rows;     /* those that hold data, but have no place on an axis */

    /* For reading. */
    struct {
        size_t identity[IDENTITIES], x, y[MOST_MEASURES], z, tag, ghosts, mark, width;
    } columns;
    size_t stream, run;
    double cell_width;
    struct dictionary run_keys, series_keys;
    struct buffer cells[IDENTITIES], key; /* the cells are the latest row's */
    size_t latest[MOST_MEASURES];         /* its series */
    bool is_new_table;
};

bool table_has(const tsb_table *table, const char *column);
bool reading_fits(const struct reading *reading, const tsb_table *table);

/* Takes each STREAM, TABLE and ROW item. Fails at text where a number belongs. */
MUST_CHECK bool dataset_add(struct dataset *dataset, const tsb_item *item);

/* Sorts each series by x, then y unless it is a history, and gives each run its title and method.
 */
MUST_CHECK bool dataset_finish(struct dataset *dataset);

void sort_series(struct series *series);
void dataset_free(struct dataset *dataset);

static inline const char *dataset_text(const struct dataset *dataset, size_t text)
{
    return dictionary_text(&dataset->texts, text);
}

static inline const char *series_title(const struct dataset *dataset, const struct series *series)
{
    return dataset_text(dataset, dataset->runs[series->run].title);
}

static inline const char *series_part(const struct dataset *dataset, const struct series *series)
{
    return dictionary_text(&dataset->parts, series->part);
}

/* Whether ts-depthcount made the run from a formula. */
bool is_model(const struct dataset *dataset, size_t run);

/* The length of `label` without the "-2" that marks a repeat, or all of it if it has none. */
size_t length_before_repeat(const char *label);

#endif
