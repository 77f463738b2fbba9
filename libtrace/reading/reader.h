/* The inside of a reader. reader.c has the stream and the order of its records, reader_run.c
 * the records of a run, and reader_contents.c the others. outline.c reads ahead in a run, and
 * seek.c goes back and forth in it. */
#ifndef TSB_READING_READER_H
#define TSB_READING_READER_H

#include "container/records.h"
#include "container/stream_end.h"
#include "reading/seek.h"

/* In place of a tsb_item_type, for a record that gives the caller nothing. */
enum { NO_ITEM = -1 };

struct run_reading {
    bool open, has_iteration, extras_changed;
    /* The standard columns that records have added. The run shows them only if it has been outlined
     * from its start, so that a caller's columns never change under it. */
    unsigned gained;
    struct record_place start; /* of the record after the run's own */
    uint64_t described_to; /* the offset before which its actions and extras have been taken in */
    tsb_run run;
    struct extra_types extras;
    tsb_iteration iteration;
    tsb_stored_block block;
    struct block_header header; /* of that block */
    bool announced;             /* the record being held is that block, and has been an item */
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
    uint64_t selected_extras;
    bool salvaging, damaged, found_record;
    struct byte_source source;
    struct record_scanner scanner;
    struct record record;
    const struct outlined_block *unread; /* if the record is a block that was not read */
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
    struct parent_search search;
    struct bytes late_values;
    const tsb_batch *batch;

    /* For reading out of order. */
    struct record_scanner side_scanner;
    struct stream_list streams;
    struct index_reading index;
    struct outline outline;
    struct seeking seeking;

    bool in_table;
    tsb_table table;
    struct bytes table_contents, row;
    struct table_lists table_lists;
    struct cursor rows;
};

/* These three keep the first failure, and return false. */
bool tsb_reader_fail(tsb_reader *reader, uint64_t offset, tsb_status status, const char *format,
                     ...) __attribute__((format(printf, 4, 5)));
/* For a record whose checksums hold, but whose contents cannot be accepted. */
bool tsb_reject_record(tsb_reader *reader, const struct record *record, tsb_status status);
bool tsb_reader_out_of_memory(tsb_reader *reader);
/* Whether it is an abort record, and the reader has failed with its message. */
bool tsb_refuse_abort(tsb_reader *reader, const struct record *record);

/* Whether salvage can go on after such a failure. */
static inline bool is_damage(tsb_status status)
{
    return status != TSB_ERR_IO && status != TSB_ERR_MEMORY && status != TSB_ERR_EMPTY &&
           status != TSB_ERR_TOO_NEW && status != TSB_ERR_USAGE;
}

bool tsb_is_known_record(uint8_t type);

/* The stream that the reader is in, if the file's end records lead back to it; otherwise NULL. */
const struct stream_extent *tsb_current_stream(tsb_reader *reader);

/* Whether a record that was found after damage can be shown to be of the reader's stream. */
bool tsb_is_of_stream(tsb_reader *reader, const struct record *record);

/* Takes in a record of the run's actions or extras, unless it has been already. */
void tsb_describe_run(tsb_reader *reader, const struct record *record, struct cursor *payload);

/* A cursor over the record's packed payload, unpacked into `memory`. Give it to
 * tsb_close_contents, which passes on any failure to the payload. */
struct cursor tsb_open_contents(tsb_reader *reader, struct cursor *payload, uint8_t type,
                                struct bytes *memory);
bool tsb_close_contents(struct cursor *payload, const struct cursor *contents);

/* For a record out of its place: true if damage before it explains that. Otherwise it fails, and a
 * salvaging reader comes back to it. */
bool tsb_excuse_place(tsb_reader *reader, struct cursor *payload);

/* Gives the problem its asset's bytes. It fails if the current asset is another. */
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

/* As the caller sees it, but without its bytes. */
tsb_stored_block tsb_describe_block(const tsb_reader *reader, const struct outlined_block *block);

void tsb_run_reading_free(struct run_reading *reading);

/* The selection, less any standard column that the run does not show. */
static inline unsigned shown_selection(const tsb_reader *reader, unsigned selection)
{
    return selection & (reader->run.run.columns | ~(unsigned)GAINABLE_COLUMNS);
}

#endif
