#include "base/memory.h"
#include "cli/output.h"
#include "diff/comparison.h"
#include "diff/fourier.h"
#include "diff/subtree_diff.h"
#include "scan/history.h"

#include <stdlib.h>
#include <string.h>

static bool at(const struct side *side, tsb_item_type type)
{
    return side->item.type == type;
}

/* Reads on to an item of either type. */
static bool read_until(struct side *side, tsb_item_type wanted, tsb_item_type last)
{
    side->used = 0;
    do
        if (!input_next(side->input, &side->item))
            return false;
    while (!at(side, wanted) && !at(side, last));
    return true;
}

/* A run that meets its columns as it goes must be read through, to know them all. */
static bool read_to_next_run(struct side *side)
{
    input_select(side->input, 0);
    return read_until(side, TSB_ITEM_RUN, TSB_ITEM_END) &&
           (at(side, TSB_ITEM_END) || !side->item.run->extras_change || input_outline(side->input));
}

static size_t waiting(const struct side *side)
{
    return at(side, TSB_ITEM_EVENTS) ? side->item.batch->count - side->used : 0;
}

static bool note_states(struct comparison *comparison, size_t which, size_t count)
{
    const struct side *side = &comparison->sides[which];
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
    struct side *side = &comparison->sides[which];

    if (!count)
        return true;
    if (((which == 0 || !comparison->one_spectrum) &&
         !periodogram_add_depths(&side->spectrum, side->item.batch->depth + side->used, count)) ||
        ((comparison->columns & TSB_STATE) && !note_states(comparison, which, count)))
        return false;
    side->used += count;
    side->visits += count;
    return waiting(side) || read_until(side, TSB_ITEM_EVENTS, TSB_ITEM_RESULT);
}

static bool separate_spectra(struct comparison *comparison)
{
    bool shared = comparison->one_spectrum;

    comparison->one_spectrum = false;
    return !shared ||
           periodogram_copy(&comparison->sides[1].spectrum, &comparison->sides[0].spectrum);
}

/* In step to the end, so that neither branch of one pipe gets far ahead of the other. */
static bool read_pair(struct comparison *comparison)
{
    struct side *sides = comparison->sides;

    for (size_t a, b; a = waiting(&sides[0]), b = waiting(&sides[1]), a || b;) {
        if (a && b)
            a = b = a < b ? a : b;
        if (!comparison->diverged &&
            !(a && b ? match_visits(comparison, a) : record_divergence(comparison)))
            return false;
        if (comparison->diverged && !separate_spectra(comparison))
            return false;
        if (!consume(comparison, 0, a) || !consume(comparison, 1, b))
            return false;
    }
    return separate_spectra(comparison) && periodogram_end_signal(&sides[0].spectrum) &&
           periodogram_end_signal(&sides[1].spectrum);
}

static bool begin_side(struct side *side, unsigned columns)
{
    bool numbered = (side->item.run->columns & TSB_VISIT) || (columns & TSB_PARENT);

    input_select(side->input, columns | TSB_DEPTH | TSB_OUTCOME | (numbered ? TSB_VISIT : 0));
    side->visits = 0;
    side->infers_outcomes = tsb_field_value(side->item.run->settings, "outcomes") != NULL;
    periodogram_clear(&side->spectrum);
    return read_until(side, TSB_ITEM_EVENTS, TSB_ITEM_RESULT);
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
    for (size_t i = 0; i < SIDES; i++) {
        const char *commands = comparison->sides[i].item.commands;
        comparison->sides[i].precision =
            (struct precision){.may_be_float = !is_own_search(commands),
                               .was_printed = find_command(commands, "ts-import") != NULL};
    }
    comparison->matched = comparison->rounded = 0;
    comparison->diverged = false;
    forget_states(comparison);
    choose_fields(comparison);
    comparison->one_spectrum = comparison->columns & TSB_DEPTH;
    return begin_side(&comparison->sides[0], comparison->columns) &&
           begin_side(&comparison->sides[1], comparison->columns) && read_pair(comparison) &&
           write_comparison(tool, comparison);
}

static bool compare_inputs(struct tool *tool, struct comparison *comparison)
{
    struct side *sides = comparison->sides;

    for (bool first = true;; first = false) {
        for (size_t i = 0; i < SIDES; i++) {
            if (at(&sides[i], TSB_ITEM_END))
                continue;
            if (!read_to_next_run(&sides[i]))
                return false;
        }
        bool a = at(&sides[0], TSB_ITEM_RUN), b = at(&sides[1], TSB_ITEM_RUN);
        if (!a && !b)
            return !first || output_printf(tool, "neither input has any runs\n");
        if (first && a && b && !check_ignored(comparison))
            return false;
        if (!(a && b ? compare_pair(tool, comparison) : write_unpaired(tool, comparison, b)))
            return false;
    }
}

static bool open_side(struct side *side, const char *path, bool buffered, struct fourier *fourier)
{
    struct source *source = buffered ? pipe_buffer_open(path, &side->buffer) : source_open(path);

    side->item.type = TSB_ITEM_STREAM;
    side->spectrum =
        (struct periodogram){fourier_transform, fourier, FOURIER_LENGTH, .fixed = true};
    if (source)
        side->input =
            input_from(source, (struct input_request){ACCEPT_TRACES, .needs_visits = true});
    return side->input != NULL;
}

static void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < SIDES; i++) {
        input_close(comparison->sides[i].input);
        pipe_buffer_free(comparison->sides[i].buffer);
        periodogram_free(&comparison->sides[i].spectrum);
        buffer_free(&comparison->divergence[i].texts);
    }
    for (size_t i = 0; comparison->recent && i < comparison->settings.context; i++)
        buffer_free(&comparison->recent[i].texts);
    free(comparison->recent);
    buffer_free(&comparison->omitted);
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
    struct comparison comparison = {
        .settings = settings, .recent = allocate(settings.context, sizeof(struct visit_copy))};
    bool buffered = names_pipe(paths[0]) && names_pipe(paths[1]);
    fourier_start(&fourier);
    bool done = comparison.recent &&
                open_side(&comparison.sides[0], paths[0], buffered, &fourier) &&
                open_side(&comparison.sides[1], paths[1], buffered, &fourier) &&
                (settings.subtrees
                     ? diff_subtrees(tool, comparison.sides[0].input, comparison.sides[1].input,
                                     chosen_limits(settings.chosen))
                     : compare_inputs(tool, &comparison));
    comparison_free(&comparison);
    /* A pipe that failed between two streams looks as if it had ended. */
    return done && !has_failed();
}
