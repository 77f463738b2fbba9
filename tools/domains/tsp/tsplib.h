/* TSPLIB files of type TSP and ATSP. A problem's asset is such a file too. */
#ifndef DOMAINS_TSP_TSPLIB_H
#define DOMAINS_TSP_TSPLIB_H

#include "base/buffer.h"
#include "base/source.h"
#include "domains/tsp/cities.h"

/* Takes over `source`, which is NULL if opening it failed. Free the cities even on failure. */
MUST_CHECK bool read_tsplib(struct source *source, struct cities *cities);

/* In one plain form, without the name. */
void write_tsplib(const struct cities *cities, struct buffer *text);

#endif
