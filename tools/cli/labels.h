/* Makes run labels unique: a second "astar" becomes "astar-2". Start from {0}. */
#ifndef CLI_LABELS_H
#define CLI_LABELS_H

#include "base/dictionary.h"

struct labels {
    struct dictionary taken;
    size_t *repeats, capacity; /* for each label taken, the suffixes already tried on it */
    struct buffer candidate;
};

/* Lasts until the next call. NULL on failure. */
MUST_CHECK const char *unique_label(struct labels *labels, const char *wanted);

void labels_free(struct labels *labels);

#endif
