/* Takes a log's records, whatever their syntax, as rows or as Posthoc events. */
#ifndef IMPORT_LOG_RECORDS_H
#define IMPORT_LOG_RECORDS_H

#include "import/log_rows.h"
#include "import/posthoc.h"

struct records {
    struct builder *builder;
    struct fields fields; /* the reader fills these in before each records_add */
    uint64_t count;
    bool as_rows;
    struct rows rows;
    struct posthoc posthoc;
};

/* NULL on failure. */
MUST_CHECK struct records *records_new(const struct import_settings *settings,
                                       struct builder *builder);

/* What follows is another log, with the same fields. */
void records_restart(struct records *records);

MUST_CHECK bool records_add(struct records *records);
MUST_CHECK bool records_finish(struct records *records, const struct source *source);

/* Accepts NULL. */
void records_free(struct records *records);

#endif
