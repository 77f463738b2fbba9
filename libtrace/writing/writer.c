#include "writing/writer.h"

#include "container/records.h"

#include <stdarg.h>
#include <stdlib.h>

enum { ROWS_BYTES = 256 << 10 };

/* Keeps the first failure, and returns false. */
static bool stop(tsb_writer *writer, tsb_status status, const char *cause)
{
    if (writer->status == TSB_OK) {
        writer->status = status;
        writer->stage.room = writer->stage.wider_room = 0;
        snprintf(writer->error, sizeof writer->error, "%s", cause);
    }
    return false;
}

bool tsb_writer_fail(tsb_writer *writer, tsb_status status, const char *format, ...)
{
    char cause[sizeof writer->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* After the stream's end, the caller may have closed the file. */
    if (writer->place != AFTER_END)
        tsb_flush(writer);
    return stop(writer, status, cause);
}

bool tsb_writer_out_of_memory(tsb_writer *writer)
{
    return stop(writer, TSB_ERR_MEMORY, "out of memory");
}

tsb_status tsb_writer_status(tsb_writer *writer)
{
    const struct stream_output *output = &writer->queue.output;
    if (output->status == TSB_ERR_IO)
        stop(writer, TSB_ERR_IO,
             output->is_branch ? "a part was not delivered" : strerror(output->error_number));
    else if (output->status == TSB_ERR_USAGE)
        stop(writer, TSB_ERR_USAGE, "after fork, only the parent may use the writer");
    else if (output->status != TSB_OK)
        tsb_writer_out_of_memory(writer);
    return writer->status;
}

const char *tsb_writer_error(const tsb_writer *writer)
{
    return writer->error;
}

struct bytes *tsb_new_record(tsb_writer *writer)
{
    writer->record.size = 0;
    return &writer->record;
}

/* Whatever comes before a record has been posted by now, so a refusal need only flush the queue. */
static bool fits(tsb_writer *writer, uint8_t type, size_t size)
{
    if (size <= largest_record(type))
        return true;
    char cause[sizeof writer->error];
    snprintf(cause, sizeof cause, "a record of %zu bytes is over the limit of %zu", size,
             largest_record(type));
    tsb_queue_flush(&writer->queue);
    return stop(writer, TSB_ERR_LIMIT, cause);
}

static bool post(tsb_writer *writer, uint8_t type, const struct bytes *payload,
                 struct block_bounds bounds)
{
    if (payload->failed)
        return tsb_writer_out_of_memory(writer);
    if (writer->status == TSB_OK && fits(writer, type, payload->size))
        tsb_post_record(&writer->queue,
                        &(struct outgoing_record){type, payload->bytes, payload->size, bounds});
    return tsb_writer_status(writer) == TSB_OK;
}

bool tsb_post(tsb_writer *writer, uint8_t type, const struct bytes *payload)
{
    return post(writer, type, payload, UNKNOWN_BOUNDS);
}

bool tsb_post_encoded_block(tsb_writer *writer, const struct bytes *payload,
                            struct block_bounds bounds)
{
    return post(writer, RECORD_EVENTS, payload, bounds);
}

bool tsb_pack_into(tsb_writer *writer, uint8_t type, struct bytes *payload, const void *bytes,
                   size_t size)
{
    if (!fits(writer, type, size))
        return false;
    tsb_put_packed(payload, &writer->queue.encoder.space.codec, bytes, size);
    return true;
}

bool tsb_post_packed(tsb_writer *writer, uint8_t type, const struct bytes *contents)
{
    if (contents->failed)
        return tsb_writer_out_of_memory(writer);
    struct bytes *payload = &writer->packed_record;
    payload->size = 0;
    return tsb_pack_into(writer, type, payload, contents->bytes, contents->size) &&
           tsb_post(writer, type, payload);
}

static tsb_writer *new_writer(tsb_kind kind)
{
    tsb_writer *writer = tsb_allocate(sizeof *writer);
    if (writer) {
        writer->kind = kind;
        tsb_queue_open(&writer->queue);
    }
    return writer;
}

static tsb_writer *begin_stream(tsb_writer *writer)
{
    struct stream_output *output = &writer->queue.output;
    if (!output->write || writer->kind > TSB_TABLES) {
        stop(writer, TSB_ERR_USAGE, "a writer needs an open file or a function, and a kind");
    } else if (!output->is_branch) {
        struct bytes *header = tsb_new_record(writer);
        tsb_put_uint(header, TSB_FORMAT_VERSION);
        tsb_put_uint(header, writer->kind);
        tsb_post(writer, RECORD_HEADER, header);
    }
    return writer;
}

tsb_writer *tsb_writer_new(FILE *file, tsb_kind kind)
{
    tsb_writer *writer = new_writer(kind);
    if (!writer)
        return NULL;
    tsb_output_to_file(&writer->queue.output, file);
    return begin_stream(writer);
}

tsb_writer *tsb_writer_to(tsb_write_function *write, void *destination, tsb_kind kind)
{
    tsb_writer *writer = new_writer(kind);
    if (!writer)
        return NULL;
    tsb_output_to_function(&writer->queue.output, write, destination);
    return begin_stream(writer);
}

tsb_writer *tsb_writer_branch(tsb_part_function *deliver, void *context)
{
    tsb_writer *writer = new_writer(TSB_TRACES);
    if (!writer)
        return NULL;
    tsb_output_to_parts(&writer->queue.output, deliver, context);
    tsb_writer_set_threads(writer, 0);
    return begin_stream(writer);
}

void tsb_writer_set_threads(tsb_writer *writer, unsigned threads)
{
    writer->queue.thread_limit = threads < MOST_THREADS ? threads : MOST_THREADS;
}

static bool misplaced(tsb_writer *writer, const char *call, const char *where)
{
    return tsb_writer_fail(writer, TSB_ERR_USAGE, "%s was called %s", call,
                           writer->place == AFTER_END ? "after the end of the stream" : where);
}

static bool post_rows(tsb_writer *writer)
{
    struct bytes *rows = &writer->rows;
    bool posted = (!rows->size && !rows->failed) || tsb_post_packed(writer, RECORD_ROWS, rows);
    rows->size = 0;
    return posted;
}

bool tsb_within_run(tsb_writer *writer, const char *call)
{
    return writer->status == TSB_OK &&
           (writer->place == IN_RUN || misplaced(writer, call, "outside a run"));
}

bool tsb_between_items(tsb_writer *writer, const char *call)
{
    if (writer->place != BETWEEN_ITEMS && writer->place != IN_TABLE)
        return misplaced(writer, call, "before tsb_end_run");
    writer->place = BETWEEN_ITEMS;
    return writer->status == TSB_OK && post_rows(writer);
}

bool tsb_holds_kind(tsb_writer *writer, tsb_kind kind, const char *call)
{
    if (writer->kind != kind)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "%s was called on a stream of %s", call,
                               tsb_kind_name(writer->kind));
    return tsb_between_items(writer, call);
}

bool tsb_has_stream(tsb_writer *writer, const char *call)
{
    return (!writer->queue.output.is_branch && writer->place != AFTER_END) ||
           misplaced(writer, call, "on a branch");
}

tsb_status tsb_write_commands(tsb_writer *writer, const char *commands)
{
    struct bytes *latest = &writer->commands;
    if (!tsb_has_stream(writer, __func__) || !tsb_between_items(writer, __func__) ||
        strcmp(commands ? commands : "", latest->size ? (char *)latest->bytes : "") == 0)
        return writer->status;
    latest->size = 0;
    tsb_put_text(latest, commands);
    tsb_post_packed(writer, RECORD_COMMANDS, latest);
    return writer->status;
}

/* A branch only says which asset it relies on, for the stream's writer to check. */
static bool post_asset_name(tsb_writer *writer, tsb_asset asset)
{
    struct bytes *name = tsb_new_record(writer);
    tsb_put_uint(name, asset.digest);
    tsb_put_uint(name, asset.size);
    return tsb_post(writer, RECORD_ASSET, name);
}

bool tsb_post_asset(tsb_writer *writer, tsb_asset asset)
{
    /* A digest that was left 0 does not tell one asset from another. */
    if (!asset.size ||
        (asset.size == writer->asset.size && asset.digest == writer->asset.digest && asset.digest))
        return true;
    if (writer->queue.output.is_branch)
        return post_asset_name(writer, asset);
    if (!asset.bytes)
        return tsb_writer_fail(writer, TSB_ERR_USAGE, "an asset has a size but no bytes");
    writer->asset = asset;
    struct bytes payload = {0};
    tsb_put_uint(&payload, asset.digest);
    bool posted = tsb_pack_into(writer, RECORD_ASSET, &payload, asset.bytes, asset.size) &&
                  tsb_post(writer, RECORD_ASSET, &payload);
    tsb_release(payload.bytes);
    return posted;
}

bool tsb_list_fits(tsb_writer *writer, size_t count)
{
    return count <= TSB_MAX_LIST ||
           tsb_writer_fail(writer, TSB_ERR_LIMIT, "a list has %zu fields or names; the limit is %u",
                           count, TSB_MAX_LIST);
}

tsb_status tsb_write_problem(tsb_writer *writer, const tsb_problem *problem)
{
    if (tsb_holds_kind(writer, TSB_PROBLEMS, __func__) &&
        tsb_list_fits(writer, problem->fields.count) && tsb_post_asset(writer, problem->asset)) {
        tsb_put_problem(tsb_new_record(writer), problem);
        tsb_post_packed(writer, RECORD_PROBLEM, &writer->record);
    }
    return writer->status;
}

tsb_status tsb_begin_table(tsb_writer *writer, const tsb_table *table)
{
    if (!tsb_holds_kind(writer, TSB_TABLES, __func__) ||
        !tsb_list_fits(writer, table->fields.count))
        return writer->status;
    if (!table->column_count || table->column_count > TSB_MAX_TABLE_COLUMNS) {
        tsb_writer_fail(writer, TSB_ERR_LIMIT, "a table has %zu columns, not 1 to %u",
                        table->column_count, TSB_MAX_TABLE_COLUMNS);
        return writer->status;
    }
    writer->place = IN_TABLE;
    writer->column_count = table->column_count;
    for (size_t i = 0; i < table->column_count; i++)
        if ((writer->column_types[i] = table->columns[i].type) > TSB_TEXT)
            tsb_writer_fail(writer, TSB_ERR_USAGE, "column %zu of a table has no valid type", i);
    tsb_put_table(tsb_new_record(writer), table);
    tsb_post_packed(writer, RECORD_TABLE, &writer->record);
    return writer->status;
}

tsb_status tsb_write_row(tsb_writer *writer, const tsb_value *row)
{
    if (writer->place != IN_TABLE)
        misplaced(writer, __func__, "outside a table");
    if (writer->status != TSB_OK)
        return writer->status;
    struct bytes *rows = &writer->rows;
    size_t before = rows->size;
    for (size_t i = 0; i < writer->column_count; i++)
        tsb_put_value(rows, writer->column_types[i], &row[i]);
    size_t size = rows->size;
    if (size > largest_record(RECORD_ROWS)) {
        /* A row that is refused must not take the earlier ones with it. */
        rows->size = before;
        post_rows(writer);
        fits(writer, RECORD_ROWS, size);
    } else if (size >= ROWS_BYTES || rows->failed) {
        post_rows(writer);
    }
    return writer->status;
}

tsb_status tsb_flush(tsb_writer *writer)
{
    if (writer->status == TSB_OK &&
        (writer->place == IN_RUN ? tsb_post_events(writer) : post_rows(writer)))
        tsb_queue_flush(&writer->queue);
    return tsb_writer_status(writer);
}

tsb_status tsb_finish(tsb_writer *writer)
{
    if (!tsb_has_stream(writer, __func__) || !tsb_between_items(writer, __func__))
        return writer->status;
    tsb_queue_drain(&writer->queue);
    tsb_output_end(&writer->queue.output);
    if (tsb_writer_status(writer) == TSB_OK)
        writer->place = AFTER_END;
    return tsb_flush(writer);
}

/* Works without new memory, since running out of it may be why it is called. */
tsb_status tsb_abort(tsb_writer *writer, const char *message)
{
    struct stream_output *output = &writer->queue.output;
    if (!output->write || !tsb_has_stream(writer, __func__))
        return writer->status;
    tsb_flush(writer);
    tsb_queue_drain(&writer->queue);
    tsb_output_abort(output, message ? message : "");
    writer->place = AFTER_END;
    writer->stage.room = writer->stage.wider_room = writer->rows.size = 0;
    tsb_writer_status(writer);
    return output->status;
}

void tsb_writer_free(tsb_writer *writer)
{
    if (!writer)
        return;
    tsb_queue_close(&writer->queue);
    tsb_builder_free(writer->builder);
    tsb_block_decoder_free(&writer->copied);
    tsb_release(writer->record.bytes);
    tsb_release(writer->packed_record.bytes);
    tsb_release(writer->commands.bytes);
    tsb_release(writer->action_names.bytes);
    tsb_release(writer->implied.latest.bytes);
    tsb_store_free(&writer->stage.store);
    tsb_release(writer->open_visits.bytes);
    tsb_release(writer->late_values.bytes);
    tsb_release(writer->rows.bytes);
    tsb_release(writer);
}
