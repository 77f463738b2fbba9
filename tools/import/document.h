/* Finds the records in a stream of JSON or YAML. They are the objects at the top, or in a list
 * at the top, or in a top object's list of Posthoc events. A list or an object within a record
 * stands for its contents with spaces between, as in "3 [1 2] x=4". */
#ifndef IMPORT_DOCUMENT_H
#define IMPORT_DOCUMENT_H

#include "import/log_records.h"

enum { MOST_NESTING = 100 };

struct document {
    struct log_records *records;
    unsigned depth;        /* how many lists and objects are open */
    unsigned record_depth; /* the depth directly inside a record, or 0 if none can start */
    bool in_events, events_follow, only_posthoc;
    bool space_due;          /* before the next part of a field's list or object */
    struct log_field *field; /* whose value comes next */
    struct buffer key, texts;
    /* The record's fields in order, which the next record most likely repeats. */
    struct member {
        struct log_field *field;
        size_t start; /* in `texts` */
        bool is_repeat;
    } members[MOST_FIELDS];
    size_t member_count, remembered;
    size_t bytes_unheard; /* given to the parser since it last reported anything */
};

/* With `only_posthoc`, records stand nowhere but in a list of events. NULL on failure. */
MUST_CHECK struct document *document_new(const struct import_settings *settings,
                                         struct run_builder *builder, bool only_posthoc);
/* Accepts NULL. */
void document_free(struct document *document);

/* A parser calls these as it meets each part. They fail on what is no record, or a bad one. */
MUST_CHECK bool document_open(struct document *document, bool is_list);
MUST_CHECK bool document_close(struct document *document);
MUST_CHECK bool document_key(struct document *document, const char *text, size_t length);
/* Null has no length. `is_text` says that the value was in quotes. */
MUST_CHECK bool document_scalar(struct document *document, const char *text, size_t length,
                                bool is_text);
/* A word in a column of the user's own, and 1 or 0 elsewhere. */
MUST_CHECK bool document_truth(struct document *document, bool truth);

/* Call it with what the parser is given, so that one endless token cannot fill memory. */
MUST_CHECK bool document_allow(struct document *document, size_t bytes);

#endif
