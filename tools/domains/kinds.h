/* Every kind of problem, for ts-gen and ts-solve alike. */
#ifndef DOMAINS_KINDS_H
#define DOMAINS_KINDS_H

#include "domains/generator.h"

/* Ends with NULL. */
extern const struct problem_kind *const problem_kinds[];

/* NULL if there is none of that name. */
const struct problem_kind *find_problem_kind(const char *name);

#endif
