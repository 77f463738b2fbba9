#include "reading/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

static tsb_reader *new_reader(void)
{
    tsb_reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->scanner.source = reader->side_scanner.source = &reader->source;
        reader->selection = TSB_EVERYTHING;
        reader->selected_extras = ALL_EXTRAS;
    }
    return reader;
}

tsb_reader *tsb_reader_from(tsb_read_function *read, void *source)
{
    tsb_reader *reader = new_reader();
    if (reader)
        tsb_source_of_function(&reader->source, read, source);
    return reader;
}

tsb_reader *tsb_reader_new(FILE *file)
{
    tsb_reader *reader = new_reader();
    if (reader)
        tsb_source_of_file(&reader->source, file);
    return reader;
}

void tsb_reader_select(tsb_reader *reader, unsigned selection)
{
    reader->selection = selection;
}

void tsb_reader_select_extras(tsb_reader *reader, uint64_t extras)
{
    reader->selected_extras = extras;
}

void tsb_reader_salvage(tsb_reader *reader)
{
    reader->salvaging = true;
}

const char *tsb_reader_error(const tsb_reader *reader)
{
    return reader->status == TSB_OK ? "" : reader->error;
}

bool tsb_reader_fail(tsb_reader *reader, uint64_t offset, tsb_status status, const char *format,
                     ...)
{
    if (reader->status != TSB_OK)
        return false;
    reader->status = status;
    int used = snprintf(reader->error, sizeof reader->error, "byte %" PRIu64 ": ", offset);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error + used, sizeof reader->error - (size_t)used, format, arguments);
    va_end(arguments);
    return false;
}

/* For a function that returns an item. */
#define fail(reader, ...) (tsb_reader_fail(reader, (reader)->record.offset, __VA_ARGS__), NO_ITEM)

bool tsb_reader_out_of_memory(tsb_reader *reader)
{
    return tsb_reader_fail(reader, reader->record.offset, TSB_ERR_MEMORY, "out of memory");
}

bool tsb_reject_record(tsb_reader *reader, const struct record *record, tsb_status status)
{
    int type = record->frame.type > ' ' && record->frame.type <= '~' ? record->frame.type : '?';
    const char *fault = status == TSB_ERR_TOO_NEW ? "too new for this version; upgrade the tools"
                        : status == TSB_ERR_LIMIT ? "larger than the format allows"
                                                  : "malformed or out of place";
    if (status == TSB_ERR_MEMORY)
        return tsb_reader_out_of_memory(reader);
    return tsb_reader_fail(reader, record->offset, status, "%srecord '%c' is %s",
                           status == TSB_ERR_CORRUPT ? "corrupt: " : "", type, fault);
}

static int reject_record(tsb_reader *reader, tsb_status status)
{
    tsb_reject_record(reader, &reader->record, status);
    return NO_ITEM;
}

bool tsb_refuse_abort(tsb_reader *reader, const struct record *record)
{
    struct cursor payload = record->payload;
    return record->frame.type == RECORD_ABORT &&
           !tsb_reader_fail(reader, record->offset, TSB_ERR_ABORTED, "aborted upstream: %s",
                            tsb_get_text(&payload));
}

const struct stream_extent *tsb_current_stream(tsb_reader *reader)
{
    tsb_status status = tsb_find_streams(&reader->streams, &reader->source);
    if (status != TSB_OK)
        tsb_reader_fail(reader, reader->record.offset, status, "%s",
                        status == TSB_ERR_IO ? reader->source.cause : "out of memory");
    return tsb_stream_at(&reader->streams, reader->scanner.stream_start);
}

static int begin_stream(tsb_reader *reader, tsb_kind kind)
{
    reader->in_stream = true;
    reader->in_table = false;
    reader->commands.size = 0; /* not at the last one's end: END shows those of an empty stream */
    reader->kind = kind;
    reader->visits = reader->owner = 0;
    return TSB_ITEM_STREAM;
}

static void leave_stream(tsb_reader *reader)
{
    reader->in_stream = false;
    reader->asset = (tsb_asset){0};
}

static int read_header(tsb_reader *reader, struct cursor *payload)
{
    uint64_t version = tsb_get_uint(payload);
    if (version > TSB_FORMAT_VERSION)
        return fail(reader, TSB_ERR_TOO_NEW,
                    "format version %" PRIu64 " is too new (this reads %d); upgrade the tools",
                    version, TSB_FORMAT_VERSION);
    tsb_kind kind = tsb_get_choice(payload, TSB_TABLES);
    if (!cursor_require(payload, version > 0 && reader->record.frame.sequence == 0))
        return NO_ITEM;
    leave_stream(reader);
    reader->damaged = false;
    return begin_stream(reader, kind);
}

static int read_end(tsb_reader *reader, struct cursor *payload)
{
    const struct stream_totals *seen = &reader->record.totals_before;
    struct stream_end end;
    tsb_get_stream_end(payload, &end);
    bool agrees = end.totals.records == seen->records && end.totals.visits == reader->visits &&
                  end.totals.chain == seen->chain;
    leave_stream(reader);
    if (payload->status == TSB_OK && !agrees && !reader->damaged)
        return fail(reader, TSB_ERR_CORRUPT,
                    "corrupt: the end record does not match the stream before it");
    return NO_ITEM;
}

static int next_row(tsb_reader *reader)
{
    tsb_value *row = (void *)reader->row.bytes;
    for (size_t i = 0; i < reader->table.column_count; i++)
        row[i] = tsb_get_value(&reader->rows, reader->table.columns[i].type);
    return reader->rows.status == TSB_OK ? TSB_ITEM_ROW
                                         : reject_record(reader, reader->rows.status);
}

enum { ANY_KIND = -1 };

static const struct record_rule {
    uint8_t type;
    bool within_run;
    int kind; /* of the streams that may hold it */
    int (*read)(tsb_reader *reader, struct cursor *payload);
} record_rules[] = {
    {RECORD_EVENTS, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_ITERATION, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_ACTIONS, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_EXTRA, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_LATE_VALUES, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_SOLUTION, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_RESULT, true, TSB_TRACES, tsb_read_part_of_run},
    {RECORD_RUN, false, TSB_TRACES, tsb_read_run},
    {RECORD_PROBLEM, false, TSB_PROBLEMS, tsb_read_problem},
    {RECORD_TABLE, false, TSB_TABLES, tsb_read_table},
    {RECORD_ROWS, false, TSB_TABLES, tsb_read_rows},
    {RECORD_HEADER, false, ANY_KIND, read_header},
    {RECORD_COMMANDS, false, ANY_KIND, tsb_read_commands},
    {RECORD_ASSET, false, ANY_KIND, tsb_read_asset},
    {RECORD_END, false, ANY_KIND, read_end},
};

static const struct record_rule *rule_for(uint8_t type)
{
    for (size_t i = 0; i < sizeof record_rules / sizeof *record_rules; i++)
        if (record_rules[i].type == type)
            return &record_rules[i];
    return NULL;
}

bool tsb_is_known_record(uint8_t type)
{
    return rule_for(type);
}

bool tsb_excuse_place(tsb_reader *reader, struct cursor *payload)
{
    reader->holding = !reader->damaged;
    return cursor_require(payload, reader->damaged);
}

static int hold_record(tsb_reader *reader, int item)
{
    reader->holding = true;
    return item;
}

/* After damage, stand-ins make up for a lost stream header or the lost end of a run. */
static int apply_rule(tsb_reader *reader, const struct record_rule *rule, struct cursor *payload)
{
    const struct frame *frame = &reader->record.frame;
    if (reader->run.open &&
        !(reader->in_stream && rule->within_run && frame->owner == reader->owner))
        return tsb_excuse_place(reader, payload) ? hold_record(reader, tsb_give_up_run(reader))
                                                 : NO_ITEM;
    bool kind_fits =
        reader->in_stream && (rule->kind == ANY_KIND || rule->kind == (int)reader->kind);
    if (!kind_fits && rule->type != RECORD_HEADER) {
        if (!tsb_excuse_place(reader, payload))
            return NO_ITEM;
        if (rule->kind != ANY_KIND)
            return hold_record(reader, begin_stream(reader, (tsb_kind)rule->kind));
    }
    reader->in_table &= rule->type == RECORD_ROWS;
    return rule->read(reader, payload);
}

/* Streams have no identity, so what follows lost bytes may be of another, whose numbers happen to
 * fit. Only an end record that gives the stream's extent can show that it is not. */
bool tsb_is_of_stream(tsb_reader *reader, const struct record *record)
{
    if (!record->after_gap)
        return true;
    const struct stream_extent *stream = tsb_current_stream(reader);
    return stream && record->offset <= stream->start + stream->end.offset;
}

static bool scan_record(tsb_reader *reader)
{
    const struct outlined_block *block = reader->unread = tsb_block_ahead(reader);
    struct record *record = &reader->record;
    tsb_status status = reader->status;
    if (block)
        tsb_scan_past(&reader->scanner,
                      (struct frame){RECORD_EVENTS, 0, reader->owner, block->entry.size,
                                     block->entry.checksum},
                      record);
    else if (status == TSB_OK && (status = tsb_scan(&reader->scanner, record)) != TSB_OK)
        tsb_reader_fail(reader, record->offset, status, "%s", reader->scanner.cause);
    /* The asset stays, since a problem names its own by a digest. */
    if (status == TSB_OK && !tsb_is_of_stream(reader, record)) {
        reader->in_stream = false;
        reader->commands.size = 0;
    }
    /* Another stream has begun, even if its header is lost. */
    if (reader->run.open && reader->scanner.stream_start >= reader->run.start.offset)
        reader->in_stream = false;
    return reader->status == TSB_OK;
}

static int read_record(tsb_reader *reader)
{
    const struct record *record = &reader->record;
    if (!reader->holding && !scan_record(reader))
        return NO_ITEM;
    reader->holding = false;
    if (!record->exists && !reader->found_record) {
        reader->salvaging = false;
        return fail(reader, TSB_ERR_NOT_TSB, "no whole record of a .tsb stream was found");
    }
    if (!record->exists)
        return reader->run.open ? tsb_give_up_run(reader) : TSB_ITEM_END;
    reader->found_record = true;
    if (tsb_refuse_abort(reader, record))
        return NO_ITEM;

    struct cursor payload = record->payload;
    uint8_t type = record->frame.type;
    const struct record_rule *rule = rule_for(type);
    int item = NO_ITEM;
    if (rule)
        item = apply_rule(reader, rule, &payload);
    else if (cursor_require(&payload, reader->in_stream || reader->damaged) &&
             !is_optional_record(type))
        cursor_fail(&payload, TSB_ERR_TOO_NEW);
    return payload.status == TSB_OK ? item : reject_record(reader, payload.status);
}

static int next_item(tsb_reader *reader)
{
    tsb_status status = tsb_next_batch(&reader->decoder, &reader->batch);
    if (status != TSB_OK)
        return reject_record(reader, status);
    if (reader->batch)
        return TSB_ITEM_EVENTS;
    return cursor_left(&reader->rows) ? next_row(reader) : read_record(reader);
}

/* Turns the failure into an item, if it is one that damage to the file can cause. */
static int pass_damage(tsb_reader *reader)
{
    tsb_status status = reader->status;
    if (!is_damage(status))
        return NO_ITEM;
    reader->status = TSB_OK;
    if ((status = tsb_skip_damage(&reader->scanner)) != TSB_OK)
        return fail(reader, status, "%s", reader->scanner.cause);
    size_t used = strlen(reader->error);
    if (!reader->holding && reader->scanner.offset > reader->record.offset)
        snprintf(reader->error + used, sizeof reader->error - used, " (%" PRIu64 " bytes skipped)",
                 reader->scanner.offset - reader->record.offset);
    tsb_block_decoder_reset(&reader->decoder);
    reader->damaged = true;
    return TSB_ITEM_DAMAGE;
}

tsb_status tsb_read(tsb_reader *reader, tsb_item *item)
{
    int type = NO_ITEM;
    while (reader->status == TSB_OK && type == NO_ITEM) {
        type = next_item(reader);
        if (reader->status != TSB_OK && reader->salvaging)
            type = pass_damage(reader);
    }
    if (reader->status != TSB_OK)
        return reader->status;
    const struct run_reading *run = &reader->run;
    bool in_run = run->open || type == TSB_ITEM_RESULT;
    *item = (tsb_item){
        .type = (tsb_item_type)type,
        .kind = reader->kind,
        .offset = reader->record.offset,
        .commands = reader->commands.size ? (char *)reader->commands.bytes : "",
        .run = in_run ? &run->run : NULL,
        .iteration = in_run && run->has_iteration ? &run->iteration : NULL,
        .table = reader->in_table ? &reader->table : NULL,
        .problem = type == TSB_ITEM_PROBLEM ? &reader->problem : NULL,
        .batch = type == TSB_ITEM_EVENTS ? reader->batch : NULL,
        .solution = type == TSB_ITEM_SOLUTION ? &run->solution : NULL,
        .result = type == TSB_ITEM_RESULT ? &run->result : NULL,
        .row = type == TSB_ITEM_ROW ? (void *)reader->row.bytes : NULL,
        .block = type == TSB_ITEM_BLOCK ? &run->block : NULL,
        .damage = type == TSB_ITEM_DAMAGE ? reader->error : NULL,
    };
    return TSB_OK;
}

void tsb_reader_free(tsb_reader *reader)
{
    if (!reader)
        return;
    tsb_run_reading_free(&reader->run);
    tsb_block_decoder_free(&reader->decoder);
    tsb_outline_free(&reader->outline, &reader->index);
    tsb_seeking_free(&reader->seeking);
    tsb_source_free(&reader->source);
    free(reader->streams.extents.bytes);
    free(reader->late_values.bytes);
    free(reader->side_scanner.window.bytes);
    free(reader->scanner.window.bytes);
    free(reader->commands.bytes);
    free(reader->contents.bytes);
    free(reader->asset_bytes.bytes);
    free(reader->problem_fields.bytes);
    free(reader->table_contents.bytes);
    free(reader->row.bytes);
    free(reader->table_lists.columns.bytes);
    free(reader->table_lists.fields.bytes);
    free(reader);
}
