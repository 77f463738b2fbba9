/* The states of a run of ts-solve or ts-evaltree that did not record them, made again from its
 * problem and its actions by the domain's own rules.
 *
 *     replay = replay_new(run, commands);         NULL, with no failure, if it cannot be done
 *     replay_restart(replay, by_depth);
 *     for each batch:  states = replay_batch(replay, batch, iteration);
 *
 * An event's state is known if its parent's was. So give it a whole run, or any visits together
 * with their ancestors. */
#ifndef EXPLORE_REPLAY_H
#define EXPLORE_REPLAY_H

#include "base/error.h"

#include <tsb.h>

/* Add TSB_PARENT, unless parents are by depth. */
enum { REPLAY_SELECTION = TSB_VISIT | TSB_DEPTH | TSB_OUTCOME | TSB_ACTION };

struct replay;

/* The run's asset must have been read, and must outlast the replay. */
MUST_CHECK struct replay *replay_new(const tsb_run *run, const char *commands);

/* Forgets all visits. `by_depth` says that each parent to come is the latest visit one level up. */
void replay_restart(struct replay *replay, bool by_depth);

/* A state for each event, as --record states would have it, or "". They last until the next call.
 * NULL on failure. */
MUST_CHECK const char *const *replay_batch(struct replay *replay, const tsb_batch *batch,
                                           uint64_t iteration);

/* Accepts NULL. */
void replay_free(struct replay *replay);

#endif
