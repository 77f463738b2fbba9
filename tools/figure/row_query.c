#include "figure/row_query.h"

#include "base/text.h"

#include <strings.h>

static bool parse_part(struct row_query *query, enum query_part part, const char *text)
{
    size_t *count = &query->starts[part + 1];
    for (*count = query->starts[part]; text;) {
        if (*count == MOST_QUERY_EXPRESSIONS)
            return fail("a figure may have at most %d expressions", MOST_QUERY_EXPRESSIONS);
        struct expression *expression = &query->expressions[(*count)++];
        bool is_list = part >= QUERY_GROUP;
        if (!(is_list ? expression_parse_next(expression, &text)
                      : expression_parse(expression, text)) ||
            !event_expressions_add(&query->events, expression))
            return false;
        expression->needs_number = part == QUERY_WHERE || part == QUERY_Y;
        text = is_list ? text : NULL;
    }
    return true;
}

bool row_query_parse(struct row_query *query, const struct query_texts *texts)
{
    for (enum query_part part = 0; part < QUERY_PARTS; part++)
        if (!parse_part(query, part, texts->of[part]))
            return false;
    query->table.expressions = query->expressions;
    query->table.count = query->starts[QUERY_PARTS];
    return true;
}

static bool evaluate(struct row_query *query, size_t count)
{
    for (size_t i = 0; i < query->starts[QUERY_PARTS]; i++)
        if (!(query->values[i] = expression_evaluate(&query->expressions[i], count)))
            return false;
    if (row_query_count(query, QUERY_WHERE)) {
        query->kept_count = true_rows(query->values[0], count, query->kept);
        return true;
    }
    for (size_t row = 0; row < count; row++)
        query->kept[row] = (uint32_t)row;
    query->kept_count = count;
    return true;
}

bool row_query_flush(struct row_query *query, batch_taker *take, void *context)
{
    if (!query->table.batch.row_count)
        return true;
    table_expressions_load(&query->table);
    bool done = evaluate(query, query->table.batch.row_count) && take(context);
    data_table_clear(&query->table.batch);
    return done;
}

bool row_query_add(struct row_query *query, struct input *input, const tsb_item *item,
                   batch_taker *take, void *context)
{
    struct event_expressions *events = &query->events;
    switch (item->type) {
    case TSB_ITEM_ROW:
        return data_table_append(&query->table.batch, item->row) &&
               (query->table.batch.row_count < TSB_BATCH_EVENTS ||
                row_query_flush(query, take, context));
    case TSB_ITEM_TABLE:
        return row_query_flush(query, take, context) &&
               table_expressions_bind(&query->table, item->table);
    case TSB_ITEM_RUN:
        return input_bind(input, item, events) &&
               (!(events->select & TSB_DEPTH) || input_require_depths(input, item->run)) &&
               input_scan(input, item,
                          &(struct scan_request){events->select, .extras = events->extras});
    case TSB_ITEM_EVENTS:
        return event_expressions_load(events, item) && evaluate(query, item->batch->count) &&
               take(context);
    default:
        return row_query_flush(query, take, context);
    }
}

static bool append_value(struct buffer *key, const tsb_vector *values, size_t row)
{
    char digits[NUMBER_ROOM + 1];
    bool is_text = values->type == TSB_TEXT;
    if (is_text ? !values->texts[row] : isnan(row_query_number(values, row))) {
        buffer_append_text(key, "NA");
        return false;
    }
    if (!is_text)
        *(values->type == TSB_REAL ? put_real(digits, values->reals[row] + 0.0)
                                   : put_integer(digits, values->integers[row])) = '\0';
    buffer_append_text(key, is_text ? values->texts[row] : digits);
    return true;
}

bool row_query_key(const struct row_query *query, enum query_part part, size_t row,
                   struct buffer *key)
{
    bool is_whole = true;
    for (size_t i = query->starts[part]; i < query->starts[part + 1]; i++) {
        buffer_append_text(key, i > query->starts[part] ? ", " : "");
        is_whole &= append_value(key, query->values[i], row);
    }
    return is_whole;
}

const char *row_query_cell(const struct row_query *query, size_t row, size_t column)
{
    const struct data_table *batch = &query->table.batch;
    tsb_value value = data_table_value(batch, row, column);
    return value.missing || batch->columns[column].type != TSB_TEXT ? "" : value.text;
}

bool row_query_mentions(const struct row_query *query, enum query_part part, const char *column)
{
    for (size_t i = query->starts[part]; i < query->starts[part + 1]; i++)
        for (size_t j = 0; j < query->expressions[i].column_count; j++)
            if (strcasecmp(query->expressions[i].columns[j].name, column) == 0)
                return true;
    return false;
}

const char *row_query_title(const struct row_query *query, enum query_part part)
{
    const struct expression *expression = &query->expressions[query->starts[part]];
    return expression_is_column(expression) && !expression->columns->of_parent
               ? expression->columns->name
               : expression->text;
}

const char *instance_column(const tsb_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_among(columns[i].name, (const char *[]){"problem", "instance", NULL}))
            return columns[i].name;
    return NULL;
}

void row_query_free(struct row_query *query)
{
    event_expressions_free(&query->events);
    table_expressions_free(&query->table);
    for (size_t i = 0; i < MOST_QUERY_EXPRESSIONS; i++)
        expression_free(&query->expressions[i]);
}
