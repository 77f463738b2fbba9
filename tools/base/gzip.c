#include "base/gzip.h"

#include "base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS };

struct gzip {
    const char *name;
    read_function *read_more;
    void *context;
    z_stream stream;
    struct buffer packed;
    bool member_ended;
};

struct gzip *gzip_open(const char *name, struct buffer *start, read_function *read_more,
                       void *context)
{
    struct gzip *gzip = allocate(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->stream, GZIP_WINDOW) != Z_OK) {
        record_failure("out of memory");
        free(gzip);
        return NULL;
    }
    gzip->name = name;
    gzip->read_more = read_more;
    gzip->context = context;
    gzip->packed = *start;
    *start = (struct buffer){0};
    gzip->stream.next_in = (Bytef *)gzip->packed.bytes;
    gzip->stream.avail_in = (uInt)gzip->packed.size;
    return gzip;
}

static ptrdiff_t refuse(const struct gzip *gzip, const char *cause)
{
    record_failure("%s: cannot decompress: %s", gzip->name, cause);
    return -1;
}

ptrdiff_t gzip_read(struct gzip *gzip, void *buffer, size_t size)
{
    z_stream *stream = &gzip->stream;
    uInt wanted = size < UINT_MAX ? (uInt)size : UINT_MAX;
    stream->next_out = buffer;
    stream->avail_out = wanted;
    while (stream->avail_out == wanted) {
        if (stream->avail_in == 0) {
            struct buffer *packed = &gzip->packed;
            ptrdiff_t got = gzip->read_more(gzip->context, packed->bytes, packed->capacity);
            if (got <= 0)
                return got < 0 || gzip->member_ended ? got : refuse(gzip, "it is truncated");
            stream->next_in = (Bytef *)packed->bytes;
            stream->avail_in = (uInt)got;
        }
        /* Tapes and some archivers pad a file with zeros. */
        if (gzip->member_ended && *stream->next_in == 0) {
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        if (gzip->member_ended)
            inflateReset(stream);
        int status = inflate(stream, Z_NO_FLUSH);
        gzip->member_ended = status == Z_STREAM_END;
        if (status != Z_OK && status != Z_STREAM_END)
            return refuse(gzip, stream->msg ? stream->msg : zError(status));
    }
    return wanted - stream->avail_out;
}

void gzip_close(struct gzip *gzip)
{
    if (!gzip)
        return;
    inflateEnd(&gzip->stream);
    buffer_free(&gzip->packed);
    free(gzip);
}
