/* Tables whose rows each hold one or two names of nodes and perhaps a number: edges, estimates,
 * positions and pairs. They need no header, so the hard part is telling a title from a mistyped
 * row. */
#ifndef DOMAINS_GRAPH_LISTING_H
#define DOMAINS_GRAPH_LISTING_H

#include "domains/graph/network.h"
#include "table/table_reader.h"

struct listed_row {
    const char *names[2];
    double number;
    double second; /* the second name's value, if that is a number */
};

struct listing {
    size_t name_count;
    struct column_role roles[4]; /* the names, then the number, then the type */
    bool number_optional;        /* in all rows or none; it is then 1 */
    bool number_unused;          /* so no column need be guessed to hold it */
    bool second_is_number;       /* in place of the second name, as for x and y */
    bool (*take)(void *context, const struct listed_row *row);
    /* Optional: is shown each row's cell under a heading such as "Type". */
    bool (*check_type)(void *context, const char *type);
    /* Optional: is shown the text of each title and comment above the rows. */
    void (*take_remark)(void *context, const struct source *source, const char *text);
    /* Optional: is asked at the end about a file with no header, whose rows begin at `line`. */
    bool (*check_bare)(void *context, const struct source *source, uint64_t line);
};

/* Gives each row to `take`. Rows above the first that fits are passed over as titles, but only if
 * they name none of `nodes` as those stand at the end. Failures name the file and line. */
MUST_CHECK bool read_listing(struct source *source, const struct listing *listing,
                             const struct nodes *nodes, void *context);

#endif
