/* Finds the large subtrees of a run by reading it more than once, which stated parents and equal
 * paths both call for. Begin and finish the result as tree/subtrees.h says.
 *
 * Beyond the result, memory is that of a lean node store with 8 bytes a node. These change the
 * reader's selection. */
#ifndef TREE_RUN_FOLD_H
#define TREE_RUN_FOLD_H

#include "tree/subtrees.h"

/* A run that the reader has outlined, and whose RUN item it is on. */
struct run_source {
    tsb_reader *reader;
    const tsb_run *run;
    uint64_t visits;
    const char *file; /* for messages */

    /* Only with sums. `weigh` fills in the weights of each batch in turn; `starts` is true for the
     * first of each reading. */
    unsigned select;
    bool (*weigh)(void *context, struct weighted_batch *visits, bool starts);
    void *context;
};

/* Gives the tree every node that is wanted, and perhaps others. */
MUST_CHECK bool subtrees_of_run(struct subtrees *tree, const struct run_source *source);

/* The same, but a node stands for all the visits that have its path. */
MUST_CHECK bool subtrees_by_path(struct subtrees *tree, const struct run_source *source);

/* Gives the tree every path that is wanted in either of two runs, with its `visits` in the second;
 * do not finish it. `*in_first`, which the caller frees even after a failure, gets each node's
 * visits in the first. `*same` says whether even the paths that are not in the tree have the same
 * counts, as a checksum shows. */
MUST_CHECK bool subtrees_of_pair(struct subtrees *tree, const struct run_source pair[2],
                                 uint64_t **in_first, bool *same);

#endif
