/* A thread copies the pipe into one of our own. What does not fit waits in memory. When that is
 * full the writer is made to wait, unless the reader has stopped taking bytes: it may be waiting
 * for that same writer, so then the rest goes to a temporary file. */
#include "diff/pipe_buffer.h"

#include "base/memory.h"
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RING_BYTES = 4 << 20, CHUNK_BYTES = 64 << 10, STALL_MILLISECONDS = 100 };

struct pipe_buffer {
    const char *name;
    int from, ends[2];
    pthread_t thread;
    bool has_thread, ended;
    FILE *file; /* holds the bytes that follow the ring's */
    off_t file_start, file_end;
    size_t start, size;
    char ring[RING_BYTES], chunk[CHUNK_BYTES];
};

bool names_pipe(const char *path)
{
    struct stat status;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           is_pipe(&status);
}

static bool may_retry(void)
{
    return errno == EINTR || errno == EAGAIN;
}

static bool has_room(const struct pipe_buffer *buffer)
{
    return buffer->size < RING_BYTES && buffer->file_start == buffer->file_end;
}

static bool append_to_file(struct pipe_buffer *buffer, size_t size)
{
    if (!buffer->file && !(buffer->file = scratch_open()))
        return false;
    for (ssize_t put, done = 0; (size_t)done < size; done += put, buffer->file_end += put)
        if ((put = pwrite(fileno(buffer->file), buffer->chunk + done, size - (size_t)done,
                          buffer->file_end)) < 0)
            return scratch_failed();
    return true;
}

static bool refill_from_file(struct pipe_buffer *buffer)
{
    off_t left = buffer->file_end - buffer->file_start;
    ssize_t got = pread(fileno(buffer->file), buffer->ring,
                        left < RING_BYTES ? (size_t)left : RING_BYTES, buffer->file_start);
    if (got <= 0)
        return scratch_failed();
    buffer->size = (size_t)got;
    if ((buffer->file_start += got) == buffer->file_end)
        buffer->file_start = buffer->file_end = 0;
    return true;
}

static bool take_in(struct pipe_buffer *buffer)
{
    bool to_ring = has_room(buffer);
    size_t end = (buffer->start + buffer->size) % RING_BYTES;
    size_t room = (end < buffer->start ? buffer->start : RING_BYTES) - end;
    ssize_t got = to_ring ? read(buffer->from, buffer->ring + end, room)
                          : read(buffer->from, buffer->chunk, CHUNK_BYTES);
    if (got < 0)
        return may_retry() || fail("%s: cannot read: %s", buffer->name, strerror(errno));
    buffer->ended = got == 0;
    buffer->size += to_ring ? (size_t)got : 0;
    return to_ring || buffer->ended || append_to_file(buffer, (size_t)got);
}

/* False, with no failure, if the reader has gone. */
static bool pass_on(struct pipe_buffer *buffer)
{
    size_t to_end = RING_BYTES - buffer->start;
    ssize_t put = write(buffer->ends[1], buffer->ring + buffer->start,
                        buffer->size < to_end ? buffer->size : to_end);
    if (put < 0)
        return may_retry();
    buffer->size -= (size_t)put;
    buffer->start = buffer->size ? (buffer->start + (size_t)put) % RING_BYTES : 0;
    return buffer->size || !buffer->file_end || refill_from_file(buffer);
}

static void *copy_pipe(void *context)
{
    struct pipe_buffer *buffer = context;
    for (bool going = true, stalled = false; going && (buffer->size || !buffer->ended);) {
        bool takes_in = !buffer->ended && (stalled || has_room(buffer));
        struct pollfd waits[] = {{takes_in ? buffer->from : -1, POLLIN, 0},
                                 {buffer->ends[1], buffer->size ? POLLOUT : 0, 0}};
        int ready = poll(waits, 2, takes_in || buffer->ended ? -1 : STALL_MILLISECONDS);
        stalled = ready == 0 || (stalled && !waits[1].revents);
        if (waits[1].revents)
            going = waits[1].revents == POLLOUT && pass_on(buffer);
        if (going && waits[0].revents && (stalled || has_room(buffer)))
            going = take_in(buffer);
    }
    close(buffer->ends[1]);
    return NULL;
}

/* The thread takes no signals, so a reader that has gone is an error and not SIGPIPE. */
static bool start_thread(struct pipe_buffer *buffer)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&buffer->thread, NULL, copy_pipe, buffer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    buffer->has_thread = !error;
    return !error || fail("cannot start a thread to read %s: %s", buffer->name, strerror(error));
}

struct source *pipe_buffer_open(const char *path, struct pipe_buffer **opened)
{
    struct pipe_buffer *buffer = *opened = allocate(1, sizeof *buffer);
    if (!buffer)
        return NULL;
    bool standard = strcmp(path, "-") == 0;
    buffer->name = standard ? "standard input" : path;
    buffer->ends[0] = buffer->ends[1] = -1;
    buffer->from = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK);
    if (buffer->from < 0 || pipe(buffer->ends) != 0 ||
        fcntl(buffer->ends[1], F_SETFL, O_NONBLOCK) != 0) {
        record_failure("%s: %s", buffer->name, strerror(errno));
        return NULL;
    }
    char own_path[32];
    snprintf(own_path, sizeof own_path, "/dev/fd/%d", buffer->ends[0]);
    struct source *source = source_open_as(own_path, buffer->name);
    if (source && start_thread(buffer))
        return source;
    source_close(source);
    return NULL;
}

void pipe_buffer_free(struct pipe_buffer *buffer)
{
    if (!buffer)
        return;
    if (buffer->ends[0] >= 0)
        close(buffer->ends[0]);
    if (buffer->has_thread)
        pthread_join(buffer->thread, NULL);
    else if (buffer->ends[1] >= 0)
        close(buffer->ends[1]);
    if (buffer->from >= 0)
        close(buffer->from);
    if (buffer->file)
        fclose(buffer->file);
    free(buffer);
}
