/* Huffman coding, laid out so that vector instructions can do it.
 *
 * The codes are not written one after another. Each inner node of the code's tree has a bitmap,
 * which says which way each byte that reaches it goes; this is a wavelet tree. Decoding merges the
 * bytes of a node's two children, dozens at a time. A lopsided bitmap is itself coded in the same
 * way, so a byte may take well under a bit. */
#ifndef TSB_CONTAINER_HUFFMAN_H
#define TSB_CONTAINER_HUFFMAN_H

#include "container/bitmap.h"

/* `scratch` is working memory. The reader must know the count. */
void tsb_put_huffman(struct bytes *out, struct bytes *scratch, enum vectors vectors,
                     const uint8_t *bytes, size_t count);

/* `bytes` needs VECTOR_SLACK more room. */
bool tsb_get_huffman(struct cursor *cursor, struct bytes *scratch, enum vectors vectors,
                     uint8_t *bytes, size_t count);

#endif
