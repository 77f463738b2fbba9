/* An analysis takes batches of visits in and gives a table out. It knows nothing of files, labels,
 * pooling or snapshots: the driver decides what it is shown, and when it reports.
 *
 * To add one, define its struct analysis_kind in a file, and give it a line in kinds.def.
 * examples/extending/mean.c is a whole one. */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "analysis/report.h"
#include "table/expression.h"

/* The first member of each analysis's own state. */
struct analysis {
    /* Set by `create`. */
    const struct analysis_kind *kind;
    unsigned select; /* what to decode, as for tsb_reader_select */
    /* Optional. The driver checks these against each run, and before each `add` it gives their
     * columns the batch's values, so that they are ready to evaluate. */
    struct expression *expressions;
    size_t expression_count;

    /* Set by the driver, at the start of each run. */
    unsigned cuts; /* how the run was filtered (scan/history.h). If it was, and TSB_ANY_ORDER is not
                      selected, batches have visit numbers too, which show where the gaps are. */
};

/* Each function that can fail records why, and returns false or NULL. */
struct analysis_kind {
    struct table_shape shape; /* without columns if the user chooses them; `report` then sets one */
    const char *command;      /* that makes its tables */
    const char *options[4]; /* the fields, named after options, in which merged tables must agree */

    /* An empty analysis, with these settings, or with those of the one that wrote these fields. */
    struct analysis *(*create)(const void *settings);
    struct analysis *(*resume)(tsb_fields fields); /* optional, if there are no settings */
    void (*free)(struct analysis *analysis);

    /* `part` is the iteration or snapshot that the visits belong to, or 0. */
    bool (*add)(struct analysis *analysis, const tsb_batch *batch, uint64_t part);
    bool (*add_solution)(struct analysis *analysis, const tsb_solution *solution); /* optional */
    bool (*end_run)(struct analysis *analysis, const tsb_item *result);            /* optional */
    /* Optional, if there are no expressions and TSB_ANY_ORDER is selected. Some of a run's batches
     * may then go to other analyses, on other threads. This moves in all that one was given. */
    bool (*absorb)(struct analysis *analysis, struct analysis *other);
    /* Writes the table of all the runs since the last report, and forgets them. */
    bool (*report)(struct analysis *analysis, struct report *report);

    /* These add a table that was reported before. A row has just the columns of the shape. */
    bool (*merge_shape)(struct analysis *analysis, const struct table_shape *shape); /* if chosen */
    bool (*merge_fields)(struct analysis *analysis, tsb_fields fields);              /* optional */
    bool (*merge_row)(struct analysis *analysis, const tsb_value *row, uint64_t part);
};

#define ANALYSIS(name) extern const struct analysis_kind name##_kind;
#include "analysis/kinds.def"
#undef ANALYSIS

#endif
