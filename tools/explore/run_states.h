/* What the page can show of a run's states: their texts, whether recorded or replayed, their
 * boards, and their places on a map or a graph. */
#ifndef EXPLORE_RUN_STATES_H
#define EXPLORE_RUN_STATES_H

#include "explore/catalogue.h"
#include "explore/json_writer.h"
#include "explore/replay.h"
#include "figure/place.h"
#include "figure/state_board.h"

/* Start from {0}. */
struct run_states {
    tsb_run run;              /* as it would be had it recorded its states */
    struct replay *replay;    /* NULL unless they are replayed */
    struct state_board board; /* one of the kind that they are; BOARD_NONE if they are not boards */
    bool has_map;
    struct place place; /* open if it has */
};

/* It seeks in the cursor, which must outlast it. Free it either way. */
MUST_CHECK bool run_states_begin(struct run_states *states, struct run_cursor *cursor);

/* Leaves it as {0}. */
void run_states_free(struct run_states *states);

/* Before each series of batches, which must hold the ancestors of their events. `by_depth` is as
 * for replay_restart. Returns what to select. */
unsigned run_states_restart(struct run_states *states, bool by_depth);

/* Gives the batch its states, if they must be replayed. They last until the next call. */
MUST_CHECK bool run_states_fill(struct run_states *states, tsb_batch *batch, uint64_t iteration);

/* Appends the cells, with a space between two and a slash between rows, or nothing if the state is
 * no board. */
void append_board(const struct run_states *states, const char *state, struct buffer *text);

/* Writes the key by which the page knows a node of the place, or null for NOWHERE. It does not
 * depend on the order in which the nodes were met. */
void write_place(struct json *json, const char *name, const struct place *place, uint32_t node);

/* Appends the key of where an event lies, or nothing if that is not known. */
MUST_CHECK bool append_place(struct run_states *states, const tsb_batch *batch, size_t event,
                             struct buffer *text);

#endif
