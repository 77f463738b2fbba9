/* What a log's column means, going by its name. */
#ifndef SCAN_ROLES_H
#define SCAN_ROLES_H

#include <stdbool.h>

enum role {
    ROLE_RUN,
    ROLE_ITERATION,
    ROLE_VISIT,
    ROLE_ID,
    ROLE_PARENT,
    ROLE_DEPTH,
    ROLE_OUTCOME,
    ROLE_G,
    ROLE_H,
    ROLE_F,
    ROLE_ACTION,
    ROLE_STATE,
    ROLE_TIME,
    /* Only in Posthoc events. */
    ROLE_TYPE,
    ROLE_PID,
    ROLE_BOARD,
    ROLE_THRESHOLD,
    ROLE_COUNT,
    ROLE_EXTRA = ROLE_COUNT,
    ROLE_IGNORED
};

/* In any letter case. A name with no meaning of its own is ROLE_EXTRA. */
enum role role_of(const char *name, bool posthoc);

const char *role_name(enum role role);

#endif
