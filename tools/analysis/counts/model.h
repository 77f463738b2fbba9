/* The nodes at each depth of a balanced tree, as a table like that of a real search. */
#ifndef ANALYSIS_COUNTS_MODEL_H
#define ANALYSIS_COUNTS_MODEL_H

#include "base/error.h"
#include "table/row.h"

enum { MOST_MODELS = 64 };

struct models {
    const char *factors[MOST_MODELS]; /* the branching at each level, with commas between */
    size_t count;
    uint64_t depth;
};

/* Adds a model, keeping the pointer. Fails if the factors are malformed, or there are too many. */
MUST_CHECK bool models_add(struct models *models, const char *text);

/* Writes a table for each, with the columns of ts-depthcount. */
MUST_CHECK bool write_models(struct table_sink sink, const struct models *models);

#endif
