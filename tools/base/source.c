#include "base/source.h"

#include "base/buffer.h"
#include "base/gzip.h"
#include "base/interrupt.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <tsb.h>
#include <unistd.h>

enum { CHUNK_BYTES = 128 << 10, IDLE_MILLISECONDS = 500 };

struct source {
    char *name;
    int descriptor; /* -1 for bytes in memory */
    bool is_regular, is_pipe, begun, ended, failed;
    struct gzip *gzip;
    struct buffer window; /* with a NUL after it; what lies before `start` is consumed */
    size_t start;
    size_t plain_end; /* no CR or NUL lies between `start` and here */
    uint64_t line_number, bytes_read;
    FILE *file; /* from source_file */
};

/* ---- Bytes from the file ---- */

/* False if the pipe is idle, and a signal or another thread's failure has told the tool to end. */
static bool await_bytes(const struct source *source)
{
    while (poll(&(struct pollfd){source->descriptor, POLLIN, 0}, 1, IDLE_MILLISECONDS) <= 0)
        if (interrupt_was_deferred() || (has_failed() && !failed_on_this_thread()))
            return false;
    return true;
}

static ptrdiff_t read_file(void *context, void *buffer, size_t size)
{
    struct source *source = context;
    while (source->descriptor >= 0 && (!source->is_pipe || await_bytes(source))) {
        ptrdiff_t got = read(source->descriptor, buffer, size);
        if (got >= 0) {
            source->bytes_read += (uint64_t)got;
            return got;
        }
        if (errno != EINTR && errno != EAGAIN) {
            record_failure("%s: cannot read: %s", source->name, strerror(errno));
            return -1;
        }
    }
    return 0;
}

static ptrdiff_t read_more(struct source *source, void *buffer, size_t size)
{
    if (source->failed || source->ended)
        return source->failed ? -1 : 0;
    ptrdiff_t got =
        source->gzip ? gzip_read(source->gzip, buffer, size) : read_file(source, buffer, size);
    source->failed = got < 0;
    source->ended = got == 0;
    return got;
}

/* ---- The window ---- */

static size_t unread(const struct source *source)
{
    return source->window.size - source->start;
}

/* False at the end and on failure. */
static bool extend(struct source *source)
{
    struct buffer *window = &source->window;
    if (window->bytes && source->start > 0) {
        window->size = unread(source);
        memmove(window->bytes, window->bytes + source->start, window->size);
        source->plain_end -= source->plain_end < source->start ? source->plain_end : source->start;
        source->start = 0;
    }
    char *room = buffer_room(window, CHUNK_BYTES);
    if (!room) {
        source->failed = true;
        return false;
    }
    ptrdiff_t got = read_more(source, room, CHUNK_BYTES);
    window->size += got > 0 ? (size_t)got : 0;
    window->bytes[window->size] = '\0';
    return got > 0;
}

/* Reads no further than it takes to tell. A ? stands for any byte. */
static bool begins_with(struct source *source, const char *mark)
{
    for (size_t i = 0; mark[i]; i++)
        if ((source->window.size <= i && !extend(source)) ||
            (source->window.bytes[i] != mark[i] && mark[i] != '?'))
            return false;
    return true;
}

/* Says what such a file is, since a parser could only complain of its first line. */
static bool check_not_packed(struct source *source)
{
    static const struct {
        const char *mark, *what;
    } kinds[] = {
        {"\xfd\x37zXZ", "is compressed with xz; pipe it through xzcat, or use gzip"},
        {"\x28\xb5\x2f\xfd", "is compressed with zstd; pipe it through zstdcat, or use gzip"},
        {"\x04\x22\x4d\x18", "is compressed with lz4; pipe it through lz4cat, or use gzip"},
        {"7z\xbc\xaf", "is a 7z archive; unpack it first"},
        {"PK\x03\x04", "is a zip archive or a spreadsheet; unzip it, or save the sheet as CSV"},
        {"\xd0\xcf\x11\xe0", "is an Excel or Word file; save it as CSV or as text"},
        {"PAR1\x15", "is a Parquet file; write it as CSV"},
        {"BZh?1AY&SY", "is compressed with bzip2; pipe it through bzcat, or use gzip"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (begins_with(source, kinds[i].mark))
            return fail("%s %s", source->name, kinds[i].what);
    return true;
}

static bool begin(struct source *source)
{
    if (!source->begun) {
        source->begun = true;
        if (begins_with(source, GZIP_MARK) &&
            !(source->gzip = gzip_open(source->name, &source->window, read_file, source)))
            source->failed = true;
        if (begins_with(source, "\xef\xbb\xbf"))
            source->start = 3;
        source->failed |= !check_not_packed(source);
    }
    return !source->failed;
}

/* ---- Opening ---- */

static struct stat output_file;

void note_output_file(const struct stat *output)
{
    output_file = *output;
}

bool check_not_output(const char *name, const struct stat *input)
{
    if (S_ISREG(output_file.st_mode) && is_same_file(input, &output_file))
        return fail("%s is both input and output; write to another file", name);
    return true;
}

static struct source *new_source(const char *name)
{
    struct source *source = allocate(1, sizeof *source);
    if (source && (source->name = copy_text(name))) {
        source->descriptor = -1;
        return source;
    }
    free(source);
    return NULL;
}

static bool attach(struct source *source, int descriptor)
{
    struct stat status;
    source->descriptor = descriptor;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail("%s: %s", source->name, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail("%s: %s", source->name, strerror(EISDIR));
    source->is_regular = S_ISREG(status.st_mode);
    source->is_pipe = is_pipe(&status);
    return check_not_output(source->name, &status);
}

struct source *source_open(const char *path)
{
    return source_open_as(path, path);
}

struct source *source_open_as(const char *path, const char *name)
{
    bool standard = strcmp(path, "-") == 0;
    struct source *source = new_source(standard ? "standard input" : name);
    if (source && attach(source, standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)))
        return source;
    source_close(source);
    return NULL;
}

struct source *source_from_memory(const char *name, const void *bytes, size_t size)
{
    struct source *source = new_source(name);
    if (!source)
        return NULL;
    buffer_append(&source->window, bytes, size);
    buffer_text(&source->window);
    if (!source->window.failed)
        return source;
    source_close(source);
    return NULL;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->file)
        fclose(source->file);
    if (source->descriptor > STDIN_FILENO)
        close(source->descriptor);
    gzip_close(source->gzip);
    buffer_free(&source->window);
    free(source->name);
    free(source);
}

const char *source_name(const struct source *source)
{
    return source->name;
}

bool source_is_pipe(const struct source *source)
{
    return source->is_pipe;
}

/* ---- Bytes ---- */

bool source_peek(struct source *source, size_t wanted, const char **bytes, size_t *size)
{
    while (begin(source) && unread(source) < wanted && extend(source))
        continue;
    if (source->failed)
        return false;
    *bytes = source->window.bytes + source->start;
    *size = unread(source) < wanted ? unread(source) : wanted;
    return true;
}

bool source_is_tsb(struct source *source)
{
    const char *bytes;
    size_t size;
    return source_peek(source, 1, &bytes, &size) && size == 1 &&
           (unsigned char)*bytes == TSB_FIRST_BYTE;
}

ptrdiff_t source_read(struct source *source, void *buffer, size_t size)
{
    if (!begin(source))
        return -1;
    /* Small runs are many small records, which would otherwise cost a system call each. */
    enum { LARGE_READ = 16 << 10 };
    if (unread(source) == 0 && size >= LARGE_READ)
        return read_more(source, buffer, size);
    if (unread(source) == 0 && size > 0 && !extend(source))
        return source->failed ? -1 : 0;
    size = size < unread(source) ? size : unread(source);
    memcpy(buffer, source->window.bytes + source->start, size);
    source->start += size;
    return (ptrdiff_t)size;
}

FILE *source_file(struct source *source)
{
    if (source->file || !source->is_regular || !begin(source) || source->gzip)
        return source->file;
    int copy = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0 || !(source->file = fdopen(copy, "r"))) {
        if (copy >= 0)
            close(copy);
        return NULL;
    }
    lseek(copy, -(off_t)unread(source), SEEK_CUR);
    setvbuf(source->file, NULL, _IONBF, 0); /* a reader has a buffer of its own */
    return source->file;
}

/* ---- Lines ---- */

/* The first LF, CR or NUL, which may be the one after the window. The rare two are looked
 * for once a window, which leaves one memchr for each line. */
static char *find_break(struct source *source, size_t from)
{
    char *bytes = source->window.bytes;
    size_t known = source->plain_end > from ? source->plain_end : from;
    if (bytes[known] != '\r' && bytes[known] != '\0')
        known = (size_t)(strchrnul(bytes + known, '\r') - bytes);
    source->plain_end = known;
    char *feed = memchr(bytes + from, '\n', known - from);
    return feed ? feed : bytes + known;
}

static char *refuse_line(struct source *source, const char *cause)
{
    source->line_number++;
    source->failed = true;
    (void)source_fail(source, "%s", cause);
    return NULL;
}

/* Reads on until the window holds the whole of a line and its ending. NULL on failure. */
static char *find_line_end(struct source *source)
{
    for (size_t length = 0;;) {
        char *end = find_break(source, source->start + length);
        const char *limit = source->window.bytes + source->window.size;
        length = (size_t)(end - source->window.bytes) - source->start;
        if (length > SOURCE_MAX_LINE)
            return refuse_line(source, "the line is longer than the limit of 16 MiB");
        if (*end == '\0' && end < limit)
            return refuse_line(source, "a NUL byte, so this is not UTF-8 text; "
                                       "if it is UTF-16, save it as UTF-8");
        if (*end == '\n' || end + 1 < limit || source->ended)
            return end;
        if (!extend(source) && source->failed)
            return NULL;
    }
}

/* A writer that is killed while it waits on a full pipe stops at any byte. Less than a pipeful
 * may well have been typed without its last newline. */
static bool is_torn_row(const struct source *source, const char *unended_line)
{
    enum { PIPEFUL = 64 << 10 };
    return source->is_pipe && !source->gzip && source->bytes_read >= PIPEFUL &&
           strchr(unended_line, '\t');
}

char *source_line(struct source *source, size_t *length)
{
    char *end = begin(source) ? find_line_end(source) : NULL;
    if (!end)
        return NULL;
    char *line = source->window.bytes + source->start;
    /* A signal may have stopped the writer in the middle of its last line. */
    if (*end == '\0' && (end == line || interrupted()))
        return NULL;
    if (*end == '\0' && is_torn_row(source, line))
        return refuse_line(source, "the last row has no newline, so an earlier stage may have been "
                                   "killed; if the table is whole, add one or name its file");
    size_t ending = *end == '\0' ? 0 : *end == '\r' && end[1] == '\n' ? 2 : 1;
    source->start += (size_t)(end - line) + ending;
    source->line_number++;
    *end = '\0';
    if (length)
        *length = (size_t)(end - line);
    return line;
}

const char *source_at_hand(const struct source *source)
{
    return source->window.bytes + source->start;
}

void source_skip_line(struct source *source, size_t size)
{
    source->start += size;
    source->line_number++;
}

uint64_t source_line_number(const struct source *source)
{
    return source->line_number;
}

void source_blame(const struct source *source)
{
    if (source->line_number == 0)
        record_place("%s", source->name);
    else
        record_place("%s:%" PRIu64, source->name, source->line_number);
}
