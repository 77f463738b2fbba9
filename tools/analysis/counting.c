#include "analysis/counting.h"

#include "base/memory.h"

#include <stdlib.h>

void *counting_new(size_t size, const struct analysis_kind *kind, unsigned select)
{
    struct counting *counting = allocate(1, size);
    if (counting)
        counting->analysis = (struct analysis){kind, select};
    return counting;
}

void counting_free(struct analysis *analysis)
{
    tally_free(&counters_of(analysis)->tally);
    free(analysis);
}

static bool write_part(struct report *report, uint64_t part, const struct cell *cells, size_t count,
                       row_function *make_row)
{
    for (size_t i = 0; i < count; i++) {
        tsb_value row[REPORT_MAX_COLUMNS];
        make_row(row, &cells[i], i + 1 < count ? &cells[i + 1] : NULL);
        if (!report_row(report, part, row))
            return false;
    }
    return true;
}

/* A snapshot's own cells hold only what came after the one before. */
static bool accumulate(struct tally *sum, const struct cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct cell cell = cells[i];
        cell.part = 0;
        if (!tally_add(sum, &cell))
            return false;
    }
    if (!tally_sort(sum))
        return false;
    tally_index(sum);
    return true;
}

bool report_tally(struct report *report, struct tally *tally, row_function *make_row)
{
    struct tally sum = {0};
    bool done = tally_sort(tally) && report_begin(report);
    for (size_t first = 0, end = 0; done && first < tally->count; first = end) {
        const struct cell *cells = &tally->cells[first];
        while (end < tally->count && tally->cells[end].part == cells->part)
            end++;
        if (report->split == SPLIT_SNAPSHOTS)
            done = accumulate(&sum, cells, end - first) &&
                   write_part(report, cells->part, sum.cells, sum.count, make_row);
        else
            done = write_part(report, cells->part, cells, end - first, make_row);
    }
    tally_free(&sum);
    tally_clear(tally);
    return done;
}

bool report_counters(struct report *report, struct counters *counters, row_function *make_row)
{
    counters_flush(counters);
    return !counters->failed && report_tally(report, &counters->tally, make_row);
}

bool merge_cell(struct tally *tally, uint64_t part, tsb_value depth, double value, tsb_value count,
                tsb_value marked)
{
    struct cell cell = {.part = part, .value = value};
    uint64_t level;
    if (!value_count(depth, TSB_MAX_DEPTH, &level) || !value_count(count, INT64_MAX, &cell.count) ||
        !value_count(marked, cell.count, &cell.marked))
        return false;
    cell.depth = (uint32_t)level;
    return tally_add(tally, &cell);
}
