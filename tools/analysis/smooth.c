#include "analysis/smooth.h"

#include "analysis/series.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/table.h"

#include <inttypes.h>
#include <stdlib.h>

struct smoother {
    struct tool *tool;
    const struct smoothing *settings;
    bool midway;
    struct series series;
    size_t target, bin, frequency, period; /* columns */
    uint64_t rows_read;
    tsb_column columns[TSB_MAX_TABLE_COLUMNS];
    tsb_value row[TSB_MAX_TABLE_COLUMNS];
};

static bool begin_output(struct smoother *smoother, const tsb_item *item)
{
    tsb_table table = *item->table;
    for (size_t i = 0; i < table.column_count; i++) {
        smoother->columns[i] = table.columns[i];
        if (i == smoother->target || (smoother->midway && table.columns[i].type == TSB_INTEGER))
            smoother->columns[i].type = TSB_REAL;
    }
    tsb_field *fields = allocate(table.fields.count + 1, sizeof *fields);
    if (!fields)
        return false;
    char kernel[64];
    snprintf(kernel, sizeof kernel, "%" PRIu64 " passes of width %" PRIu64,
             smoother->settings->kernel.passes, smoother->settings->kernel.width);
    for (size_t i = 0; i < table.fields.count; i++)
        fields[i] = table.fields.items[i];
    fields[table.fields.count] = (tsb_field){"smoothed", kernel};
    table.fields = (tsb_fields){fields, table.fields.count + 1};
    table.columns = smoother->columns;
    bool done = table_begin(smoother->tool, &table, item->commands);
    free(fields);
    return done;
}

static bool start_table(struct smoother *smoother, const tsb_item *item)
{
    struct series *series = &smoother->series;
    if (!series_start(series, item->table))
        return false;
    smoother->target = series_column(series, smoother->settings->column);
    smoother->bin = series_column(series, "bin");
    smoother->frequency = series_column(series, "frequency");
    smoother->period = series_column(series, "period");
    smoother->rows_read = 0;
    return smoother->target != NO_COLUMN ||
           fail("the table has no column '%s'; give it the output of ts-fft, or choose another "
                "with --column",
                smoother->settings->column);
}

static bool add_row(struct smoother *smoother, const tsb_value *row)
{
    struct series *series = &smoother->series;
    size_t last = series->count, bin = smoother->bin;
    smoother->rows_read++;
    if (!series_add(series, row))
        return false;
    if (!isfinite(series_number(series, last, smoother->target)))
        return fail("column '%s' must hold a finite number in every row; correct the table, or "
                    "choose another with --column",
                    smoother->settings->column);
    if (last && bin != NO_COLUMN &&
        series_number(series, last, bin) <= series_number(series, last - 1, bin))
        return fail("the bins of a run do not rise; sort the table by run, then by bin");
    return true;
}

static double halfway(const struct series *series, size_t row, size_t column)
{
    return (series_number(series, row, column) + series_number(series, row + 1, column)) / 2;
}

static tsb_value carried_value(const struct smoother *smoother, size_t row, size_t column)
{
    const struct series *series = &smoother->series;
    if (!smoother->midway || series->columns[column].type == TSB_TEXT)
        return series_value(series, row, column);
    if (column == smoother->period && smoother->frequency != NO_COLUMN)
        return real_value(1 / halfway(series, row, smoother->frequency));
    return real_value(halfway(series, row, column));
}

static bool write_series(struct smoother *smoother)
{
    struct series *series = &smoother->series;
    double *values = allocate(series->count, sizeof *values);
    if (!values)
        return false;
    for (size_t row = 0; row < series->count; row++)
        values[row] = series_number(series, row, smoother->target);
    bool done = kernel_apply(smoother->settings->kernel, values, series->count);
    for (size_t row = 0; done && row + smoother->midway < series->count; row++) {
        for (size_t column = 0; column < series->width; column++)
            smoother->row[column] = carried_value(smoother, row, column);
        smoother->row[smoother->target] = real_value(values[row]);
        done = table_row(smoother->tool, smoother->row);
    }
    free(values);
    series_clear(series);
    return done;
}

static bool smooth_input(struct smoother *smoother, struct input *input)
{
    tsb_item item;
    while (input_next(input, &item)) {
        bool is_row = item.type == TSB_ITEM_ROW;
        if (!(is_row && series_continues(&smoother->series, item.row)) && !write_series(smoother))
            return false;
        if (item.type == TSB_ITEM_END)
            return true;
        if (item.type == TSB_ITEM_TABLE && !start_table(smoother, &item))
            return fail_in("%s", input_name(input));
        if (item.type == TSB_ITEM_TABLE && !begin_output(smoother, &item))
            return false;
        if (is_row && !add_row(smoother, item.row))
            return fail_in("%s: row %" PRIu64, input_name(input), smoother->rows_read);
    }
    return false;
}

bool smooth_tables(struct tool *tool, const struct smoothing *smoothing)
{
    struct smoother smoother = {tool, smoothing, .midway = kernel_is_midway(smoothing->kernel)};
    struct input *input = input_open(tool, (struct input_request){.accept = ACCEPT_TABLES});
    if (!input)
        return false;
    bool done = smooth_input(&smoother, input);
    input_close(input);
    series_free(&smoother.series);
    return done;
}
