#include "count/count.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/table.h"
#include "table/table_expressions.h"

#include <stdlib.h>
#include <string.h>

struct table_counter {
    struct query_analysis *query;
    struct table_expressions rows; /* those of the current table that are not yet counted */
    struct report history;         /* gathers the commands that made the tables */

    /* What each group's rows say of their runs, where they say anything. */
    struct mixture {
        size_t method; /* the first, as its number plus one */
        bool has_other_method, has_solved, has_unsolved;
    } * mixtures;
    size_t capacity;
    struct dictionary methods;
};

/* ---- Groups that mix what should be kept apart ---- */

static size_t text_column(const struct data_table *table, const char *name, const char *otherwise)
{
    size_t column = data_table_column(table, name);
    column = column == NO_COLUMN ? data_table_column(table, otherwise) : column;
    return column != NO_COLUMN && table->columns[column].type == TSB_TEXT ? column : NO_COLUMN;
}

static void note_status(struct mixture *mixture, const char *text)
{
    struct run_status status;
    if (status_parse(text, &status)) {
        mixture->has_solved |= status.runs[TSB_SOLVED] > 0;
        mixture->has_unsolved |=
            status_runs(&status) > status.runs[TSB_SOLVED] + status.runs[TSB_UNKNOWN];
    }
    mixture->has_unsolved |= strcmp(text, "damaged") == 0;
}

static bool note_mixtures(struct table_counter *counter)
{
    const struct query_analysis *query = counter->query;
    const struct data_table *batch = &counter->rows.batch;
    const size_t methods = text_column(batch, "method", "algorithm");
    const size_t statuses = text_column(batch, "status", "outcome");
    if (!RESERVE(counter->mixtures, counter->capacity, query->by.group_count))
        return false;
    for (size_t i = 0; i < query->kept_count; i++) {
        struct mixture *mixture = &counter->mixtures[query->by.group_of[i]];
        size_t row = query->kept_count < batch->row_count ? query->kept[i] : i, number;
        tsb_value method = data_table_value(batch, row, methods);
        tsb_value status = data_table_value(batch, row, statuses);
        if (!dictionary_add(&counter->methods, method.missing ? "" : method.text, &number))
            return false;
        mixture->method = mixture->method ? mixture->method : number + 1;
        mixture->has_other_method |= mixture->method != number + 1;
        if (!status.missing)
            note_status(mixture, status.text);
    }
    return true;
}

static void tell_of_mixtures(const struct table_counter *counter)
{
    size_t methods = 0, endings = 0;
    for (size_t i = 0; i < counter->capacity; i++) {
        methods += counter->mixtures[i].has_other_method;
        endings += counter->mixtures[i].has_solved && counter->mixtures[i].has_unsolved;
    }
    if (methods)
        notice("different methods are mixed in %zu row%s; add the method to --by", methods,
               plural(methods));
    if (endings)
        notice("solved and unsolved runs are mixed in %zu row%s, which biases any mean; add the "
               "outcome or status to --by",
               endings, plural(endings));
}

/* ---- Tables ---- */

static bool begin_table(struct table_counter *counter, const tsb_item *item)
{
    counter->rows.expressions = counter->query->expressions;
    counter->rows.count = counter->query->analysis.expression_count;
    return table_expressions_bind(&counter->rows, item->table) &&
           report_add_commands(&counter->history, item->commands);
}

static bool count_batch(struct table_counter *counter)
{
    table_expressions_load(&counter->rows);
    bool done =
        query_add_rows(counter->query, counter->rows.batch.row_count) && note_mixtures(counter);
    data_table_clear(&counter->rows.batch);
    return done;
}

static bool take_item(struct table_counter *counter, const tsb_item *item)
{
    if (item->type == TSB_ITEM_ROW)
        return data_table_append(&counter->rows.batch, item->row) &&
               (counter->rows.batch.row_count < TSB_BATCH_EVENTS || count_batch(counter));
    if (item->type == TSB_ITEM_STREAM && item->kind != TSB_TABLES)
        return fail("it holds traces, but the first input is a table; count them apart");
    return (!counter->rows.batch.row_count || count_batch(counter)) &&
           (item->type != TSB_ITEM_TABLE || begin_table(counter, item));
}

static bool write_table(struct tool *tool, struct table_counter *counter)
{
    const struct query_analysis *query = counter->query;
    if (!query_finish(counter->query))
        return false;
    const tsb_table table = {"summary", query->shape.columns, query->shape.column_count, {0}};
    bool done = table_begin(tool, &table, buffer_text(&counter->history.commands));
    for (size_t rank = 0; done && rank < query->by.group_count; rank++) {
        tsb_value row[MAX_TERMS + COUNT_AND_SHARE];
        done = aggregation_row(&query->by, rank, row) && table_row(tool, row);
    }
    return done;
}

static bool count_tables(struct tool *tool, struct input *input, const struct query *query)
{
    if (query->all_events)
        return fail("--all-events is for traces, and %s is a table", input_name(input));
    struct analysis *analysis = count_kind.create(query);
    if (!analysis)
        return false;
    struct table_counter counter = {(struct query_analysis *)analysis, .history.pooled = true};
    bool done = true;
    for (tsb_item item = {.type = TSB_ITEM_STREAM}; done && item.type != TSB_ITEM_END;)
        done = input_next(input, &item) &&
               (take_item(&counter, &item) || fail_in("%s", input_name(input)));
    if ((done = done && write_table(tool, &counter)))
        tell_of_mixtures(&counter);
    count_kind.free(analysis);
    table_expressions_free(&counter.rows);
    report_free(&counter.history);
    free(counter.mixtures);
    dictionary_free(&counter.methods);
    return done;
}

/* ---- Traces ---- */

/* Their table has the columns run, method and status already. */
static bool count_traces(struct tool *tool, struct input *input, const struct query *asked,
                         struct analysis_options common)
{
    struct query query = *asked;
    query.term_count = 0;
    for (const struct query_term *at = asked->terms; at < asked->terms + asked->term_count; at++) {
        const char *key = at->kind == TERM_KEY ? at->text : "";
        if (strcmp(key, "method") == 0 || strcmp(key, "status") == 0)
            return fail("the table has a column %s already, and --pool adds up the runs of each "
                        "method; for a column of your own by that name, write --by '(%s)'",
                        key, key);
        if (strcmp(key, "run") != 0)
            query.terms[query.term_count++] = *at;
        else if (common.pool)
            return fail("--by run keeps runs apart, and --pool adds them up; give only one");
        else
            query.key_count--;
    }
    return analyse_input(tool, input, &count_kind, &query, common);
}

bool count_input(struct tool *tool, const struct query *query, struct analysis_options common)
{
    struct input_request request = analysis_request(common);
    request.accept |= ACCEPT_TABLES;
    request.text_reader = &text_table_reader;
    struct input *input = input_open(tool, request);
    tsb_item first;
    bool done = input && input_next(input, &first) &&
                (first.kind == TSB_TABLES ? count_tables(tool, input, query)
                                          : count_traces(tool, input, query, common));
    input_close(input);
    return done;
}
