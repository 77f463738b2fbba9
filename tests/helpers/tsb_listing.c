/* tsb_listing [--seek] [--verdicts] FILE...: what libtsb reads, in the words of
 * format-spec/decode.py. With --seek it goes by the index, and seeks in each run first. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <tsb.h>
#include <zlib.h>

enum { LONGEST_SHOWN = 1000 };

static const char *const verdicts[] = {
    [TSB_OK] = "whole",
    [TSB_ERR_IO] = "unreadable",
    [TSB_ERR_MEMORY] = "out of memory",
    [TSB_ERR_EMPTY] = "empty",
    [TSB_ERR_NOT_TSB] = "not .tsb",
    [TSB_ERR_TRUNCATED] = "truncated",
    [TSB_ERR_CORRUPT] = "corrupt",
    [TSB_ERR_ABORTED] = "aborted",
    [TSB_ERR_TOO_NEW] = "too new",
    [TSB_ERR_LIMIT] = "limit",
    [TSB_ERR_USAGE] = "misused",
};

static void show_bytes(const char *before, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    if (size > LONGEST_SHOWN) {
        printf("%s<%zu:%08lx>", before, size, crc32_z(0, bytes, size));
        return;
    }
    printf("%s\"", before);
    for (size_t i = 0; i < size; i++)
        printf(bytes[i] > '%' && bytes[i] <= '~' ? "%c" : "%%%02x", bytes[i]);
    putchar('"');
}

static void show_text(const char *before, const char *text)
{
    show_bytes(before, text, strlen(text));
}

static void show_count(bool known, uint64_t count)
{
    printf(known ? " %" PRIu64 : " -", count);
}

static void show_real(double real)
{
    printf(isnan(real) ? " nan" : " %.17g", real);
}

static void show_value(tsb_type type, tsb_value value)
{
    if (value.missing)
        printf(" -");
    else if (type == TSB_INTEGER)
        printf(" %" PRId64, value.integer);
    else if (type == TSB_REAL)
        show_real(value.real);
    else
        show_text(" ", value.text);
}

static void show_names(tsb_names names)
{
    printf(" [");
    for (size_t i = 0; i < names.count; i++)
        show_text(i ? "," : "", names.items[i]);
    putchar(']');
}

static void show_fields(tsb_fields fields)
{
    printf(" [");
    for (size_t i = 0; i < fields.count; i++) {
        show_text(i ? ",[" : "[", fields.items[i].name);
        show_text(",", fields.items[i].value);
        putchar(']');
    }
    putchar(']');
}

static void show_problem(const tsb_problem *problem)
{
    show_text(" ", problem->domain);
    show_text(" ", problem->name);
    show_fields(problem->fields);
    show_count(problem->asset.size, problem->asset.digest);
    if (problem->asset.size)
        show_bytes(" ", problem->asset.bytes, problem->asset.size);
    else
        printf(" -");
}

static void show_run(const tsb_run *run)
{
    show_text(" ", run->label);
    show_text(" ", run->algorithm);
    show_text(" ", run->heuristic);
    show_problem(&run->problem);
    show_fields(run->settings);
    printf(" %" PRIu64 " %d %u %d", run->seed, run->search, run->columns,
           run->filtered + 2 * run->totals_only);
    show_names(run->extras);
    for (size_t i = 0; run->extra_types && i < run->extras.count; i++)
        printf(" %d", run->extra_types[i]);
}

static void show_events(const tsb_batch *batch, size_t extras)
{
    for (size_t i = 0; i < batch->count; i++) {
        printf("%sevent %u %u %" PRIu64, i ? "\n" : "", batch->depth[i], batch->outcome[i],
               batch->visit[i]);
        show_count(batch->parent[i] != TSB_NO_VISIT, batch->parent[i]);
        if (batch->g)
            show_real(batch->g[i]);
        if (batch->h)
            show_real(batch->h[i]);
        if (batch->action)
            show_count(batch->action[i] != TSB_NO_ACTION, batch->action[i]);
        if (batch->state)
            show_text(" ", batch->state[i]);
        if (batch->time)
            show_real(batch->time[i]);
        for (size_t extra = 0; extra < extras; extra++) {
            tsb_value value = tsb_vector_value(&batch->values[extra], i);
            value.missing &= batch->values[extra].type != TSB_REAL;
            show_value(batch->values[extra].type, value);
        }
    }
}

static void show_solution(const tsb_solution *solution)
{
    printf("solution");
    show_real(solution->cost);
    show_count(solution->visit != TSB_NO_VISIT, solution->visit);
    for (size_t i = 0; i < solution->count; i++) {
        printf("\nwaypoint");
        show_real(solution->path[i].g);
        show_real(solution->path[i].h);
        show_count(solution->path[i].action != TSB_NO_ACTION, solution->path[i].action);
        show_text(" ", solution->path[i].state);
    }
}

static void show_result(const tsb_result *result, const tsb_run *run)
{
    printf("result %d", result->ending);
    show_text(" ", result->reason);
    printf(" %" PRIu64 " %" PRIu64 " %" PRIu64 " %u", result->iterations, result->visits,
           result->expanded, result->max_depth);
    show_count(result->has_generated, result->generated);
    show_count(result->has_reexpanded, result->reexpanded);
    if (result->has_seconds)
        show_real(result->seconds);
    else
        printf(" -");
    show_count(result->has_length, result->length);
    show_real(result->cost);
    show_names(run->actions);
}

static void show_table(const tsb_table *table)
{
    show_text(" ", table->name);
    for (size_t i = 0; i < table->column_count; i++) {
        show_text(i ? ",[" : " [[", table->columns[i].name);
        printf(",%d]", table->columns[i].type);
    }
    putchar(']');
    show_fields(table->fields);
}

static void show_row(const tsb_value *row, const tsb_table *table)
{
    printf("row");
    for (size_t i = 0; i < table->column_count; i++)
        show_value(table->columns[i].type, row[i]);
}

static void show_item(const tsb_item *item)
{
    switch (item->type) {
    case TSB_ITEM_STREAM:
        printf("stream %d", item->kind);
        break;
    case TSB_ITEM_PROBLEM:
        show_text("problem ", item->commands);
        show_problem(item->problem);
        break;
    case TSB_ITEM_RUN:
        show_text("run ", item->commands);
        show_run(item->run);
        break;
    case TSB_ITEM_ITERATION:
        printf("iteration %" PRIu64 " %" PRIu64, item->iteration->index,
               item->iteration->first_visit);
        show_real(item->iteration->threshold);
        break;
    case TSB_ITEM_EVENTS:
        show_events(item->batch, item->run->extras.count);
        break;
    case TSB_ITEM_SOLUTION:
        show_solution(item->solution);
        break;
    case TSB_ITEM_RESULT:
        show_result(item->result, item->run);
        break;
    case TSB_ITEM_TABLE:
        show_text("table ", item->commands);
        show_table(item->table);
        break;
    case TSB_ITEM_ROW:
        show_row(item->row, item->table);
        break;
    default:
        printf("unexpected item %d", item->type);
    }
    putchar('\n');
}

/* They are not shown, but a failure sticks, and nothing else that is read may change. */
static void find_some_ancestors(tsb_reader *reader)
{
    const uint64_t *path;
    size_t count;
    for (uint64_t visit = 0; visit < 8; visit++)
        tsb_find_ancestors(reader, visit, &path, &count);
}

static tsb_status list_file(const char *path, bool seeks, bool verdict_only)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return TSB_ERR_IO;
    tsb_reader *reader = tsb_reader_new(file);
    tsb_status status = TSB_ERR_MEMORY;
    if (reader && seeks)
        tsb_reader_select(reader, TSB_EVERYTHING | TSB_SEEK);
    tsb_item item;
    while (reader && (status = tsb_read(reader, &item)) == TSB_OK && item.type != TSB_ITEM_END) {
        if (!verdict_only)
            show_item(&item);
        if (seeks && item.type == TSB_ITEM_RUN)
            find_some_ancestors(reader);
    }
    tsb_reader_free(reader);
    fclose(file);
    return status;
}

int main(int argc, char **argv)
{
    bool seeks = argc > 1 && strcmp(argv[1], "--seek") == 0, failed = false;
    bool verdicts_only = argc > 1 + seeks && strcmp(argv[1 + seeks], "--verdicts") == 0;
    for (int i = 1 + seeks + verdicts_only; i < argc; i++) {
        tsb_status status = list_file(argv[i], seeks, verdicts_only);
        printf("%s: %s\n", argv[i], verdicts[status]);
        failed = failed || status != TSB_OK;
    }
    return failed ? 2 : 0;
}
