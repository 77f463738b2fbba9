/* A series of 32-bit words, each named by one byte if it is common. Arithmetic is modulo 2^32. */
#ifndef TSB_CODEC_SERIES_WORDS_H
#define TSB_CODEC_SERIES_WORDS_H

#include "codec/series.h"

/* With `as_differences`, it stores each word less the one before. The words are overwritten. */
void tsb_put_words(struct bytes *out, struct series_space *space, uint32_t *words, size_t count,
                   bool as_differences);
bool tsb_get_words(struct cursor *cursor, struct series_space *space, uint32_t *words,
                   size_t count);

#endif
