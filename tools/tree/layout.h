/* One run's tree, laid out along its width (tree/laid_nodes.h), so that the nodes in any window of
 * it can be found at once. The order of the visits decides which of two forms it takes.
 *
 * Where only a range of visits counts, sizes and positions are of those visits alone. A node that
 * is outside the range then takes no unit itself. Whatever fails records why. */
#ifndef TREE_LAYOUT_H
#define TREE_LAYOUT_H

#include "tree/linked_layout.h"
#include "tree/ordered_layout.h"

/* Start from {0}. */
struct tree_layout {
    struct run_blocks *blocks;
    struct visit_interval numbers; /* from the first visit's to just past the last one's */
    bool is_depth_first;
    struct ordered_layout ordered; /* if so */
    struct linked_layout linked;   /* if not */
    struct visit_interval range;   /* that counts */
    struct interval ranks;         /* of the same visits */
};

/* Finds `numbers`. The blocks must outlast the layout. */
MUST_CHECK bool layout_begin(struct tree_layout *layout, struct run_blocks *blocks);

/* Reads the whole run. Of a depth-first one it keeps about `budget` nodes, and `other` sees all its
 * depths on the way; of any other run, that task may have seen some. */
MUST_CHECK bool layout_build(struct tree_layout *layout, size_t budget,
                             const struct block_task *other);

void layout_free(struct tree_layout *layout);

/* At first every visit counts. */
MUST_CHECK bool layout_set_range(struct tree_layout *layout, struct visit_interval range);

static inline uint64_t layout_width(const struct tree_layout *layout)
{
    return layout->ranks.end - layout->ranks.first;
}

/* Lists the nodes that overlap the window, which lies within the width, and have at least that
 * size, which is not 0. */
MUST_CHECK bool layout_find(struct tree_layout *layout, struct interval window, uint64_t least,
                            struct laid_nodes *found);

/* Lists the nodes from a root down to the visit, and the first of its children; nothing if the run
 * lacks it. For TSB_NO_VISIT the path is empty, and the children are the roots. */
MUST_CHECK bool layout_family(struct tree_layout *layout, uint64_t visit, size_t most_children,
                              struct laid_nodes *path, struct laid_nodes *children);

/* ---- For a caller that keeps more about the same nodes, by their slots ---- */

size_t layout_slots(const struct tree_layout *layout);

/* Lists the rows of the batch that have slots, and returns how many do. Their slots are
 * consecutive. */
size_t layout_slotted_rows(const struct tree_layout *layout, const struct ranked_batch *visits,
                           uint32_t rows[TSB_BATCH_EVENTS], size_t *first_slot);

#endif
