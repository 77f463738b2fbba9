#include "reading/reader.h"

#include <math.h>
#include <stdlib.h>

/* `added_names` lists the memory of each record of action names, and of each added extra's name. */
static void free_added_names(struct run_reading *reading)
{
    void **memory = (void *)reading->added_names.bytes;
    for (size_t i = 0; i < reading->added_names.size / sizeof *memory; i++)
        free(memory[i]);
    reading->added_names.size = reading->action_bytes = 0;
}

static int open_run(tsb_reader *reader, uint32_t owner)
{
    struct run_reading *reading = &reader->run;
    free_added_names(reading);
    reading->open = true;
    reading->has_iteration = false;
    reading->result = (tsb_result){.cost = NAN};
    reading->start = next_place(&reader->scanner);
    reading->described_to = reading->gained = 0;
    reading->extras_changed = false;
    reading->extras = tsb_extra_types_of(&reading->run);
    reader->outline.made = reader->seeking.has_sought = false;
    reader->owner = owner;
    reader->decoder.next_visit = 0;
    tsb_block_decoder_reset(&reader->decoder);
    return TSB_ITEM_RUN;
}

int tsb_read_run(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    struct cursor contents = tsb_open_contents(reader, payload, RECORD_RUN, &reading->contents);
    tsb_get_run(&contents, &reading->run, &reading->lists);
    if (!tsb_close_contents(payload, &contents) ||
        !tsb_attach_asset(reader, payload, &reading->run.problem))
        return NO_ITEM;
    open_run(reader, reader->record.frame.sequence);
    const bool keeps_up = reader->selection & TSB_AS_OPENED && !reader->source.can_seek;
    if ((reading->run.extras_change && reader->selection & TSB_EXTRAS) ||
        (reading->run.gains_columns && !keeps_up))
        tsb_make_outline(reader);
    return TSB_ITEM_RUN;
}

/* For a block whose run record was lost, or that is out of its place. */
static int open_stand_in(tsb_reader *reader, const struct block_header *header)
{
    struct run_reading *reading = &reader->run;
    enum { NAME_SIZE = sizeof "extra64" };
    char(*texts)[NAME_SIZE] =
        tsb_bytes_scratch(&reading->contents, header->extras.count, NAME_SIZE);
    const char **names =
        tsb_bytes_scratch(&reading->lists.extras, header->extras.count, sizeof *names);
    if (!texts || !names)
        return NO_ITEM;
    for (uint8_t i = 0; i < header->extras.count && i < TSB_MAX_EXTRAS; i++) {
        snprintf(texts[i], NAME_SIZE, "extra%d", i + 1);
        names[i] = texts[i];
        reading->lists.extra_types[i] = extra_type(&header->extras, i);
    }
    reading->lists.actions.size = 0;
    reading->run = (tsb_run){
        .label = "salvaged",
        .algorithm = "",
        .heuristic = "",
        .problem = {.domain = "", .name = ""},
        .columns = header->columns | IMPLIED_COLUMNS,
        .filtered = true,
        .extras = {names, header->extras.count},
        .extra_types = reading->lists.extra_types,
    };
    open_run(reader, reader->record.frame.owner);
    reading->start = (struct record_place){reader->record.offset, reader->record.frame.sequence};
    return TSB_ITEM_RUN;
}

int tsb_give_up_run(tsb_reader *reader)
{
    reader->run.open = false;
    reader->run.result.ending = TSB_INTERRUPTED;
    reader->run.result.reason = "the end of the run was lost";
    return TSB_ITEM_RESULT;
}

static void add_names(struct run_reading *reading, struct cursor *names)
{
    struct bytes *list = &reading->lists.actions;
    while (cursor_left(names)) {
        const char *name = tsb_get_text(names);
        if ((reading->action_bytes += action_name_cost(name)) > MOST_ACTION_BYTES)
            cursor_fail(names, TSB_ERR_LIMIT);
        tsb_put_bytes(list, &name, sizeof name);
    }
    reading->run.actions = (tsb_names){(void *)list->bytes, list->size / sizeof(char *)};
    if (list->failed)
        cursor_fail(names, TSB_ERR_MEMORY);
}

static void add_actions(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    struct bytes memory = {0};
    struct cursor contents = tsb_open_contents(reader, payload, RECORD_ACTIONS, &memory);
    bool follows = tsb_get_uint(&contents) == reading->run.actions.count;
    cursor_require(&contents, cursor_left(&contents) && (follows || reader->damaged));
    if (!tsb_bytes_room(&reading->added_names, sizeof memory.bytes))
        cursor_fail(&contents, TSB_ERR_MEMORY);
    if (follows && contents.status == TSB_OK) {
        tsb_put_bytes(&reading->added_names, &memory.bytes, sizeof memory.bytes);
        add_names(reading, &contents);
    } else {
        free(memory.bytes);
    }
    tsb_close_contents(payload, &contents);
}

static bool add_extra_name(struct run_reading *reading, const char *name)
{
    struct bytes *list = &reading->lists.extras;
    char *copy = tsb_bytes_room(&reading->added_names, sizeof copy) ? strdup(name) : NULL;
    if (!copy)
        return false;
    tsb_put_bytes(&reading->added_names, &copy, sizeof copy);
    tsb_put_bytes(list, &copy, sizeof copy);
    reading->run.extras = (tsb_names){ITEMS(const char *, *list), ITEM_COUNT(char *, *list)};
    reading->run.columns |= TSB_EXTRAS;
    return !list->failed;
}

static void change_extra(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    tsb_column column;
    size_t position = tsb_get_extra_change(payload, &column), count = reading->extras.count;
    if (position >= TSB_MAX_EXTRAS) {
        unsigned gained = 1U << (position - TSB_MAX_EXTRAS);
        if (cursor_require(payload, reading->run.gains_columns && gained & GAINABLE_COLUMNS))
            reading->gained |= gained;
        return;
    }
    bool follows = reading->run.extras_change && position <= count &&
                   (position == count || column.type >= extra_type(&reading->extras, position));
    if (!cursor_require(payload, follows || reader->damaged) || !follows)
        return;
    if (position == count && !add_extra_name(reading, column.name)) {
        cursor_fail(payload, TSB_ERR_MEMORY);
        return;
    }
    reading->extras_changed = true;
    reading->lists.extra_types[position] = column.type;
    tsb_set_extra_type(&reading->extras, position, column.type);
}

void tsb_describe_run(tsb_reader *reader, const struct record *record, struct cursor *payload)
{
    if (record->offset < reader->run.described_to)
        return;
    if (record->frame.type == RECORD_ACTIONS)
        add_actions(reader, payload);
    else
        change_extra(reader, payload);
    if (payload->status == TSB_OK)
        reader->run.described_to = record->offset + 1;
}

/* Only a run that numbers its own visits, or has none, may skip numbers. */
static bool may_continue_at(const tsb_reader *reader, uint64_t visit)
{
    const tsb_run *run = &reader->run.run;
    bool may_skip = run->columns & TSB_VISIT || run->totals_only || reader->damaged;
    return may_skip ? visit >= reader->decoder.next_visit : visit == reader->decoder.next_visit;
}

static int begin_iteration(tsb_reader *reader, struct cursor *payload, tsb_iteration iteration)
{
    struct run_reading *reading = &reader->run;
    if (!cursor_require(
            payload, may_continue_at(reader, iteration.first_visit) &&
                         (!reading->has_iteration || iteration.index > reading->iteration.index)))
        return NO_ITEM;
    reading->iteration = iteration;
    reading->has_iteration = true;
    reading->result.iterations++;
    reader->decoder.next_visit = iteration.first_visit;
    return TSB_ITEM_ITERATION;
}

static int read_iteration(tsb_reader *reader, struct cursor *payload)
{
    tsb_iteration iteration;
    tsb_get_iteration(payload, &iteration);
    return begin_iteration(reader, payload, iteration);
}

/* A reader that has read ahead knows of extras that came after the block. */
static bool belongs_to(const struct run_reading *reading, const struct block_header *header)
{
    return !reading->run.totals_only &&
           block_has_columns(header, reading->run.columns, reading->gained) &&
           (same_extras(&header->extras, &reading->extras) ||
            (reading->extras_changed && extras_fit(&header->extras, &reading->extras)));
}

tsb_stored_block tsb_describe_block(const tsb_reader *reader, const struct outlined_block *block)
{
    const struct block_header *header = &block->entry.header;
    return (tsb_stored_block){
        .first_visit = header->first_visit,
        .last_visit = block->last_visit,
        .size = block->entry.size,
        .incomplete = header->late || !block_has_columns(header, reader->run.run.columns, 0) ||
                      !same_extras(&header->extras, &reader->run.extras),
        .stores_parents = header->columns & TSB_PARENT,
        .least_depth = block->entry.bounds.least_depth,
        .most_depth = block->entry.bounds.most_depth,
        .least_parent = block->entry.bounds.least_parent,
        .iteration = header->iteration,
        .visits = header->visits,
        .stores_visits = header->columns & TSB_VISIT,
    };
}

static int announce_block(tsb_reader *reader, const struct block_header *header)
{
    struct run_reading *reading = &reader->run;
    const struct outlined_block as_read = {
        {.size = reader->record.frame.size, .header = *header, .bounds = UNKNOWN_BOUNDS},
        .last_visit = last_visit_of(header)};
    reading->header = *header;
    reading->block = tsb_describe_block(reader, reader->unread ? reader->unread : &as_read);
    reading->block.bytes = reader->record.payload.at;
    reader->holding = true;
    return TSB_ITEM_BLOCK;
}

tsb_status tsb_load_block(tsb_reader *reader)
{
    struct cursor payload;
    if (!reader->run.announced)
        tsb_reader_fail(reader, reader->record.offset, TSB_ERR_USAGE,
                        "the latest item is no block");
    if (reader->status != TSB_OK || !reader->unread ||
        !tsb_fetch_block(reader, reader->unread, &payload))
        return reader->status;
    /* It becomes the reader's own record, so that seeking does not overwrite it. */
    tsb_scanner_take_memory(&reader->scanner, &reader->side_scanner);
    reader->record.payload = payload;
    reader->run.block.bytes = payload.at;
    reader->unread = NULL;
    return TSB_OK;
}

/* The payload stands after the header, unless the block is still to be read. */
static bool open_block(tsb_reader *reader, struct cursor *payload, struct block_header *header)
{
    const unsigned selection = reader->selection;
    struct block_request request;
    if (!(selection & TSB_PARENT)) {
        reader->search = (struct parent_search){reader, .offset = reader->scanner.offset};
        forget_parents(&reader->decoder.implied,
                       selection & TSB_SEEK && !reader->salvaging ? tsb_find_parents : NULL,
                       &reader->search);
    }
    if (!tsb_make_request(reader, header, selection, &reader->late_values, &request))
        return false;
    if (reader->unread && selection & TSB_ALL_COLUMNS &&
        !(tsb_fetch_block(reader, reader->unread, payload) &&
          tsb_get_block_header(payload, header)))
        return false;
    if (tsb_open_block(payload, &reader->decoder, header, &request))
        return true;
    tsb_block_decoder_reset(&reader->decoder);
    return false;
}

/* Whether the block cannot be the run's next, whatever was lost between them. */
static bool is_stray(const tsb_reader *reader, const struct block_header *header)
{
    const struct run_reading *reading = &reader->run;
    return !belongs_to(reading, header) || header->first_visit < reader->decoder.next_visit ||
           (reading->has_iteration && header->iteration < reading->iteration.index);
}

static int read_events(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    struct block_header header;
    if (reader->unread)
        header = reader->unread->entry.header;
    else if (!tsb_get_block_header(payload, &header))
        return NO_ITEM;
    if (!reading->open) {
        int item = open_stand_in(reader, &header);
        reader->holding = item != NO_ITEM || cursor_fail(payload, TSB_ERR_MEMORY);
        return item;
    }
    if (is_stray(reader, &header)) {
        bool excused = tsb_excuse_place(reader, payload);
        reader->holding = true;
        return excused ? tsb_give_up_run(reader) : NO_ITEM;
    }
    if (!may_continue_at(reader, header.first_visit) && !tsb_excuse_place(reader, payload))
        return NO_ITEM;
    if (!reading->has_iteration || header.iteration != reading->iteration.index) {
        reader->holding = true;
        return begin_iteration(reader, payload,
                               (tsb_iteration){NAN, header.iteration, header.first_visit});
    }
    reading->announced = !reading->announced && reader->selection & TSB_BLOCKS;
    if (reading->announced)
        return announce_block(reader, &header);
    if (open_block(reader, payload, &header))
        reading->result.visits += header.visits;
    return NO_ITEM;
}

static int read_solution(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    tsb_get_solution(payload, &reading->solution);
    if (reader->selection & TSB_PATHS) {
        struct cursor path = tsb_open_contents(reader, payload, RECORD_SOLUTION, &reading->path);
        tsb_get_path(&path, &reading->solution, &reading->waypoints);
        tsb_close_contents(payload, &path);
    }
    return TSB_ITEM_SOLUTION;
}

static int read_result(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    tsb_result result;
    tsb_get_result(payload, &result);
    if (!cursor_require(payload, result.visits == reading->result.visits ||
                                     reading->run.totals_only || reader->damaged))
        return NO_ITEM;
    reader->visits += reading->result.visits;
    reading->result = result;
    reading->open = false;
    return TSB_ITEM_RESULT;
}

int tsb_read_part_of_run(tsb_reader *reader, struct cursor *payload)
{
    uint8_t type = reader->record.frame.type;
    /* Of a run that lost its beginning, only events are worth a stand-in. */
    if (!reader->run.open && (!tsb_excuse_place(reader, payload) || type != RECORD_EVENTS))
        return NO_ITEM;
    switch (type) {
    case RECORD_EVENTS:
        return read_events(reader, payload);
    case RECORD_ITERATION:
        return read_iteration(reader, payload);
    case RECORD_ACTIONS:
    case RECORD_EXTRA:
        tsb_describe_run(reader, &reader->record, payload);
        return NO_ITEM;
    case RECORD_LATE_VALUES: /* They were taken with their block, if they were wanted. */
        return NO_ITEM;
    case RECORD_SOLUTION:
        return read_solution(reader, payload);
    default:
        return read_result(reader, payload);
    }
}

void tsb_run_reading_free(struct run_reading *reading)
{
    free_added_names(reading);
    free(reading->added_names.bytes);
    free(reading->contents.bytes);
    free(reading->path.bytes);
    free(reading->waypoints.bytes);
    free(reading->lists.problem_fields.bytes);
    free(reading->lists.settings.bytes);
    free(reading->lists.actions.bytes);
    free(reading->lists.extras.bytes);
}
