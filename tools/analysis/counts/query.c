#include "analysis/counts/query.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* ---- The query ---- */

static bool add_term(struct query *query, enum term_kind kind, const char *text)
{
    if (query->term_count == MAX_TERMS)
        return fail("there may be %d keys and aggregates at most", MAX_TERMS);
    struct query_term *at =
        &query->terms[kind == TERM_KEY ? query->key_count++ : query->term_count];
    memmove(at + 1, at, (size_t)(query->terms + query->term_count++ - at) * sizeof *at);
    *at = (struct query_term){kind, copy_text(text)};
    return at->text != NULL;
}

bool query_add_terms(struct query *query, enum term_kind kind, const char *list)
{
    bool done = true;
    while (done && list) {
        struct expression expression = {0};
        done = expression_parse_next(&expression, &list) && add_term(query, kind, expression.text);
        expression_free(&expression);
    }
    return done;
}

void query_free(struct query *query)
{
    for (size_t i = 0; i < query->term_count; i++)
        free(query->terms[i].text);
}

/* ---- Counting ---- */

static void free_query(struct analysis *analysis)
{
    struct query_analysis *query = (struct query_analysis *)analysis;
    for (size_t i = 0; i < analysis->expression_count; i++)
        expression_free(&query->expressions[i]);
    aggregation_free(&query->by);
    buffer_free(&query->options);
    buffer_free(&query->left_out);
    free(query);
}

static const struct expression *add_expression(struct query_analysis *query, const char *option,
                                               const char *text, bool needs_number)
{
    struct expression *expression = &query->expressions[query->analysis.expression_count++];
    expression->needs_number = needs_number;
    buffer_printf(&query->options, " --%s ", option);
    buffer_append_shell_word(&query->options, text);
    return expression_parse(expression, text) ? expression : NULL;
}

static bool define_term(struct query_analysis *query, struct query_term term)
{
    const bool is_key = term.kind == TERM_KEY;
    const struct expression *typed =
        add_expression(query, term_names[term.kind], term.text, !is_key);
    if (!typed)
        return false;
    bool is_quoted = expression_is_column(typed) && *typed->text == '"';
    const char *text = is_quoted ? typed->columns->name : typed->text;
    if (is_key && (strcmp(text, "count") == 0 || strcmp(text, "share") == 0))
        return fail("two columns would be called %s; write --by '(%s)'", text, text);
    char *name = is_key ? copy_text(text) : format_text("%s_%s", term_names[term.kind], text);
    bool done = name && aggregation_define(&query->by, term.kind, name);
    free(name);
    return done;
}

static struct analysis *create(const void *settings)
{
    const struct query *asked = settings;
    struct query_analysis *query = allocate(1, sizeof *query);
    if (!query)
        return NULL;
    query->analysis =
        (struct analysis){&count_kind, TSB_ANY_ORDER | (asked->all_events ? TSB_ALL_EVENTS : 0U),
                          .expressions = query->expressions};
    bool done = true;
    for (size_t i = 0; done && i < asked->term_count; i++)
        done = define_term(query, asked->terms[i]);
    done = done && (!asked->where || add_expression(query, "where", asked->where, true));
    buffer_append_text(&query->options, asked->all_events ? " --all-events" : "");
    if (done && !query->options.failed)
        return &query->analysis;
    free_query(&query->analysis);
    return NULL;
}

bool query_add_rows(struct query_analysis *query, size_t count)
{
    const size_t term_count = query->by.term_count;
    query->kept_count = count;
    if (query->analysis.expression_count > term_count) {
        const tsb_vector *condition = expression_evaluate(&query->expressions[term_count], count);
        if (!condition)
            return false;
        query->kept_count = true_rows(condition, count, query->kept);
    }
    tsb_vector vectors[MAX_TERMS];
    for (size_t i = 0; i < term_count; i++) {
        const tsb_vector *values = expression_evaluate_rows(
            &query->expressions[i], query->kept_count < count ? query->kept : NULL,
            query->kept_count);
        if (!values)
            return false;
        vectors[i] = *values;
    }
    return aggregation_add(&query->by, vectors, query->kept_count);
}

static bool add(struct analysis *analysis, const tsb_batch *batch, uint64_t part)
{
    (void)part;
    return query_add_rows((struct query_analysis *)analysis, batch->count);
}

bool query_finish(struct query_analysis *query)
{
    query->shape = (struct table_shape){count_kind.shape.name, query->by.columns,
                                        query->by.term_count + COUNT_AND_SHARE};
    return aggregation_finish(&query->by);
}

/* To add up means, ts-merge must know how many values each is of. So the field `left_out` has
 * "ROW TERM COUNT " for each aggregate that lacked some, or is absent if that would be too long. */
static bool report_left_out(struct query_analysis *query, struct report *report)
{
    enum { MOST_BYTES = 4 << 20 };
    const struct aggregation *by = &query->by;
    struct buffer *list = &query->left_out;
    list->size = 0;
    for (size_t rank = 0; rank < by->group_count && list->size < MOST_BYTES; rank++)
        for (size_t term = by->key_count; term < by->term_count; term++)
            if (aggregation_left_out(by, rank, term))
                buffer_printf(list, "%zu %zu %ju ", rank, term,
                              (uintmax_t)aggregation_left_out(by, rank, term));
    if (list->size < MOST_BYTES)
        report_text(report, "left_out", buffer_text(list));
    return !list->failed;
}

static bool report(struct analysis *analysis, struct report *report)
{
    struct query_analysis *query = (struct query_analysis *)analysis;
    report->shape = &query->shape;
    report_text(report, "options", buffer_text(&query->options));
    bool done = query_finish(query) && report_left_out(query, report) && report_begin(report);
    size_t rows = status_runs(&report->status) ? query->by.group_count : 0;
    for (size_t rank = 0; done && rank < rows; rank++) {
        tsb_value row[MAX_TERMS + COUNT_AND_SHARE];
        done = aggregation_row(&query->by, rank, row) && report_row(report, 0, row);
    }
    aggregation_clear(&query->by);
    return done;
}

/* ---- Merging ---- */

static struct analysis *resume(tsb_fields fields)
{
    const char *options;
    struct analysis *analysis =
        field_text(fields, "options", &options) ? create(&(struct query){0}) : NULL;
    if (analysis)
        buffer_append_text(&((struct query_analysis *)analysis)->options, options);
    return analysis;
}

/* TERM_KEY if the name is no aggregate's. */
static enum term_kind aggregate_named(const char *name)
{
    enum term_kind kind = TERM_GEOMEAN;
    while (kind != TERM_KEY &&
           !(starts_with(name, term_names[kind]) && name[strlen(term_names[kind])] == '_'))
        kind--;
    return kind;
}

/* The first table defines the terms, and the others must have the same. */
static bool merge_shape(struct analysis *analysis, const struct table_shape *shape)
{
    struct query_analysis *query = (struct query_analysis *)analysis;
    struct aggregation *by = &query->by;
    const bool is_first = !query->shape.column_count;
    size_t keys = 0;
    while (keys < shape->column_count && strcmp(shape->columns[keys].name, "count") != 0)
        keys++;
    bool fits =
        keys + COUNT_AND_SHARE <= shape->column_count &&
        shape->column_count <= COUNT_OF(query->types) && shape->columns[keys].type == TSB_INTEGER &&
        (is_first || (keys == by->key_count && shape->column_count == query->shape.column_count));
    for (size_t i = 0; fits && i < shape->column_count; i++) {
        const tsb_column *column = &shape->columns[i];
        const enum term_kind kind = i < keys ? TERM_KEY : aggregate_named(column->name);
        query->types[i] = column->type;
        if (i - keys < COUNT_AND_SHARE)
            continue;
        if (kind == TERM_MEDIAN)
            return fail("%s cannot be worked out from the medians of parts; run ts-count --pool on "
                        "all the traces, or make the parts without --median",
                        column->name);
        fits = (i < keys || (kind != TERM_KEY && column->type != TSB_TEXT)) &&
               (is_first ? aggregation_define(by, kind, column->name)
                         : strcmp(column->name, by->columns[i].name) == 0);
    }
    query->shape.column_count = shape->column_count;
    return fits || fail("its columns are not those of a count table; make it again from the trace");
}

static bool merge_fields(struct analysis *analysis, tsb_fields fields)
{
    struct query_analysis *query = (struct query_analysis *)analysis;
    const char *left_out = tsb_field_value(fields, "left_out");
    if (!left_out)
        return fail(
            "too many of its rows lack values for it to be added up; make it with a --where "
            "that leaves those out");
    query->left_out.size = query->left_out_read = query->rows_merged = 0;
    buffer_append(&query->left_out, left_out, strlen(left_out) + 1);
    return !query->left_out.failed;
}

static bool merge_row(struct analysis *analysis, const tsb_value *row, uint64_t part)
{
    (void)part;
    struct query_analysis *query = (struct query_analysis *)analysis;
    uint64_t count, left_out[MAX_TERMS] = {0};
    if (!value_count(row[query->by.key_count], INT64_MAX, &count))
        return false;
    for (char *at = query->left_out.bytes + query->left_out_read;
         *at && strtoull(at, &at, 10) == query->rows_merged;) {
        uint64_t term = strtoull(at, &at, 10);
        if (term >= query->by.term_count || (left_out[term] = strtoull(at, &at, 10)) > count ||
            *at++ != ' ')
            return bad_field("left_out");
        query->left_out_read = (size_t)(at - query->left_out.bytes);
    }
    query->rows_merged++;
    return aggregation_merge(&query->by, row, query->types, left_out);
}

const struct analysis_kind count_kind = {
    .shape = {.name = "count"},
    .command = "ts-count",
    .options = {"options"},
    .create = create,
    .resume = resume,
    .free = free_query,
    .add = add,
    .report = report,
    .merge_shape = merge_shape,
    .merge_fields = merge_fields,
    .merge_row = merge_row,
};
