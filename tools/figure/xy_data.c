#include "figure/xy_data.h"

#include "base/memory.h"
#include "base/random.h"
#include "figure/label.h"

#include <stdlib.h>
#include <string.h>

/* The first is more than a figure has room for. Quartiles need the second to be exact. */
enum { MOST_POINTS = 1 << 15, MOST_VALUES = 1 << 18 };
enum { MOST_CATEGORIES = 10000, CACHED_GROUPS = 64, ROWS_TO_A_TIE = 10, LEAST_SPAN = 32 };

struct xy_data *xy_new(const struct xy_request *request)
{
    struct xy_data *data = allocate(1, sizeof *data);
    if (!data)
        return NULL;
    data->x_range = request->x;
    data->y_range = request->y;
    data->form = request->form;
    data->x = data->y = (struct value_extent){HUGE_VAL, -HUGE_VAL, false};
    if (row_query_parse(&data->query, &request->texts))
        return data;
    xy_free(data);
    return NULL;
}

static struct point_bins bins_for(const struct xy_data *data, enum xy_form form)
{
    enum grid_rule x = data->x_range.log ? GRID_LOG : GRID_LINEAR;
    enum grid_rule y = data->y_range.log ? GRID_LOG : GRID_LINEAR;
    if (form == XY_BOXES)
        return (struct point_bins){.x.rule = data->has_text_x ? GRID_EXACT : GRID_LINEAR,
                                   .y.rule = GRID_RELATIVE,
                                   .most = MOST_VALUES};
    return (struct point_bins){
        .x.rule = x, .y.rule = form == XY_SCATTER ? y : GRID_ONE_CELL, .most = MOST_POINTS};
}

/* The type of x shows only with the first batch. */
static bool choose_form(struct xy_data *data, const tsb_vector *x)
{
    bool is_text = x && x->type == TSB_TEXT;
    if (data->points.most)
        return is_text == data->has_text_x || !data->rows ||
               fail("%s is text in one place and a number in another",
                    row_query_title(&data->query, QUERY_X));
    data->has_text_x = is_text;
    data->is_timeline = data->is_trace && x && data->form <= XY_LINE &&
                        strcmp(row_query_title(&data->query, QUERY_X), "visit") == 0;
    if (data->is_timeline)
        data->form = XY_LINE;
    if (data->form == XY_ANY && (is_text || !x))
        data->form = XY_BOXES;
    if (is_text && data->form <= XY_SCATTER)
        return fail(
            "%s is text, so it has no place on a scale; draw it with --kind box, or make it "
            "the --group",
            row_query_title(&data->query, QUERY_X));
    if (data->form == XY_ANY)
        data->line = bins_for(data, XY_LINE);
    data->points = bins_for(data, data->form == XY_ANY ? XY_SCATTER : data->form);
    return true;
}

static bool pool_runs(struct xy_data *data)
{
    size_t moves[MOST_SERIES];
    if (!series_pool(&data->set, moves))
        return false;
    point_bins_regroup(&data->points, moves);
    point_bins_regroup(&data->line, moves);
    return true;
}

static bool find_series(struct xy_data *data, size_t row, size_t *series)
{
    const struct row_query *query = &data->query;
    double value = row_query_count(query, QUERY_GROUP) == 1
                       ? row_query_number(row_query_values(query, QUERY_GROUP), row)
                       : NAN;
    data->key.size = 0;
    (void)row_query_key(query, QUERY_GROUP, row, &data->key);
    return series_find(&data->set, buffer_text(&data->key), value, series);
}

static inline void widen(struct value_extent *extent, double value)
{
    extent->least = value < extent->least ? value : extent->least;
    extent->greatest = value > extent->greatest ? value : extent->greatest;
    extent->has_fractions |= value != floor(value);
}

static inline bool is_outside(const struct value_range *range, double value)
{
    return value < range->low || value > range->high;
}

/* Reads a row's point, and returns whether it has a place. A box takes in values that its scale
 * cannot show, since they move its quartiles. */
static inline bool read_point(struct xy_data *data, size_t row, double *x, double *y)
{
    const struct row_query *query = &data->query;
    *x = row_query_count(query, QUERY_X) && !data->has_text_x
             ? row_query_number(row_query_values(query, QUERY_X), row)
             : 0;
    *y = row_query_number(row_query_values(query, QUERY_Y), row);
    if (!is_drawable_number(*x) || !is_drawable_number(*y)) {
        data->unplaced++;
        data->unplaced_unsolved += data->is_unsolved;
        return false;
    }
    if (data->form <= XY_SCATTER && ((data->x_range.log && *x < 1 / LARGEST_DRAWABLE) ||
                                     (data->y_range.log && *y < 1 / LARGEST_DRAWABLE))) {
        data->not_positive++;
        return false;
    }
    data->rows++;
    widen(&data->x, *x);
    widen(&data->y, *y);
    return true;
}

static inline bool add_point(struct xy_data *data, size_t series, double x, double y)
{
    double *latest = &data->set.series[series].latest_x;
    if (data->form == XY_ANY && x < *latest) {
        data->form = XY_SCATTER;
        point_bins_free(&data->line);
    }
    data->ties += x == *latest;
    *latest = x;
    /* What is out of range takes no bins, so that a narrow range shows detail. */
    if (!data->has_text_x && is_outside(&data->x_range, x))
        return true;
    if (data->form == XY_ANY && !point_bins_add(&data->line, series, x, y))
        return false;
    bool is_scatter = data->form == XY_ANY || data->form == XY_SCATTER;
    return (is_scatter && is_outside(&data->y_range, y)) ||
           point_bins_add(&data->points, series, x, y);
}

static bool find_category(struct xy_data *data, size_t row, double *x)
{
    const char *text = row_query_values(&data->query, QUERY_X)->texts[row];
    size_t number = 0;
    bool done = dictionary_add(&data->categories, text ? text : "NA", &number);
    *x = (double)number;
    return done && (number < MOST_CATEGORIES ||
                    fail("%s has more than %d values, too many for a box each; keep some with "
                         "--where",
                         row_query_title(&data->query, QUERY_X), MOST_CATEGORIES));
}

/* Within a batch, equal bits are an equal group, be they a number's or the address of a text. */
static uint64_t group_bits(const tsb_vector *group, size_t row)
{
    uint64_t bits = 0;
    if (group->type == TSB_TEXT)
        return (uintptr_t)group->texts[row];
    memcpy(&bits, &group->integers[row], sizeof bits);
    return bits;
}

/* Adds some of the batch's kept rows, all of one run. */
static bool add_rows(struct xy_data *data, const uint32_t *rows, size_t count)
{
    size_t keys = row_query_count(&data->query, QUERY_GROUP);
    const tsb_vector *group = keys ? row_query_values(&data->query, QUERY_GROUP) : NULL;
    struct cached_group {
        uint64_t bits;
        size_t series;
        bool is_set;
    } cache[CACHED_GROUPS] = {{0}};
    for (const uint32_t *row = rows; row < rows + count; row++) {
        double x, y;
        if (!read_point(data, *row, &x, &y))
            continue;
        uint64_t bits = group ? group_bits(group, *row) : 0;
        bool can_cache = keys < 2 && !(group && group->missing && group->missing[*row]);
        struct cached_group *cached = &cache[mix_bits(bits) % CACHED_GROUPS];
        if (!can_cache || !cached->is_set || cached->bits != bits) {
            *cached = (struct cached_group){bits, .is_set = can_cache};
            if (!find_series(data, *row, &cached->series))
                return false;
        }
        if ((data->has_text_x && !find_category(data, *row, &x)) ||
            !add_point(data, cached->series, x, y))
            return false;
    }
    data->rows_of_run += count;
    data->has_long_run |= data->rows_of_run > 1;
    return !series_are_crowded(&data->set) || pool_runs(data);
}

/* The shortest way, for a line of every visit against its number. Once the bins are wide, the
 * visits of each are summed as one span. It moves `*row` past those that it adds, and stops at any
 * that needs more care. */
static bool add_spans(struct xy_data *data, size_t *row)
{
    const struct row_query *query = &data->query;
    const int64_t *visits = row_query_values(query, QUERY_X)->integers;
    const tsb_vector *y = row_query_values(query, QUERY_Y);
    double values[TSB_BATCH_EVENTS];
    for (size_t i = 0; i < query->kept_count; i++)
        values[i] = row_query_number(y, i);
    for (size_t i = 0; y->type == TSB_REAL && !data->y.has_fractions && i < query->kept_count; i++)
        data->y.has_fractions = values[i] > floor(values[i]);
    size_t series;
    for (size_t count; *row < query->kept_count; *row += count) {
        int64_t width = (int64_t)data->points.x.step, room = width - visits[*row] % width;
        count = (size_t)room < query->kept_count - *row ? (size_t)room : query->kept_count - *row;
        double first = (double)visits[*row], last = (double)visits[*row + count - 1];
        struct span span = span_of_rows(NULL, values, *row, count);
        if (span.count < count || last - first >= (double)count ||
            !is_drawable_number(span.least) || !is_drawable_number(span.greatest) ||
            (data->y_range.log && span.least <= 0) || is_outside(&data->x_range, first) ||
            is_outside(&data->x_range, last))
            break;
        data->rows += count;
        widen(&data->x, first);
        widen(&data->x, last);
        widen(&data->y, span.least);
        widen(&data->y, span.greatest);
        if (!find_series(data, *row, &series) ||
            !point_bins_add_span(&data->points, series, first, span))
            return false;
    }
    return true;
}

static bool add_visits(struct xy_data *data)
{
    const struct row_query *query = &data->query;
    bool has_spans = data->is_timeline && data->points.x.rule == GRID_LINEAR &&
                     data->points.x.step >= LEAST_SPAN && !row_query_count(query, QUERY_WHERE) &&
                     !row_query_count(query, QUERY_GROUP);
    size_t row = 0;
    return (!has_spans || add_spans(data, &row)) &&
           add_rows(data, query->kept + row, query->kept_count - row);
}

/* The columns of a table that say whose row it is. */
struct owner_columns {
    size_t run, method, status, filtered;
    bool has_row_for_each_run;
};

/* A table with a row for each run has no run to follow, so each row's outcome is its own. */
static struct owner_columns find_owner_columns(const struct row_query *query)
{
    const struct data_table *table = &query->table.batch;
    struct owner_columns columns = {
        data_table_column(table, "run"), data_table_column(table, "method"),
        data_table_column(table, "status"), data_table_column(table, "filtered"),
        instance_column(table->columns, table->column_count)};
    if (columns.has_row_for_each_run) {
        const char *name = columns.status == NO_COLUMN ? "outcome" : "status";
        bool is_shown = row_query_mentions(query, QUERY_X, name) ||
                        row_query_mentions(query, QUERY_GROUP, name);
        columns.run = NO_COLUMN;
        columns.status = is_shown ? NO_COLUMN : data_table_column(table, name);
    }
    if (row_query_mentions(query, QUERY_X, "method"))
        columns.method = NO_COLUMN;
    if (row_query_mentions(query, QUERY_X, "run"))
        columns.run = NO_COLUMN;
    return columns;
}

static bool end_table_run(struct xy_data *data)
{
    bool done = !data->is_counting_run || series_end_run(&data->set, &data->status);
    data->is_counting_run = false;
    return done;
}

/* Labels are unique only within a stream, so the same one in another is another run. A run whose
 * rows are not together is counted once. */
static bool begin_table_run(struct xy_data *data, const char *label, const char *method)
{
    size_t known = data->runs.count, run;
    if (!dictionary_add(&data->runs, buffer_text(&data->run_key), &run) ||
        (run == known && !unique_label(&data->labels, label)))
        return false;
    data->is_counting_run = run == known;
    data->has_long_run |= run < known;
    data->rows_of_run = 0;
    return series_begin_run(&data->set, dictionary_text(&data->labels.taken, run), method, "");
}

static bool follow_owner(struct xy_data *data, size_t row, const struct owner_columns *columns)
{
    const struct row_query *query = &data->query;
    const char *label = row_query_cell(query, row, columns->run);
    const char *method = row_query_cell(query, row, columns->method);
    struct run_status status;
    const char *word = row_query_cell(query, row, columns->status);
    bool is_ours = status_parse(word, &status);
    if (!is_ours)
        status = (struct run_status){0};
    status.filtered |= strcmp(row_query_cell(query, row, columns->filtered), "yes") == 0;
    struct buffer *key = &data->key;
    key->size = 0;
    if (columns->run == NO_COLUMN) {
        buffer_append_text(key, !is_ours && columns->has_row_for_each_run ? word : "");
        append_status(key, &status);
        data->is_unsolved =
            status_runs(&status) > status.runs[TSB_SOLVED] + status.runs[TSB_UNKNOWN];
        uint64_t run_number = data->set.run_number;
        bool done = (data->set.is_pooled || pool_runs(data)) &&
                    series_begin_run(&data->set, "", method, buffer_text(key));
        data->set.run_number = run_number ? run_number : 1; /* so x must rise over all the rows */
        return done;
    }
    buffer_printf(key, "%zu\t%s\t%s", data->streams, label, method);
    if (strcmp(buffer_text(key), buffer_text(&data->run_key)) != 0) {
        data->run_key.size = 0;
        buffer_append_text(&data->run_key, buffer_text(key));
        if (!end_table_run(data) || !begin_table_run(data, label, method))
            return false;
    }
    data->status = status;
    return true;
}

static bool share_owner(const struct row_query *query, size_t row, size_t other,
                        const struct owner_columns *columns)
{
    const size_t list[] = {columns->run, columns->method, columns->status, columns->filtered};
    for (size_t i = 0; i < COUNT_OF(list); i++)
        if (strcmp(row_query_cell(query, row, list[i]), row_query_cell(query, other, list[i])) != 0)
            return false;
    return true;
}

static bool take_batch(void *context)
{
    struct xy_data *data = context;
    const struct row_query *query = &data->query;
    if (!choose_form(data,
                     row_query_count(query, QUERY_X) ? row_query_values(query, QUERY_X) : NULL))
        return false;
    if (data->is_trace)
        return add_visits(data);
    struct owner_columns columns = find_owner_columns(query);
    for (size_t i = 0, end; i < query->kept_count; i = end) {
        for (end = i + 1; end < query->kept_count &&
                          share_owner(query, query->kept[i], query->kept[end], &columns);)
            end++;
        if (!follow_owner(data, query->kept[i], &columns) ||
            !add_rows(data, query->kept + i, end - i))
            return false;
    }
    return true;
}

bool xy_add(struct xy_data *data, struct input *input, const tsb_item *item)
{
    if (!row_query_add(&data->query, input, item, take_batch, data))
        return false;
    data->streams += item->type == TSB_ITEM_STREAM;
    if (item->type == TSB_ITEM_RESULT) {
        struct run_status status = status_of_run(item->run, item->result);
        return series_end_run(&data->set, &status);
    }
    if (item->type != TSB_ITEM_RUN)
        return true;
    const char *method = input_method(input);
    data->is_trace = data->has_long_run = true;
    return method && series_begin_run(&data->set, item->run->label, method, "");
}

bool xy_finish(struct xy_data *data)
{
    if (!row_query_flush(&data->query, take_batch, data) || !end_table_run(data))
        return false;
    bool has_lone_rows = data->runs.count > 1 && !data->has_long_run;
    if (has_lone_rows && !data->set.is_pooled && !pool_runs(data))
        return false;
    if (data->form == XY_ANY && !has_lone_rows && data->ties * ROWS_TO_A_TIE < data->rows) {
        point_bins_free(&data->points);
        data->points = data->line;
        data->line = (struct point_bins){0};
        data->form = XY_LINE;
    }
    data->form = data->form == XY_ANY ? XY_SCATTER : data->form;
    size_t moves[MOST_SERIES];
    bool has_group = row_query_count(&data->query, QUERY_GROUP);
    if (!series_finish(&data->set, has_group ? row_query_title(&data->query, QUERY_GROUP) : "",
                       moves))
        return false;
    point_bins_regroup(&data->points, moves);
    point_bins_sort(&data->points);
    return true;
}

void xy_free(struct xy_data *data)
{
    if (!data)
        return;
    row_query_free(&data->query);
    series_free(&data->set);
    point_bins_free(&data->points);
    point_bins_free(&data->line);
    dictionary_free(&data->categories);
    dictionary_free(&data->runs);
    labels_free(&data->labels);
    buffer_free(&data->key);
    buffer_free(&data->run_key);
    free(data);
}
