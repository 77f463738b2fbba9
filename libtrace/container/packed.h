/* Packed bytes: a size, then the bytes, deflated if that makes them smaller. */
#ifndef TSB_CONTAINER_PACKED_H
#define TSB_CONTAINER_PACKED_H

#include "container/bytes.h"
#include "container/deflate.h"

void tsb_put_packed(struct bytes *out, struct codec *codec, const void *bytes, size_t size);

/* The same, without trying to deflate. */
void tsb_put_stored(struct bytes *out, const void *bytes, size_t size);

/* Unpacks at most `most` bytes into `raw`, replacing its contents. */
bool tsb_get_packed(struct cursor *cursor, struct codec *codec, size_t most, struct bytes *raw);

/* Returns the size that it would have had. */
uint64_t tsb_skip_packed(struct cursor *cursor);

#endif
