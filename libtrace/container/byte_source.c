#include "container/byte_source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_KEPT_IN_MEMORY = 4 << 20, WINDOW_BYTES = 64 << 10 };

static ptrdiff_t fail(struct byte_source *source, const char *doing)
{
    int error = errno;
    snprintf(source->cause, sizeof source->cause, "%s%s", error == ENOMEM ? "" : doing,
             error == ENOMEM ? "out of memory" : strerror(error));
    source->status = error == ENOMEM ? TSB_ERR_MEMORY : TSB_ERR_IO;
    return -1;
}

void tsb_source_of_function(struct byte_source *source, tsb_read_function *read, void *context)
{
    *source = (struct byte_source){.read = read, .context = context, .overflow = -1};
}

static ptrdiff_t read_file(void *file, void *buffer, size_t size)
{
    size_t got = fread(buffer, 1, size, file);
    bool failed = !got && ferror(file);
    if (ferror(file) && errno == EINTR)
        clearerr(file);
    return failed ? -1 : (ptrdiff_t)got;
}

void tsb_source_of_file(struct byte_source *source, FILE *file)
{
    tsb_source_of_function(source, read_file, file);
    source->file = file;
    /* A device may accept a seek and ignore it. A file in memory has no descriptor. */
    struct stat status;
    bool is_plain =
        fileno(file) < 0 || (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode));
    source->can_seek = is_plain && (source->start = ftello(file)) >= 0;
    source->is_on_disk = source->can_seek && fileno(file) >= 0;
}

bool tsb_source_size(struct byte_source *source, uint64_t *size)
{
    off_t end = fseeko(source->file, 0, SEEK_END) == 0 ? ftello(source->file) : -1;
    if (end < 0)
        return fail(source, "") >= 0;
    *size = source->position = end > source->start ? (uint64_t)(end - source->start) : 0;
    return true;
}

static int open_temporary_file(void)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tsb.XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

static bool keep(struct byte_source *source, const uint8_t *bytes, size_t size)
{
    struct bytes *kept = &source->kept;
    uint64_t in_file = source->kept_end - source->kept_start - kept->size;
    source->kept_end += size;
    if (!in_file && kept->size + size <= MOST_KEPT_IN_MEMORY) {
        tsb_put_bytes(kept, bytes, size);
        errno = ENOMEM;
        return !kept->failed;
    }
    if (source->overflow < 0 && (source->overflow = open_temporary_file()) < 0)
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(
            pwrite(source->overflow, bytes + done, size - done, (off_t)(in_file + done)));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

#define KEEPING "cannot keep the run in a temporary file under TMPDIR: "

bool tsb_source_keep(struct byte_source *source, uint64_t offset, struct cursor at_hand)
{
    source->keeping = true;
    /* Otherwise the caller is still inside the stretch, which goes on. */
    if (offset + cursor_left(&at_hand) < source->position)
        return true;
    source->kept_start = source->kept_end = offset;
    source->kept.size = 0;
    return keep(source, at_hand.at, cursor_left(&at_hand)) || fail(source, KEEPING) >= 0;
}

static ptrdiff_t read_kept(struct byte_source *source, uint64_t offset, void *buffer, size_t size)
{
    if (offset < source->kept_start || offset >= source->kept_end) {
        errno = ESPIPE;
        return fail(source, "");
    }
    uint64_t at = offset - source->kept_start;
    bool in_memory = at < source->kept.size;
    uint64_t left = in_memory ? source->kept.size - at : source->kept_end - offset;
    size = size < left ? size : (size_t)left;
    if (in_memory) {
        memcpy(buffer, source->kept.bytes + at, size);
        return (ptrdiff_t)size;
    }
    ssize_t got =
        TEMP_FAILURE_RETRY(pread(source->overflow, buffer, size, (off_t)(at - source->kept.size)));
    return got < 0 ? fail(source, KEEPING) : got;
}

static ptrdiff_t read_at(struct byte_source *source, uint64_t offset, void *buffer, size_t size)
{
    if (offset != source->position) {
        if (!source->can_seek)
            return read_kept(source, offset, buffer, size);
        /* A place past the end may be refused, rather than found empty. */
        if (fseeko(source->file, (off_t)(offset + (uint64_t)source->start), SEEK_SET) != 0)
            return errno == EINVAL ? 0 : fail(source, "");
        source->position = offset;
    }
    ptrdiff_t got;
    do {
        errno = 0;
        got = source->read(source->context, buffer, size);
    } while (got < 0 && errno == EINTR);
    if (got < 0)
        return fail(source, "");
    source->position += (uint64_t)got;
    return source->keeping && !keep(source, buffer, (size_t)got) ? fail(source, KEEPING) : got;
}

/* Small runs are many small records, which may be read twice, and every fseeko is a system call.
 * So a file on disk is read a window at a time. */
ptrdiff_t tsb_source_read(struct byte_source *source, uint64_t offset, void *buffer, size_t size)
{
    struct bytes *window = &source->window;
    uint64_t at = offset - source->window_start;
    size_t at_hand = at < window->size ? window->size - (size_t)at : 0;
    bool is_large = size > WINDOW_BYTES / 2;
    if (!source->is_on_disk || (is_large && !at_hand))
        return read_at(source, offset, buffer, size);
    if (at_hand < size && !is_large) {
        at = window->size = 0;
        uint8_t *room = tsb_bytes_room(window, WINDOW_BYTES);
        errno = ENOMEM;
        ptrdiff_t got = room ? read_at(source, offset, room, WINDOW_BYTES) : fail(source, "");
        if (got <= 0)
            return got;
        clearerr(source->file); /* of the end, since the file may yet grow */
        source->window_start = offset;
        at_hand = window->size = (size_t)got;
    }
    size = size < at_hand ? size : at_hand;
    memcpy(buffer, window->bytes + at, size);
    return (ptrdiff_t)size;
}

void tsb_source_free(struct byte_source *source)
{
    free(source->kept.bytes);
    free(source->window.bytes);
    if (source->overflow >= 0)
        close(source->overflow);
}
