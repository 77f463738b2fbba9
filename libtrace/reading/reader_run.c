#include "reading/reader.h"

#include <math.h>
#include <stdlib.h>

/* `added_names` lists the memory of each record of action names. */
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
    reader->owner = owner;
    reader->decoder.next_visit = 0;
    tsb_block_decoder_reset(&reader->decoder);
    return TSB_ITEM_RUN;
}

int tsb_read_run(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    struct cursor contents = tsb_open_contents(reader, payload, &reading->contents);
    tsb_get_run(&contents, &reading->run, &reading->lists);
    if (!tsb_close_contents(payload, &contents) ||
        !tsb_attach_asset(reader, payload, &reading->run.problem))
        return NO_ITEM;
    return open_run(reader, reader->record.frame.sequence);
}

/* For a block whose run record was lost, or that is out of its place. */
static int open_stand_in(tsb_reader *reader, const struct block_header *header)
{
    struct run_reading *reading = &reader->run;
    enum { NAME_SIZE = sizeof "extra64" };
    char(*texts)[NAME_SIZE] = tsb_bytes_scratch(&reading->contents, header->extras, NAME_SIZE);
    const char **names = tsb_bytes_scratch(&reading->lists.extras, header->extras, sizeof *names);
    if (!texts || !names)
        return NO_ITEM;
    for (uint8_t i = 0; i < header->extras && i < TSB_MAX_EXTRAS; i++) {
        snprintf(texts[i], NAME_SIZE, "extra%d", i + 1);
        names[i] = texts[i];
    }
    reading->lists.actions.size = 0;
    reading->run = (tsb_run){
        .label = "salvaged",
        .algorithm = "",
        .heuristic = "",
        .problem = {.domain = "", .name = ""},
        .columns = header->columns | IMPLIED_COLUMNS,
        .filtered = true,
        .extras = {names, header->extras},
    };
    return open_run(reader, reader->record.frame.owner);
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

static int read_actions(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    struct bytes memory = {0};
    struct cursor contents = tsb_open_contents(reader, payload, &memory);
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
    return NO_ITEM;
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

static bool belongs_to(const tsb_run *run, const struct block_header *header)
{
    return !run->totals_only && block_has_columns(header, run->columns, run->extras.count);
}

static int announce_block(tsb_reader *reader, const struct block_header *header)
{
    const struct cursor *whole = &reader->record.payload;
    /* Events that are no visits may follow the last one, and have the number after it. */
    uint64_t last = header->first_visit + header->visits - (header->visits == header->events);
    reader->run.block = (tsb_stored_block){
        .first_visit = header->first_visit,
        .last_visit = header->columns & TSB_VISIT ? TSB_MAX_COUNT : last,
        .bytes = whole->at,
        .size = cursor_left(whole),
    };
    reader->holding = true;
    return TSB_ITEM_BLOCK;
}

/* Whether the block cannot be the run's next, whatever was lost between them. */
static bool is_stray(const tsb_reader *reader, const struct block_header *header)
{
    const struct run_reading *reading = &reader->run;
    return !belongs_to(&reading->run, header) || header->first_visit < reader->decoder.next_visit ||
           (reading->has_iteration && header->iteration < reading->iteration.index);
}

static int read_events(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    struct block_header header;
    if (!tsb_get_block_header(payload, &header))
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
    if (tsb_open_block(payload, &reader->decoder, &header, reader->selection))
        reading->result.visits += header.visits;
    return NO_ITEM;
}

static int read_solution(tsb_reader *reader, struct cursor *payload)
{
    struct run_reading *reading = &reader->run;
    tsb_get_solution(payload, &reading->solution);
    if (reader->selection & TSB_PATHS) {
        struct cursor path = tsb_open_contents(reader, payload, &reading->path);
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
        return read_actions(reader, payload);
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
