/* Logs with an event in each record, such as ts-view prints. This reads a record's fields as a
 * run, an iteration, a place in the tree and an outcome, and gives the event to the builder. */
#ifndef IMPORT_LOG_ROWS_H
#define IMPORT_LOG_ROWS_H

#include "base/number.h"
#include "import/log_fields.h"
#include "import/run_builder.h"

/* What to do about a log whose columns are not recognised. */
#define NAMING_ADVICE                                                                      \
    "name a column depth, or two columns id and parent, or say which they are with --map " \
    "ROLE=COLUMN,..."

/* Start from {0}. */
struct log_rows {
    uint64_t count;
    uint64_t greatest_id; /* since the latest root, while the ids may only number the nodes */
    bool has_had_id, ids_name_states, ids_are_reals;
    bool has_start, has_visit_word;               /* among the words for events so far */
    char id[NUMBER_ROOM], parent_id[NUMBER_ROOM]; /* where they had to be respelled */
    const char *run;                              /* as the log spells it; in `runs` */
    struct dictionary runs;
    uint64_t iteration;
    /* Rows that were put in depth-first order are placed by this depth, not by their fields. */
    bool is_reordered;
    uint32_t depth;
    struct buffer label, first_id;
};

/* Whether the fields give a depth, or say which node a row is about. */
bool rows_have_enough(const struct log_fields *fields);

/* The record's id and its parent's, spelled alike, or "" for one that it lacks. They last until
 * the next call. */
MUST_CHECK bool rows_read_ids(struct log_rows *rows, struct log_fields *fields,
                              struct run_builder *builder, const char **id, const char **parent);

/* Adds the record that the fields now hold. */
MUST_CHECK bool rows_add(struct log_rows *rows, struct log_fields *fields,
                         struct run_builder *builder);

/* Leaves it as new. */
void rows_free(struct log_rows *rows);

#endif
