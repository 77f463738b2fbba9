/* One expression against another, over any table's rows or any trace's visits, in bounded memory.
 *
 *     data = xy_new(&request);
 *     xy_add(data, input, item);                    for each item
 *     xy_finish(data);
 *
 * Then `points` has the bins, which are sorted, of the series in `set`. */
#ifndef FIGURE_XY_DATA_H
#define FIGURE_XY_DATA_H

#include "cli/labels.h"
#include "figure/point_bins.h"
#include "figure/row_query.h"
#include "figure/series_set.h"

enum xy_form {
    XY_ANY,     /* boxes if x is text or absent, a line if x rises, and otherwise points */
    XY_LINE,    /* a bin for each x, or each small range of x */
    XY_SCATTER, /* a bin for each point, or each small area */
    XY_BOXES    /* a bin for each y at each x */
};

/* The values that an axis will show. */
struct value_range {
    double low, high;
    bool log;
};

struct xy_request {
    struct query_texts texts; /* y is needed, and x too except for boxes */
    enum xy_form form;
    struct value_range x, y;
};

/* The least and greatest of the values that could be drawn, in range or not. */
struct value_extent {
    double least, greatest;
    bool has_fractions;
};

struct xy_data {
    struct value_range x_range, y_range;
    enum xy_form form; /* never XY_ANY once finished */
    struct row_query query;
    struct series_set set;
    struct point_bins points;
    struct dictionary categories; /* if x is text, a point's x is its number here */
    bool has_text_x, is_trace;
    struct value_extent x, y;
    uint64_t rows;              /* that could be drawn */
    uint64_t unplaced;          /* with a missing or infinite number */
    uint64_t unplaced_unsolved; /* those among them that are an unsolved run's only row */
    uint64_t not_positive;      /* on a log scale */

    /* For reading. */
    struct point_bins line; /* with XY_ANY, kept while x rises */
    uint64_t ties;          /* rows whose x is that of the one before */
    bool is_unsolved;       /* the current row is all that the table says of an unsolved run */
    bool is_timeline;       /* a line against the visits' numbers */
    bool has_long_run;      /* some run has several rows */
    bool is_counting_run;   /* the current run of a table is new, and has this status so far */
    struct run_status status;
    size_t rows_of_run, streams;
    struct dictionary runs;
    struct labels labels;
    struct buffer key, run_key;
};

/* NULL at a mistake in one of the request's texts, or when out of memory. */
MUST_CHECK struct xy_data *xy_new(const struct xy_request *request);

/* Both fail if an expression does not suit the input, or there are too many groups or boxes. */
MUST_CHECK bool xy_add(struct xy_data *data, struct input *input, const tsb_item *item);
MUST_CHECK bool xy_finish(struct xy_data *data);

/* Accepts NULL. */
void xy_free(struct xy_data *data);

#endif
