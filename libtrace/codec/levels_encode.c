#include "codec/levels.h"

#include "vectorised.h"

#include <stdlib.h>

tsb_block *tsb_block_new(const tsb_mode *modes, size_t count)
{
    tsb_block *block = calloc(1, sizeof *block);
    if (!block)
        return NULL;
    bool sound = count > 0 && count <= TSB_MAX_MODES;
    block->bounds = EMPTY_BOUNDS;
    block->mode_count = count;
    tsb_put_uint(&block->body, count);
    for (size_t i = 0; sound && i < count; i++) {
        block->moves[i] = modes[i].moves;
        sound = modes[i].moves <= TSB_MAX_MODE_MOVES;
        tsb_put_uint(&block->body, (uint32_t)(modes[i].action + 1));
        tsb_put_uint(&block->body, modes[i].moves);
        for (size_t move = 0; sound && move < modes[i].moves; move++) {
            sound = modes[i].next[move] < count;
            tsb_put_uint(&block->body, modes[i].next[move]);
        }
    }
    block->status = sound ? TSB_OK : TSB_ERR_USAGE;
    return block;
}

void tsb_block_free(tsb_block *block)
{
    if (!block)
        return;
    free(block->body.bytes);
    free(block->changes.bytes);
    free(block);
}

/* Turns the changes into the smallest codes that can tell them apart, and returns their width. */
VECTORISED static unsigned put_code_table(struct bytes *body, int8_t *changes, size_t count)
{
    int8_t least = changes[0], most = least, first = least;
    uint8_t differing_bits = 0;
    for (size_t i = 0; i < count; i++) {
        least = (int8_t)(changes[i] < least ? changes[i] : least);
        most = (int8_t)(changes[i] > most ? changes[i] : most);
        differing_bits |= (uint8_t)(changes[i] ^ first);
    }
    /* Most heuristics keep to one parity. */
    bool even = !(differing_bits & 1);
    uint8_t *codes = (uint8_t *)changes;
    for (size_t i = 0; i < count; i++) {
        uint8_t excess = (uint8_t)(changes[i] - least);
        codes[i] = even ? excess >> 1 : excess;
    }
    unsigned width = 0;
    while ((most - least) >> even >> width)
        width = width ? 2 * width : 1;
    tsb_put_uint(body, (uint8_t)least);
    tsb_put_uint(body, even ? 2 : 1);
    tsb_put_uint(body, width);
    return width;
}

/* Joins neighbouring codes until they fill their bytes. Zeros follow the last. */
VECTORISED static void put_codes(struct bytes *body, uint8_t *codes, size_t count, unsigned width)
{
    uint8_t *joined = tsb_bytes_room(body, count);
    for (; joined && width < 8; width *= 2) {
        codes[count] = 0;
        count = (count + 1) / 2;
        const uint8_t scale = (uint8_t)(1 << width);
        for (size_t i = 0; i < count; i++)
            joined[i] = (uint8_t)(codes[2 * i] + codes[2 * i + 1] * scale);
        memcpy(codes, joined, count);
    }
    tsb_put_bytes(body, codes, count);
}

static bool put_ancestors(tsb_block *block, const tsb_section *section)
{
    tsb_put_uint(&block->body, section->ancestor_count);
    for (size_t i = 0; i < section->ancestor_count; i++) {
        tsb_ancestor ancestor = section->ancestors[i];
        if (ancestor.mode >= block->mode_count || ancestor.visited > block->moves[ancestor.mode])
            return false;
        tsb_put_uint(&block->body, ancestor.mode);
        tsb_put_uint(&block->body, ancestor.h);
        tsb_put_uint(&block->body, ancestor.visited);
    }
    return section->ancestor_count > 0 && section->ancestor_count <= section->level_count;
}

static bool put_levels(tsb_block *block, const tsb_section *section)
{
    block->changes.size = 0;
    tsb_put_uint(&block->body, section->level_count);
    for (uint32_t depth = 1; depth <= section->level_count; depth++) {
        tsb_level level = section->levels[depth - 1];
        if (level.count > TSB_MAX_SECTION_VISITS - block->changes.size ||
            level.expanded > level.count || level.most_h > UINT8_MAX)
            return false;
        tsb_put_uint(&block->body, level.count);
        if (!level.count)
            continue;
        tsb_put_uint(&block->body, level.expanded);
        tsb_put_uint(&block->body, level.most_h < 0 ? 0 : (unsigned)level.most_h + 1);
        tsb_put_bytes(&block->changes, level.changes, level.count);
        block->visits += level.count;
        block->expanded += level.expanded;
        widen_bounds(&block->bounds, (struct block_bounds){depth, depth, TSB_NO_VISIT});
    }
    return block->visits <= TSB_MAX_BLOCK_VISITS;
}

tsb_status tsb_add_section(tsb_block *block, const tsb_section *section)
{
    size_t visits_before = block->visits;
    if (block->status != TSB_OK)
        return block->status;
    if (section->level_count > TSB_MAX_LEVELS || !put_ancestors(block, section) ||
        !put_levels(block, section) || block->visits == visits_before)
        return block->status = TSB_ERR_USAGE;
    struct bytes *changes = &block->changes;
    if (!tsb_bytes_room(changes, 1))
        return block->status = TSB_ERR_MEMORY;
    unsigned width = put_code_table(&block->body, (int8_t *)changes->bytes, changes->size);
    if (width)
        put_codes(&block->body, changes->bytes, changes->size, width);
    return block->status = block->body.failed ? TSB_ERR_MEMORY : TSB_OK;
}
