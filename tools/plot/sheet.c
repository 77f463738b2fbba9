#include "plot/sheet.h"

#include "base/memory.h"
#include "base/number.h"
#include "cli/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT SIZE_MAX

/* An outline has two points in each slice, and more slices than a figure has pixels. */
enum { OUTLINE_SLICES = 1600, THIN_AT = 4 * OUTLINE_SLICES };

static size_t find_column(const tsb_table *table, const char *name)
{
    for (size_t i = 0; name && i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return i;
    return ABSENT;
}

bool table_has(const tsb_table *table, const char *column)
{
    return find_column(table, column) != ABSENT;
}

bool reading_fits(const struct reading *reading, const tsb_table *table)
{
    const char *needed[] = {reading->x, reading->y[0], reading->z};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (needed[i] && !table_has(table, needed[i]))
            return false;
    return true;
}

static int compare_data(const void *first, const void *second)
{
    const struct datum *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static void sort_series(struct series *series)
{
    for (size_t i = 1; i < series->count; i++)
        if (compare_data(&series->data[i - 1], &series->data[i]) > 0) {
            qsort(series->data, series->count, sizeof *series->data, compare_data);
            return;
        }
}

/* Keeps the least and the greatest point of each slice of x, so that no peak is lost. */
static void thin(struct series *series, bool log_x)
{
    if (series->count < THIN_AT)
        return;
    sort_series(series);
    struct datum *data = series->data;
    struct axis x = {.log = log_x && data[0].x > 0};
    axis_include(&x, data[0].x);
    axis_include(&x, data[series->count - 1].x);
    axis_pad(&x, 0, 1e-9);
    size_t kept = 0;
    for (size_t i = 0; i < series->count;) {
        double slice = floor(axis_share(&x, data[i].x) * (double)OUTLINE_SLICES);
        double end = axis_value(&x, (slice + 1) / (double)OUTLINE_SLICES);
        size_t least = i, greatest = i;
        for (i++; i < series->count && data[i].x < end; i++) {
            least = data[i].y < data[least].y ? i : least;
            greatest = data[i].y > data[greatest].y ? i : greatest;
        }
        data[kept++] = data[least < greatest ? least : greatest];
        if (least != greatest)
            data[kept++] = data[least < greatest ? greatest : least];
    }
    series->count = kept;
    struct datum *smaller = realloc(data, THIN_AT * sizeof *data);
    if (smaller) {
        series->data = smaller;
        series->capacity = THIN_AT;
    }
}

static void close_series(struct sheet *sheet, struct series *series)
{
    if (sheet->reading->thin)
        thin(series, sheet->settings->x_scale == SCALE_LOG);
}

static bool begin_table(struct sheet *sheet, const tsb_table *table)
{
    const struct reading *reading = sheet->reading;
    const char *stage = !reading->staged                ? NULL
                        : table_has(table, "iteration") ? "iteration"
                        : table_has(table, "snapshot")  ? "snapshot"
                                                        : NULL;
    if (!reading_fits(reading, table) || (sheet->count && stage != sheet->stage_column))
        return fail("these tables are divided differently; draw each by itself");
    sheet->stage_column = stage;
    sheet->columns = (struct columns){
        .name = {find_column(table, reading->name[0]), find_column(table, reading->name[1])},
        .part = find_column(table, stage ? stage : reading->part),
        .x = find_column(table, reading->x),
        .z = find_column(table, reading->z),
        .ghosts = sheet->settings->no_ghosts ? find_column(table, reading->ghosts) : ABSENT,
        .mark = find_column(table, reading->mark)};
    for (size_t i = 0; i < MOST_MEASURES; i++) {
        sheet->columns.y[i] = i && stage ? ABSENT : find_column(table, reading->y[i]);
        sheet->latest[i] = ABSENT;
    }
    const char *field = tsb_field_value(table->fields, "cell_width");
    double width = 0;
    sheet->cell_width = field && parse_real(field, &width) && width < 1e100 ? width : 0;
    return true;
}

/* 0 for a column that is absent, and NaN for a value that cannot be drawn. */
static bool read_number(const tsb_item *item, size_t column, double *number)
{
    *number = 0;
    if (column == ABSENT)
        return true;
    const tsb_value *value = &item->row[column];
    tsb_type type = item->table->columns[column].type;
    if (value->missing)
        *number = NAN;
    else if (type != TSB_TEXT)
        *number = value_as_real(type, *value);
    else if (!parse_real(value->text, number))
        return fail("the column %s holds \"%.40s\" where a number belongs",
                    item->table->columns[column].name, value->text);
    if (!axis_admits(&(struct axis){0}, *number))
        *number = NAN;
    return true;
}

static void append_cell(const struct sheet *sheet, struct buffer *text, const tsb_item *item,
                        size_t column)
{
    if (column == ABSENT || item->row[column].missing)
        return;
    const tsb_value *value = &item->row[column];
    tsb_type type = item->table->columns[column].type;
    char digits[NUMBER_ROOM + 1];
    if (type != TSB_TEXT)
        *(type == TSB_REAL ? put_real(digits, value->real) : put_integer(digits, value->integer)) =
            0;
    if (text->size)
        buffer_append_text(text, ", ");
    if (sheet->reading->says_columns)
        buffer_printf(text, "%s ", item->table->columns[column].name);
    buffer_append_text(text, type == TSB_TEXT ? value->text : digits);
}

/* Of the name and the part that the sheet holds. */
static bool find_series(struct sheet *sheet, size_t *index)
{
    struct series fresh = {0};
    sheet->key.size = 0;
    if (!dictionary_add(&sheet->names, buffer_text(&sheet->name), &fresh.name) ||
        !dictionary_add(&sheet->parts, buffer_text(&sheet->part), &fresh.part))
        return false;
    buffer_printf(&sheet->key, "%zu %zu", fresh.name, fresh.part);
    if (!RESERVE(sheet->series, sheet->capacity, sheet->count + 1) ||
        !dictionary_add(&sheet->keys, buffer_text(&sheet->key), index))
        return false;
    if (*index == sheet->count)
        sheet->series[sheet->count++] = fresh;
    return !has_failed();
}

static bool add_datum(struct sheet *sheet, const tsb_item *item, size_t measure, struct datum datum)
{
    sheet->part.size = 0;
    if (sheet->reading->y[1] && !sheet->stage_column)
        buffer_append_text(&sheet->part, sheet->reading->y[measure]);
    else
        append_cell(sheet, &sheet->part, item, sheet->columns.part);

    size_t *index = &sheet->latest[measure];
    struct series *series = *index == ABSENT ? NULL : &sheet->series[*index];
    if (!series || strcmp(series_name(sheet, series), buffer_text(&sheet->name)) != 0 ||
        strcmp(series_part(sheet, series), buffer_text(&sheet->part)) != 0) {
        if (series)
            close_series(sheet, series);
        if (!find_series(sheet, index))
            return false;
        series = &sheet->series[*index];
        series->stage = sheet->stage;
        series->cell_width = fmax(series->cell_width, sheet->cell_width);
    }
    if (!RESERVE(series->data, series->capacity, series->count + 1))
        return false;
    series->data[series->count++] = datum;
    return true;
}

static bool add_row(struct sheet *sheet, const tsb_item *item)
{
    const struct columns *columns = &sheet->columns;
    struct datum datum;
    double ghosts, mark;
    if (!read_number(item, columns->x, &datum.x) || !read_number(item, columns->z, &datum.z) ||
        !read_number(item, columns->ghosts, &ghosts) || !read_number(item, columns->mark, &mark))
        return false;
    if (sheet->stage_column && !read_number(item, columns->part, &sheet->stage))
        return false;
    datum.z -= ghosts;
    datum.marked = mark > 0;
    if (isnan(datum.x) || isnan(sheet->stage) || (columns->z != ABSENT && !(datum.z > 0)))
        return true;
    sheet->name.size = 0;
    append_cell(sheet, &sheet->name, item, columns->name[0]);
    append_cell(sheet, &sheet->name, item, columns->name[1]);
    for (size_t i = 0; i < MOST_MEASURES; i++)
        if (columns->y[i] != ABSENT && (!read_number(item, columns->y[i], &datum.y) ||
                                        (!isnan(datum.y) && !add_datum(sheet, item, i, datum))))
            return false;
    return !sheet->name.failed && !sheet->part.failed;
}

bool sheet_add(struct sheet *sheet, const tsb_item *item)
{
    if (item->type == TSB_ITEM_ROW)
        return add_row(sheet, item);
    for (size_t i = 0; sheet->count && i < MOST_MEASURES; i++)
        if (sheet->latest[i] != ABSENT)
            close_series(sheet, &sheet->series[sheet->latest[i]]);
    return begin_table(sheet, item->table);
}

void sheet_finish(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++) {
        close_series(sheet, &sheet->series[i]);
        sort_series(&sheet->series[i]);
    }
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++)
        free(sheet->series[i].data);
    free(sheet->series);
    dictionary_free(&sheet->names);
    dictionary_free(&sheet->parts);
    dictionary_free(&sheet->keys);
    buffer_free(&sheet->name);
    buffer_free(&sheet->part);
    buffer_free(&sheet->key);
}
