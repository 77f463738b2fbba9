/* Tells which analysis made a binary table, how, and from which runs. */
#ifndef MERGE_RECOGNISE_H
#define MERGE_RECOGNISE_H

#include "analysis/analysis.h"

/* Start from {0}. It can be filled in again and again. */
struct recognised_table {
    const struct analysis_kind *kind;
    struct table_shape shape;
    struct report report;  /* as it stood when the table was written, without commands or sink */
    struct buffer made_by; /* the command, with the options that merging must not mix */
    tsb_field coverage;    /* as for coverage_add_table */

    /* What a table of release 1.0.0 lacks is worked out from its commands, and kept here. */
    bool is_old;
    struct buffer old_method, old_coverage;
};

/* Fails, with the reason, for a table that cannot be merged. The result points into the item. */
MUST_CHECK bool recognise_table(const tsb_item *item, struct recognised_table *table);

void recognised_table_free(struct recognised_table *table);

#endif
