/* The columns of a block as words, and the relatives of its events. */
#include "codec/predicted.h"

void tsb_word_columns_begin(struct word_columns *columns, size_t count)
{
    columns->count = count;
    columns->outcomes = NULL;
    columns->lacked_memory = false;
    memset(columns->words, 0, sizeof columns->words);
    memset(columns->missing, 0, sizeof columns->missing);
    memset(columns->relatives, 0, sizeof columns->relatives);
}

/* Depths are compared modulo 256, so that the table is small. */
static void find_by_depth(const uint32_t *depths, size_t count, uint32_t levels_up,
                          uint16_t *restrict relatives)
{
    enum { DEPTHS = 256 };
    uint16_t latest[DEPTHS];
    memset(latest, 0xff, sizeof latest);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const uint32_t depth = depths[i];
        relatives[i] = latest[(depth - levels_up) % DEPTHS];
        latest[depth % DEPTHS] = (uint16_t)i;
    }
}

/* A relative that is not an earlier event, such as UINT16_MAX for none, becomes the one before. */
VECTORISED static void keep_earlier(uint16_t *relatives, size_t count)
{
    uint16_t before = 0;
    for (size_t i = 1; i < count; i++, before++)
        relatives[i] = relatives[i] < before ? relatives[i] : before;
    relatives[0] = 0;
}

/* A parent's word is its position among the block's visits, which other events may lie between. */
VECTORISED static bool find_parents(struct word_columns *columns, uint16_t *restrict relatives)
{
    const size_t count = columns->count;
    const uint32_t *parents = columns->words[COLUMN_PARENT];
    for (size_t i = 0; i < count; i++)
        relatives[i] = (uint16_t)(parents[i] < UINT16_MAX ? parents[i] : UINT16_MAX);
    if (!columns->outcomes)
        return true;
    uint16_t *positions = tsb_bytes_scratch(&columns->visit_positions, count, sizeof *positions);
    for (size_t i = 0, visits = 0; positions && i < count; i++) {
        relatives[i] = relatives[i] < visits ? positions[relatives[i]] : UINT16_MAX;
        positions[visits] = (uint16_t)i;
        visits += tsb_is_visit(columns->outcomes[i]);
    }
    return positions;
}

const uint16_t *tsb_find_relatives(struct word_columns *columns, enum source source)
{
    if (columns->relatives[source])
        return columns->relatives[source];
    uint16_t *relatives =
        tsb_bytes_scratch(&columns->relative_memory[source], columns->count, sizeof *relatives);
    if (!relatives || (source == FROM_PARENT && !find_parents(columns, relatives))) {
        columns->lacked_memory = true;
        return NULL;
    }
    if (source != FROM_PARENT)
        find_by_depth(columns->words[COLUMN_DEPTH], columns->count, source == FROM_ABOVE,
                      relatives);
    keep_earlier(relatives, columns->count);
    return columns->relatives[source] = relatives;
}

void tsb_word_columns_free(struct word_columns *columns)
{
    for (size_t column = 0; column < MOST_COLUMNS; column++) {
        tsb_release(columns->word_memory[column].bytes);
        tsb_release(columns->missing_memory[column].bytes);
    }
    for (size_t source = 0; source < SOURCE_COUNT; source++)
        tsb_release(columns->relative_memory[source].bytes);
    tsb_release(columns->visit_positions.bytes);
    tsb_release(columns->residues.bytes);
    tsb_release(columns->body.bytes);
}
