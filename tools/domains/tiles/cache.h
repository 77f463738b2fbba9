/* Data that is slow to make, kept between runs in the user's cache folder. */
#ifndef DOMAINS_TILES_CACHE_H
#define DOMAINS_TILES_CACHE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct cached {
    uint8_t *bytes; /* read-only */
    size_t size;
    bool mapped;
};

/* Fills zeroed bytes. The same name must always mean the same bytes. */
typedef bool cache_filler(const void *context, uint8_t *bytes);

/* Maps the file `name` if it is sound, and otherwise fills `size` bytes and saves them. Of
 * processes that want one file at once, one fills it and the others wait. A cache that cannot
 * be written costs only a notice. */
MUST_CHECK bool cache_open(struct cached *cached, const char *name, size_t size, cache_filler *fill,
                           const void *context);

/* Accepts {0}. */
void cache_close(struct cached *cached);

#endif
