#include "reading/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

tsb_reader *tsb_reader_from(tsb_read_function *read, void *source)
{
    tsb_reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->scanner = (struct record_scanner){.read = read, .source = source};
        reader->selection = TSB_EVERYTHING;
    }
    return reader;
}

static ptrdiff_t read_file(void *file, void *buffer, size_t size)
{
    size_t got = fread(buffer, 1, size, file);
    return !got && ferror(file) ? -1 : (ptrdiff_t)got;
}

tsb_reader *tsb_reader_new(FILE *file)
{
    return tsb_reader_from(read_file, file);
}

void tsb_reader_select(tsb_reader *reader, unsigned selection)
{
    reader->selection = selection;
}

void tsb_reader_salvage(tsb_reader *reader)
{
    reader->salvaging = true;
}

const char *tsb_reader_error(const tsb_reader *reader)
{
    return reader->status == TSB_OK ? "" : reader->error;
}

__attribute__((format(printf, 3, 4))) static int fail(tsb_reader *reader, tsb_status status,
                                                      const char *format, ...)
{
    reader->status = status;
    int used =
        snprintf(reader->error, sizeof reader->error, "byte %" PRIu64 ": ", reader->record.offset);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error + used, sizeof reader->error - (size_t)used, format, arguments);
    va_end(arguments);
    return NO_ITEM;
}

/* For a record whose checksums hold. */
static int reject_record(tsb_reader *reader, tsb_status status)
{
    int type = reader->record.frame.type;
    type = type > ' ' && type <= '~' ? type : '?';
    if (status == TSB_ERR_MEMORY)
        return fail(reader, status, "out of memory");
    if (status == TSB_ERR_TOO_NEW)
        return fail(reader, status, "record '%c' is too new for this version; upgrade the tools",
                    type);
    if (status == TSB_ERR_LIMIT)
        return fail(reader, status, "record '%c' is larger than the format allows", type);
    return fail(reader, status, "corrupt: record '%c' is malformed or out of place", type);
}

static int begin_stream(tsb_reader *reader, tsb_kind kind)
{
    reader->in_stream = true;
    reader->in_table = false;
    reader->kind = kind;
    reader->visits = reader->owner = 0;
    return TSB_ITEM_STREAM;
}

static void leave_stream(tsb_reader *reader)
{
    reader->in_stream = false;
    reader->commands.size = 0;
    reader->asset = (tsb_asset){0};
}

static int read_header(tsb_reader *reader, struct cursor *payload)
{
    uint64_t version = tsb_get_uint(payload);
    if (version > TSB_FORMAT_VERSION)
        return fail(reader, TSB_ERR_TOO_NEW,
                    "format version %" PRIu64 " is too new (this reads %d); upgrade the tools",
                    version, TSB_FORMAT_VERSION);
    uint64_t kind = tsb_get_uint(payload);
    if (kind > TSB_TABLES)
        cursor_fail(payload, TSB_ERR_TOO_NEW);
    if (!cursor_require(payload, version > 0 && reader->record.frame.sequence == 0))
        return NO_ITEM;
    leave_stream(reader);
    reader->damaged = false;
    return begin_stream(reader, (tsb_kind)kind);
}

static int read_end(tsb_reader *reader, struct cursor *payload)
{
    const struct stream_totals *seen = &reader->record.totals_before;
    bool agrees = tsb_get_uint(payload) == seen->records;
    agrees &= tsb_get_uint(payload) == reader->visits;
    agrees &= tsb_get_uint(payload) == seen->chain;
    leave_stream(reader);
    if (payload->status == TSB_OK && !agrees && !reader->damaged)
        fail(reader, TSB_ERR_CORRUPT,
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

static int read_record(tsb_reader *reader)
{
    struct record *record = &reader->record;
    tsb_status status = reader->holding ? TSB_OK : tsb_scan(&reader->scanner, record);
    reader->holding = false;
    if (status != TSB_OK)
        return fail(reader, status, "%s", reader->scanner.cause);
    if (!record->exists && !reader->found_record) {
        reader->salvaging = false;
        return fail(reader, TSB_ERR_NOT_TSB, "no whole record of a .tsb stream was found");
    }
    if (!record->exists)
        return reader->run.open ? tsb_give_up_run(reader) : TSB_ITEM_END;
    reader->found_record = true;
    if (record->starts_afresh)
        leave_stream(reader);
    record->starts_afresh = false;

    struct cursor payload = record->payload;
    uint8_t type = record->frame.type;
    if (type == RECORD_ABORT)
        return fail(reader, TSB_ERR_ABORTED, "aborted upstream: %s", tsb_get_text(&payload));
    const struct record_rule *rule = rule_for(type);
    int item = NO_ITEM;
    if (rule)
        item = apply_rule(reader, rule, &payload);
    else if (cursor_require(&payload, reader->in_stream || reader->damaged) &&
             (type < 'a' || type > 'z'))
        cursor_fail(&payload, TSB_ERR_TOO_NEW);
    return payload.status == TSB_OK ? item : reject_record(reader, payload.status);
}

static int next_item(tsb_reader *reader)
{
    tsb_status status = tsb_next_batch(&reader->decoder, &reader->batch);
    if (status != TSB_OK)
        return reject_record(reader, status);
    if (reader->batch.count)
        return TSB_ITEM_EVENTS;
    return cursor_left(&reader->rows) ? next_row(reader) : read_record(reader);
}

/* Turns the failure into an item, if it is one that damage to the file can cause. */
static int pass_damage(tsb_reader *reader)
{
    tsb_status status = reader->status;
    if (status == TSB_ERR_IO || status == TSB_ERR_MEMORY || status == TSB_ERR_EMPTY ||
        status == TSB_ERR_TOO_NEW)
        return NO_ITEM;
    if ((status = tsb_skip_damage(&reader->scanner)) != TSB_OK)
        return fail(reader, status, "%s", reader->scanner.cause);
    size_t used = strlen(reader->error);
    if (!reader->holding && reader->scanner.offset > reader->record.offset)
        snprintf(reader->error + used, sizeof reader->error - used, " (%" PRIu64 " bytes skipped)",
                 reader->scanner.offset - reader->record.offset);
    tsb_block_decoder_reset(&reader->decoder);
    reader->damaged = true;
    reader->status = TSB_OK;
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
        .batch = type == TSB_ITEM_EVENTS ? &reader->batch : NULL,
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
