/* Delimited text whose rows each hold one or two names and perhaps a number. */
#ifndef DOMAINS_GRAPH_LISTING_H
#define DOMAINS_GRAPH_LISTING_H

#include "base/source.h"
#include "domains/graph/network.h"

enum { LISTING_MAX_COLUMNS = 3 };

struct listing_column {
    const char *title;    /* for messages */
    const char *synonyms; /* what a header may call it, best first, each between spaces */
};

struct listing {
    size_t name_count;
    struct listing_column columns[LISTING_MAX_COLUMNS]; /* the names, then the number */
    bool number_optional;                               /* in all rows or none; it is then 1 */
    bool (*take)(void *context, const char *const *names, double number);
    /* Optional: is shown each row's cell under a heading such as "Type". */
    bool (*check_type)(void *context, const char *type);
};

/* Gives each row to `take`. Rows above the first that fits are passed over as a title or a
 * header, but only if they name none of `nodes` as those stand at the end. */
MUST_CHECK bool read_listing(struct source *source, const struct listing *listing,
                             const struct nodes *nodes, void *context);

#endif
