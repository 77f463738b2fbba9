/* The inside of a reader. reader.c has the stream and the order of its records, reader_run.c
 * the records of a run, and reader_contents.c the others. */
#ifndef TSB_READING_READER_H
#define TSB_READING_READER_H

#include "codec/block_decoder.h"
#include "container/record_scanner.h"
#include "container/records.h"

/* What a record gave, when it did not fail. */
enum { NO_ITEM = -1 };

struct run_reading {
    bool open, has_iteration;
    tsb_run run;
    tsb_iteration iteration;
    tsb_stored_block block;
    bool announced; /* the record being held is that block, and has been an item */
    tsb_solution solution;
    tsb_result result; /* counts what was read until the real one comes */
    size_t action_bytes;
    struct bytes contents, path, waypoints, added_names;
    struct run_lists lists;
};

struct tsb_reader {
    tsb_status status;
    char error[1200];
    unsigned selection;
    bool salvaging, damaged, found_record;
    struct record_scanner scanner;
    struct record record;
    bool holding; /* the record is to be read again, after the item given in its place */

    bool in_stream;
    tsb_kind kind;
    uint64_t visits;
    uint32_t owner;
    struct bytes commands, contents, asset_bytes, problem_fields;
    tsb_asset asset;
    tsb_problem problem;

    struct run_reading run;
    struct block_decoder decoder;
    tsb_batch batch;

    bool in_table;
    tsb_table table;
    struct bytes table_contents, row;
    struct table_lists table_lists;
    struct cursor rows;
};

/* A cursor over the record's packed payload, unpacked into `memory`. Give it to
 * tsb_close_contents, which passes on any failure to the payload. */
struct cursor tsb_open_contents(tsb_reader *reader, struct cursor *payload, struct bytes *memory);
bool tsb_close_contents(struct cursor *payload, const struct cursor *contents);

/* For a record out of its place: true if damage before it explains that. Otherwise it fails, and a
 * salvaging reader comes back to it. */
bool tsb_excuse_place(tsb_reader *reader, struct cursor *payload);

/* Gives the problem its asset's bytes. */
bool tsb_attach_asset(tsb_reader *reader, struct cursor *payload, tsb_problem *problem);

/* Each returns a tsb_item_type or NO_ITEM, and leaves any failure in the payload. */
int tsb_read_commands(tsb_reader *reader, struct cursor *payload);
int tsb_read_asset(tsb_reader *reader, struct cursor *payload);
int tsb_read_problem(tsb_reader *reader, struct cursor *payload);
int tsb_read_table(tsb_reader *reader, struct cursor *payload);
int tsb_read_rows(tsb_reader *reader, struct cursor *payload);
int tsb_read_run(tsb_reader *reader, struct cursor *payload);
int tsb_read_part_of_run(tsb_reader *reader, struct cursor *payload);
int tsb_give_up_run(tsb_reader *reader);

void tsb_run_reading_free(struct run_reading *reading);

#endif
