/* Inflates gzip members as their bytes arrive. gzread would do, but it waits for a full buffer,
 * which holds back a slow pipe. */
#ifndef BASE_GZIP_H
#define BASE_GZIP_H

#include "base/buffer.h"
#include "base/error.h"

#include <stddef.h>

#define GZIP_MARK "\x1f\x8b"

/* The bytes read, 0 at the end, or -1 on failure. */
typedef ptrdiff_t read_function(void *context, void *buffer, size_t size);

struct gzip;

/* Takes over `start`, the bytes already read, unless it fails and returns NULL. */
MUST_CHECK struct gzip *gzip_open(const char *name, struct buffer *start, read_function *read_more,
                                  void *context);

/* As read_function. */
MUST_CHECK ptrdiff_t gzip_read(struct gzip *gzip, void *buffer, size_t size);

void gzip_close(struct gzip *gzip);

#endif
