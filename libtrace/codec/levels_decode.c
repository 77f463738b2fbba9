#include "codec/levels.h"

#include "vectorised.h"

#include <stdlib.h>

static void get_modes(struct cursor *cursor, struct mode_table *table)
{
    table->count = (size_t)tsb_get_at_most(cursor, TSB_MAX_MODES);
    for (struct mode *mode = table->modes; mode < table->modes + table->count; mode++) {
        *mode = (struct mode){.action = (uint32_t)tsb_get_at_most(cursor, UINT32_MAX) - 1};
        mode->moves = (size_t)tsb_get_at_most(cursor, TSB_MAX_MODE_MOVES);
        for (size_t move = 0; move < mode->moves; move++)
            mode->children[move] = (uint32_t)tsb_get_at_most(cursor, table->count - 1);
    }
    cursor_require(cursor, table->count > 0);
    tsb_widen_modes(table);
}

bool tsb_open_levels(struct cursor *cursor, struct levels_decoder *decoder, struct codec *codec,
                     bool ordered)
{
    enum { LARGEST_BODY = 16 << 20 };
    /* A level that claims too few visits makes more children than it keeps. */
    enum { MOST_NODES = MOST_SECTION_ITEMS + (TSB_MAX_SECTION_VISITS + 2) * TSB_MAX_MODE_MOVES };
    struct section *section = &decoder->section;
    section->changes =
        tsb_get_scratch(cursor, &decoder->changes, TSB_MAX_SECTION_VISITS + VECTOR_SLACK, 1);
    section->nodes = tsb_get_scratch(cursor, &decoder->nodes, MOST_NODES, sizeof(uint32_t));
    section->links = tsb_get_scratch(cursor, &decoder->links, MOST_SECTION_ITEMS, sizeof(uint32_t));
    if (!tsb_get_scratch(cursor, &decoder->visits, TSB_MAX_SECTION_VISITS, sizeof(uint32_t)) ||
        !tsb_get_packed(cursor, codec, LARGEST_BODY, &decoder->body))
        return false;
    decoder->ordered = ordered;
    decoder->handed_out = section->visits = 0;
    decoder->sections = cursor_over(decoder->body.bytes, decoder->body.size);
    get_modes(&decoder->sections, &decoder->modes);
    return cursor_require(cursor, decoder->sections.status == TSB_OK);
}

static bool get_outline(struct cursor *cursor, const struct mode_table *modes,
                        struct section *section)
{
    section->ancestor_count = (size_t)tsb_get_at_most(cursor, TSB_MAX_LEVELS);
    for (size_t i = 0; i < section->ancestor_count; i++) {
        tsb_ancestor *ancestor = &section->ancestors[i];
        ancestor->mode = (uint8_t)tsb_get_at_most(cursor, modes->count - 1);
        ancestor->h = (uint8_t)tsb_get_at_most(cursor, UINT8_MAX);
        ancestor->visited = (uint8_t)tsb_get_at_most(cursor, modes->modes[ancestor->mode].moves);
    }
    section->level_count = (size_t)tsb_get_at_most(cursor, TSB_MAX_LEVELS);
    section->visits = 0;
    for (size_t i = 0; i <= section->level_count; i++) {
        /* An empty level follows the last. */
        uint64_t count = i < section->level_count
                             ? tsb_get_at_most(cursor, TSB_MAX_SECTION_VISITS - section->visits)
                             : 0;
        struct section_level *level = &section->levels[i];
        level->start = (uint32_t)(section->visits + i);
        level->end = (uint32_t)(level->start + count);
        level->expanded = count ? (uint32_t)tsb_get_at_most(cursor, count) : 0;
        level->most_h = count ? (int)tsb_get_at_most(cursor, UINT8_MAX + 1) - 1 : -1;
        section->visits += count;
    }
    return cursor_require(cursor,
                          section->visits > 0 && section->ancestor_count <= section->level_count);
}

/* Halves each byte until it holds one code. `spare` has as much room as `codes`. */
VECTORISED static void split_codes(const uint8_t *bytes, size_t size, size_t width,
                                   uint8_t *restrict codes, uint8_t *restrict spare)
{
    memcpy(codes, bytes, size);
    for (unsigned half = 4; half >= width; half /= 2, size *= 2) {
        memcpy(spare, codes, size);
        for (size_t i = 0; i < size; i++) {
            codes[2 * i] = spare[i] & (uint8_t)((1 << half) - 1);
            codes[2 * i + 1] = (uint8_t)(spare[i] >> half);
        }
    }
}

VECTORISED static bool get_changes(struct cursor *cursor, struct section *section, bool wanted,
                                   bool wide)
{
    uint8_t least = (uint8_t)tsb_get_at_most(cursor, UINT8_MAX),
            stride = (uint8_t)tsb_get_at_most(cursor, UINT8_MAX);
    size_t width = (size_t)tsb_get_at_most(cursor, 8), count = section->visits,
           size = (count * width + 7) / 8;
    const uint8_t *bytes = tsb_get_bytes(cursor, size);
    if (!cursor_require(cursor, !(width & (width - 1))) || !wanted)
        return cursor->status == TSB_OK;
    uint8_t *changes = section->changes;
    if (width == 1 && wide) { /* the usual case, where the codes are a bitmap of two changes */
        uint8_t *low = memset(section->links, least, count), *high = low + count;
        memset(high, least + stride, count);
        tsb_merge_bytes(VECTORS_AVX512, bytes, low, high, count, changes);
        return true;
    }
    if (width)
        split_codes(bytes, size, width, changes, (uint8_t *)section->links);
    else
        memset(changes, 0, count);
    for (size_t i = 0; i < count; i++)
        changes[i] = (uint8_t)(least + stride * changes[i]);
    return true;
}

static bool next_section(struct levels_decoder *decoder, size_t left, unsigned columns)
{
    struct cursor *cursor = &decoder->sections;
    struct section *section = &decoder->section;
    uint32_t *visits = (void *)decoder->visits.bytes;
    bool needs_nodes = decoder->ordered || columns & (TSB_H | TSB_ACTION);
    if (!get_outline(cursor, &decoder->modes, section) ||
        !get_changes(cursor, section, needs_nodes, decoder->modes.wide) || section->visits > left ||
        (section->visits == left && cursor_left(cursor)) ||
        (needs_nodes && !tsb_grow_section(section, &decoder->modes)))
        return false;
    if (decoder->ordered)
        tsb_list_depth_first(section, decoder->modes.wide, visits);
    else if (needs_nodes)
        tsb_list_by_level(section, visits);
    else
        tsb_list_counts(section, visits);
    decoder->handed_out = 0;
    return true;
}

VECTORISED static void split_visits(const uint32_t *restrict visits,
                                    const struct mode *restrict modes, struct event_store *store)
{
    uint32_t *depth = store_column(store, COLUMN_DEPTH),
             *action = store_column(store, COLUMN_ACTION);
    uint8_t *outcome = store_column(store, COLUMN_OUTCOME);
    double *g = store_column(store, COLUMN_G), *h = store_column(store, COLUMN_H);
    const unsigned columns = store->columns;
    const size_t count = store->count;
    for (size_t i = 0; columns & TSB_DEPTH && i < count; i++)
        depth[i] = visits[i] >> VISIT_DEPTH_SHIFT;
    for (size_t i = 0; columns & TSB_OUTCOME && i < count; i++)
        outcome[i] = (uint8_t)(visits[i] >> VISIT_OUTCOME_SHIFT);
    for (size_t i = 0; columns & TSB_G && i < count; i++)
        g[i] = (int32_t)(visits[i] >> VISIT_DEPTH_SHIFT);
    for (size_t i = 0; columns & TSB_H && i < count; i++)
        h[i] = (int32_t)(visits[i] >> NODE_H_SHIFT & UINT8_MAX);
    for (size_t i = 0; columns & TSB_ACTION && i < count; i++)
        action[i] = modes[(uint8_t)visits[i]].action;
}

bool tsb_next_levels(struct levels_decoder *decoder, size_t left, struct event_store *store)
{
    if (decoder->handed_out == decoder->section.visits &&
        !next_section(decoder, left, store->columns))
        return false;
    size_t count = decoder->section.visits - decoder->handed_out;
    store->count = count < TSB_BATCH_EVENTS ? count : TSB_BATCH_EVENTS;
    split_visits((uint32_t *)(void *)decoder->visits.bytes + decoder->handed_out,
                 decoder->modes.modes, store);
    decoder->handed_out += store->count;
    return true;
}

bool tsb_find_section(struct levels_decoder *decoder, size_t before, uint32_t depth,
                      struct stretch *found)
{
    struct section *section = &decoder->section;
    struct cursor ahead = decoder->sections;
    *found = (struct stretch){0};
    for (size_t first = 0; first < before && get_outline(&ahead, &decoder->modes, section) &&
                           get_changes(&ahead, section, false, false);
         first += section->visits) {
        size_t level = (size_t)depth - 1;
        if (depth == ANY_DEPTH || (level < section->level_count &&
                                   section->levels[level].end > section->levels[level].start))
            *found = (struct stretch){first, first + section->visits};
    }
    section->visits = 0;
    return ahead.status == TSB_OK;
}

size_t tsb_skip_sections(struct levels_decoder *decoder, size_t most)
{
    struct section *section = &decoder->section;
    size_t skipped = section->visits - decoder->handed_out;
    if (skipped > most) {
        decoder->handed_out += most;
        return most;
    }
    for (struct cursor ahead = decoder->sections;
         get_outline(&ahead, &decoder->modes, section) &&
         get_changes(&ahead, section, false, false) && section->visits <= most - skipped;
         decoder->sections = ahead)
        skipped += section->visits;
    decoder->handed_out = section->visits = 0;
    return skipped;
}

void tsb_levels_decoder_free(struct levels_decoder *decoder)
{
    tsb_release(decoder->body.bytes);
    tsb_release(decoder->changes.bytes);
    tsb_release(decoder->nodes.bytes);
    tsb_release(decoder->links.bytes);
    tsb_release(decoder->visits.bytes);
}
