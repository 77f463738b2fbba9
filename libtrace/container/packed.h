/* Packed bytes: a size, then the bytes, compressed if that makes them smaller. */
#ifndef TSB_CONTAINER_PACKED_H
#define TSB_CONTAINER_PACKED_H

#include "container/deflate.h"
#include "container/huffman.h"

/* Working memory for one thread. Start from {0}. */
struct codec {
    struct deflater deflater;
    struct bytes huffman;
    bool knows_vectors;
    enum vectors vectors;
};

static inline enum vectors codec_vectors(struct codec *codec)
{
    if (!codec->knows_vectors)
        codec->vectors = usable_vectors();
    codec->knows_vectors = true;
    return codec->vectors;
}

void tsb_codec_free(struct codec *codec);

void tsb_put_packed(struct bytes *out, struct codec *codec, const void *bytes, size_t size);

/* The same, without trying to deflate. */
void tsb_put_stored(struct bytes *out, const void *bytes, size_t size);

/* The same by Huffman coding, which is many times quicker, unless long stretches repeat. Release
 * 1.0.0 would take it for damage, so it is only for the encodings which that does not know. */
void tsb_put_coded(struct bytes *out, struct codec *codec, const uint8_t *bytes, size_t size);

/* Unpacks at most `most` bytes into `raw`, replacing its contents. VECTOR_SLACK follows them. */
bool tsb_get_packed(struct cursor *cursor, struct codec *codec, size_t most, struct bytes *raw);

/* The same, but any other size is corrupt. */
bool tsb_get_exactly(struct cursor *cursor, struct codec *codec, size_t size, struct bytes *raw);

/* Returns the size that it would have had. */
uint64_t tsb_skip_packed(struct cursor *cursor);

#endif
