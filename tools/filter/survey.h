/* What must be known at the start of a run but shows only at its end, found by reading ahead. */
#ifndef FILTER_SURVEY_H
#define FILTER_SURVEY_H

#include "filter/ancestry.h"
#include "filter/criteria.h"
#include "filter/spool.h"

struct run_facts {
    bool damaged;
    bool searched; /* every link was at hand, so the path is all that can be found */
    uint64_t last_iteration;
    uint64_t solution_visit;        /* or TSB_NO_VISIT */
    size_t path_start, path_length; /* in the survey's paths */
};

/* Start from {0}. */
struct survey {
    struct run_facts *runs; /* for every run of the input */
    size_t count, capacity;
    struct paths paths;
};

bool needs_survey(const struct criteria *criteria);

/* How to read the input for the final pass. */
struct input_request filter_request(const struct criteria *criteria);

MUST_CHECK bool survey_input(struct survey *survey, struct spool *spool,
                             const struct criteria *criteria);

void survey_free(struct survey *survey);

#endif
