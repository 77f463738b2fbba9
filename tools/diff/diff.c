#include "base/memory.h"
#include "cli/output.h"
#include "diff/comparison.h"
#include "diff/fourier.h"
#include "diff/subtree_diff.h"

#include <stdlib.h>
#include <string.h>

static bool at(const struct side *side, tsb_item_type type)
{
    return side->item.type == type;
}

/* Reads that side on to an item of either type. */
static bool read_until(struct comparison *comparison, size_t which, tsb_item_type wanted,
                       tsb_item_type last)
{
    struct side *side = &comparison->matcher.sides[which];
    do
        if (!input_next(comparison->inputs[which], &side->item))
            return false;
    while (!at(side, wanted) && !at(side, last));
    return true;
}

/* A run that meets its columns as it goes must be read through, to know them all. */
static bool read_to_next_run(struct comparison *comparison, size_t which)
{
    const struct side *side = &comparison->matcher.sides[which];
    input_select(comparison->inputs[which], 0);
    return read_until(comparison, which, TSB_ITEM_RUN, TSB_ITEM_END) &&
           (at(side, TSB_ITEM_END) || !side->item.run->extras_change ||
            input_outline(comparison->inputs[which]));
}

static bool note_states(struct comparison *comparison, size_t which, size_t count)
{
    const struct side *side = &comparison->matcher.sides[which];
    const tsb_batch *batch = side->item.batch;

    for (size_t i = side->used, number; i < side->used + count; i++) {
        if ((!is_expansion(batch->outcome[i]) && knows_expansions(comparison)) || !*batch->state[i])
            continue;
        if (!dictionary_add(&comparison->states, batch->state[i], &number) ||
            !RESERVE(comparison->expanded_by, comparison->state_capacity, number + 1))
            return false;
        comparison->expanded_by[number] |= (uint8_t)(1U << which);
    }
    return true;
}

static bool consume(struct comparison *comparison, size_t which, size_t count)
{
    struct side *side = &comparison->matcher.sides[which];

    if (!count)
        return true;
    if (((which == 0 || !comparison->one_spectrum) &&
         !periodogram_add_depths(&comparison->spectra[which], side->item.batch->depth + side->used,
                                 count)) ||
        ((comparison->matcher.columns & TSB_STATE) && !note_states(comparison, which, count)))
        return false;
    return !side_advance(side, count) ||
           read_until(comparison, which, TSB_ITEM_EVENTS, TSB_ITEM_RESULT);
}

static bool separate_spectra(struct comparison *comparison)
{
    bool shared = comparison->one_spectrum;

    comparison->one_spectrum = false;
    return !shared || periodogram_copy(&comparison->spectra[1], &comparison->spectra[0]);
}

/* In step to the end, so that neither branch of one pipe gets far ahead of the other. */
static bool read_pair(struct comparison *comparison)
{
    for (size_t counts[SIDES]; matcher_compare(&comparison->matcher, counts);) {
        if (!counts[0] && !counts[1])
            return separate_spectra(comparison) &&
                   periodogram_end_signal(&comparison->spectra[0]) &&
                   periodogram_end_signal(&comparison->spectra[1]);
        if ((comparison->matcher.diverged && !separate_spectra(comparison)) ||
            !consume(comparison, 0, counts[0]) || !consume(comparison, 1, counts[1]))
            break;
    }
    return false;
}

static bool begin_side(struct comparison *comparison, size_t which)
{
    input_select(comparison->inputs[which], matcher_selection(&comparison->matcher, which));
    periodogram_clear(&comparison->spectra[which]);
    return read_until(comparison, which, TSB_ITEM_EVENTS, TSB_ITEM_RESULT);
}

static void forget_states(struct comparison *comparison)
{
    dictionary_free(&comparison->states);
    free(comparison->expanded_by);
    comparison->expanded_by = NULL;
    comparison->state_capacity = 0;
}

static bool compare_pair(struct tool *tool, struct comparison *comparison)
{
    forget_states(comparison);
    if (!matcher_begin(&comparison->matcher))
        return false;
    comparison->one_spectrum = comparison->matcher.columns & TSB_DEPTH;
    return begin_side(comparison, 0) && begin_side(comparison, 1) && read_pair(comparison) &&
           write_comparison(tool, comparison);
}

static bool compare_inputs(struct tool *tool, struct comparison *comparison)
{
    struct side *sides = comparison->matcher.sides;

    for (bool first = true;; first = false) {
        for (size_t i = 0; i < SIDES; i++) {
            if (at(&sides[i], TSB_ITEM_END))
                continue;
            if (!read_to_next_run(comparison, i))
                return false;
        }
        bool a = at(&sides[0], TSB_ITEM_RUN), b = at(&sides[1], TSB_ITEM_RUN);
        if (!a && !b)
            return !first || output_printf(tool, "neither input has any runs\n");
        if (first && a && b && !check_ignored(&comparison->matcher))
            return false;
        if (!(a && b ? compare_pair(tool, comparison) : write_unpaired(tool, comparison, b)))
            return false;
    }
}

static bool open_side(struct comparison *comparison, size_t which, const char *path, bool buffered,
                      struct fourier *fourier)
{
    struct source *source =
        buffered ? pipe_buffer_open(path, &comparison->buffers[which]) : source_open(path);

    comparison->matcher.sides[which].item.type = TSB_ITEM_STREAM;
    comparison->spectra[which] =
        (struct periodogram){fourier_transform, fourier, FOURIER_LENGTH, .fixed = true};
    comparison->inputs[which] =
        input_from(source, (struct input_request){ACCEPT_TRACES, .needs_visits = true});
    return comparison->inputs[which] != NULL;
}

static void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < SIDES; i++) {
        input_close(comparison->inputs[i]);
        pipe_buffer_free(comparison->buffers[i]);
        periodogram_free(&comparison->spectra[i]);
    }
    matcher_free(&comparison->matcher);
    forget_states(comparison);
}

bool diff_runs(struct tool *tool, struct diff_settings settings)
{
    char *const *paths = tool->operands;

    if (tool->operand_count != SIDES)
        return fail("expected two traces, A and B; either may be - for standard input");
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return fail("only one of the two traces can be standard input");

    struct fourier fourier;
    struct comparison comparison = {.settings = settings, .matcher.settings = settings.matching};
    bool buffered = names_pipe(paths[0]) && names_pipe(paths[1]);
    fourier_start(&fourier);
    bool done = open_side(&comparison, 0, paths[0], buffered, &fourier) &&
                open_side(&comparison, 1, paths[1], buffered, &fourier) &&
                (settings.subtrees ? diff_subtrees(tool, comparison.inputs[0], comparison.inputs[1],
                                                   chosen_limits(settings.chosen))
                                   : compare_inputs(tool, &comparison));
    comparison_free(&comparison);
    /* A pipe that failed between two streams looks as if it had ended. */
    return done && !has_failed();
}
