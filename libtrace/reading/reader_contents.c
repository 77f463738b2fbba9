/* The records that stand outside runs: commands, assets, problems and tables. */
#include "reading/reader.h"

struct cursor tsb_open_contents(tsb_reader *reader, struct cursor *payload, uint8_t type,
                                struct bytes *memory)
{
    if (!tsb_get_packed(payload, &reader->decoder.space.codec, largest_record(type), memory))
        return *payload;
    return cursor_over(memory->bytes, memory->size);
}

bool tsb_close_contents(struct cursor *payload, const struct cursor *contents)
{
    return contents->status == TSB_OK || cursor_fail(payload, contents->status);
}

int tsb_read_commands(tsb_reader *reader, struct cursor *payload)
{
    struct cursor contents = tsb_open_contents(reader, payload, RECORD_COMMANDS, &reader->commands);
    tsb_get_text(&contents);
    if (!tsb_close_contents(payload, &contents))
        reader->commands.size = 0;
    return NO_ITEM;
}

int tsb_read_asset(tsb_reader *reader, struct cursor *payload)
{
    tsb_asset asset = {.digest = tsb_get_uint(payload)};
    if (reader->selection & TSB_ASSETS) {
        tsb_open_contents(reader, payload, RECORD_ASSET, &reader->asset_bytes);
        asset.bytes = reader->asset_bytes.bytes;
        asset.size = reader->asset_bytes.size;
    } else {
        asset.size = (size_t)tsb_skip_packed(payload);
    }
    reader->asset = payload->status == TSB_OK ? asset : (tsb_asset){0};
    return NO_ITEM;
}

bool tsb_attach_asset(tsb_reader *reader, struct cursor *payload, tsb_problem *problem)
{
    bool found =
        problem->asset.size == reader->asset.size && problem->asset.digest == reader->asset.digest;
    bool acceptable = found || !problem->asset.size || reader->damaged;
    problem->asset = found ? reader->asset : (tsb_asset){0};
    return cursor_require(payload, acceptable);
}

int tsb_read_problem(tsb_reader *reader, struct cursor *payload)
{
    struct cursor contents = tsb_open_contents(reader, payload, RECORD_PROBLEM, &reader->contents);
    tsb_get_problem(&contents, &reader->problem, &reader->problem_fields);
    if (tsb_close_contents(payload, &contents))
        tsb_attach_asset(reader, payload, &reader->problem);
    return TSB_ITEM_PROBLEM;
}

int tsb_read_table(tsb_reader *reader, struct cursor *payload)
{
    struct cursor contents =
        tsb_open_contents(reader, payload, RECORD_TABLE, &reader->table_contents);
    tsb_get_table(&contents, &reader->table, &reader->table_lists);
    tsb_get_scratch(&contents, &reader->row, reader->table.column_count, sizeof(tsb_value));
    reader->in_table = tsb_close_contents(payload, &contents);
    reader->owner = reader->record.frame.sequence;
    return TSB_ITEM_TABLE;
}

int tsb_read_rows(tsb_reader *reader, struct cursor *payload)
{
    if (cursor_require(payload, reader->in_table && reader->record.frame.owner == reader->owner))
        reader->rows = tsb_open_contents(reader, payload, RECORD_ROWS, &reader->contents);
    return NO_ITEM;
}
