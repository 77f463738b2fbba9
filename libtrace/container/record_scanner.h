/* Turns the input's bytes into checked records, and finds its way again after damage. */
#ifndef TSB_CONTAINER_RECORD_SCANNER_H
#define TSB_CONTAINER_RECORD_SCANNER_H

#include "container/byte_source.h"
#include "container/frame.h"

enum { RECENT_RECORDS = 256 };

/* Start from {0}, with `source`. Free window.bytes. */
struct record_scanner {
    struct byte_source *source;
    struct bytes window; /* bytes read; those before `used` are done with */
    size_t used;
    uint64_t offset; /* of the first byte not used */
    uint64_t stream_start;
    /* Where the next record would lie if the damage since the last were only changed bytes. */
    struct record_place successor;
    bool at_end, in_stream;
    bool lost;                       /* the latest failure left the next record's place unknown */
    uint32_t first_missed, missed;   /* the records that an early one jumped over */
    uint64_t checked_in_vain;        /* bytes of payloads that failed */
    uint32_t recent[RECENT_RECORDS]; /* checksums by sequence, to know a repeat */
    struct stream_totals totals;
    char cause[160];
};

struct record {
    bool exists;    /* false at the end of the input */
    bool after_gap; /* nothing in the frames shows it to be of the same stream as the one before */
    uint64_t offset;
    struct frame frame;
    struct cursor payload;              /* lasts until the next scan */
    struct stream_totals totals_before; /* of the stream's earlier frames */
};

/* On failure, `cause` says why, and record->offset where. */
tsb_status tsb_scan(struct record_scanner *scanner, struct record *record);

/* Gives the next record without reading it, and so with no payload. The sequence is filled in. */
void tsb_scan_past(struct record_scanner *scanner, struct frame frame, struct record *record);

/* Makes the record at that place the next. The totals' chain then means nothing. */
void tsb_scanner_move(struct record_scanner *scanner, struct record_place place);

/* Makes the other's latest payload last until this one's next scan. Both drop what they have read
 * ahead, so the source must be able to give it again. */
void tsb_scanner_take_memory(struct record_scanner *scanner, struct record_scanner *other);

static inline struct record_place next_place(const struct record_scanner *scanner)
{
    return (struct record_place){scanner->offset, (uint32_t)scanner->totals.records};
}

/* All that the scanner has read from that offset on: the next record's, or the latest's. */
static inline struct cursor bytes_from(const struct record_scanner *scanner, uint64_t offset)
{
    size_t start = scanner->used - (size_t)(scanner->offset - offset);
    return cursor_over(scanner->window.bytes + start, scanner->window.size - start);
}

/* After a failure, moves on to where scanning can resume. */
tsb_status tsb_skip_damage(struct record_scanner *scanner);

#endif
