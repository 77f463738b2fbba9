/* The nodes at each depth of a balanced tree, as a table like that of a real search. */
#ifndef ANALYSIS_MODEL_H
#define ANALYSIS_MODEL_H

#include "cli/tool.h"

enum { MOST_MODELS = 64 };

struct models {
    const char *factors[MOST_MODELS]; /* the branching at each level, with commas between */
    size_t count;
    uint64_t depth;
};

/* Adds one to a struct models. */
option_parser option_model;

MUST_CHECK bool write_models(struct tool *tool, const struct models *models);

#endif
