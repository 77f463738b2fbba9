#include "analysis/series.h"

#include "base/memory.h"
#include "cli/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const key_names[] = {"run", "iteration", "snapshot"};

bool series_start(struct series *series, const tsb_table *table)
{
    series_free(series);
    series->columns = allocate(table->column_count, sizeof *series->columns);
    if (!series->columns)
        return false;
    for (; series->width < table->column_count; series->width++) {
        tsb_column column = table->columns[series->width];
        column.name = copy_text(column.name);
        if (!column.name)
            return false;
        series->columns[series->width] = column;
    }
    for (size_t i = 0; i < COUNT_OF(key_names); i++)
        series->keys[i] = series_column(series, key_names[i]);
    return true;
}

size_t series_column(const struct series *series, const char *name)
{
    for (size_t i = 0; i < series->width; i++)
        if (strcasecmp(series->columns[i].name, name) == 0)
            return i;
    return NO_COLUMN;
}

tsb_value series_value(const struct series *series, size_t row, size_t column)
{
    tsb_value value = series->values[row * series->width + column];
    if (!value.missing && series->columns[column].type == TSB_TEXT)
        value.text = dictionary_text(&series->texts, (size_t)value.integer);
    return value;
}

double series_number(const struct series *series, size_t row, size_t column)
{
    tsb_value value = series->values[row * series->width + column];
    tsb_type type = series->columns[column].type;
    return type == TSB_TEXT ? NAN : value_as_real(type, value);
}

static bool same_value(tsb_type type, tsb_value a, tsb_value b)
{
    if (a.missing || b.missing)
        return a.missing == b.missing;
    return type == TSB_TEXT ? strcmp(a.text, b.text) == 0 : a.integer == b.integer;
}

bool series_continues(const struct series *series, const tsb_value *row)
{
    for (size_t i = 0; series->count && i < COUNT_OF(series->keys); i++) {
        size_t key = series->keys[i];
        if (key != NO_COLUMN &&
            !same_value(series->columns[key].type, series_value(series, 0, key), row[key]))
            return false;
    }
    return true;
}

static bool is_new_key(struct series *series, const tsb_value *row)
{
    series->key.size = 0;
    for (size_t i = 0; i < COUNT_OF(series->keys); i++) {
        size_t key = series->keys[i];
        if (key == NO_COLUMN || row[key].missing)
            buffer_append_char(&series->key, '\t');
        else if (series->columns[key].type == TSB_TEXT)
            buffer_printf(&series->key, "%s\t", row[key].text);
        else
            buffer_printf(&series->key, "%lld\t", (long long)row[key].integer);
    }
    size_t seen = series->seen_keys.count, number;
    if (!dictionary_add(&series->seen_keys, buffer_text(&series->key), &number) ||
        series->key.failed)
        return false;
    return number == seen || fail("the rows of a run are not together; sort the table by run");
}

bool series_add(struct series *series, const tsb_value *row)
{
    if ((series->count == 0 && !is_new_key(series, row)) ||
        !RESERVE(series->values, series->capacity, (series->count + 1) * series->width))
        return false;
    tsb_value *values = series->values + series->count * series->width;
    for (size_t i = 0; i < series->width; i++) {
        values[i] = row[i];
        if (row[i].missing || series->columns[i].type != TSB_TEXT)
            continue;
        size_t number;
        if (!dictionary_add(&series->texts, row[i].text, &number))
            return false;
        values[i].integer = (int64_t)number;
    }
    series->count++;
    return true;
}

void series_clear(struct series *series)
{
    series->count = 0;
    dictionary_free(&series->texts);
}

void series_free(struct series *series)
{
    for (size_t i = 0; i < series->width; i++)
        free((char *)series->columns[i].name);
    free(series->columns);
    free(series->values);
    dictionary_free(&series->texts);
    dictionary_free(&series->seen_keys);
    buffer_free(&series->key);
    *series = (struct series){0};
}
