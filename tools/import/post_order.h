/* Logs whose rows are printed as each call returns, children first. A run's rows are stored as
 * they come, each with a link to the one that was entered next, and at the run's end they are
 * given to rows_add in that order. The result is thus the same as for rows printed on entry.
 * Memory follows the depth of the tree: all but the latest rows wait in a temporary file. */
#ifndef IMPORT_POST_ORDER_H
#define IMPORT_POST_ORDER_H

#include "import/log_rows.h"

#include <stdio.h>

/* The rows of a parent that has not yet returned: its children so far, and all below them. */
struct siblings {
    uint64_t first, last; /* offsets of rows, in the order of entry */
    uint64_t count, line; /* of the children; the first one's line */
    uint64_t depth;       /* as the log gives it, or NO_COUNT */
    size_t parent_id;     /* its offset in `parent_ids` */
    int32_t last_depth;   /* how far the last row lies below the children */
    bool are_roots;
};

/* Start from {0}. */
struct post_order {
    struct siblings *open; /* from the root down */
    size_t open_count, open_capacity;
    struct buffer parent_ids, run, row, next_row;
    uint64_t size, after_root; /* of all the rows; the offset after the latest root's */
    struct row_page *pages;
    FILE *file;
};

/* Stores the record that the fields now hold, first passing on the run before if this begins
 * another. Fails if a row cannot have returned here. */
MUST_CHECK bool post_order_add(struct post_order *post, struct log_rows *rows,
                               struct log_fields *fields, struct run_builder *builder,
                               uint64_t line);

/* Passes on the stored rows, if there are any. This changes the fields' texts. */
MUST_CHECK bool post_order_end_run(struct post_order *post, struct log_rows *rows,
                                   struct log_fields *fields, struct run_builder *builder);

void post_order_free(struct post_order *post);

#endif
