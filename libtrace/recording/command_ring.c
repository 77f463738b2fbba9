#include "recording/command_ring.h"

#include <errno.h>
#include <time.h>

static uint64_t *segment_start(struct command_ring *ring, size_t segment)
{
    return ring->words + segment % SEGMENT_COUNT * SEGMENT_WORDS;
}

void tsb_ring_open(struct command_ring *ring)
{
    sem_init(&ring->free_segments, 0, SEGMENT_COUNT - 1);
    sem_init(&ring->work, 0, 0);
    ring->limit = ring->words;
    ring_publish(ring, ring->words);
}

void tsb_ring_close(struct command_ring *ring)
{
    sem_destroy(&ring->free_segments);
    sem_destroy(&ring->work);
}

uint64_t *tsb_ring_make_room(struct command_ring *ring, bool has_reader)
{
    uint64_t *at = atomic_load_explicit(&ring->written, memory_order_relaxed);
    uint64_t *start = segment_start(ring, ring->segment);
    if (at >= start + SEGMENT_WORDS - SPARE_WORDS) {
        has_reader = has_reader && !ring->is_abandoned;
        if (has_reader) {
            const int error = errno;
            while (sem_wait(&ring->free_segments) != 0)
                ;
            errno = error;
            /* Threads that race may all be waiting here. */
            if (ring->is_abandoned)
                tsb_ring_abandon(ring);
            *at = OP_NEXT_SEGMENT;
            start = segment_start(ring, ++ring->segment);
        }
        ring_publish(ring, at = start);
        if (has_reader)
            tsb_ring_wake(ring);
    }
    ring->limit = start + SEGMENT_WORDS - SPARE_WORDS;
    return at;
}

const uint64_t *tsb_ring_next_segment(struct command_ring *ring, const uint64_t *at)
{
    sem_post(&ring->free_segments);
    return segment_start(ring, (size_t)(at - ring->words) / SEGMENT_WORDS + 1);
}

void tsb_ring_wait(struct command_ring *ring, double seconds)
{
    enum { BILLION = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    int64_t nanoseconds = until.tv_nsec + (int64_t)(seconds > 0 ? seconds * BILLION : 0);
    until.tv_sec += nanoseconds / BILLION;
    until.tv_nsec = nanoseconds % BILLION;
    sem_timedwait(&ring->work, &until);
}

void tsb_ring_abandon(struct command_ring *ring)
{
    ring->is_abandoned = true;
    sem_post(&ring->free_segments);
}

void tsb_ring_wake(struct command_ring *ring)
{
    sem_post(&ring->work);
}
