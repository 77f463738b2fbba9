#include "figure/run_index.h"

#include "figure/run_column.h"
#include "table/row.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Of the nodes that are kept, and of the spans. A billion visits then leave 4096 to each, so
     * that a window two thousand units wide has to read no more than eight million. */
    MOST_BUDGET = 1 << 18,
    /* A shorter run opens sooner for keeping less, and is quick to read again. */
    LEAST_BUDGET = 1 << 12,
    VISITS_TO_ONE_KEPT = 256,
    KEPT_COLUMNS = 4,
    MOST_KEPT_VALUES = 16 << 20 /* in all the columns but the latest */
};

struct cell_list {
    struct icicle_cell *items;
    size_t count, capacity;
};

struct run_index {
    struct run_blocks blocks;
    struct tree_layout layout;
    size_t budget;
    struct run_extent extent;
    tsb_iteration *iterations;
    struct run_column depth;
    struct run_column *columns[KEPT_COLUMNS]; /* from the latest used */

    /* Room for working, and for the answers. */
    struct laid_nodes nodes, children;
    struct enclosing_node {
        uint64_t next, end; /* of its stretch: what no cell in the row below has taken */
        uint32_t depth;     /* of its children */
    } * enclosing;
    size_t enclosing_capacity;
    struct cell_list cells, family;
    struct dictionary texts;
    struct span_grid buckets;
};

/* ---- The run as a whole ---- */

static bool describe_run(struct run_index *index)
{
    const struct run_blocks *blocks = &index->blocks;
    struct run_extent *extent = &index->extent;
    *extent = (struct run_extent){blocks->visits, index->layout.numbers,
                                  .is_depth_first = index->layout.is_depth_first};
    struct span depths = {0};
    for (size_t i = 0; i < index->depth.timeline.count; i++)
        depths = span_join(depths, index->depth.timeline.spans[i]);
    extent->most_depth = depths.count ? (uint32_t)depths.greatest : 0;

    size_t capacity = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct run_block *block = &blocks->items[i];
        if (i && block->iteration == block[-1].iteration)
            continue;
        tsb_iteration iteration = {NAN, block->iteration, 0};
        if (!visit_of_rank(&index->blocks, block->ranks.first, &iteration.first_visit) ||
            !RESERVE(index->iterations, capacity, extent->iteration_count + 1))
            return false;
        index->iterations[extent->iteration_count++] = iteration;
    }
    extent->iterations = index->iterations;
    return true;
}

static size_t usual_budget(uint64_t visits)
{
    const uint64_t budget = LEAST_BUDGET + visits / VISITS_TO_ONE_KEPT;
    return budget < MOST_BUDGET ? (size_t)budget : MOST_BUDGET;
}

struct run_index *run_index_within(const struct run_access *access, size_t budget)
{
    struct run_index *index = allocate(1, sizeof *index);
    if (!index)
        return NULL;
    const bool is_open = run_blocks_open(&index->blocks, access);
    index->budget = budget ? budget : usual_budget(index->blocks.visits);
    if (is_open && layout_begin(&index->layout, &index->blocks) &&
        run_column_begin(&index->depth, &index->layout, NULL) &&
        run_column_build_layout(&index->depth, index->budget) && describe_run(index))
        return index;
    run_index_free(index);
    return NULL;
}

struct run_index *run_index_new(const struct run_access *access)
{
    return run_index_within(access, 0);
}

static void drop_column(struct run_column *column)
{
    if (column)
        run_column_free(column);
    free(column);
}

void run_index_free(struct run_index *index)
{
    if (!index)
        return;
    for (size_t i = 0; i < KEPT_COLUMNS; i++)
        drop_column(index->columns[i]);
    run_column_free(&index->depth);
    layout_free(&index->layout);
    run_blocks_free(&index->blocks);
    free(index->iterations);
    free(index->nodes.items);
    free(index->children.items);
    free(index->enclosing);
    free(index->cells.items);
    free(index->family.items);
    dictionary_free(&index->texts);
    free(index->buckets.spans);
    free(index);
}

const struct run_extent *run_index_extent(const struct run_index *index)
{
    return &index->extent;
}

/* ---- Columns ---- */

/* Makes it the latest used. NULL on failure. */
static struct run_column *find_column(struct run_index *index, const char *text)
{
    struct run_column **columns = index->columns;
    size_t place = 0;
    while (place + 1 < KEPT_COLUMNS && columns[place] && strcmp(columns[place]->text, text) != 0)
        place++;
    struct run_column *column = columns[place];
    if (!column || strcmp(column->text, text) != 0) {
        if (!(column = allocate(1, sizeof *column)) ||
            !run_column_begin(column, &index->layout, text)) {
            drop_column(column);
            return NULL;
        }
        drop_column(columns[place]);
    }
    for (; place; place--)
        columns[place] = columns[place - 1];
    return columns[0] = column;
}

/* With its values read. NULL on failure. */
static struct run_column *column_of_nodes(struct run_index *index, const char *text)
{
    struct run_column *column = find_column(index, text);
    size_t values = layout_slots(&index->layout);
    for (size_t i = 1; column && i < KEPT_COLUMNS && index->columns[i]; i++)
        if (index->columns[i]->values &&
            (values += layout_slots(&index->layout)) > MOST_KEPT_VALUES)
            run_column_forget_values(index->columns[i]);
    return column && run_column_read(column, true, index->budget) ? column : NULL;
}

/* ---- The tree ---- */

static bool add_cell(struct cell_list *list, struct icicle_cell cell)
{
    if (!RESERVE_UNCLEARED(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = cell;
    return true;
}

static struct icicle_cell cell_of(const struct laid_node *node, size_t row,
                                  struct visit_interval range)
{
    return (struct icicle_cell){.position = node->start,
                                .size = node->end - node->start,
                                .visit = node->visit,
                                .row = (uint32_t)row,
                                .depth = node->depth,
                                .outcome = node->outcome,
                                .is_counted = range.first <= node->visit && node->visit < range.end,
                                .value = missing_value()};
}

/* Sets the icicle's three numbers of rows. The nodes of a row are counted in its `next`. */
static bool choose_rows(struct run_index *index, const struct icicle_request *request,
                        struct icicle *icicle)
{
    size_t row = 0, rows = 0, spanning = 0;
    for (size_t i = 0; i < index->nodes.count; i++, row++) {
        const struct laid_node *node = &index->nodes.items[i];
        while (row && index->enclosing[row - 1].end <= node->start)
            row--;
        if (!RESERVE_UNCLEARED(index->enclosing, index->enclosing_capacity, row + 1))
            return false;
        if (row == rows)
            index->enclosing[rows++].next = 0;
        index->enclosing[row].next++;
        index->enclosing[row].end = node->end;
        spanning += node->start <= request->first && request->end <= node->end;
    }
    if (request->most_spanning && spanning > request->most_spanning)
        icicle->first_row = (uint32_t)(spanning - request->most_spanning);
    uint64_t room = request->most_nodes ? request->most_nodes : UINT64_MAX;
    for (row = icicle->first_row; row < rows && index->enclosing[row].next <= room; row++)
        room -= index->enclosing[row].next;
    icicle->rows = (uint32_t)rows;
    icicle->end_row = (uint32_t)(row < rows ? row : rows);
    return RESERVE_UNCLEARED(index->enclosing, index->enclosing_capacity, rows + 1);
}

/* Whatever lies in that row before `end`, and has no cell yet, is a lump. */
static bool add_lump(struct run_index *index, const struct icicle_request *request, size_t row,
                     uint64_t end)
{
    const struct enclosing_node *above = &index->enclosing[row];
    const uint64_t first = above->next > request->first ? above->next : request->first;
    end = end < request->end ? end : request->end;
    return first >= end ||
           add_cell(&index->cells,
                    (struct icicle_cell){first, end - first, TSB_NO_VISIT, (uint32_t)row,
                                         above->depth, .value = missing_value()});
}

/* It leaves in the list of nodes just those that have cells. */
static bool list_cells(struct run_index *index, const struct icicle_request *request,
                       const struct icicle *icicle)
{
    struct laid_nodes *nodes = &index->nodes;
    struct enclosing_node *enclosing = index->enclosing; /* by the row below it */
    size_t row = 0, listed = 0;
    enclosing[0] = (struct enclosing_node){0, icicle->width, 0};
    index->cells.count = 0;
    for (size_t i = 0;; i++) {
        const uint64_t start = i < nodes->count ? nodes->items[i].start : UINT64_MAX;
        for (; row && enclosing[row].end <= start; row--)
            if (!add_lump(index, request, row, enclosing[row].end))
                return false;
        if (i == nodes->count)
            break;
        if (row == icicle->end_row)
            continue;
        const struct laid_node node = nodes->items[i];
        const struct icicle_cell cell = cell_of(&node, row, request->range);
        if (!add_lump(index, request, row, start))
            return false;
        if (row >= icicle->first_row) {
            nodes->items[listed++] = node;
            if (!add_cell(&index->cells, cell))
                return false;
        }
        enclosing[row++].next = node.end;
        enclosing[row] =
            (struct enclosing_node){start + cell.is_counted, node.end, node.depth + 1U};
    }
    nodes->count = listed;
    return add_lump(index, request, 0, icicle->width);
}

static bool give_values(struct run_index *index, struct run_column *column)
{
    tsb_value *values = allocate(index->nodes.count, sizeof *values);
    dictionary_free(&index->texts);
    bool done = values && run_column_values(column, &index->nodes, values, &index->texts);
    for (size_t i = 0, node = 0; done && i < index->cells.count; i++)
        if (index->cells.items[i].visit != TSB_NO_VISIT)
            index->cells.items[i].value = values[node++];
    free(values);
    return done;
}

bool run_index_icicle(struct run_index *index, const struct icicle_request *request,
                      struct icicle *icicle)
{
    if (!layout_set_range(&index->layout, request->range))
        return false;
    *icicle = (struct icicle){.width = layout_width(&index->layout)};
    struct icicle_request cut = *request;
    cut.end = cut.end < icicle->width ? cut.end : icicle->width;
    cut.first = cut.first < cut.end ? cut.first : cut.end;
    cut.least += !cut.least;
    if (cut.first < cut.end && (cut.end - cut.first - 1) / cut.least >= MOST_ICICLE_STEPS)
        return fail("a window of %" PRIu64 " visits is too wide to show nodes as small as %" PRIu64,
                    cut.end - cut.first, cut.least);
    struct run_column *column = cut.column ? column_of_nodes(index, cut.column) : NULL;
    if ((cut.column && !column) ||
        !layout_find(&index->layout, (struct interval){cut.first, cut.end}, cut.least,
                     &index->nodes) ||
        !choose_rows(index, &cut, icicle) || !list_cells(index, &cut, icicle) ||
        (column && !give_values(index, column)))
        return false;
    icicle->cells = index->cells.items;
    icicle->count = index->cells.count;
    icicle->type = column ? column->type : TSB_INTEGER;
    return true;
}

bool run_index_node(struct run_index *index, const struct node_request *request,
                    struct node_family *family)
{
    const struct laid_nodes *path = &index->nodes, *children = &index->children;
    const size_t most = request->most_children;
    if (!layout_set_range(&index->layout, request->range) ||
        !layout_family(&index->layout, request->visit, most + (most < SIZE_MAX), &index->nodes,
                       &index->children))
        return false;
    const size_t count = children->count < most ? children->count : most;
    struct cell_list *cells = &index->family;
    if (!RESERVE_UNCLEARED(cells->items, cells->capacity, path->count + count + 1))
        return false;
    for (size_t row = 0; row < path->count; row++)
        cells->items[row] = cell_of(&path->items[row], row, request->range);
    for (size_t i = 0; i < count; i++)
        cells->items[path->count + i] = cell_of(&children->items[i], path->count, request->range);
    *family = (struct node_family){cells->items, path->count, cells->items + path->count, count,
                                   children->count > count};
    return true;
}

bool run_index_read(struct run_index *index, const uint64_t *visits, size_t count, unsigned select,
                    visit_function *take, void *context)
{
    return run_blocks_pick(&index->blocks, visits, count, select, 0, take, context);
}

/* ---- The timeline ---- */

bool run_index_timeline(struct run_index *index, const struct bucket_request *request,
                        struct buckets *buckets)
{
    if (request->buckets < 2 || request->buckets > MOST_BUCKETS)
        return fail("a timeline has from 2 to %d buckets", MOST_BUCKETS);
    struct run_column *column =
        request->column ? find_column(index, request->column) : &index->depth;
    if (!column || !run_column_read(column, false, index->budget))
        return false;
    const struct visit_interval numbers = index->extent.numbers, asked = request->range;
    const struct visit_interval range = {asked.first > numbers.first ? asked.first : numbers.first,
                                         asked.end < numbers.end ? asked.end : numbers.end};
    *buckets = (struct buckets){range.first, .step = 1};
    if (range.first >= range.end)
        return true;
    struct span_grid *grid = &index->buckets;
    if (!span_grid_cover(grid, numbers.first, range, request->buckets) ||
        !run_column_spans(column, grid))
        return false;
    *buckets = (struct buckets){grid->first, UINT64_C(1) << grid->shift, grid->spans, grid->count};
    return true;
}
