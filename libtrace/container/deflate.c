#include "container/deflate.h"

/* The encodings leave little for higher levels to find, and they cost far more. */
enum { LEVEL = 1 };

#ifdef HAVE_LIBDEFLATE

#include <libdeflate.h>

tsb_status tsb_deflate(struct deflater *deflater, const void *raw, size_t raw_size, void *out,
                       size_t room, size_t *size)
{
    if (!deflater->compressor && !(deflater->compressor = libdeflate_alloc_compressor(LEVEL)))
        return TSB_ERR_MEMORY;
    *size = libdeflate_deflate_compress(deflater->compressor, raw, raw_size, out, room);
    return TSB_OK;
}

tsb_status tsb_inflate(struct deflater *deflater, const void *deflated, size_t size, void *raw,
                       size_t raw_size)
{
    if (!deflater->decompressor && !(deflater->decompressor = libdeflate_alloc_decompressor()))
        return TSB_ERR_MEMORY;
    size_t used = 0;
    enum libdeflate_result result = libdeflate_deflate_decompress_ex(
        deflater->decompressor, deflated, size, raw, raw_size, &used, NULL);
    return result == LIBDEFLATE_SUCCESS && used == size ? TSB_OK : TSB_ERR_CORRUPT;
}

void tsb_deflater_free(struct deflater *deflater)
{
    libdeflate_free_compressor(deflater->compressor);
    libdeflate_free_decompressor(deflater->decompressor);
}

uint32_t tsb_crc32(uint32_t crc, const void *bytes, size_t size)
{
    return libdeflate_crc32(crc, bytes, size);
}

#else

#define ZLIB_CONST
#include <stdlib.h>
#include <zlib.h>

enum { RAW_WINDOW = -MAX_WBITS, MEMORY_LEVEL = 8 };

/* The stream kept in `slot`, ready for new data, or NULL when out of memory. */
static z_stream *fresh_stream(void **slot, bool compressing)
{
    z_stream *stream = *slot;
    if (stream)
        return (compressing ? deflateReset(stream) : inflateReset(stream)) == Z_OK ? stream : NULL;
    stream = calloc(1, sizeof *stream);
    if (stream && (compressing ? deflateInit2(stream, LEVEL, Z_DEFLATED, RAW_WINDOW, MEMORY_LEVEL,
                                              Z_DEFAULT_STRATEGY)
                               : inflateInit2(stream, RAW_WINDOW)) == Z_OK)
        return *slot = stream;
    free(stream);
    return NULL;
}

/* The format's limits keep every size within zlib's 32 bits. */
static void point_stream(z_stream *stream, const void *in, size_t size, void *out, size_t room)
{
    stream->next_in = in;
    stream->avail_in = (uInt)size;
    stream->next_out = out;
    stream->avail_out = (uInt)room;
}

tsb_status tsb_deflate(struct deflater *deflater, const void *raw, size_t raw_size, void *out,
                       size_t room, size_t *size)
{
    z_stream *stream = fresh_stream(&deflater->compressor, true);
    if (!stream)
        return TSB_ERR_MEMORY;
    point_stream(stream, raw, raw_size, out, room);
    *size = deflate(stream, Z_FINISH) == Z_STREAM_END ? stream->total_out : 0;
    return TSB_OK;
}

tsb_status tsb_inflate(struct deflater *deflater, const void *deflated, size_t size, void *raw,
                       size_t raw_size)
{
    z_stream *stream = fresh_stream(&deflater->decompressor, false);
    if (!stream)
        return TSB_ERR_MEMORY;
    point_stream(stream, deflated, size, raw, raw_size);
    int result = inflate(stream, Z_FINISH);
    if (result == Z_MEM_ERROR)
        return TSB_ERR_MEMORY;
    bool exact = result == Z_STREAM_END && !stream->avail_in && !stream->avail_out;
    return exact ? TSB_OK : TSB_ERR_CORRUPT;
}

void tsb_deflater_free(struct deflater *deflater)
{
    if (deflater->compressor)
        deflateEnd(deflater->compressor);
    if (deflater->decompressor)
        inflateEnd(deflater->decompressor);
    free(deflater->compressor);
    free(deflater->decompressor);
}

uint32_t tsb_crc32(uint32_t crc, const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(crc, bytes, size);
}

#endif
