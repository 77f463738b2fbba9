/* An agent that stands on one state and commits to each move: what wall following, hill
 * climbing and real-time search share. Its depth is the number of moves made. */
#ifndef SEARCH_WALKER_H
#define SEARCH_WALKER_H

#include "search/successors.h"

struct walker {
    struct run *run;
    void *start, *state;
    void *spare; /* room for a state, until the next move */
    struct node_event here;
    uint64_t visit; /* the number of its visit to where it stands */
};

/* Begins an iteration at the problem's start, or with `random` at a random state. */
MUST_CHECK bool walker_begin(struct run *run, struct walker *walker, struct random *random);

/* Visits where it stands. The outcome is TSB_EXPANDED only if it may move on. */
MUST_CHECK bool walker_visit(struct walker *walker, tsb_outcome *outcome);

/* Makes the move, and adds it to the walk. The new state is not yet visited. */
MUST_CHECK bool walker_move(struct walker *walker, uint32_t move);

/* Reports the walk so far as a solution. */
MUST_CHECK bool walker_report(struct walker *walker);

/* What an engine returns once its walks are over. If none found a solution or met the depth
 * limit, the run ends as stuck for this reason. */
bool walker_finish(struct run *run, const char *why_stuck);

#endif
