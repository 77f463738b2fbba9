/* The one header that a domain's file includes. */
#ifndef SEARCH_ENGINES_H
#define SEARCH_ENGINES_H

#include "search/domain.h"

/* Defines `static const struct engines name` for a `static const struct rules`. */
#define DEFINE_ENGINES(name, table) static const struct engines name = {.rules = &(table)}

#endif
