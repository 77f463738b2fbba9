/* The domains that ts-solve knows. A new one is a line in this list. */
#include "search/domain.h"

// clang-format off
#define EACH_DOMAIN(X) \
    X(tiles) \
    X(tree) \
    X(tsp) \
    X(queens) \
    /* X(name) stands for `const struct domain name_domain`. */
// clang-format on

#define DECLARE(name) extern const struct domain name##_domain;
#define ADDRESS(name) &name##_domain,

EACH_DOMAIN(DECLARE)

const struct domain *const domains[] = {EACH_DOMAIN(ADDRESS) NULL};
