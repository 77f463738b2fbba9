/* Recognising a listing's header, and which column holds what. */
#ifndef DOMAINS_GRAPH_HEADING_H
#define DOMAINS_GRAPH_HEADING_H

#include "domains/graph/listing.h"
#include "table/delimited.h"

struct layout {
    size_t positions[LISTING_MAX_COLUMNS]; /* SIZE_MAX for a number that is absent */
    size_t type_position;                  /* likewise */
    size_t width;
};

bool looks_numeric(const char *text);

/* If so, `layout` is the one that it sets. */
bool is_header(const struct listing *listing, const struct row *row, struct layout *layout);

/* The same for a comment, such as "# cost from to". Prose must not pass for one, so every cell
 * has to name a column. */
bool is_commented_header(const struct listing *listing, const struct row *row,
                         struct layout *layout);

#endif
