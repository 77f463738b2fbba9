/* Takes a log's records, whatever their syntax, as rows or as Posthoc events. A reader makes one
 * with records_new, sets the fields and calls records_add for each record, then records_finish. */
#ifndef IMPORT_LOG_RECORDS_H
#define IMPORT_LOG_RECORDS_H

#include "import/post_order.h"
#include "import/posthoc.h"

struct log_records {
    struct run_builder *builder;
    struct log_fields fields; /* the reader fills these in before each records_add */
    uint64_t line;            /* and this, for --order post */
    uint64_t count;
    bool as_rows;
    struct log_rows rows;
    struct post_order post;
    struct posthoc posthoc;
};

/* NULL on failure. */
MUST_CHECK struct log_records *records_new(const struct import_settings *settings,
                                           struct run_builder *builder);

/* What follows is another log, with the same fields. Fails if rows that waited are bad. */
MUST_CHECK bool records_restart(struct log_records *records);

/* The first record of a log decides what kind it is. */
MUST_CHECK bool records_add(struct log_records *records);
/* Fails if an option names a field that the log never had. */
MUST_CHECK bool records_finish(struct log_records *records, const struct source *source);

/* Accepts NULL. */
void records_free(struct log_records *records);

#endif
