/* What tsb_describe has said, as the header of a run. */
#ifndef TSB_RECORDING_RUN_DESCRIPTION_H
#define TSB_RECORDING_RUN_DESCRIPTION_H

#include "container/bytes.h"

/* Start from {0}. */
struct run_description {
    struct bytes texts;    /* each name and then its value, with their NULs */
    struct bytes settings; /* of tsb_field */
    tsb_run run;           /* without its columns; it points into those two */
};

/* A later value replaces an earlier one, and "" removes it. On TSB_ERR_USAGE, `rule` says what the
 * value must be. */
tsb_status tsb_add_description(struct run_description *description, const char *name,
                               const char *value, const char **rule);

void tsb_description_free(struct run_description *description);

#endif
