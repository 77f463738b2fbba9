#include "packer.h"

#include "vectorised.h"

#include <stdlib.h>

tsb_packer *tsb_packer_new(void)
{
    return calloc(1, sizeof(tsb_packer));
}

void tsb_packer_release(tsb_packer *packer)
{
    tsb_series_space_free(&packer->space);
    tsb_steps_encoder_free(&packer->steps);
    free(packer->words.bytes);
    free(packer->body.bytes);
}

void tsb_packer_free(tsb_packer *packer)
{
    if (packer)
        tsb_packer_release(packer);
    free(packer);
}

static bool has_sound_moves(const tsb_stretch *stretch)
{
    bool sound = stretch->move_count <= TSB_MAX_MOVES;
    for (size_t i = 0; sound && i < stretch->move_count; i++)
        sound = stretch->moves[i].child < stretch->move_count &&
                stretch->moves[i].sibling < stretch->move_count;
    for (size_t level = 0; sound && level <= stretch->visits[0] >> 24; level++)
        sound = stretch->path[level] < stretch->move_count;
    return sound;
}

/* The first step starts from zero. False if a visit is not small. */
VECTORISED static bool visits_to_steps(const uint32_t *visits, uint32_t *restrict words,
                                       tsb_block *totals)
{
    /* The spare top bit of each byte stops a borrow from reaching the next. */
    const uint32_t spare_bits = 0x80808000, sums = 0x7f7f7f00;
    uint32_t all = visits[0], greatest = visits[0], greatest_outcome = visits[0] & 0xff;
    uint32_t expanded = greatest_outcome == TSB_EXPANDED;
    words[0] = visits[0];
    for (size_t i = 1, count = totals->visits; i < count; i++) {
        uint32_t outcome = visits[i] & 0xff;
        words[i] = ((visits[i] | spare_bits) - (visits[i - 1] & sums)) ^ spare_bits;
        all |= visits[i];
        greatest = visits[i] > greatest ? visits[i] : greatest;
        greatest_outcome = outcome > greatest_outcome ? outcome : greatest_outcome;
        expanded += outcome == TSB_EXPANDED;
    }
    memset(words + totals->visits, 0, LONGEST_PHRASE * sizeof *words);
    totals->expanded = expanded;
    totals->max_depth = greatest >> 24;
    return !(all & spare_bits) && tsb_is_visit(greatest_outcome);
}

tsb_status tsb_pack(tsb_packer *packer, const tsb_stretch *stretch, tsb_block **block)
{
    if (!stretch->count || stretch->count > TSB_MAX_STRETCH)
        return TSB_ERR_USAGE;
    uint32_t *words =
        tsb_sink_scratch(&packer->words, stretch->count + LONGEST_PHRASE, sizeof *words);
    if (!words)
        return TSB_ERR_MEMORY;
    tsb_block totals = {.visits = stretch->count};
    if (!visits_to_steps(stretch->visits, words, &totals) || !has_sound_moves(stretch))
        return TSB_ERR_USAGE;

    struct steps steps = {words, stretch->count, STEP_COLUMNS, .predictor = stretch};
    packer->body.size = 0;
    tsb_put_steps(&packer->body, &packer->steps, &packer->space, &steps);
    if (packer->body.failed || !(*block = malloc(sizeof **block + packer->body.size)))
        return TSB_ERR_MEMORY;
    totals.size = packer->body.size;
    **block = totals;
    memcpy((*block)->body, packer->body.bytes, totals.size);
    return TSB_OK;
}
