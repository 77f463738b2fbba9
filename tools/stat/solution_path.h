/* Gives ts-stat the length and the path of a solution that a run did not store, from its visits.
 * Whether that is needed shows only at the run's end, so nothing is decoded before then: a file is
 * read a second time, and a pipe's blocks are put aside as they pass. */
#ifndef STAT_SOLUTION_PATH_H
#define STAT_SOLUTION_PATH_H

#include "cli/input.h"
#include "tree/solution.h"

/* Start from {0}, with the first two fields set. */
struct path_finder {
    struct input *input;
    unsigned selection; /* the caller's own; with TSB_PATHS, paths get their waypoints */

    uint64_t run_offset;
    tsb_solution reported;
    tsb_result result;
    struct solution_search search;

    struct input *second_reading; /* of a file */
    uint64_t searched_offset;     /* of the run that it read last */
    bool holds_blocks;
    struct buffer held; /* the latest blocks of the current run */
    FILE *held_file;    /* and those before them */
};

/* Takes each item of the input. If it is the result of a run whose path could be found, this
 * completes `item->result` and sets `*found`, both until the next call; else `*found` is NULL. */
MUST_CHECK bool path_finder_take(struct path_finder *finder, tsb_item *item,
                                 const tsb_solution **found);

void path_finder_free(struct path_finder *finder);

#endif
