/* Turns the library's batches and rows into chunks: some rows of a plan's columns, laid out as
 * Arrow wants them. Add events or rows, call builder_seal after the last, and take the chunks with
 * builder_take. A builder belongs to one thread at a time, and its first failure sticks. */
#ifndef PYTHON_CHUNK_BUILDER_H
#define PYTHON_CHUNK_BUILDER_H

#include "read_plan.h"

enum { MOST_CHUNK_ROWS = 1 << 17 };

struct chunk_column {
    struct slab *slab; /* a reference that keeps the buffers, or NULL if they are static */
    size_t nulls;
    const uint8_t *validity; /* a bit a row, set unless it is missing; NULL if none is */
    const void *values;      /* for text, where each starts in `text`, and where the last ends */
    const char *text;
    struct word_list words; /* with a reference; complete_chunk gives it */
};

struct table_chunk {
    struct table_chunk *next;
    size_t rows, column_count;
    struct chunk_column columns[];
};

struct chunk_builder {
    const struct read_plan *plan;
    struct growing_column *columns;
    size_t rows, capacity; /* of the chunk that is not yet sealed */
    bool is_in_place;      /* its values go straight into a slab, and so need no copying */
    size_t expected;       /* the caller may set how many rows are about to come */
    struct slab *slab;
    struct table_chunk *first, *last; /* sealed, and not yet taken */
    tsb_status status;
    char error[256]; /* if the status is TSB_ERR_LIMIT */
};

/* The bytes that a value takes in a chunk_column's `values`. */
size_t value_width(enum value_format format);

/* Starts a builder, which must be freed even if this fails. The plan must outlast it. */
bool builder_init(struct chunk_builder *builder, const struct read_plan *plan);

/* Adds a batch, of a part that is a run. It fails with TSB_ERR_CORRUPT if the plan does not fit. */
bool builder_add_events(struct chunk_builder *builder, const struct plan_part *part,
                        uint64_t iteration, const tsb_batch *batch);

/* Adds a row, of a part that is a table. */
bool builder_add_row(struct chunk_builder *builder, const struct plan_part *part,
                     const tsb_table *table, const tsb_value *row);

/* Makes a chunk of the rows that are not yet in one. */
bool builder_seal(struct chunk_builder *builder);

/* The oldest chunk, for the caller to free, or NULL if there is none. */
struct table_chunk *builder_take(struct chunk_builder *builder);

/* Frees the builder's memory, and the chunks that were not taken. */
void builder_free(struct chunk_builder *builder);

/* Accepts NULL. */
void chunk_free(struct table_chunk *chunk);

#endif
