#include "smooth/smooth.h"

#include "base/memory.h"
#include "cli/input.h"
#include "cli/table.h"
#include "table/data_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Rows that differ in any of these columns are smoothed apart. */
static const char *const key_names[] = {"run", "method", "iteration", "snapshot"};

struct smoother {
    struct tool *tool;
    const struct smoothing *settings;
    bool midway;
    struct data_table series; /* the rows so far that have one key */
    size_t keys[COUNT_OF(key_names)];
    struct dictionary seen_keys;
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

static bool refuse_column(const char *name, const tsb_table *table)
{
    struct buffer known = {0};
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].type != TSB_TEXT)
            buffer_printf(&known, "%s%s", known.size ? ", " : ": ", table->columns[i].name);
    record_failure("the table has no column '%s'; give it the output of ts-fft, or choose another "
                   "with --column%s",
                   name, buffer_text(&known));
    buffer_free(&known);
    return false;
}

static bool start_table(struct smoother *smoother, const tsb_item *item)
{
    struct data_table *series = &smoother->series;
    if (!data_table_start(series, item->table->columns, item->table->column_count))
        return false;
    smoother->target = data_table_column(series, smoother->settings->column);
    smoother->bin = data_table_column(series, "bin");
    smoother->frequency = data_table_column(series, "frequency");
    smoother->period = data_table_column(series, "period");
    for (size_t i = 0; i < COUNT_OF(key_names); i++)
        smoother->keys[i] = data_table_column(series, key_names[i]);
    dictionary_free(&smoother->seen_keys);
    smoother->rows_read = 0;
    return smoother->target != NO_COLUMN || refuse_column(smoother->settings->column, item->table);
}

static bool continues_series(const struct smoother *smoother, const tsb_value *row)
{
    const struct data_table *series = &smoother->series;
    for (size_t i = 0; series->row_count && i < COUNT_OF(key_names); i++) {
        size_t key = smoother->keys[i];
        if (key == NO_COLUMN)
            continue;
        tsb_value a = data_table_value(series, 0, key), b = row[key];
        bool is_text = series->columns[key].type == TSB_TEXT;
        if (a.missing || b.missing ? a.missing != b.missing
            : is_text              ? strcmp(a.text, b.text) != 0
                                   : a.integer != b.integer)
            return false;
    }
    return true;
}

static bool begin_series(struct smoother *smoother, const tsb_value *row)
{
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(key_names); i++) {
        size_t key = smoother->keys[i];
        if (key == NO_COLUMN || row[key].missing)
            buffer_append_char(&text, '\t');
        else if (smoother->series.columns[key].type == TSB_TEXT)
            buffer_printf(&text, "%s\t", row[key].text);
        else
            buffer_printf(&text, "%" PRId64 "\t", row[key].integer);
    }
    size_t seen = smoother->seen_keys.count, number;
    bool done = dictionary_add(&smoother->seen_keys, buffer_text(&text), &number) && !text.failed;
    buffer_free(&text);
    return done &&
           (number == seen || fail("the rows of a run are not together; sort the table by run"));
}

/* A run with no values at all, such as the spectrum of a trace with gaps, stays without them. */
static bool is_blank(const struct smoother *smoother, size_t row)
{
    return data_table_value(&smoother->series, row, smoother->target).missing;
}

static bool add_row(struct smoother *smoother, const tsb_value *row)
{
    struct data_table *series = &smoother->series;
    size_t last = series->row_count, bin = smoother->bin;
    smoother->rows_read++;
    if (!data_table_append(series, row) || (last == 0 && !begin_series(smoother, row)))
        return false;
    if (is_blank(smoother, 0) ? !is_blank(smoother, last)
                              : !isfinite(data_table_number(series, last, smoother->target)))
        return fail("column '%s' must hold a finite number in every row; correct the table, or "
                    "choose another with --column",
                    smoother->settings->column);
    if (last && bin != NO_COLUMN &&
        data_table_number(series, last, bin) <= data_table_number(series, last - 1, bin))
        return fail("the bins of a run do not rise; sort the table by run, then by bin");
    return true;
}

static double halfway(const struct data_table *series, size_t row, size_t column)
{
    return (data_table_number(series, row, column) + data_table_number(series, row + 1, column)) /
           2;
}

static tsb_value carried_value(const struct smoother *smoother, size_t row, size_t column)
{
    const struct data_table *series = &smoother->series;
    if (!smoother->midway || series->columns[column].type == TSB_TEXT)
        return data_table_value(series, row, column);
    if (column == smoother->period && smoother->frequency != NO_COLUMN)
        return real_value(1 / halfway(series, row, smoother->frequency));
    return real_value(halfway(series, row, column));
}

static bool write_series(struct smoother *smoother)
{
    struct data_table *series = &smoother->series;
    double *values = allocate(series->row_count, sizeof *values);
    if (!values)
        return false;
    for (size_t row = 0; row < series->row_count; row++)
        values[row] = data_table_number(series, row, smoother->target);
    bool done = kernel_apply(smoother->settings->kernel, values, series->row_count);
    for (size_t row = 0; done && row + smoother->midway < series->row_count; row++) {
        for (size_t column = 0; column < series->column_count; column++)
            smoother->row[column] = carried_value(smoother, row, column);
        smoother->row[smoother->target] = real_value(values[row]);
        done = table_row(smoother->tool, smoother->row);
    }
    free(values);
    data_table_clear(series);
    return done;
}

static bool smooth_input(struct smoother *smoother, struct input *input)
{
    tsb_item item;
    while (input_next(input, &item)) {
        bool is_row = item.type == TSB_ITEM_ROW;
        if (!(is_row && continues_series(smoother, item.row)) && !write_series(smoother))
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
    struct input *input = input_open(
        tool, (struct input_request){.accept = ACCEPT_TABLES, .text_reader = &text_table_reader});
    if (!input)
        return false;
    bool done = smooth_input(&smoother, input);
    input_close(input);
    data_table_free(&smoother.series);
    dictionary_free(&smoother.seen_keys);
    return done;
}
