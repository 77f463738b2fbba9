#include "tree/layout.h"

#include <stdlib.h>

bool layout_begin(struct tree_layout *layout, struct run_blocks *blocks)
{
    *layout = (struct tree_layout){blocks, .range = EVERY_VISIT, .ranks = {0, blocks->visits}};
    if (!blocks->visits)
        return true;
    bool done = visit_of_rank(blocks, 0, &layout->numbers.first) &&
                visit_of_rank(blocks, blocks->visits - 1, &layout->numbers.end);
    layout->numbers.end++;
    return done;
}

bool layout_build(struct tree_layout *layout, size_t budget, const struct block_task *other)
{
    return ordered_layout_build(&layout->ordered, layout->blocks, budget, other,
                                &layout->is_depth_first) &&
           (layout->is_depth_first ||
            linked_layout_build(&layout->linked, layout->blocks, layout->numbers));
}

void layout_free(struct tree_layout *layout)
{
    free(layout->ordered.kept.items);
    linked_layout_free(&layout->linked);
    *layout = (struct tree_layout){0};
}

bool layout_set_range(struct tree_layout *layout, struct visit_interval range)
{
    if (range.first == layout->range.first && range.end == layout->range.end)
        return true;
    struct interval ranks;
    if (!rank_of_visit(layout->blocks, range.first, &ranks.first) ||
        !rank_of_visit(layout->blocks, range.end > range.first ? range.end : range.first,
                       &ranks.end))
        return false;
    layout->range = range;
    layout->ranks = ranks;
    if (!layout->is_depth_first)
        linked_layout_count(&layout->linked, ranks);
    return true;
}

/* From a position among all the visits to one among those that count. */
static uint64_t narrowed(const struct tree_layout *layout, uint64_t position)
{
    const struct interval ranks = layout->ranks;
    if (!layout->is_depth_first)
        return counted_before(&layout->linked, position);
    return position < ranks.first ? 0 : (position < ranks.end ? position : ranks.end) - ranks.first;
}

/* It drops the nodes that become too small. */
static void narrow(const struct tree_layout *layout, struct laid_nodes *nodes, uint64_t least)
{
    size_t count = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        struct laid_node node = nodes->items[i];
        node.start = narrowed(layout, node.start);
        node.end = narrowed(layout, node.end);
        if (node.end - node.start >= least)
            nodes->items[count++] = node;
    }
    nodes->count = count;
}

bool layout_find(struct tree_layout *layout, struct interval window, uint64_t least,
                 struct laid_nodes *found)
{
    const struct interval ranks = {window.first + layout->ranks.first,
                                   window.end + layout->ranks.first};
    found->count = 0;
    if (window.first >= window.end)
        return true;
    if (layout->is_depth_first
            ? !ordered_layout_find(&layout->ordered, layout->blocks, ranks, least, found)
            : !linked_layout_find(&layout->linked, window, least, true, found))
        return false;
    narrow(layout, found, least);
    return true;
}

/* Before narrowing. */
static bool list_path(struct tree_layout *layout, uint64_t visit, struct laid_nodes *path)
{
    uint64_t rank;
    if (!rank_of_visit(layout->blocks, visit, &rank))
        return false;
    if (rank == layout->blocks->visits)
        return true;
    const uint64_t position =
        layout->is_depth_first ? rank : position_of_rank(&layout->linked, rank);
    const struct interval window = {position, position + 1};
    if (layout->is_depth_first
            ? !ordered_layout_find(&layout->ordered, layout->blocks, window, 1, path)
            : !linked_layout_find(&layout->linked, window, 1, false, path))
        return false;
    if (path->items[path->count - 1].visit != visit)
        path->count = 0;
    return true;
}

bool layout_family(struct tree_layout *layout, uint64_t visit, size_t most_children,
                   struct laid_nodes *path, struct laid_nodes *children)
{
    path->count = children->count = 0;
    if (visit != TSB_NO_VISIT && !list_path(layout, visit, path))
        return false;
    if (visit != TSB_NO_VISIT && !path->count)
        return true;
    const struct laid_node *node = path->count ? &path->items[path->count - 1] : NULL;
    if (layout->is_depth_first
            ? !ordered_layout_children(&layout->ordered, layout->blocks, node, most_children,
                                       children)
            : !linked_layout_children(&layout->linked, node, most_children, children))
        return false;
    narrow(layout, path, 0);
    narrow(layout, children, 0);
    return true;
}

size_t layout_slots(const struct tree_layout *layout)
{
    return layout->is_depth_first ? layout->ordered.kept.count : layout->linked.count;
}

size_t layout_slotted_rows(const struct tree_layout *layout, const struct ranked_batch *visits,
                           uint32_t rows[TSB_BATCH_EVENTS], size_t *first_slot)
{
    const struct laid_nodes *kept = &layout->ordered.kept;
    size_t count = 0;
    if (!layout->is_depth_first) {
        for (*first_slot = (size_t)visits->rank; count < visits->batch->count; count++)
            rows[count] = (uint32_t)count;
        return count;
    }
    *first_slot = kept_before(&layout->ordered, visits->rank);
    for (size_t slot = *first_slot;
         slot < kept->count && kept->items[slot].start - visits->rank < visits->batch->count;
         slot++)
        rows[count++] = (uint32_t)(kept->items[slot].start - visits->rank);
    return count;
}
