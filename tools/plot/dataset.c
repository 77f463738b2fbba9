#include "plot/dataset.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/table.h"
#include "figure/label.h"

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
    const char *needed[] = {reading->x, reading->y[0], reading->z, reading->tag};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (needed[i] && !table_has(table, needed[i]))
            return false;
    return true;
}

static int compare_data(const void *first, const void *second)
{
    const struct data_point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

void sort_series(struct series *series)
{
    for (size_t i = 1; i < series->count; i++)
        if (compare_data(&series->points[i - 1], &series->points[i]) > 0) {
            qsort(series->points, series->count, sizeof *series->points, compare_data);
            return;
        }
}

static bool is_in_order_of_x(const struct series *series)
{
    for (size_t i = 1; i < series->count; i++)
        if (series->points[i - 1].x > series->points[i].x)
            return false;
    return true;
}

/* Keeps the least and the greatest point of each slice of x, so that no peak is lost. */
static void thin(struct series *series, bool log_x)
{
    if (series->count < THIN_AT)
        return;
    sort_series(series);
    struct data_point *data = series->points;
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
    struct data_point *smaller = realloc(data, THIN_AT * sizeof *data);
    if (smaller) {
        series->points = smaller;
        series->capacity = THIN_AT;
    }
}

static void close_series(struct dataset *dataset, struct series *series)
{
    if (dataset->reading->thin)
        thin(series, dataset->settings->x_scale == SCALE_LOG);
}

static void close_latest(struct dataset *dataset)
{
    for (size_t i = 0; i < MOST_MEASURES; i++) {
        if (dataset->count && dataset->latest[i] != ABSENT)
            close_series(dataset, &dataset->series[dataset->latest[i]]);
        dataset->latest[i] = ABSENT;
    }
}

static bool begin_table(struct dataset *dataset, const tsb_table *table)
{
    const struct reading *reading = dataset->reading;
    const char *stage = !reading->staged                ? NULL
                        : table_has(table, "iteration") ? "iteration"
                        : table_has(table, "snapshot")  ? "snapshot"
                                                        : NULL;
    if (!reading_fits(reading, table) || (dataset->count && stage != dataset->stage_column))
        return fail("these tables are divided differently; draw each by itself");
    const char *ghosts = dataset->settings->no_ghosts ? reading->ghosts : NULL;
    if (ghosts && !table_has(table, ghosts))
        return fail("--no-ghosts needs the column %s, which this table lacks", ghosts);
    const char *identity[IDENTITIES] = {[COLUMN_RUN] = reading->name[0] ? reading->name[0] : "run",
                                        [COLUMN_SECOND_NAME] = reading->name[1],
                                        [COLUMN_THIRD_NAME] = reading->name[2],
                                        [COLUMN_METHOD] = "method",
                                        [COLUMN_ALGORITHM] = "algorithm",
                                        [COLUMN_HEURISTIC] = "heuristic",
                                        [COLUMN_STATUS] =
                                            table_has(table, "status") ? "status" : "outcome",
                                        [COLUMN_FILTERED] = "filtered",
                                        [COLUMN_PART] = stage ? stage : reading->part};
    for (size_t i = 0; i < IDENTITIES; i++)
        dataset->columns.identity[i] = find_column(table, identity[i]);
    for (size_t i = 0; i < MOST_MEASURES; i++)
        dataset->columns.y[i] = i && stage ? ABSENT : find_column(table, reading->y[i]);
    const char *x = dataset->settings->query.of[QUERY_X];
    dataset->columns.x = find_column(table, x ? x : reading->x);
    dataset->columns.tag = find_column(table, reading->tag);
    if (x && dataset->columns.x == ABSENT)
        return fail("without --y, --x must be one of the table's columns, and \"%s\" is not", x);
    dataset->columns.z = find_column(table, reading->z);
    dataset->columns.ghosts = find_column(table, ghosts);
    dataset->columns.mark = find_column(table, reading->mark);
    dataset->columns.width = reading->z ? find_column(table, "width") : ABSENT;
    dataset->stage_column = stage;
    dataset->is_new_table = true;
    /* Release 1.0.0 gave the width only here, and only in binary. */
    const char *field = tsb_field_value(table->fields, "cell_width");
    double width = 0;
    dataset->cell_width = field && parse_real(field, &width) && width < 1e100 ? width : 0;
    return true;
}

/* 0 for a column that is absent, NaN for a missing value, and infinity for one that is too large
 * for any axis. */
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
    if (!isnan(*number) && !axis_admits(&(struct axis){0}, *number))
        *number = HUGE_VAL;
    return true;
}

/* Copies the row's cell of that identity, and says whether it differs from the last row's. */
static bool update_cell(struct dataset *dataset, const tsb_item *item, enum identity identity)
{
    size_t column = dataset->columns.identity[identity];
    struct buffer *cell = &dataset->cells[identity];
    if (column == ABSENT && !dataset->is_new_table)
        return false;
    char digits[NUMBER_ROOM + 1];
    const char *text = "";
    if (column != ABSENT && !item->row[column].missing) {
        const tsb_value *value = &item->row[column];
        tsb_type type = item->table->columns[column].type;
        if (type != TSB_TEXT)
            *(type == TSB_REAL ? put_real(digits, value->real)
                               : put_integer(digits, value->integer)) = 0;
        text = type == TSB_TEXT ? value->text : digits;
    }
    if (!dataset->is_new_table && cell->bytes && strcmp(cell->bytes, text) == 0)
        return false;
    cell->size = 0;
    buffer_append(cell, text, strlen(text) + 1);
    return true;
}

static const char *cell_text(const struct dataset *dataset, enum identity identity)
{
    return dataset->cells[identity].size ? dataset->cells[identity].bytes : "";
}

/* Appends `text`, unless it is empty, after the separator that a list needs. */
static void append_item(struct buffer *list, const char *separator, const char *column,
                        const char *text)
{
    if (*text)
        buffer_printf(list, "%s%s%s%s", list->size ? separator : "", column ? column : "",
                      column ? " " : "", text);
}

/* A word that is no status of ours, such as a user's "timeout", is kept as part of the method, so
 * that those runs stay apart and are named. */
static bool add_run(struct dataset *dataset, const char *foreign_status)
{
    const struct reading *reading = dataset->reading;
    struct buffer *text = &dataset->key;
    if (!RESERVE(dataset->runs, dataset->run_capacity, dataset->run + 1))
        return false;
    struct table_run *run = &dataset->runs[dataset->run];
    text->size = 0;
    append_item(text, ", ", reading->name[0], cell_text(dataset, COLUMN_RUN));
    append_item(text, ", ", reading->name[1], cell_text(dataset, COLUMN_SECOND_NAME));
    append_item(text, ", ", reading->name[2], cell_text(dataset, COLUMN_THIRD_NAME));
    if (!dictionary_add(&dataset->texts, buffer_text(text), &run->title) ||
        !unique_label(&dataset->labels, buffer_text(text)))
        return false;
    if (!reading->name[0])
        text->size = 0;
    run->method_is_inferred =
        !reading->name[0] && dataset->columns.identity[COLUMN_METHOD] == ABSENT;
    append_item(text, ", ", NULL, cell_text(dataset, COLUMN_METHOD));
    append_item(text, ", ", NULL, foreign_status);
    if (!dictionary_add(&dataset->texts, buffer_text(text), &run->method))
        return false;
    text->size = 0;
    append_item(text, "/", NULL, cell_text(dataset, COLUMN_ALGORITHM));
    append_item(text, "/", NULL, cell_text(dataset, COLUMN_HEURISTIC));
    return dictionary_add(&dataset->texts, buffer_text(text), &run->search);
}

/* Labels are unique only within a stream, so the same one in another is another run. */
static bool find_run(struct dataset *dataset)
{
    struct run_status status;
    bool is_known = status_parse(cell_text(dataset, COLUMN_STATUS), &status);
    const char *foreign_status = is_known ? "" : cell_text(dataset, COLUMN_STATUS);
    size_t count = dataset->run_keys.count;
    dataset->key.size = 0;
    buffer_printf(&dataset->key, "%zu\t%s", dataset->reading->name[0] ? 0 : dataset->stream,
                  foreign_status);
    for (enum identity i = COLUMN_RUN; i < COLUMN_STATUS; i++)
        buffer_printf(&dataset->key, "\t%s", cell_text(dataset, i));
    if (!dictionary_add(&dataset->run_keys, buffer_text(&dataset->key), &dataset->run) ||
        (dataset->run == count && !add_run(dataset, foreign_status)))
        return false;
    struct run_status *kept = &dataset->runs[dataset->run].status;
    if (is_known && (!status.runs[STILL_RUNNING] || !status_runs(kept)))
        *kept = status;
    kept->filtered |= strcmp(cell_text(dataset, COLUMN_FILTERED), "yes") == 0;
    return !has_failed();
}

static bool find_series(struct dataset *dataset, size_t measure, double stage)
{
    const struct reading *reading = dataset->reading;
    struct series fresh = {.run = dataset->run, .measure = measure, .stage = stage};
    struct buffer *key = &dataset->key;
    key->size = 0;
    if (reading->y[1] && !dataset->stage_column)
        buffer_append_text(key, (reading->y_titles[0] ? reading->y_titles : reading->y)[measure]);
    else
        append_item(key, "", reading->part, cell_text(dataset, COLUMN_PART));
    if (!dictionary_add(&dataset->parts, buffer_text(key), &fresh.part))
        return false;
    key->size = 0;
    buffer_printf(key, "%zu %zu", fresh.run, fresh.part);
    if (!RESERVE(dataset->series, dataset->capacity, dataset->count + 1) ||
        !dictionary_add(&dataset->series_keys, buffer_text(key), &dataset->latest[measure]))
        return false;
    dataset->runs[dataset->run].has_series = true;
    if (dataset->latest[measure] == dataset->count)
        dataset->series[dataset->count++] = fresh;
    return !has_failed();
}

static bool add_point(struct dataset *dataset, const tsb_item *item, size_t measure,
                      struct data_point point)
{
    if (dataset->latest[measure] == ABSENT) {
        double stage = 0, width;
        if ((dataset->stage_column &&
             !read_number(item, dataset->columns.identity[COLUMN_PART], &stage)) ||
            !read_number(item, dataset->columns.width, &width))
            return false;
        dataset->unplaced_rows += isfinite(stage) ? 0U : 1U;
        if (!isfinite(stage) || !find_series(dataset, measure, stage))
            return !has_failed();
        dataset->series[dataset->latest[measure]].cell_width =
            isfinite(width) && width > 0 ? width : dataset->cell_width;
    }
    struct series *series = &dataset->series[dataset->latest[measure]];
    if (!RESERVE(series->points, series->capacity, series->count + 1))
        return false;
    series->points[series->count++] = point;
    return true;
}

static bool add_row(struct dataset *dataset, const tsb_item *item)
{
    bool changed = false;
    for (enum identity i = COLUMN_RUN; i < IDENTITIES; i++)
        changed |= update_cell(dataset, item, i);
    dataset->is_new_table = false;
    if (changed) {
        close_latest(dataset);
        if (!find_run(dataset))
            return false;
    }
    struct data_point point;
    double ghosts, mark;
    bool is_count = dataset->columns.z != ABSENT, is_unplaced = false;
    if (!read_number(item, dataset->columns.x, &point.x) ||
        !read_number(item, is_count ? dataset->columns.z : dataset->columns.tag, &point.z) ||
        !read_number(item, dataset->columns.ghosts, &ghosts) ||
        !read_number(item, dataset->columns.mark, &mark))
        return false;
    point.z -= ghosts;
    point.marked = mark > 0;
    if (is_count && point.z <= 0)
        return true;
    for (size_t i = 0; i < MOST_MEASURES; i++) {
        if (dataset->columns.y[i] == ABSENT)
            continue;
        if (!read_number(item, dataset->columns.y[i], &point.y))
            return false;
        /* On a curve, a missing value is an ordinary gap. A count with no cell is lost data. */
        if (!isfinite(point.x + point.y + point.z))
            is_unplaced |= is_count || !isnan(point.x + point.y);
        else if (!add_point(dataset, item, i, point))
            return false;
    }
    dataset->unplaced_rows += is_unplaced;
    return true;
}

bool dataset_add(struct dataset *dataset, const tsb_item *item)
{
    if (item->type == TSB_ITEM_ROW)
        return add_row(dataset, item);
    close_latest(dataset);
    dataset->stream += item->type == TSB_ITEM_STREAM;
    return item->type == TSB_ITEM_STREAM || begin_table(dataset, item->table);
}

bool is_model(const struct dataset *dataset, size_t run)
{
    return starts_with(dictionary_text(&dataset->labels.taken, run), "model-b=");
}

size_t length_before_repeat(const char *label)
{
    const char *dash = strrchr(label, '-');
    uint64_t repeat;
    return dash && parse_unsigned(dash + 1, &repeat) ? (size_t)(dash - label) : strlen(label);
}

/* Without a column of methods, the label is the best evidence. A default label of release 1.0.0
 * is PROBLEM/ALGORITHM/HEURISTIC, and ends in "-2" when the problem is searched again, perhaps with
 * another weight: so that stays in the method. A --label shows as NAME, NAME-2, NAME-3... */
static bool infer_method(struct dataset *dataset, size_t index)
{
    const struct dictionary *labels = &dataset->labels.taken;
    const char *label = dictionary_text(labels, index), *slash = strchr(label, '/');
    struct table_run *run = &dataset->runs[index];
    struct buffer *text = &dataset->key;
    bool is_default = slash && strchr(slash + 1, '/');
    size_t length = length_before_repeat(label);
    text->size = 0;
    buffer_printf(text, label[length] ? "%.*s" : "%.*s-2", (int)length, label);
    bool is_repeated = dictionary_find(labels, buffer_text(text)) != NOT_IN_DICTIONARY &&
                       *dataset_text(dataset, run->title);
    text->size = is_repeated && !is_default && !text->failed ? length : 0;
    append_item(text, "/", NULL, is_default ? slash + 1 : dataset_text(dataset, run->search));
    append_item(text, ", ", NULL, dataset_text(dataset, run->method));
    return dictionary_add(&dataset->texts, buffer_text(text), &run->method);
}

static bool finish_run(struct dataset *dataset, size_t index)
{
    struct table_run *run = &dataset->runs[index];
    const char *label = dictionary_text(&dataset->labels.taken, index);
    if (is_model(dataset, index))
        run->method = run->title;
    else if (run->method_is_inferred && !infer_method(dataset, index))
        return false;
    dataset->empty_runs += run->has_series ? 0U : 1U;
    bool is_nameless = index == 0 && !*dataset_text(dataset, run->title);
    char *title = name_with_status(is_nameless ? "" : label, &run->status);
    bool done = title && dictionary_add(&dataset->texts, title, &run->title);
    free(title);
    return done;
}

bool dataset_finish(struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->count; i++) {
        close_series(dataset, &dataset->series[i]);
        if (!dataset->reading->is_history || !is_in_order_of_x(&dataset->series[i]))
            sort_series(&dataset->series[i]);
    }
    for (size_t i = 0; i < dataset->labels.taken.count; i++)
        if (!finish_run(dataset, i))
            return false;
    return !has_failed();
}

void dataset_free(struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->count; i++)
        free(dataset->series[i].points);
    free(dataset->series);
    free(dataset->runs);
    labels_free(&dataset->labels);
    dictionary_free(&dataset->parts);
    dictionary_free(&dataset->texts);
    dictionary_free(&dataset->run_keys);
    dictionary_free(&dataset->series_keys);
    for (size_t i = 0; i < IDENTITIES; i++)
        buffer_free(&dataset->cells[i]);
    buffer_free(&dataset->key);
}
