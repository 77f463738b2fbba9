/* ts-dhgrid: the visits by depth and h.
 *
 * The cell width is not known until the last visit. So visits are counted at the width that the
 * values so far need, and the cells are moved to their final places when the run ends. */
#include "analysis/counts/binning.h"
#include "analysis/counts/counting.h"
#include "base/memory.h"

#include <stdlib.h>

struct dhgrid {
    struct counting counting; /* the current run */
    struct range range;
    bool knows_h;
    double *path; /* h by depth */
    size_t path_length, path_capacity;
    bool has_solution;

    struct groups total; /* the runs that have ended */
    struct range total_range;
    bool lacks_path;         /* one of them may have a path that it did not store */
    double total_width;      /* at which all its cells were added; 0 if that varied */
    double bin, width;       /* as asked for, or 0; and as reported */
    double merging_constant; /* the only h of the table being merged, or NaN */
};

static struct analysis *create(const void *bin)
{
    struct dhgrid *grid =
        counting_new(sizeof *grid, &dhgrid_kind, TSB_DEPTH | TSB_H | TSB_PATHS | TSB_ANY_ORDER);
    if (!grid)
        return NULL;
    grid->range = grid->total_range = EMPTY_RANGE;
    grid->bin = *(const double *)bin;
    return &grid->counting.analysis;
}

static struct binning working_binning(const struct dhgrid *grid, struct range range)
{
    return binning_of(grid->bin > 0 ? grid->bin : range_width(range));
}

static struct binning final_binning(const struct dhgrid *grid, struct range range)
{
    struct binning binning = working_binning(grid, range);
    return binning.width > 0 ? binning : binning_of(1);
}

static bool lacks_h(void)
{
    return fail("the trace has no h; solve with a --heuristic or import an h column, or count by "
                "depth alone with ts-depthcount");
}

static inline void count_cells(struct group_by *by, const uint32_t *depths, const double *edges,
                               size_t count, double cells_per_unit)
{
    enum { SLOTS_PER_DEPTH = 258 };
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        size_t column = bits_of(edges[i] * cells_per_unit + ROUNDER);
        group_by_row(by, depths[i] * SLOTS_PER_DEPTH + column, counter_tag(depths[i], false),
                     edges[i]);
    }
}

static void count_any(struct dhgrid *grid, const tsb_batch *batch)
{
    struct group_by *by = &grid->counting.by;
    range_add(&grid->range, batch->h, batch->count);
    if (range_is_exact(grid->range)) {
        count_cells(by, batch->depth, batch->h, batch->count, 1);
        return;
    }
    double edges[TSB_BATCH_EVENTS];
    struct binning binning = working_binning(grid, grid->range);
    bin_edges(&binning, batch->h, batch->count, edges);
    count_cells(by, batch->depth, edges, batch->count, 1 / binning.width);
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    struct dhgrid *grid = (struct dhgrid *)analysis;
    if (!batch->h)
        return lacks_h();
    for (size_t i = 0; i < batch->count && !grid->knows_h; i++)
        grid->knows_h = !isnan(batch->h[i]);
    struct group_by *by = group_by_of(analysis);
    group_by_prepare(by, part, batch->count);
    struct range small = {.whole = true};
    if (range_is_exact(grid->range) &&
        group_by_small_values(by, batch->depth, batch->h, batch->count, &small.least, &small.most))
        range_join(&grid->range, small);
    else
        count_any(grid, batch);
    return !by->failed;
}

static bool absorb(struct analysis *analysis, struct analysis *other)
{
    struct dhgrid *grid = (struct dhgrid *)analysis, *part = (struct dhgrid *)other;
    range_join(&grid->range, part->range);
    grid->knows_h |= part->knows_h;
    part->range = EMPTY_RANGE;
    part->knows_h = false;
    return counting_absorb(analysis, other);
}

static bool add_solution(struct analysis *analysis, const tsb_solution *solution)
{
    struct dhgrid *grid = (struct dhgrid *)analysis;
    if (!RESERVE(grid->path, grid->path_capacity, solution->count))
        return false;
    grid->has_solution = true;
    grid->path_length = solution->count;
    for (size_t depth = 0; depth < solution->count; depth++)
        grid->path[depth] = solution->path[depth].h;
    return true;
}

static bool is_same_edge(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Whether the cells hold the values as they are, as is usual. */
static bool is_unbinned(const struct dhgrid *grid, struct range range)
{
    return !(grid->bin > 0) && range_is_exact(range);
}

static void mark_path(struct dhgrid *grid, struct groups *groups)
{
    struct binning binning = final_binning(grid, grid->range);
    bin_edges(&binning, grid->path, grid->path_length, grid->path);
    const bool is_edge = is_unbinned(grid, grid->range) && grid->range.whole;
    for (size_t i = 0; i < groups->count; i++) {
        struct group *cell = &groups->items[i];
        cell->marked = cell->depth < grid->path_length &&
                       is_same_edge(is_edge ? cell->value : bin_edge(&binning, cell->value),
                                    grid->path[cell->depth]);
    }
}

/* Adds the cells to another table, at their values' edges. A NULL binning keeps the values. */
static bool move_cells(struct groups *from, struct groups *to, const struct binning *binning)
{
    for (size_t i = 0; binning && i < from->count; i++)
        from->items[i].value = bin_edge(binning, from->items[i].value);
    bool done = groups_add_all(to, from->items, from->count);
    groups_clear(from);
    return done;
}

static bool add_run_to_total(struct dhgrid *grid, struct groups *run)
{
    struct binning binning = working_binning(grid, grid->total_range);
    if (grid->total.count) {
        /* The width may come back to its first value: fractions narrow it, and range widens it. */
        grid->total_width = binning.width == grid->total_width ? binning.width : 0;
        return move_cells(run, &grid->total,
                          is_unbinned(grid, grid->total_range) ? NULL : &binning);
    }
    grid->total_width = binning.width;
    if (!is_unbinned(grid, grid->range))
        return move_cells(run, &grid->total, &binning);
    struct groups empty = grid->total;
    grid->total = *run;
    *run = empty;
    return true;
}

/* Whether the stored path is all there is to mark. A run that reports no solution may still have
 * found one, unless its ending says otherwise or it was made by a tool that reports them all. */
static bool knows_path(const struct dhgrid *grid, const tsb_item *item)
{
    for (size_t depth = 0; depth < grid->path_length; depth++)
        if (!isnan(grid->path[depth]))
            return true;
    tsb_ending ending = item->result->ending;
    bool may_be_salvaged = item->run->filtered && ending == TSB_INTERRUPTED;
    if (grid->has_solution || ending == TSB_SOLVED || may_be_salvaged)
        return false;
    return ending == TSB_EXHAUSTED || ending == TSB_UNSOLVABLE ||
           find_command(item->commands, "ts-solve") || find_command(item->commands, "ts-import");
}

static bool end_run(struct analysis *analysis, const tsb_item *result)
{
    struct dhgrid *grid = (struct dhgrid *)analysis;
    struct groups *groups = &group_by_of(analysis)->groups;
    group_by_flush(group_by_of(analysis));
    if (group_by_of(analysis)->failed)
        return false;
    if (groups->count && !grid->knows_h)
        return lacks_h();
    if (knows_path(grid, result))
        mark_path(grid, groups);
    else
        grid->lacks_path |= groups->count > 0;
    range_join(&grid->total_range, grid->range);
    bool done = add_run_to_total(grid, groups);
    grid->range = EMPTY_RANGE;
    grid->path_length = 0;
    grid->knows_h = grid->has_solution = false;
    return done;
}

static void make_row(tsb_value *row, struct row_source from)
{
    const struct dhgrid *grid = (const struct dhgrid *)from.analysis;
    const struct group *cell = from.group;
    row[0] = count_value(cell->depth);
    row[1] = real_value(cell->value);
    row[2] = count_value(cell->count);
    row[3] = cell->marked || !grid->lacks_path ? count_value(cell->marked > 0) : missing_value();
    row[4] = real_value(grid->width);
}

static bool report(struct analysis *analysis, struct report *report)
{
    struct dhgrid *grid = (struct dhgrid *)analysis;
    struct groups *groups = &group_by_of(analysis)->groups;
    struct range range = grid->total_range;
    struct binning binning = final_binning(grid, range);
    grid->total_range = EMPTY_RANGE;
    grid->width = binning.width;
    report_real(report, "cell_width", binning.width);
    report_real(report, "h_min", range.least <= range.most ? range.least : NAN);
    report_real(report, "h_max", range.least <= range.most ? range.most : NAN);
    report_count(report, "h_whole", range.whole);
    if (grid->bin > 0)
        report_real(report, "bin", grid->bin);
    if (grid->lacks_path)
        report_text(report, "lacks_path", "1");
    bool done = binning.width == grid->total_width
                    ? report_groups(analysis, report, &grid->total, make_row)
                    : move_cells(&grid->total, groups, &binning) &&
                          report_groups(analysis, report, groups, make_row);
    grid->lacks_path = false;
    return done;
}

static void free_dhgrid(struct analysis *analysis)
{
    free(((struct dhgrid *)analysis)->path);
    groups_free(&((struct dhgrid *)analysis)->total);
    counting_free(analysis);
}

static struct analysis *resume(tsb_fields fields)
{
    double bin = 0;
    if (tsb_field_value(fields, "bin") && !field_real(fields, "bin", &bin))
        return NULL;
    return create(&bin);
}

static bool merge_fields(struct analysis *analysis, tsb_fields fields)
{
    struct dhgrid *grid = (struct dhgrid *)analysis;
    double least, most;
    uint64_t whole;
    if (!field_real(fields, "h_min", &least) || !field_real(fields, "h_max", &most) ||
        !field_count(fields, "h_whole", &whole))
        return false;
    if (least <= most)
        range_join(&grid->total_range, (struct range){least, most, whole != 0});
    grid->lacks_path |= tsb_field_value(fields, "lacks_path") != NULL;
    /* A constant h is shown in a cell of width 1, which may be wider than the merged ones. */
    grid->merging_constant = least == most ? least : NAN;
    return true;
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    struct dhgrid *grid = (struct dhgrid *)analysis;
    double h = row[1].missing ? NAN : row[1].real;
    if (isfinite(h) && !isnan(grid->merging_constant))
        h = grid->merging_constant;
    return merge_group(&grid->total, part, row[0], h, row[2], row[3]);
}

static const tsb_column columns[] = {{"depth", TSB_INTEGER},
                                     {"h", TSB_REAL},
                                     {"nodes", TSB_INTEGER},
                                     {"on_path", TSB_INTEGER},
                                     {"width", TSB_REAL}};

const struct analysis_kind dhgrid_kind = {
    .shape = {"dhgrid", columns, COUNT_OF(columns)},
    .command = "ts-dhgrid",
    .options = {"bin"},
    .create = create,
    .add = add,
    .absorb = absorb,
    .add_solution = add_solution,
    .end_run = end_run,
    .report = report,
    .free = free_dhgrid,
    .resume = resume,
    .merge_fields = merge_fields,
    .merge_row = merge_row,
};
