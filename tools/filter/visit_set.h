/* A set of visit numbers, added in rising order and kept as ranges. In depth-first order a whole
 * subtree is one range. Start from {0}. */
#ifndef FILTER_VISIT_SET_H
#define FILTER_VISIT_SET_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct visit_set {
    struct visit_range {
        uint64_t first, last;
    } * ranges;
    size_t count, capacity;
};

MUST_CHECK bool visit_set_add(struct visit_set *set, uint64_t visit);
bool visit_set_has(const struct visit_set *set, uint64_t visit);
void visit_set_free(struct visit_set *set);

#endif
