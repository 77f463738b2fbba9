/* Raw DEFLATE and CRC-32: from libdeflate where it is installed, otherwise from zlib. */
#ifndef TSB_CONTAINER_DEFLATE_H
#define TSB_CONTAINER_DEFLATE_H

#include "tsb.h"

/* Working memory for one thread, made on first use. Start from {0}. */
struct deflater {
    void *compressor, *decompressor;
};

/* Sets *size to that of the result, or to 0 if it needs more than `room`. */
tsb_status tsb_deflate(struct deflater *deflater, const void *raw, size_t raw_size, void *out,
                       size_t room, size_t *size);

/* Corrupt unless exactly `size` bytes give exactly `raw_size`. */
tsb_status tsb_inflate(struct deflater *deflater, const void *deflated, size_t size, void *raw,
                       size_t raw_size);

void tsb_deflater_free(struct deflater *deflater);

uint32_t tsb_crc32(uint32_t crc, const void *bytes, size_t size);

#endif
