/* The events of a Posthoc trace, in which a node is queued, improved and expanded by id. Give
 * each to posthoc_add, in order; start and end events divide them into runs and iterations. */
#ifndef IMPORT_POSTHOC_H
#define IMPORT_POSTHOC_H

#include "import/log_fields.h"
#include "import/run_builder.h"

/* Start from {0}. */
struct posthoc {
    bool in_search, finished;
    struct buffer start, destination; /* their ids */
    uint64_t visits_before_start;
    uint64_t passed_over; /* events whose type means nothing here */
    char first_passed_over[64];
};

/* Takes the event that the fields now hold. */
MUST_CHECK bool posthoc_add(struct posthoc *posthoc, struct log_fields *fields,
                            struct run_builder *builder);

/* Says what was passed over. */
void posthoc_report(const struct posthoc *posthoc);

/* Leaves it as new. */
void posthoc_free(struct posthoc *posthoc);

#endif
