/* What the Python module needs of a tsb_decoder, beyond tsb.h. */
#ifndef TSB_READING_DECODER_H
#define TSB_READING_DECODER_H

#include <tsb.h>

/* How many of its blocks a decoder has begun. Its latest batch, or failure, is of the last. */
size_t tsb_blocks_opened(const tsb_decoder *decoder);

#endif
