/* The inside of a writer. writer.c has the stream and its tables, writer_run.c the records of
 * a run, writer_events.c its events, writer_blocks.c those that come in whole blocks, and
 * writer_branch.c runs from other threads. */
#ifndef TSB_WRITING_WRITER_H
#define TSB_WRITING_WRITER_H

#include "codec/block_decoder.h"
#include "writing/record_queue.h"

enum place { BETWEEN_ITEMS, IN_RUN, IN_BRANCH_RUN, IN_TABLE, AFTER_END };

/* Single events, gathered into a chunk. */
struct stage {
    size_t count;
    size_t room; /* 0 whenever an event would be refused, so the usual path has one test */
    bool has_rare_columns;
    uint64_t visits;
    uint32_t depth[CHUNK_EVENTS], action[CHUNK_EVENTS];
    uint8_t outcome[CHUNK_EVENTS];
    double g[CHUNK_EVENTS], h[CHUNK_EVENTS], time[CHUNK_EVENTS];
    uint64_t visit[CHUNK_EVENTS], parent[CHUNK_EVENTS];
    struct bytes states, extras;
};

struct run_progress {
    unsigned columns;
    size_t extras;
    bool totals_only;
    bool has_copies; /* of blocks, whose visits the implied lacks */
    uint64_t next_visit, next_iteration;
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
    enum place place;
    struct record_queue queue;
    struct bytes record, packed_record, commands;
    tsb_asset asset;

    struct run_progress run;
    struct bytes action_names;
    struct implied_parents implied;
    struct block_builder *builder;
    struct block_decoder copied;
    struct stage stage;

    size_t column_count, row_count;
    tsb_type column_types[TSB_MAX_TABLE_COLUMNS];
    struct bytes rows;
};

/* Keeps the first failure. Returns false. */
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
/* Appends packed bytes to a payload. */
bool tsb_pack_into(tsb_writer *writer, uint8_t type, struct bytes *payload, const void *bytes,
                   size_t size);

bool tsb_list_fits(tsb_writer *writer, size_t count);
bool tsb_post_asset(tsb_writer *writer, tsb_asset asset);
bool tsb_post_action_names(tsb_writer *writer);

/* Makes the stage ready for the run's events. */
bool tsb_open_stage(tsb_writer *writer);
/* Posts the events so far, so that another record can follow them. */
bool tsb_post_events(tsb_writer *writer);
/* The same, and whether the run takes events. */
bool tsb_before_block(tsb_writer *writer, const char *call);
/* Checks a chunk's depths and outcomes, and counts them into it and into the run's totals. */
bool tsb_tally(tsb_writer *writer, struct chunk *chunk);

#endif
