/* Reads a plan's inputs from start to end, and gives their rows as chunks, in order.
 *
 * Blocks are decoded on threads, a few ahead of the caller, so memory does not grow with the
 * input. Nothing here needs the GIL. A loader belongs to one thread at a time. */
#ifndef PYTHON_CHUNK_LOADER_H
#define PYTHON_CHUNK_LOADER_H

#include "chunk_builder.h"

struct chunk_loader;

/* Takes a reference to the plan, and opens nothing yet. NULL when out of memory. */
struct chunk_loader *loader_new(struct read_plan *plan);

/* Gives the next chunk, for the caller to free, or NULL at the end, which comes only after every
 * row of the plan. A failure sticks. */
tsb_status loader_next(struct chunk_loader *loader, struct table_chunk **chunk);

/* The failure in words, starting with the input's name. The loader owns the text. */
const char *loader_error(const struct chunk_loader *loader);

struct read_plan *loader_plan(const struct chunk_loader *loader);

/* Waits for its threads. Accepts NULL. */
void loader_free(struct chunk_loader *loader);

#endif
