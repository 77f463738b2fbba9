/* One thread's working memory for encoding, and the blocks that it packs for callers. */
#ifndef TSB_PACKER_H
#define TSB_PACKER_H

#include "steps.h"

/* Start from {0}. */
struct tsb_packer {
    struct series_space space;
    struct steps_encoder steps;
    struct sink words, body;
};

/* In the steps encoding, without its header, which depends on where it will stand. */
struct tsb_block {
    size_t visits, expanded, size;
    uint32_t max_depth;
    uint8_t body[];
};

/* Frees what it holds, but not the packer itself. */
void tsb_packer_release(tsb_packer *packer);

#endif
