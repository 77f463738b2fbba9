#include "cli/summary.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>
#include <unistd.h>

enum { MAX_LISTED = 10, MAX_FIELD = 80 };

struct summary {
    pthread_t thread;
    int descriptor;
    tsb_kind kind;
    uint64_t count;
    struct buffer text;
};

static void describe_problem(struct buffer *text, const tsb_problem *problem)
{
    buffer_append_visible(text, problem->domain);
    buffer_append_char(text, ' ');
    buffer_append_visible(text, problem->name);
    for (size_t i = 0; i < problem->fields.count; i++) {
        const tsb_field *field = &problem->fields.items[i];
        if (strlen(field->value) > MAX_FIELD)
            continue;
        buffer_append_text(text, i ? ", " : ": ");
        buffer_append_visible(text, field->name);
        buffer_append_char(text, ' ');
        buffer_append_visible(text, field->value);
    }
    buffer_append_char(text, '\n');
}

static void describe_run(struct buffer *text, const tsb_run *run, const tsb_result *result)
{
    buffer_append_visible(text, run->label);
    buffer_printf(text, ": %s", tsb_ending_name(result->ending));
    if (!isnan(result->cost))
        buffer_printf(text, ", cost %.9g", result->cost);
    buffer_printf(text, ", %" PRIu64 " visit%s", result->visits, plural(result->visits));
    if (result->iterations > 1)
        buffer_printf(text, " in %" PRIu64 " iterations", result->iterations);
    buffer_append_char(text, '\n');
}

static void take_item(struct summary *summary, const tsb_item *item)
{
    if (item->type == TSB_ITEM_STREAM)
        summary->kind = item->kind;
    else if (item->type == TSB_ITEM_ROW)
        summary->count++;
    else if (item->type == TSB_ITEM_PROBLEM && summary->count++ < MAX_LISTED)
        describe_problem(&summary->text, item->problem);
    else if (item->type == TSB_ITEM_RESULT && summary->count++ < MAX_LISTED)
        describe_run(&summary->text, item->run, item->result);
}

static ptrdiff_t read_back(void *context, void *buffer, size_t size)
{
    const struct summary *summary = context;
    return TEMP_FAILURE_RETRY(read(summary->descriptor, buffer, size));
}

static void *summarise(void *context)
{
    struct summary *summary = context;
    tsb_reader *reader = tsb_reader_from(read_back, summary);
    tsb_status status = TSB_ERR_MEMORY;
    if (reader) {
        tsb_reader_select(reader, 0);
        tsb_item item;
        while ((status = tsb_read(reader, &item)) == TSB_OK && item.type != TSB_ITEM_END)
            take_item(summary, &item);
    }
    if (status == TSB_ERR_MEMORY)
        record_failure("out of memory");
    tsb_reader_free(reader);
    /* Drains the pipe even after a failure, or the writer would block on it. */
    for (char rest[4096]; read_back(summary, rest, sizeof rest) > 0;)
        continue;
    return NULL;
}

struct summary *summary_start(FILE **stream)
{
    struct summary *summary = allocate(1, sizeof *summary);
    int ends[2] = {-1, -1};
    *stream = summary && pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[1], "w") : NULL;
    if (*stream) {
        summary->descriptor = ends[0];
        errno = pthread_create(&summary->thread, NULL, summarise, summary);
        if (errno == 0)
            return summary;
    }
    record_failure("cannot summarise the output: %s", strerror(errno));
    if (*stream)
        fclose(*stream);
    else
        close(ends[1]);
    *stream = NULL;
    close(ends[0]);
    free(summary);
    return NULL;
}

void summary_finish(struct summary *summary, struct buffer *text)
{
    static const struct {
        const char *unit, *reader;
    } kinds[] = {[TSB_PROBLEMS] = {"problem", "ts-solve or ts-view"},
                 [TSB_TRACES] = {"run", "ts-stat, ts-view or ts-plot"},
                 [TSB_TABLES] = {"row", "ts-view or ts-plot"}};
    pthread_join(summary->thread, NULL);
    buffer_append_text(text, buffer_text(&summary->text));
    if (summary->kind != TSB_TABLES && summary->count > MAX_LISTED)
        buffer_append_text(text, "...\n");
    buffer_printf(text, "%" PRIu64 " %s%s, in binary: save with -o FILE.tsb, or pipe to %s.\n",
                  summary->count, kinds[summary->kind].unit, plural(summary->count),
                  kinds[summary->kind].reader);
    close(summary->descriptor);
    buffer_free(&summary->text);
    free(summary);
}
