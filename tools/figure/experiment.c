#include "figure/experiment.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "figure/quantiles.h"
#include "scan/method.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_LENGTHS = 3, LEAST_OF_A_LENGTH = 2 };

struct run_columns {
    size_t run, method, algorithm, heuristic, outcome, filtered, length, seconds;
};

struct experiment *experiment_new(const struct query_texts *texts)
{
    struct experiment *experiment = allocate(1, sizeof *experiment);
    if (experiment)
        experiment->texts = *texts;
    return experiment;
}

static struct run_columns find_columns(const struct data_table *table)
{
    size_t outcome = data_table_column(table, "outcome");
    size_t algorithm = data_table_column(table, "algorithm");
    return (struct run_columns){data_table_column(table, "run"),
                                data_table_column(table, "method"),
                                algorithm == NO_COLUMN ? data_table_column(table, "solver")
                                                       : algorithm,
                                data_table_column(table, "heuristic"),
                                outcome == NO_COLUMN ? data_table_column(table, "status") : outcome,
                                data_table_column(table, "filtered"),
                                data_table_column(table, "length"),
                                data_table_column(table, "seconds")};
}

static uint64_t fingerprint_of(const struct data_table *table, size_t row,
                               const struct run_columns *columns)
{
    uint64_t hash = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        tsb_value value = data_table_value(table, row, column);
        if (column == columns->run || column == columns->seconds || value.missing)
            continue;
        uint64_t bits = 0;
        double number = data_table_number(table, row, column);
        if (table->columns[column].type == TSB_TEXT)
            for (const char *at = value.text; *at; at++)
                bits = mix_bits(bits + (unsigned char)*at);
        else
            memcpy(&bits, &number, sizeof bits);
        hash = mix_bits(hash + column) ^ bits;
    }
    return hash;
}

/* The name is the group's, if the user gave one. The search is part of the key even then, since two
 * methods must not become one. */
static bool find_method(struct experiment *experiment, size_t row,
                        const struct run_columns *columns, size_t *method)
{
    const struct row_query *query = &experiment->query;
    struct buffer *key = &experiment->key;
    const char *algorithm = row_query_cell(query, row, columns->algorithm);
    const char *heuristic = row_query_cell(query, row, columns->heuristic);
    key->size = 0;
    (void)row_query_key(query, QUERY_GROUP, row, key);
    size_t group_size = key->size;
    buffer_append_text(key, group_size ? ", " : "");
    if (columns->method != NO_COLUMN)
        buffer_append_text(key, row_query_cell(query, row, columns->method));
    else
        buffer_printf(key, "%s%s%s", algorithm, *algorithm && *heuristic ? "/" : "", heuristic);
    if (!dictionary_add(&experiment->method_names, buffer_text(key), method) ||
        !RESERVE(experiment->methods, experiment->method_capacity, *method + 1))
        return false;
    experiment->method_count = experiment->method_names.count;
    experiment->methods[*method].group_size = group_size;
    return true;
}

/* ts-stat counts these over what a filter kept. Its other columns are of the whole run. */
static bool is_spoiled_by_filter(const struct row_query *query)
{
    static const char *const COLUMNS[] = {"iterations", "visits", "expanded", "max_depth"};
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        if (row_query_mentions(query, QUERY_Y, COLUMNS[i]))
            return true;
    return false;
}

/* Sets the effort of an unsolved run. Returns ASIDE_REASONS for a run that can be used. */
static enum set_aside judge(struct experiment *experiment, const char *outcome, bool is_filtered,
                            double *effort)
{
    struct run_status status = {0};
    if (!*outcome)
        return ASIDE_UNKNOWN;
    if (strcasecmp(outcome, "solved") == 0) {
        status.runs[TSB_SOLVED] = 1;
    } else if (!status_parse(outcome, &status)) {
        *effort = HUGE_VAL;
        size_t number;
        return dictionary_add(&experiment->foreign_outcomes, outcome, &number) ? ASIDE_REASONS
                                                                               : ASIDE_UNKNOWN;
    }
    if (status_runs(&status) == status.runs[TSB_UNKNOWN] + status.runs[STILL_RUNNING])
        return ASIDE_UNKNOWN;
    if (status.runs[TSB_SOLVED] < status_runs(&status)) {
        *effort = HUGE_VAL;
        return ASIDE_REASONS;
    }
    if ((is_filtered || status.filtered) && is_spoiled_by_filter(&experiment->query))
        return ASIDE_FILTERED;
    return is_drawable_number(*effort) ? ASIDE_REASONS : ASIDE_NO_EFFORT;
}

static bool add_run(struct experiment *experiment, size_t row, const struct run_columns *columns)
{
    const struct row_query *query = &experiment->query;
    const char *outcome =
        columns->outcome == NO_COLUMN ? "solved" : row_query_cell(query, row, columns->outcome);
    if (strcmp(outcome, "damaged") == 0) {
        experiment->set_aside[ASIDE_DAMAGED]++;
        return true;
    }
    struct experiment_run run = {.instance = NO_INSTANCE,
                                 .effort = row_query_number(row_query_values(query, QUERY_Y), row),
                                 .length =
                                     data_table_number(&query->table.batch, row, columns->length),
                                 .fingerprint = fingerprint_of(&query->table.batch, row, columns)};
    bool is_filtered = strcmp(row_query_cell(query, row, columns->filtered), "yes") == 0;
    enum set_aside reason = judge(experiment, outcome, is_filtered, &run.effort);
    if (reason != ASIDE_REASONS) {
        experiment->set_aside[reason]++;
        return !has_failed();
    }
    if (!find_method(experiment, row, columns, &run.method))
        return false;
    experiment->key.size = 0;
    if (experiment->has_instances && row_query_key(query, QUERY_INSTANCE, row, &experiment->key) &&
        !dictionary_add(&experiment->instances, buffer_text(&experiment->key), &run.instance))
        return false;
    if (!RESERVE(experiment->runs, experiment->run_capacity, experiment->run_count + 1))
        return false;
    experiment->runs[experiment->run_count++] = run;
    return true;
}

static bool take_batch(void *context)
{
    struct experiment *experiment = context;
    const struct row_query *query = &experiment->query;
    struct run_columns columns = find_columns(&query->table.batch);
    experiment->lacks_outcomes |= columns.outcome == NO_COLUMN;
    for (size_t i = 0; i < query->kept_count; i++)
        if (!add_run(experiment, query->kept[i], &columns))
            return false;
    return true;
}

static bool parse_query(struct experiment *experiment, const tsb_table *table)
{
    const char **instance = &experiment->texts.of[QUERY_INSTANCE];
    if (!*instance)
        *instance = instance_column(table->columns, table->column_count);
    experiment->has_instances = *instance;
    return row_query_parse(&experiment->query, &experiment->texts);
}

bool experiment_add(struct experiment *experiment, const tsb_item *item)
{
    bool is_first = item->type == TSB_ITEM_TABLE && !experiment->query.table.count;
    return (!is_first || parse_query(experiment, item->table)) &&
           row_query_add(&experiment->query, NULL, item, take_batch, experiment);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_runs(const void *first, const void *second)
{
    const struct experiment_run *a = first, *b = second;
    return a->method != b->method             ? ORDER(a->method, b->method)
           : a->instance != b->instance       ? ORDER(a->instance, b->instance)
           : a->fingerprint != b->fingerprint ? ORDER(a->fingerprint, b->fingerprint)
                                              : ORDER(a->effort, b->effort);
}

static bool share_instance(const struct experiment_run *a, const struct experiment_run *b)
{
    return a->method == b->method && a->instance == b->instance && a->instance != NO_INSTANCE;
}

static void merge_repeats(struct experiment *experiment)
{
    struct experiment_run *runs = experiment->runs;
    size_t kept = 0;
    for (size_t i = 0, end; i < experiment->run_count; i = end) {
        for (end = i + 1; end < experiment->run_count && share_instance(&runs[i], &runs[end]) &&
                          runs[i].fingerprint == runs[end].fingerprint;)
            end++;
        struct experiment_run run = runs[i];
        run.effort = (runs[(i + end - 1) / 2].effort + runs[(i + end) / 2].effort) / 2;
        if (kept && share_instance(&runs[kept - 1], &run))
            run.is_ambiguous = runs[kept - 1].is_ambiguous = true;
        runs[kept++] = run;
    }
    experiment->repeats = experiment->run_count - kept;
    experiment->run_count = kept;
}

/* A group's name needs no method after it, unless another method has the same group. */
static bool name_methods(struct experiment *experiment)
{
    struct dictionary groups = {0};
    bool done = true;
    for (size_t i = 0; done && i < experiment->method_count; i++) {
        struct experiment_method *method = &experiment->methods[i];
        size_t number;
        done = (method->name = format_text("%.*s", (int)method->group_size,
                                           dictionary_text(&experiment->method_names, i))) &&
               dictionary_add(&groups, method->name, &number);
    }
    bool needs_methods = groups.count < experiment->method_count;
    for (size_t i = 0; done && i < experiment->method_count; i++) {
        struct experiment_method *method = &experiment->methods[i];
        const char *name = dictionary_text(&experiment->method_names, i);
        if (needs_methods || !*method->name) {
            free(method->name);
            done = (method->name = copy_text(*name ? name : "unnamed method"));
        }
    }
    dictionary_free(&groups);
    return done;
}

bool experiment_finish(struct experiment *experiment)
{
    if (!row_query_flush(&experiment->query, take_batch, experiment))
        return false;
    if (experiment->run_count)
        qsort(experiment->runs, experiment->run_count, sizeof *experiment->runs, compare_runs);
    merge_repeats(experiment);
    for (size_t i = 0; i < experiment->run_count; i++) {
        struct experiment_run *run = &experiment->runs[i];
        struct experiment_method *method = &experiment->methods[run->method];
        method->runs = method->count++ ? method->runs : run;
        method->solved += run->effort < HUGE_VAL;
        experiment->solved += run->effort < HUGE_VAL;
        experiment->ambiguous += run->is_ambiguous;
    }
    return name_methods(experiment);
}

bool experiment_is_balanced(const struct experiment *experiment)
{
    const struct experiment_method *first = experiment->methods;
    for (const struct experiment_method *at = first; at < first + experiment->method_count; at++) {
        if (at->count != first->count)
            return false;
        for (size_t i = 0; i < at->count; i++)
            if (at->runs[i].instance != first->runs[i].instance)
                return false;
    }
    return true;
}

/* The distinct lengths of a method's solutions, or 0 unless there are equally many of each. */
static size_t count_chosen_lengths(const struct experiment_method *method, double *lengths)
{
    size_t count = 0, each = 0;
    for (size_t i = 0; i < method->count; i++)
        if (method->runs[i].effort < HUGE_VAL && !isnan(method->runs[i].length))
            lengths[count++] = method->runs[i].length;
    sort_reals(lengths, count);
    while (each < count && lengths[each] == lengths[0])
        each++;
    if (each < LEAST_OF_A_LENGTH || count % each)
        return 0;
    for (size_t i = 1; i < count; i++)
        if ((lengths[i] != lengths[i - 1]) != (i % each == 0))
            return 0;
    return count / each;
}

bool experiment_is_by_length(const struct experiment *experiment)
{
    double *lengths = allocate(experiment->run_count, sizeof *lengths);
    bool is_so = lengths;
    for (size_t i = 0; is_so && i < experiment->method_count; i++)
        is_so = count_chosen_lengths(&experiment->methods[i], lengths) >= LEAST_LENGTHS;
    free(lengths);
    return is_so;
}

double *experiment_efforts(const struct experiment_method *method)
{
    double *efforts = allocate(method->count, sizeof *efforts);
    for (size_t i = 0; efforts && i < method->count; i++)
        efforts[i] = method->runs[i].effort;
    if (efforts)
        sort_reals(efforts, method->count);
    return efforts;
}

/* How many runs from *next on have that instance. It moves past them. */
static size_t take_instance(const struct experiment_method *method, size_t *next, size_t instance)
{
    size_t start = *next;
    while (*next < method->count && method->runs[*next].instance == instance)
        ++*next;
    return *next - start;
}

bool experiment_pair(const struct experiment_method *first, const struct experiment_method *second,
                     struct pairing *pairing)
{
    *pairing = (struct pairing){.pairs = allocate(first->count, sizeof *pairing->pairs)};
    for (size_t i = 0, j = 0; pairing->pairs && (i < first->count || j < second->count);) {
        size_t a = i < first->count ? first->runs[i].instance : NO_INSTANCE;
        size_t b = j < second->count ? second->runs[j].instance : NO_INSTANCE;
        size_t instance = a < b ? a : b;
        size_t firsts = take_instance(first, &i, instance);
        size_t seconds = take_instance(second, &j, instance);
        if (instance == NO_INSTANCE)
            pairing->nameless += firsts + seconds;
        else if (!firsts || !seconds)
            pairing->unmatched++;
        else if (firsts > 1 || seconds > 1)
            pairing->ambiguous++;
        else
            pairing->pairs[pairing->count++] =
                (struct effort_pair){first->runs[i - 1].effort, second->runs[j - 1].effort};
    }
    return pairing->pairs;
}

void experiment_free(struct experiment *experiment)
{
    if (!experiment)
        return;
    row_query_free(&experiment->query);
    dictionary_free(&experiment->method_names);
    dictionary_free(&experiment->instances);
    dictionary_free(&experiment->foreign_outcomes);
    for (size_t i = 0; i < experiment->method_count; i++)
        free(experiment->methods[i].name);
    free(experiment->methods);
    free(experiment->runs);
    buffer_free(&experiment->key);
    free(experiment);
}
