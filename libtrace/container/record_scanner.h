/* Turns the input's bytes into checked records, and finds its way again after damage. */
#ifndef TSB_CONTAINER_RECORD_SCANNER_H
#define TSB_CONTAINER_RECORD_SCANNER_H

#include "container/bytes.h"
#include "container/frame.h"

enum { RECENT_RECORDS = 256 };

/* Start from {0}, with `read` and `source`. Free window.bytes. */
struct record_scanner {
    tsb_read_function *read;
    void *source;
    struct bytes window; /* bytes read; those before `used` are done with */
    size_t used;
    uint64_t offset; /* of the first byte not used */
    bool at_end, in_stream;
    bool lost;                       /* the latest failure left the next record's place unknown */
    bool went_back;                  /* since the last record, to an earlier sequence */
    uint32_t first_missed, missed;   /* the records that an early one jumped over */
    uint64_t checked_in_vain;        /* bytes of payloads that failed */
    uint32_t recent[RECENT_RECORDS]; /* checksums by sequence, to know a repeat */
    struct stream_totals totals;
    char cause[160];
};

struct record {
    bool exists;        /* false at the end of the input */
    bool starts_afresh; /* after damage, it is not of the same stream as the record before */
    uint64_t offset;
    struct frame frame;
    struct cursor payload;              /* lasts until the next scan */
    struct stream_totals totals_before; /* of the stream's earlier frames */
};

/* On failure, `cause` says why, and record->offset where. */
tsb_status tsb_scan(struct record_scanner *scanner, struct record *record);

/* After a failure, moves on to where scanning can resume. */
tsb_status tsb_skip_damage(struct record_scanner *scanner);

#endif
