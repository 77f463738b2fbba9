/* Whether a map or a graph has any way from the start to a goal. */
#ifndef SEARCH_REACHABILITY_H
#define SEARCH_REACHABILITY_H

#include "search/domain.h"

/* For numbered states. It takes time and memory for the whole space. */
MUST_CHECK bool find_any_goal(const struct rules *rules, const struct space *space, bool *found);

#endif
