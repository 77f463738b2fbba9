#include "reading/reader.h"

#include <stdlib.h>

static struct outlined_block *block_at(const tsb_reader *reader, size_t number)
{
    return &ITEMS(struct outlined_block, reader->outline.blocks)[number];
}

static size_t block_count(const tsb_reader *reader)
{
    return ITEM_COUNT(struct outlined_block, reader->outline.blocks);
}

/* The first block that may have an event of that number or a later one. */
static size_t first_block_from(const tsb_reader *reader, uint64_t visit)
{
    size_t number;
    BISECT(number, block_count(reader), block_at(reader, number)->last_visit < visit);
    return number;
}

static bool reject_block(tsb_reader *reader, const struct outlined_block *block, tsb_status status)
{
    const struct record record = {.offset = block->entry.offset, .frame.type = RECORD_EVENTS};
    return tsb_reject_record(reader, &record, status);
}

uint64_t tsb_visit_after(const tsb_reader *reader, const struct outlined_block *block)
{
    bool is_last = block == block_at(reader, block_count(reader) - 1);
    return is_last ? UINT64_MAX : block[1].entry.header.first_visit;
}

static bool open_block(tsb_reader *reader, const struct outlined_block *block,
                       struct block_decoder *decoder, const struct block_request *request)
{
    struct cursor payload;
    struct block_header header;
    if (!tsb_fetch_block(reader, block, &payload))
        return false;
    if (tsb_get_block_header(&payload, &header) &&
        tsb_open_block(&payload, decoder, &header, request))
        cursor_require(&payload, decoder->next_visit <= tsb_visit_after(reader, block));
    return payload.status == TSB_OK || reject_block(reader, block, payload.status);
}

/* ---- The outline ---- */

static bool can_go_back(const tsb_reader *reader)
{
    return reader->run.open && ((reader->source.can_seek && !reader->salvaging) ||
                                (reader->outline.made && reader->outline.from_start));
}

bool tsb_can_seek(const tsb_reader *reader)
{
    return !reader->salvaging && can_go_back(reader);
}

/* For a file in whose last bytes no end record was found. It is nearly always cut or aborted, and
 * scanning its frames gives the failure that a whole pass would meet. */
static bool scan_to_file_end(tsb_reader *reader)
{
    struct record_scanner *scanner = &reader->side_scanner;
    struct record record;
    tsb_scanner_move(scanner, next_place(&reader->scanner));
    do {
        tsb_status status = tsb_scan(scanner, &record);
        if (status != TSB_OK)
            return tsb_reader_fail(reader, record.offset, status, "%s", scanner->cause);
    } while (record.exists && !tsb_refuse_abort(reader, &record));
    return reader->streams.ends_whole = !record.exists;
}

static bool prepare_to_seek(tsb_reader *reader)
{
    if (reader->status != TSB_OK)
        return false;
    if (!can_go_back(reader) && !tsb_is_at_start_of_run(reader))
        return tsb_reader_fail(reader, reader->record.offset, TSB_ERR_USAGE,
                               "seeking needs a run, and in a pipe or a salvage its first item");
    tsb_current_stream(reader);
    if (reader->status == TSB_OK && reader->source.can_seek && !reader->streams.ends_whole &&
        !reader->salvaging)
        scan_to_file_end(reader);
    return reader->status == TSB_OK && tsb_make_outline(reader);
}

tsb_status tsb_outline_run(tsb_reader *reader, const tsb_outline **outline)
{
    *outline = prepare_to_seek(reader) ? &reader->outline.summary : NULL;
    return reader->status;
}

const struct outlined_block *tsb_numbered_block(tsb_reader *reader, size_t number)
{
    if (prepare_to_seek(reader) && number >= block_count(reader))
        tsb_reader_fail(reader, reader->record.offset, TSB_ERR_USAGE, "the run has no block %zu",
                        number);
    return reader->status == TSB_OK ? block_at(reader, number) : NULL;
}

tsb_status tsb_outline_block(tsb_reader *reader, size_t number, const tsb_stored_block **block)
{
    const struct outlined_block *found = tsb_numbered_block(reader, number);
    if (found)
        reader->seeking.described = tsb_describe_block(reader, found);
    *block = found ? &reader->seeking.described : NULL;
    return reader->status;
}

/* ---- Links to parents ---- */

static bool stores_links(const struct outlined_block *block)
{
    return block->entry.header.columns & IMPLIED_COLUMNS;
}

enum { WHOLE_BLOCK = 0 };

/* Loads at least the block's last visit at that depth, or at ANY_DEPTH, before that position. Of
 * the levels encoding it decodes only that visit's section, unless the position is WHOLE_BLOCK. */
static bool load_links(tsb_reader *reader, struct outlined_block *block, size_t before,
                       uint32_t depth)
{
    struct block_links *links = &reader->seeking.links;
    const struct block_header *header = &block->entry.header;
    const bool is_whole = before == WHOLE_BLOCK || header->encoding != ENCODING_LEVELS;
    if (links->block == block && is_whole && links->count == header->visits)
        return true;
    unsigned stored = header->columns & TSB_PARENT;
    const struct block_request request = {
        .selection = TSB_DEPTH | (stores_links(block) ? TSB_VISIT | stored : 0)};
    links->block = NULL;
    links->depths.size = links->visits.size = links->parents.size = 0;
    if (!open_block(reader, block, &links->decoder, &request))
        return false;
    struct stretch wanted = {0, SIZE_MAX};
    if (!is_whole && (!tsb_find_section(&links->decoder.levels, before, depth, &wanted) ||
                      wanted.end > header->visits))
        return reject_block(reader, block, TSB_ERR_CORRUPT);
    tsb_pass_over(&links->decoder, header->first_visit + wanted.first);
    links->first = wanted.first;
    const tsb_batch *batch;
    tsb_status status = TSB_OK;
    while (ITEM_COUNT(uint32_t, links->depths) < wanted.end - wanted.first &&
           (status = tsb_next_batch(&links->decoder, &batch)) == TSB_OK && batch) {
        tsb_put_bytes(&links->depths, batch->depth, batch->count * sizeof *batch->depth);
        if (batch->visit)
            tsb_put_bytes(&links->visits, batch->visit, batch->count * sizeof *batch->visit);
        if (batch->parent)
            tsb_put_bytes(&links->parents, batch->parent, batch->count * sizeof *batch->parent);
    }
    if (links->depths.failed || links->visits.failed || links->parents.failed)
        status = TSB_ERR_MEMORY;
    links->count = ITEM_COUNT(uint32_t, links->depths);
    /* A block that no index lists would otherwise be decoded again by every search. */
    if (is_whole)
        block->visit_depths = EMPTY_BOUNDS;
    for (size_t i = 0; is_whole && i < links->count; i++) {
        uint32_t level = ITEMS(uint32_t, links->depths)[i];
        widen_bounds(&block->visit_depths, (struct block_bounds){level, level, TSB_NO_VISIT});
    }
    links->block = status == TSB_OK ? block : NULL;
    return status == TSB_OK || reject_block(reader, block, status);
}

static uint64_t linked_visit(const struct block_links *links, size_t position)
{
    return stores_links(links->block)
               ? ITEMS(uint64_t, links->visits)[position]
               : links->block->entry.header.first_visit + links->first + position;
}

static bool may_have_depth(struct block_bounds bounds, uint32_t depth)
{
    return bounds.least_depth <= depth && depth <= bounds.most_depth;
}

/* Goes back to the latest block with a visit one level up. The blocks that it decodes settle other
 * depths too, but not those that a later block, left undecoded, may have visited again. */
bool tsb_find_parents(void *context, uint64_t *parents, size_t count, uint32_t depth)
{
    struct parent_search *search = context;
    tsb_reader *reader = search->reader;
    const struct block_links *links = &reader->seeking.links;
    if (!prepare_to_seek(reader))
        return false;
    if (depth >= search->settled_slots) {
        search->settled_slots = count;
        search->settled_from = tsb_blocks_before(&reader->outline, search->offset);
    }
    count = search->settled_slots;
    struct block_bounds undecoded = EMPTY_BOUNDS;
    for (size_t number = search->settled_from; parents[depth] == PARENT_NOT_READ && number-- > 0;) {
        struct outlined_block *block = block_at(reader, number);
        if (number + 1 < block_count(reader) && block[1].follows_damage)
            break;
        if (!may_have_depth(block->visit_depths, depth - 1)) {
            widen_bounds(&undecoded, block->visit_depths);
            continue;
        }
        if (!load_links(reader, block, WHOLE_BLOCK, ANY_DEPTH))
            return false;
        const uint32_t *depths = ITEMS(uint32_t, links->depths);
        for (size_t i = links->count; i-- > 0;) {
            size_t slot = depths[i] + 1;
            if (slot < count && parents[slot] == PARENT_NOT_READ &&
                (slot == depth || !may_have_depth(undecoded, depths[i])))
                parents[slot] = linked_visit(links, i);
        }
        search->settled_from -= search->settled_from == number + 1;
    }
    if (parents[depth] == PARENT_NOT_READ)
        parents[depth] = TSB_NO_VISIT;
    return true;
}

/* ---- Ancestors ---- */

/* Each of these two loads a visit's block and gives its position, or SIZE_MAX if there is none. */

static size_t find_by_number(tsb_reader *reader, uint64_t visit)
{
    const struct block_links *links = &reader->seeking.links;
    for (size_t number = first_block_from(reader, visit); number < block_count(reader); number++) {
        struct outlined_block *block = block_at(reader, number);
        const struct block_header *header = &block->entry.header;
        if (header->first_visit > visit)
            break;
        bool is_followed =
            number + 1 < block_count(reader) && block[1].entry.header.first_visit <= visit;
        uint64_t ahead = visit - header->first_visit;
        if (is_followed ||
            !load_links(reader, block, ahead < header->visits ? (size_t)ahead + 1 : header->visits,
                        ANY_DEPTH))
            continue;
        size_t position;
        BISECT(position, links->count, linked_visit(links, position) < visit);
        return position < links->count && linked_visit(links, position) == visit ? position
                                                                                 : SIZE_MAX;
    }
    return SIZE_MAX;
}

/* The latest at that depth before a position among the loaded links. */
static size_t find_by_depth(tsb_reader *reader, size_t position, uint32_t depth)
{
    const struct block_links *links = &reader->seeking.links;
    for (struct outlined_block *block = links->block;; position = links->count) {
        for (const uint32_t *depths = ITEMS(uint32_t, links->depths); position-- > 0;)
            if (depths[position] == depth)
                return position;
        size_t before = links->first;
        while (!before || !may_have_depth(block->visit_depths, depth)) {
            if (block->follows_damage || block-- == block_at(reader, 0))
                return SIZE_MAX;
            before = block->entry.header.visits;
        }
        if (!load_links(reader, block, before, depth))
            return SIZE_MAX;
    }
}

/* From the visit up. */
static void list_ancestors(tsb_reader *reader, uint64_t visit, struct bytes *list)
{
    const struct block_links *links = &reader->seeking.links;
    for (size_t position = find_by_number(reader, visit); position != SIZE_MAX;) {
        visit = linked_visit(links, position);
        tsb_put_bytes(list, &visit, sizeof visit);
        uint32_t depth = ITEMS(uint32_t, links->depths)[position];
        if (!(links->block->entry.header.columns & TSB_PARENT)) {
            position = depth > 0 ? find_by_depth(reader, position, depth - 1) : SIZE_MAX;
            continue;
        }
        uint64_t parent = ITEMS(uint64_t, links->parents)[position];
        if (parent == TSB_NO_VISIT)
            return;
        if ((position = find_by_number(reader, parent)) == SIZE_MAX)
            tsb_put_bytes(list, &parent, sizeof parent);
    }
}

tsb_status tsb_find_ancestors(tsb_reader *reader, uint64_t visit, const uint64_t **visits,
                              size_t *count)
{
    struct bytes *list = &reader->seeking.ancestors;
    list->size = 0;
    if (prepare_to_seek(reader))
        list_ancestors(reader, visit, list);
    if (list->failed)
        tsb_reader_out_of_memory(reader);
    uint64_t *path = ITEMS(uint64_t, *list);
    *visits = path;
    *count = reader->status == TSB_OK ? ITEM_COUNT(uint64_t, *list) : 0;
    for (size_t i = 0; i < *count / 2; i++) {
        uint64_t deeper = path[i];
        path[i] = path[*count - 1 - i];
        path[*count - 1 - i] = deeper;
    }
    return reader->status;
}

/* ---- Events from any visit on ---- */

tsb_status tsb_seek(tsb_reader *reader, uint64_t visit)
{
    struct seeking *seeking = &reader->seeking;
    if (!prepare_to_seek(reader))
        return reader->status;
    size_t block = first_block_from(reader, visit);
    seeking->first_visit = visit;
    if (seeking->has_sought && block + 1 == seeking->next_block && visit > seeking->last_decoded &&
        seeking->decoder.selection == shown_selection(reader, reader->selection | TSB_VISIT) &&
        seeking->selected_extras == reader->selected_extras)
        return TSB_OK;
    seeking->has_sought = true;
    seeking->last_decoded = UINT64_MAX;
    seeking->next_block = block;
    seeking->search.offset = 0;
    tsb_block_decoder_reset(&seeking->decoder);
    return TSB_OK;
}

static bool open_next_block(tsb_reader *reader)
{
    struct seeking *seeking = &reader->seeking;
    const struct outlined_block *block = block_at(reader, seeking->next_block++);
    unsigned selection = reader->selection | TSB_VISIT;
    if (!seeking->search.offset || !(seeking->decoder.selection & TSB_PARENT) ||
        block->follows_damage) {
        seeking->search = (struct parent_search){reader, .offset = block->entry.offset};
        forget_parents(&seeking->decoder.implied, tsb_find_parents, &seeking->search);
    }
    seeking->iteration = block->entry.header.iteration;
    seeking->selected_extras = reader->selected_extras;
    struct block_request request;
    return tsb_make_request(reader, &block->entry.header, selection, &seeking->late_values,
                            &request) &&
           open_block(reader, block, &seeking->decoder, &request);
}

tsb_status tsb_read_events(tsb_reader *reader, const tsb_batch **batch, uint64_t *iteration)
{
    struct seeking *seeking = &reader->seeking;
    *batch = NULL;
    if (!seeking->has_sought || !reader->run.open)
        tsb_reader_fail(reader, reader->record.offset, TSB_ERR_USAGE,
                        "tsb_read_events needs tsb_seek first");
    while (reader->status == TSB_OK) {
        const tsb_batch *next;
        tsb_pass_over(&seeking->decoder, seeking->first_visit);
        tsb_status status = tsb_next_batch(&seeking->decoder, &next);
        if (status != TSB_OK) {
            reject_block(reader, block_at(reader, seeking->next_block - 1), status);
        } else if (!next) {
            if (seeking->next_block == block_count(reader) || !open_next_block(reader))
                break;
        } else if ((seeking->last_decoded = next->visit[next->count - 1]) >= seeking->first_visit) {
            size_t first;
            BISECT(first, next->count, next->visit[first] < seeking->first_visit);
            *batch = tsb_slice(&seeking->view, next, reader->run.extras.count, first,
                               next->count - first);
            if (iteration)
                *iteration = seeking->iteration;
            break;
        }
    }
    return reader->status;
}

void tsb_seeking_free(struct seeking *seeking)
{
    tsb_block_decoder_free(&seeking->decoder);
    tsb_block_decoder_free(&seeking->links.decoder);
    free(seeking->links.depths.bytes);
    free(seeking->links.visits.bytes);
    free(seeking->links.parents.bytes);
    free(seeking->ancestors.bytes);
    free(seeking->late_values.bytes);
}
