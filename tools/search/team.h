/* Solves the problems of a stream on several threads, and writes the runs in their order. */
#ifndef SEARCH_TEAM_H
#define SEARCH_TEAM_H

#include "search/feed.h"

/* Solves `first`, which it takes over, and all that the feed has left. If no thread can start,
 * it succeeds but leaves everything to the caller; otherwise it sets *first to NULL. */
MUST_CHECK bool solve_as_team(struct tool *tool, struct feed *feed, struct batch **first);

#endif
