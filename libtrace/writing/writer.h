/* The inside of a writer. writer.c has the stream and its tables, writer_run.c the records of a
 * run, writer_events.c its events, writer_open_visits.c those that get values later,
 * writer_blocks.c those that come in whole blocks, and writer_branch.c runs from other threads. */
#ifndef TSB_WRITING_WRITER_H
#define TSB_WRITING_WRITER_H

#include "codec/block_decoder.h"
#include "writing/record_queue.h"

enum writer_place { BETWEEN_ITEMS, IN_RUN, IN_BRANCH_RUN, IN_TABLE, AFTER_END };

/* Events that were written one at a time, waiting until they fill a chunk. */
struct stage {
    size_t count;
    uint64_t visits; /* how far they move the run's next visit */
    /* Each quick way has room only in the runs that it suits, so that it needs just one test. */
    size_t room;       /* for events with no more than the columns of steps */
    size_t wider_room; /* for any others, unless they have extras of text */
    uint32_t depth[CHUNK_EVENTS], action[CHUNK_EVENTS];
    uint8_t outcome[CHUNK_EVENTS];
    double g[CHUNK_EVENTS], h[CHUNK_EVENTS], time[CHUNK_EVENTS];
    uint64_t visit[CHUNK_EVENTS], parent[CHUNK_EVENTS];
    struct event_store store; /* of the state and the extras */
};

struct run_progress {
    unsigned columns;
    struct extra_types extras;
    bool is_typed, extras_change, totals_only, opens_visits;
    bool has_copies; /* of blocks, whose visits are not among the implied parents */
    uint64_t next_visit, next_iteration;
    uint64_t posted_events; /* in the blocks that were built here */
    size_t posted_actions, unposted_actions, action_bytes;
    tsb_result totals;
};

/* Events before any tsb_begin_iteration open iteration 0. */
static inline uint64_t current_iteration(struct run_progress *run)
{
    if (!run->next_iteration)
        run->next_iteration = run->totals.iterations = 1;
    return run->next_iteration - 1;
}

static inline void add_to_totals(struct run_progress *run, size_t visits, size_t expanded,
                                 uint32_t depth)
{
    run->totals.visits += visits;
    run->totals.expanded += expanded;
    run->totals.max_depth = depth > run->totals.max_depth ? depth : run->totals.max_depth;
}

struct tsb_writer {
    tsb_status status;
    char error[160];
    tsb_kind kind;
    enum writer_place place;
    struct record_queue queue;
    struct bytes record, packed_record, commands;
    tsb_asset asset;

    struct run_progress run;
    struct bytes action_names;
    struct implied_parents implied;
    struct block_builder *builder;
    struct block_decoder copied;
    struct stage stage;
    struct bytes open_visits, late_values;
    uint64_t late_block; /* the first visit of the block that the late values are for */

    size_t column_count;
    tsb_type column_types[TSB_MAX_TABLE_COLUMNS];
    struct bytes rows;
};

/* Refuses a call, having written out what was accepted. The first failure stays. Returns false. */
bool tsb_writer_fail(tsb_writer *writer, tsb_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool tsb_writer_out_of_memory(tsb_writer *writer);

/* Takes in any failure of the queue, and returns the status. */
tsb_status tsb_writer_status(tsb_writer *writer);

/* Whether all is well and a run is open; `call` names the caller in the error. */
bool tsb_within_run(tsb_writer *writer, const char *call);
/* Whether all is well and no run is open. It ends any table. */
bool tsb_between_items(tsb_writer *writer, const char *call);
bool tsb_holds_kind(tsb_writer *writer, tsb_kind kind, const char *call);
/* Whether it is no branch, and its stream has not ended. */
bool tsb_has_stream(tsb_writer *writer, const char *call);

/* Empty bytes for a record's contents; then post it as it is, or packed. */
struct bytes *tsb_new_record(tsb_writer *writer);
bool tsb_post(tsb_writer *writer, uint8_t type, const struct bytes *payload);
bool tsb_post_packed(tsb_writer *writer, uint8_t type, const struct bytes *contents);
bool tsb_post_encoded_block(tsb_writer *writer, const struct bytes *payload,
                            struct block_bounds bounds);
/* Appends packed bytes to a payload. */
bool tsb_pack_into(tsb_writer *writer, uint8_t type, struct bytes *payload, const void *bytes,
                   size_t size);

bool tsb_list_fits(tsb_writer *writer, size_t count);
bool tsb_post_asset(tsb_writer *writer, tsb_asset asset);
bool tsb_post_action_names(tsb_writer *writer);
/* Adds one of GAINABLE_COLUMNS to a run that has gains_columns. */
bool tsb_gain_column(tsb_writer *writer, enum column column);

/* ---- Events ---- */

/* Whether a run is open that is not of totals only. */
bool tsb_takes_events(tsb_writer *writer, const char *call);
/* Makes the stage, which must be empty, ready for the run's columns. */
bool tsb_open_stage(tsb_writer *writer);
/* Moves the staged events into the block that is being built. */
bool tsb_take_stage(tsb_writer *writer);
bool tsb_post_built_block(tsb_writer *writer);
/* Both of those, so that another record can follow the events so far. */
bool tsb_post_events(tsb_writer *writer);
/* Fills in a chunk's counts and depths. False if a depth or an outcome is out of range. */
bool tsb_tally(struct chunk *chunk);

/* A caller's event, with any extras as `values` of the run's types. */
struct complete_event {
    tsb_event event;
    tsb_value values[TSB_MAX_EXTRAS];
};

/* These two look only at `columns`, and fail the writer if one cannot be stored. */
bool tsb_complete_event(tsb_writer *writer, const tsb_event *given, unsigned columns,
                        struct complete_event *complete);
bool tsb_accept_values(tsb_writer *writer, const tsb_event *event, unsigned columns);

/* Before a block is posted: sets its late columns from the visits that are still open in it, and
 * notes where in it each of those lies. */
void tsb_mark_late_columns(tsb_writer *writer, struct block_header *header);
/* For a caller that opens no visit for many events: lets those be stored as steps, if they can. */
bool tsb_resume_steps(tsb_writer *writer);
/* Posts the late values that have been gathered, if any. */
bool tsb_post_late_values(tsb_writer *writer);

#endif
