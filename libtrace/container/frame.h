/* The container: a magic number, then records, each in a checksummed frame. */
#ifndef TSB_CONTAINER_FRAME_H
#define TSB_CONTAINER_FRAME_H

#include "tsb.h"

#define STREAM_MAGIC "\211TSB\r\n\032\n"
#define FRAME_MARKER "\265TS"

enum { MAGIC_SIZE = 8, MARKER_SIZE = 3, FRAME_SIZE = 24 };

/* A reader skips a lower-case type that it does not know. */
enum record_type {
    RECORD_HEADER = 'H',
    RECORD_COMMANDS = 'C',
    RECORD_ASSET = 'D',
    RECORD_PROBLEM = 'P',
    RECORD_RUN = 'R',
    RECORD_ACTIONS = 'N',
    RECORD_EXTRA = 'X',
    RECORD_ITERATION = 'I',
    RECORD_EVENTS = 'V',
    RECORD_LATE_VALUES = 'L',
    RECORD_SOLUTION = 'S',
    RECORD_RESULT = 'F',
    RECORD_TABLE = 'T',
    RECORD_ROWS = 'W',
    RECORD_END = 'E',
    RECORD_ABORT = 'A',
    RECORD_INDEX = 'x',
};

static inline bool is_optional_record(uint8_t type)
{
    return type >= 'a' && type <= 'z';
}

struct frame {
    uint8_t type;
    uint32_t sequence;
    uint32_t owner; /* the sequence of the latest run or table record */
    uint32_t size, checksum;
};

/* What the end record says of the stream before it. */
struct stream_totals {
    uint64_t records, visits;
    uint32_t chain; /* a checksum of all the frames */
};

/* Where a record lies: enough to read it without those before it. */
struct record_place {
    uint64_t offset;
    uint32_t sequence;
};

void tsb_store_frame(uint8_t bytes[FRAME_SIZE], const struct frame *frame);

/* False if the bytes are not a frame. */
bool tsb_load_frame(const uint8_t bytes[FRAME_SIZE], struct frame *frame);

/* The payload's size as a frame gives it, even one that fails its checksum. */
uint32_t tsb_claimed_size(const uint8_t bytes[FRAME_SIZE]);

void tsb_count_frame(struct stream_totals *totals, const uint8_t bytes[FRAME_SIZE]);

/* The limit on a record's payload, and on what it unpacks to. */
static inline size_t largest_record(uint8_t type)
{
    return type == RECORD_ASSET || type == RECORD_SOLUTION ? (size_t)INT32_MAX : (size_t)16 << 20;
}

#endif
