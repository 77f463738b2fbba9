/* The queue from a search to its recorder's thread. A call of the search costs a few stores, and
 * takes no lock, so the other thread can finish the trace wherever a signal has stopped the search.
 *
 * The ring is a few segments of 64-bit words. The search waits only when all of them are full. */
#ifndef TSB_RECORDING_COMMAND_RING_H
#define TSB_RECORDING_COMMAND_RING_H

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A command is a head word, and then what its comment lists. */
enum command_operation {
    OP_NEXT_SEGMENT,
    OP_ENTER, /* the head's level tells threads apart */
    OP_LEAVE,
    OP_EVENT,       /* id, parent, g and h; the detail is the outcome */
    OP_POP,         /* id */
    OP_SET_INTEGER, /* the value; in these four the detail is the column */
    OP_SET_REAL,
    OP_SET_TEXT,
    OP_SET_MISSING,
    OP_MARK,       /* the detail is the outcome */
    OP_SOLVE,      /* cost */
    OP_SKIP,       /* the action's text */
    OP_ITERATE,    /* threshold */
    OP_CLOCK,      /* seconds */
    OP_DESCRIBE,   /* the texts of a name and a value */
    OP_END,        /* the reason's text; the detail is the ending */
    OP_FAIL,       /* the cause's text; the detail is the status */
    OP_TEXT_PIECE, /* the start of the next command's text */
};

struct command_head {
    uint8_t operation, detail;
    uint16_t length; /* of the text that follows, without its NUL */
    uint32_t level;  /* how far above the current node */
};

static inline uint64_t pack_head(struct command_head head)
{
    return head.operation | (uint64_t)head.detail << 8 | (uint64_t)head.length << 16 |
           (uint64_t)head.level << 32;
}

static inline struct command_head unpack_head(uint64_t word)
{
    return (struct command_head){(uint8_t)word, (uint8_t)(word >> 8), (uint16_t)(word >> 16),
                                 (uint32_t)(word >> 32)};
}

static inline size_t text_words(size_t length)
{
    return length / sizeof(uint64_t) + 1;
}

enum {
    SEGMENT_COUNT = 8,
    SEGMENT_WORDS = 1 << 15,
    RING_WORDS = SEGMENT_COUNT * SEGMENT_WORDS,
    LONGEST_PIECE = 4000, /* of text in one command */
    SPARE_WORDS = 1 << 9, /* at a segment's end: room for a clock, any command and the jump */
    CACHE_LINE = 64,
};

struct command_ring {
    _Atomic(uint64_t *) written; /* where the whole commands end */
    uint64_t *limit;             /* a command may start before this without further checks */
    size_t segment;              /* that is being written */
    char apart[CACHE_LINE];
    sem_t free_segments, work;
    atomic_bool is_abandoned;
    /* The last are never written. They keep even a command that makes no sense within bounds. */
    uint64_t words[RING_WORDS + SPARE_WORDS];
};

/* The ring must be all zeros. */
void tsb_ring_open(struct command_ring *ring);
void tsb_ring_close(struct command_ring *ring);

/* Where the next command goes, having waited for room if need be. Without a reader, the commands so
 * far are dropped instead. */
uint64_t *tsb_ring_make_room(struct command_ring *ring, bool has_reader);

static inline void ring_publish(struct command_ring *ring, uint64_t *end)
{
    atomic_store_explicit(&ring->written, end, memory_order_release);
}

/* For the reader, on OP_NEXT_SEGMENT: gives up the segment, and returns the start of the next. */
const uint64_t *tsb_ring_next_segment(struct command_ring *ring, const uint64_t *at);

/* For the reader: sleeps until a segment is full, tsb_ring_wake is called, or the time has passed.
 */
void tsb_ring_wait(struct command_ring *ring, double seconds);

/* For the reader: it will read no more, so nothing need wait for it. */
void tsb_ring_abandon(struct command_ring *ring);

/* Safe in a signal handler. */
void tsb_ring_wake(struct command_ring *ring);

#endif
