/* The events that are no visits, such as nodes being queued: the Waiting of protocol.md. */
#ifndef EXPLORE_SUCCESSOR_TABLE_H
#define EXPLORE_SUCCESSOR_TABLE_H

#include "explore/run_states.h"
#include "explore/value_table.h"

enum {
    SUCCESSOR_SELECTION = TSB_ALL_EVENTS | TSB_VISIT | TSB_PARENT | TSB_DEPTH | TSB_OUTCOME |
                          TSB_G | TSB_H | TSB_ACTION
};

/* Adds a row to a table that starts from {0}. The batch must have been given its states. */
MUST_CHECK bool add_successor(struct value_table *table, struct run_states *states,
                              const tsb_batch *batch, size_t event);

/* As members of the object in hand. */
void write_successors(struct json *json, const struct value_table *table);

#endif
