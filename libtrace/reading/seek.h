/* Reaching any visit of a run through its outline, and the parents that it descends from. */
#ifndef TSB_READING_SEEK_H
#define TSB_READING_SEEK_H

#include "reading/outline.h"

/* Where a decoder's knowledge of the run begins. It is the context of tsb_find_parents. */
struct parent_search {
    tsb_reader *reader;
    uint64_t offset; /* the blocks that begin before this were passed over */
    /* From that block on, none can tell any more about so many of the first depths. */
    size_t settled_from, settled_slots;
};

parent_finder tsb_find_parents;

/* The visits of one block, or of one section of it, with what links each to its parent. */
struct block_links {
    struct outlined_block *block;         /* or NULL */
    size_t first, count;                  /* the first is a position in the block */
    struct bytes depths, visits, parents; /* the last two only if the block stores either */
    struct block_decoder decoder;
};

/* Start from {0}. */
struct seeking {
    /* Where tsb_read_events stands. */
    bool has_sought;
    uint64_t first_visit, iteration, selected_extras;
    uint64_t last_decoded; /* the number of the latest batch's last event, or UINT64_MAX */
    size_t next_block;
    struct block_decoder decoder;
    struct parent_search search;
    struct batch_view view;

    tsb_stored_block described; /* by tsb_outline_block */
    struct block_links links;
    struct bytes ancestors, late_values;
};

/* One of the run's blocks, having made its outline. NULL after a failure, which is in the reader.
 */
const struct outlined_block *tsb_numbered_block(tsb_reader *reader, size_t number);

/* Where the next block's numbers begin. Only decoding shows where the gaps in a block's own lead,
 * and visits that ran on past this could be their own ancestors. */
uint64_t tsb_visit_after(const tsb_reader *reader, const struct outlined_block *block);

void tsb_seeking_free(struct seeking *seeking);

#endif
