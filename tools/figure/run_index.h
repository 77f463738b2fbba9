/* One run of any size and search order, prepared so that any part of its tree or its timeline can
 * be shown at once.
 *
 *     index = run_index_new(&(struct run_access){reader, item.run, name, threads});
 *     run_index_icicle(index, &request, &icicle);          as often as you like, and in any order
 *     run_index_node(index, &request, &node);
 *     run_index_timeline(index, &request, &buckets);
 *     run_index_free(index);
 *
 * The tree is laid out along its width. A node's size is its subtree's visits, as in ts-subtrees.
 * It takes the first unit of its stretch itself, and its children follow in the order of their
 * visits. Roots, and visits whose parents the run lacks, stand side by side in row 0.
 *
 * Where only a range of visits counts, sizes and positions are of those visits alone. A node that
 * is outside the range then takes no unit, but is still shown if it has descendants inside.
 *
 * A column is any expression over an event's own columns, such as "h" or "g + 2 * h". The first use
 * of one reads the whole run, and the last few are remembered.
 *
 * One thread at a time may use an index. Whatever fails records why (base/error.h), and leaves the
 * index usable, unless the reader itself has failed. An answer belongs to the index, and lasts
 * until the next call of the same function. */
#ifndef FIGURE_RUN_INDEX_H
#define FIGURE_RUN_INDEX_H

#include "figure/timeline.h"
#include "tree/block_jobs.h"

struct run_index;

/* Reads the whole run, and verifies it. The reader must be on the run's RUN item, and stay in that
 * run until the index is freed. Between calls, the caller may seek in it and change its selection,
 * as the index does. NULL on failure. */
MUST_CHECK struct run_index *run_index_new(const struct run_access *access);

/* The same, but it keeps about so many nodes and spans in memory, 2 at least, and reads the rest
 * when they are asked for. The answers are the same. 0 is the usual budget. */
MUST_CHECK struct run_index *run_index_within(const struct run_access *access, size_t budget);

/* Accepts NULL. */
void run_index_free(struct run_index *index);

struct run_extent {
    uint64_t visits;               /* the width of the whole tree */
    struct visit_interval numbers; /* longer than that if the numbers have gaps */
    uint32_t most_depth;
    bool is_depth_first;             /* so positions follow the order of the visits */
    const tsb_iteration *iterations; /* those with visits; each has no threshold */
    size_t iteration_count;
};

const struct run_extent *run_index_extent(const struct run_index *index);

/* ---- The tree ---- */

/* A node, or a lump: neighbouring children of one node that are each too small to be listed. */
struct icicle_cell {
    uint64_t position, size;
    uint64_t visit; /* TSB_NO_VISIT for a lump, which has nothing below but its row */
    uint32_t row;   /* how many ancestors it has in the run */
    uint32_t depth; /* as recorded; it differs from the row if the root is missing */
    tsb_outcome outcome;
    bool is_counted; /* its own visit is in the range, and takes its first unit */
    tsb_value value; /* in the chosen column; missing if none was chosen */
};

enum { MOST_ICICLE_STEPS = 1 << 20 };

struct icicle_request {
    uint64_t first, end; /* the window, in positions; it is cut to the tree's width */
    uint64_t least;      /* size of a node; the window may be MOST_ICICLE_STEPS times as wide */
    struct visit_interval range;
    const char *column; /* or NULL */
    /* For each of these, 0 is no limit. */
    size_t most_spanning; /* of the nodes that span the window, the highest are left out */
    size_t most_nodes;    /* the deepest rows are left out to keep within this */
};

struct icicle {
    uint64_t width; /* of the whole tree: the visits in the range */
    /* Every node that overlaps the window and is large enough, each before its children, and those
     * from left to right. Nodes are whole, and lumps are cut to the window. */
    const struct icicle_cell *cells;
    size_t count;
    tsb_type type;      /* of the values */
    uint32_t first_row; /* those above it were left out */
    uint32_t rows;      /* that the window's large nodes take, counting any that were left out */
    uint32_t end_row;   /* below `rows` if some were: from this row on there are only lumps */
};

MUST_CHECK bool run_index_icicle(struct run_index *index, const struct icicle_request *request,
                                 struct icicle *icicle);

struct node_request {
    uint64_t visit; /* or TSB_NO_VISIT, for no path and the nodes of row 0 as the children */
    struct visit_interval range;
    size_t most_children;
};

struct node_family {
    const struct icicle_cell
        *path; /* from row 0 to the node itself; none if there is no such visit */
    size_t path_count;
    const struct icicle_cell *children; /* in order; those with nothing in the range have size 0 */
    size_t child_count;
    bool has_more_children;
};

MUST_CHECK bool run_index_node(struct run_index *index, const struct node_request *request,
                               struct node_family *family);

/* Shows `take` the event of each of the visits, whose numbers must not fall; any that the run lacks
 * is passed over. The batch has the selected columns but never parents, which a path gives. To get
 * the events that are no visits, seek in the reader. */
MUST_CHECK bool run_index_read(struct run_index *index, const uint64_t *visits, size_t count,
                               unsigned select, visit_function *take, void *context);

/* ---- The timeline ---- */

enum { MOST_BUCKETS = 1 << 16 };

struct bucket_request {
    struct visit_interval range; /* it is cut to the run's numbers */
    size_t buckets;              /* at most; from 2 to MOST_BUCKETS */
    const char *column;          /* of numbers; NULL for depth */
};

/* Span i is of the visits numbered from first + i * step, up to the next span's. Together they
 * cover the range, and the outer two may reach beyond it. */
struct buckets {
    uint64_t first, step;
    const struct span *spans;
    size_t count;
};

MUST_CHECK bool run_index_timeline(struct run_index *index, const struct bucket_request *request,
                                   struct buckets *buckets);

#endif
