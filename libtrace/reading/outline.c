#include "reading/reader.h"

#include "codec/late_values.h"

#include <stdlib.h>

struct late_record {
    uint64_t block; /* the first visit of the block that it completes */
    struct record_place place;
};

/* Reads the record at a place, without disturbing the reader's own. */
static bool fetch_record(tsb_reader *reader, struct record_place place, struct record *record)
{
    struct record_scanner *scanner = &reader->side_scanner;
    tsb_scanner_move(scanner, place);
    tsb_status status = tsb_scan(scanner, record);
    return status == TSB_OK || tsb_reader_fail(reader, place.offset, status, "%s", scanner->cause);
}

static bool fetch_of_type(tsb_reader *reader, struct record_place place, uint8_t type,
                          struct record *record)
{
    return fetch_record(reader, place, record) &&
           (record->frame.type == type || tsb_reject_record(reader, record, TSB_ERR_CORRUPT));
}

/* ---- The index ---- */

static bool fetch_page(tsb_reader *reader, struct record_place place, struct record_place *previous)
{
    struct index_reading *index = &reader->index;
    struct record record;
    if (!fetch_of_type(reader,
                       (struct record_place){index->stream_start + place.offset, place.sequence},
                       RECORD_INDEX, &record))
        return false;
    index->entries = tsb_open_contents(reader, &record.payload, RECORD_INDEX, &index->page);
    *previous = tsb_get_page_start(&index->entries);
    return cursor_require(&index->entries, previous->offset < place.offset) ||
           tsb_reject_record(reader, &record, index->entries.status);
}

/* Walks back from the last page to the first, which is left open. */
static bool open_index(tsb_reader *reader)
{
    struct index_reading *index = &reader->index;
    index->is_open = true;
    index->stream_start = reader->scanner.stream_start;
    index->has_entry = false;
    index->later_pages.size = 0;
    index->entries = (struct cursor){0};
    const struct stream_extent *stream = tsb_current_stream(reader);
    for (struct record_place page = stream ? stream->end.index : (struct record_place){0}, previous;
         page.offset; page = previous) {
        if (!fetch_page(reader, page, &previous))
            return false;
        if (previous.offset)
            tsb_put_bytes(&index->later_pages, &page, sizeof page);
    }
    return !index->later_pages.failed || tsb_reader_out_of_memory(reader);
}

/* The first entry at or after an offset, which must not be less than the last one asked for. */
static const struct index_entry *entry_from(tsb_reader *reader, uint64_t offset)
{
    struct index_reading *index = &reader->index;
    if (reader->salvaging || !reader->source.can_seek)
        return NULL;
    if ((!index->is_open || index->stream_start != reader->scanner.stream_start) &&
        !open_index(reader))
        return NULL;
    while (!index->has_entry || index->entry.offset < offset) {
        index->has_entry = cursor_left(&index->entries) > 0;
        if (index->has_entry) {
            if (!tsb_get_index_entry(&index->entries, &index->entry)) {
                const struct record page = {.offset = offset, .frame.type = RECORD_INDEX};
                tsb_reject_record(reader, &page, index->entries.status);
                return NULL;
            }
            index->entry.offset += index->stream_start;
            continue;
        }
        size_t left = ITEM_COUNT(struct record_place, index->later_pages);
        struct record_place previous;
        if (!left || !fetch_page(reader, ITEMS(struct record_place, index->later_pages)[left - 1],
                                 &previous))
            return NULL;
        index->later_pages.size -= sizeof previous;
    }
    return &index->entry;
}

/* ---- Reading ahead ---- */

/* False if the block cannot follow the one before. */
static bool add_block(tsb_reader *reader, const struct index_entry *entry, uint32_t sequence)
{
    struct outline *outline = &reader->outline;
    const struct block_header *header = &entry->header;
    size_t count = ITEM_COUNT(struct outlined_block, outline->blocks);
    if (!block_has_columns(header, reader->run.run.columns, reader->run.gained) ||
        header->iteration < outline->summary.last_iteration)
        return false;
    if (count > 0) {
        struct outlined_block *before = &ITEMS(struct outlined_block, outline->blocks)[count - 1];
        if (header->first_visit < before->entry.header.first_visit + before->entry.header.visits)
            return false;
        if (before->last_visit > header->first_visit)
            before->last_visit = header->first_visit;
    }
    const struct outlined_block block = {*entry, sequence, outline->after_damage,
                                         last_visit_of(header), entry->bounds};
    tsb_put_bytes(&outline->blocks, &block, sizeof block);
    outline->summary.blocks++;
    outline->summary.last_iteration = header->iteration;
    outline->after_damage = false;
    return true;
}

/* Leaves any failure in the payload. */
static void add_record(tsb_reader *reader, struct record *record)
{
    struct outline *outline = &reader->outline;
    struct cursor *payload = &record->payload;
    const struct frame *frame = &record->frame;
    if (is_optional_record(frame->type) || !cursor_require(payload, frame->owner == reader->owner))
        return;
    if (frame->type == RECORD_EVENTS) {
        struct index_entry entry = {record->offset, frame->size, frame->checksum,
                                    .bounds = UNKNOWN_BOUNDS};
        if (tsb_get_block_header(payload, &entry.header))
            cursor_require(payload, add_block(reader, &entry, frame->sequence));
    } else if (frame->type == RECORD_LATE_VALUES) {
        const struct late_record late = {tsb_get_uint(payload), {record->offset, frame->sequence}};
        tsb_put_bytes(&outline->late_records, &late, sizeof late);
    } else if (frame->type == RECORD_ACTIONS || frame->type == RECORD_EXTRA) {
        tsb_describe_run(reader, record, payload);
    } else if (frame->type == RECORD_ITERATION) {
        tsb_iteration iteration;
        tsb_get_iteration(payload, &iteration);
        outline->summary.last_iteration = iteration.index;
    } else if (frame->type == RECORD_SOLUTION) {
        tsb_get_solution(payload, &outline->solution);
        outline->summary.solution = &outline->solution;
    } else if (frame->type == RECORD_RESULT) {
        tsb_get_result(payload, &outline->result);
        tsb_put_text(&outline->reason, outline->result.reason);
        outline->result.reason = (char *)outline->reason.bytes;
        outline->summary.result = &outline->result;
    } else {
        cursor_fail(payload, tsb_is_known_record(frame->type) ? TSB_ERR_CORRUPT : TSB_ERR_TOO_NEW);
    }
}

static bool read_ahead(tsb_reader *reader, struct record_place place)
{
    struct outline *outline = &reader->outline;
    for (; !outline->summary.result; place.sequence++) {
        const struct index_entry *entry = entry_from(reader, place.offset);
        struct record record = {.offset = place.offset, .frame.type = RECORD_EVENTS};
        if (entry && entry->offset == place.offset) {
            record.frame.size = entry->size;
            if (!add_block(reader, entry, place.sequence))
                return tsb_reject_record(reader, &record, TSB_ERR_CORRUPT);
        } else {
            if (reader->status != TSB_OK || !fetch_record(reader, place, &record) ||
                tsb_refuse_abort(reader, &record))
                return false;
            add_record(reader, &record);
            if (record.payload.status != TSB_OK)
                return tsb_reject_record(reader, &record, record.payload.status);
        }
        outline->end = place.offset += FRAME_SIZE + (uint64_t)record.frame.size;
    }
    return true;
}

/* Goes past damage as the reader will, for as long as the records can be shown to be the run's.
 * The reader reports the damage on getting there. */
static void read_ahead_past_damage(tsb_reader *reader, struct record_place place)
{
    struct outline *outline = &reader->outline;
    struct record_scanner *scanner = &reader->side_scanner;
    const struct bytes window = scanner->window;
    const bool was_damaged = reader->damaged;
    *scanner = reader->scanner;
    scanner->window = window;
    tsb_scanner_move(scanner, place);
    for (struct record record; !outline->summary.result && reader->status == TSB_OK;) {
        tsb_status status = tsb_scan(scanner, &record);
        if (status != TSB_OK) {
            reader->damaged = outline->after_damage = outline->summary.damaged = true;
            if (!is_damage(status) || (status = tsb_skip_damage(scanner)) != TSB_OK)
                tsb_reader_fail(reader, record.offset, status, "%s", scanner->cause);
            continue;
        }
        if (!record.exists || scanner->stream_start != reader->scanner.stream_start ||
            !tsb_is_of_stream(reader, &record))
            break;
        add_record(reader, &record);
        if (record.payload.status == TSB_ERR_MEMORY)
            tsb_reader_out_of_memory(reader);
        if (record.payload.status != TSB_OK)
            break;
    }
    outline->summary.damaged |= !outline->summary.result;
    outline->end = scanner->offset;
    reader->damaged = was_damaged;
}

bool tsb_is_at_start_of_run(const tsb_reader *reader)
{
    uint64_t next = reader->holding ? reader->record.offset : reader->scanner.offset;
    return reader->run.open && next == reader->run.start.offset;
}

static int by_block_then_place(const void *first, const void *second)
{
    const struct late_record *a = first, *b = second;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return (a->place.offset > b->place.offset) - (a->place.offset < b->place.offset);
}

bool tsb_make_outline(tsb_reader *reader)
{
    struct outline *outline = &reader->outline;
    struct byte_source *source = &reader->source;
    if (outline->made && reader->scanner.offset <= outline->end)
        return true;
    outline->from_start =
        tsb_is_at_start_of_run(reader) || (source->can_seek && !reader->salvaging);
    struct record_place start =
        outline->from_start ? reader->run.start : next_place(&reader->scanner);
    /* When salvaging, a run may be outlined again, and whatever pointed into the last is void. */
    reader->seeking.has_sought = false;
    reader->seeking.links.block = NULL;
    outline->made = true;
    outline->after_damage = false;
    outline->end = start.offset;
    outline->blocks.size = outline->late_records.size = outline->reason.size = 0;
    outline->summary = (tsb_outline){0};
    if (!source->can_seek &&
        !tsb_source_keep(source, start.offset, bytes_from(&reader->scanner, start.offset)))
        return tsb_reader_fail(reader, start.offset, source->status, "%s", source->cause);
    if (reader->salvaging)
        read_ahead_past_damage(reader, start);
    else
        read_ahead(reader, start);
    if (tsb_is_at_start_of_run(reader))
        reader->run.run.columns |= reader->run.gained;
    source->keeping = reader->run.run.extras_change = reader->run.run.gains_columns = false;
    size_t late_count = ITEM_COUNT(struct late_record, outline->late_records);
    if (late_count)
        qsort(outline->late_records.bytes, late_count, sizeof(struct late_record),
              by_block_then_place);
    if (outline->blocks.failed || outline->late_records.failed || outline->reason.failed)
        tsb_reader_out_of_memory(reader);
    return reader->status == TSB_OK;
}

/* ---- Using it ---- */

size_t tsb_blocks_before(const struct outline *outline, uint64_t offset)
{
    const struct outlined_block *blocks = ITEMS(struct outlined_block, outline->blocks);
    size_t before;
    BISECT(before, ITEM_COUNT(struct outlined_block, outline->blocks),
           blocks[before].entry.offset < offset);
    return before;
}

const struct outlined_block *tsb_block_ahead(tsb_reader *reader)
{
    const struct outline *outline = &reader->outline;
    const uint64_t offset = reader->scanner.offset;
    if (!(reader->selection & TSB_SEEK) || !tsb_can_seek(reader))
        return NULL;
    /* Until the run comes to an indexed block, reading on is as quick as anything. */
    const struct index_entry *entry =
        outline->made ? NULL : entry_from(reader, reader->run.start.offset);
    if ((!outline->made && (!entry || entry->offset > offset)) || !tsb_make_outline(reader))
        return NULL;
    size_t next = tsb_blocks_before(outline, offset);
    if (next == ITEM_COUNT(struct outlined_block, outline->blocks))
        return NULL;
    const struct outlined_block *block = &ITEMS(struct outlined_block, outline->blocks)[next];
    return block->entry.offset == offset ? block : NULL;
}

bool tsb_is_as_outlined(const struct frame *frame, const uint8_t *payload,
                        const struct outlined_block *block)
{
    const struct index_entry *entry = &block->entry;
    struct cursor cursor = cursor_over(payload, frame->size == entry->size ? entry->size : 0);
    struct block_header header;
    return frame->type == RECORD_EVENTS && frame->sequence == block->sequence &&
           frame->checksum == entry->checksum && tsb_get_block_header(&cursor, &header) &&
           same_header(&header, &entry->header);
}

bool tsb_fetch_block(tsb_reader *reader, const struct outlined_block *block, struct cursor *payload)
{
    const uint64_t offset = block->entry.offset;
    struct record record;
    if (!fetch_of_type(reader, (struct record_place){offset, block->sequence}, RECORD_EVENTS,
                       &record))
        return false;
    *payload = record.payload;
    return tsb_is_as_outlined(&record.frame, payload->at, block) ||
           tsb_reader_fail(reader, offset, TSB_ERR_CORRUPT, NOT_AS_INDEXED);
}

static bool gather_late_values(tsb_reader *reader, uint64_t block, struct bytes *values)
{
    const struct late_record *records = ITEMS(struct late_record, reader->outline.late_records);
    size_t count = ITEM_COUNT(struct late_record, reader->outline.late_records), i;
    BISECT(i, count, records[i].block < block);
    for (; i < count && records[i].block == block; i++) {
        struct record record;
        if (!fetch_of_type(reader, records[i].place, RECORD_LATE_VALUES, &record))
            return false;
        tsb_get_uint(&record.payload);
        struct cursor contents =
            tsb_open_contents(reader, &record.payload, RECORD_LATE_VALUES, &reader->contents);
        if (contents.status != TSB_OK)
            return tsb_reject_record(reader, &record, contents.status);
        if (values->size + cursor_left(&contents) > MOST_LATE_BYTES)
            return tsb_reject_record(reader, &record, TSB_ERR_LIMIT);
        tsb_put_bytes(values, contents.at, cursor_left(&contents));
    }
    return !values->failed || tsb_reader_out_of_memory(reader);
}

bool tsb_make_request(tsb_reader *reader, const struct block_header *header, unsigned selection,
                      struct bytes *memory, struct block_request *request)
{
    selection = shown_selection(reader, selection);
    bool is_late = header->late & selection && !(selection & TSB_AS_OPENED);
    memory->size = 0;
    if ((is_late || (selection & TSB_EXTRAS && reader->run.run.extras_change)) &&
        !tsb_make_outline(reader))
        return false;
    if (is_late && !gather_late_values(reader, header->first_visit, memory))
        return false;
    *request = (struct block_request){selection, reader->selected_extras, reader->run.extras,
                                      .lacking = selection & GAINABLE_COLUMNS & ~header->columns,
                                      .lenient = reader->salvaging};
    if (memory->size)
        request->late_values = cursor_over(memory->bytes, memory->size);
    return true;
}

void tsb_outline_free(struct outline *outline, struct index_reading *index)
{
    free(outline->blocks.bytes);
    free(outline->late_records.bytes);
    free(outline->reason.bytes);
    free(index->later_pages.bytes);
    free(index->page.bytes);
}
