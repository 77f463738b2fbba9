/* The fields of a problem, which came from a file and may be anything. */
#ifndef DOMAINS_FIELDS_H
#define DOMAINS_FIELDS_H

#include "base/error.h"

#include <tsb.h>

/* "" when there is none. */
const char *problem_text(const tsb_problem *problem, const char *name);

MUST_CHECK bool problem_count(const tsb_problem *problem, const char *name, uint64_t least,
                              uint64_t most, uint64_t *count);

#endif
