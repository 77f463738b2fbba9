/* Tells a person how two runs compare, and what could not be compared. */
#include "base/text.h"
#include "cli/output.h"
#include "diff/comparison.h"
#include "table/tsv.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void put_text(struct buffer *out, const char *before, const char *text)
{
    buffer_append_text(out, before);
    char *room = buffer_room(out, tsv_text_room(strlen(text)) + 2);
    if (room)
        out->size += (size_t)((*text ? tsv_put_text(room, text) : stpcpy(room, "NA")) - room);
}

static void put_number(struct buffer *out, const char *before, double value)
{
    char digits[NUMBER_ROOM];
    buffer_append_text(out, before);
    buffer_append(out, digits, (size_t)(put_real(digits, value) - digits));
}

static void put_value(struct buffer *out, const char *before, tsb_type type, tsb_value value)
{
    char room[NUMBER_ROOM + 1];
    const char *text = value_text(type, value, room);
    if (type == TSB_TEXT && text && *text)
        put_text(out, before, text);
    else
        buffer_printf(out, "%s%s", before, !text ? "NA" : *text ? text : "\"\"");
}

static void put_field(struct buffer *out, const char *before, const struct comparison *comparison,
                      const struct field *field, size_t side, const tsb_event *event)
{
    char room[NUMBER_ROOM + 1];

    switch (field->column) {
    case TSB_PARENT:
        put_number(out, before, event->parent == TSB_NO_VISIT ? NAN : (double)event->parent);
        break;
    case TSB_DEPTH:
        put_number(out, before, event->depth);
        break;
    case TSB_OUTCOME:
        put_text(out, before, tsb_outcome_name(event->outcome));
        break;
    case TSB_ACTION:
        put_text(out, before, action_text(comparison->sides[side].item.run, event->action, room));
        break;
    case TSB_STATE:
        put_text(out, before, event->state);
        break;
    case TSB_EXTRAS:
        put_value(out, before, tsb_extra_type(comparison->sides[side].item.run, field->extra[side]),
                  event->values[field->extra[side]]);
        break;
    default:
        put_number(out, before, field->column == TSB_G ? event->g : event->h);
    }
}

static void put_visit(struct buffer *out, const struct comparison *comparison, const char *title,
                      size_t side, const struct visit_copy *visit_copy)
{
    if (!visit_copy->present)
        return;
    buffer_printf(out, "%s\t%" PRIu64 "\t%" PRIu64, title, visit_copy->iteration,
                  visit_copy->event.visit);
    for (size_t k = 0; k < comparison->field_count; k++)
        put_field(out, "\t", comparison, &comparison->fields[k], side, &visit_copy->event);
    buffer_append_char(out, '\n');
}

static void put_visits(struct buffer *out, const struct comparison *comparison)
{
    uint64_t ring = comparison->settings.context, end = comparison->matched;

    buffer_append_text(out, "\nrun\titer\tvisit");
    for (size_t k = 0; k < comparison->field_count; k++)
        put_text(out, "\t", comparison->fields[k].name);
    buffer_append_char(out, '\n');
    for (uint64_t i = end > ring ? end - ring : 0; i < end; i++)
        put_visit(out, comparison, "both", 0, &comparison->recent[i % ring]);
    for (size_t side = 0; side < SIDES; side++)
        put_visit(out, comparison, side_name(side), side, &comparison->divergence[side]);
}

static void put_divergence(struct buffer *out, const struct comparison *comparison)
{
    const struct visit_copy *a = &comparison->divergence[0], *b = &comparison->divergence[1];
    const char *before = ": ";

    buffer_printf(out, "first difference at visit %" PRIu64, (a->present ? a : b)->event.visit);
    if (!a->present || !b->present)
        buffer_printf(out, ": %s has ended", side_name(a->present));
    for (size_t k = 0; a->present && b->present && k < comparison->field_count; k++) {
        const struct field *field = &comparison->fields[k];
        if (!comparison->differs[k])
            continue;
        put_text(out, before, field->name);
        put_field(out, " is ", comparison, field, 0, &a->event);
        put_field(out, " in A, ", comparison, field, 1, &b->event);
        buffer_append_text(out, " in B");
        before = "; ";
    }
    buffer_append_char(out, '\n');
}

static bool tells_ending(const struct side *side)
{
    return side->item.result->ending != TSB_UNKNOWN;
}

/* A run that has g and is known to have ended, but has no cost, has found none. */
static bool tells_cost(const struct side *side)
{
    return !isnan(side->item.result->cost) ||
           (tells_ending(side) && side->item.run->columns & TSB_G);
}

static bool results_agree(const struct comparison *comparison)
{
    const struct side *a = &comparison->sides[0], *b = &comparison->sides[1];
    const tsb_result *of_a = a->item.result, *of_b = b->item.result;

    return is_ignored(comparison, "result") ||
           ((!tells_ending(a) || !tells_ending(b) || of_a->ending == of_b->ending) &&
            (!tells_cost(a) || !tells_cost(b) || compare_costs(comparison)) &&
            (!of_a->has_length || !of_b->has_length || of_a->length == of_b->length));
}

static void put_omissions_of(struct buffer *out, const struct comparison *comparison, size_t which)
{
    const struct side *side = &comparison->sides[which], *other = &comparison->sides[!which];
    const char *name = side_name(which);
    tsb_ending ending = side->item.result->ending;

    if (side->infers_outcomes && comparison->columns & TSB_OUTCOME)
        buffer_printf(out, "not compared: the outcomes that were inferred for %s\n", name);
    if (side->item.run->filtered)
        buffer_printf(out, "not compared: the visits that were filtered out of %s\n", name);
    if (ending == TSB_LIMIT || ending == TSB_INTERRUPTED)
        buffer_printf(out, "not compared: the rest of the search, since %s was cut short (%s)\n",
                      name, tsb_ending_name(ending));
    if (is_ignored(comparison, "result"))
        return;
    if (!tells_ending(side) && tells_ending(other))
        buffer_printf(out, "not compared: how the runs ended, which %s does not say\n", name);
    if (!tells_cost(side) && !isnan(other->item.result->cost))
        buffer_printf(out, "not compared: the cost, which only %s has\n", side_name(!which));
}

static void put_omissions(struct buffer *out, const struct comparison *comparison)
{
    const struct buffer *columns = &comparison->omitted;
    bool ignores_result = is_ignored(comparison, "result");
    uint64_t rounded =
        comparison->rounded + (!ignores_result && compare_costs(comparison) == ALIKE_IF_ROUNDED);

    out->failed |= columns->failed;
    if (columns->size)
        buffer_append(out, columns->bytes, columns->size);
    for (size_t side = 0; side < SIDES; side++)
        put_omissions_of(out, comparison, side);
    if (rounded && !comparison->diverged)
        buffer_printf(out,
                      "not compared: the last digits of %" PRIu64
                      " value%s, which one run may have rounded; see --tolerance\n",
                      rounded, plural(rounded));
}

static void put_verdict(struct buffer *out, const struct comparison *comparison)
{
    if (comparison->diverged) {
        put_divergence(out, comparison);
        return;
    }
    buffer_printf(out, "the same %" PRIu64 " visits", comparison->matched);
    for (size_t k = 0; k < comparison->field_count; k++)
        put_text(out, k ? ", " : ", in ", comparison->fields[k].name);
    buffer_append_text(out, results_agree(comparison) ? "\n" : "; but the results differ\n");
}

static void put_totals(struct buffer *out, const struct comparison *comparison)
{
    buffer_append_text(out, "\nrun\toutcome\tcost\tlength\titers\tvisits\texpanded\tmax_depth\n");
    for (size_t side = 0; side < SIDES; side++) {
        const tsb_result *result = comparison->sides[side].item.result;
        buffer_printf(out, "%s\t%s", side_name(side), tsb_ending_name(result->ending));
        put_number(out, "\t", result->cost);
        put_number(out, "\t", result->has_length ? (double)result->length : NAN);
        buffer_printf(out, "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, result->iterations,
                      result->visits, result->expanded);
        put_number(out, "\t",
                   run_has_depths(comparison->sides[side].item.run) ? (double)result->max_depth
                                                                    : NAN);
        buffer_append_char(out, '\n');
    }
}

static void put_own_states(struct buffer *out, const struct comparison *comparison, size_t side)
{
    uint64_t count = 0, listed = 0;

    for (size_t i = 0; i < comparison->states.count; i++)
        count += comparison->expanded_by[i] == 1U << side;
    buffer_printf(out, "states %s only by %s: %" PRIu64 "\n",
                  knows_expansions(comparison) ? "expanded" : "visited", side_name(side), count);
    for (size_t i = 0; listed < count && listed < comparison->settings.states; i++) {
        if (comparison->expanded_by[i] == 1U << side) {
            put_text(out, "\t", dictionary_text(&comparison->states, i));
            buffer_append_char(out, '\n');
            listed++;
        }
    }
    if (listed && listed < count)
        buffer_append_text(out, "\t...\n");
}

static double total_power(const struct periodogram *spectrum)
{
    double total = 0;
    for (size_t bin = 1; bin <= spectrum->length / 2; bin++)
        total += spectrum->power[bin];
    return total;
}

/* The Hellinger distance between the shares of power that the frequencies have. */
static double spectral_distance(const struct periodogram *a, const struct periodogram *b)
{
    double total_a = total_power(a), total_b = total_power(b), sum = 0;

    if (total_a == 0 || total_b == 0)
        return total_a != total_b;
    for (size_t bin = 1; bin <= a->length / 2; bin++) {
        double gap = sqrt(a->power[bin] / total_a) - sqrt(b->power[bin] / total_b);
        sum += gap * gap;
    }
    return sqrt(sum / 2);
}

static void put_run(struct buffer *out, const struct comparison *comparison, size_t side)
{
    buffer_append_text(out, side_name(side));
    put_text(out, ": ", comparison->sides[side].item.run->label);
    put_text(out, " in ", input_name(comparison->sides[side].input));
    buffer_append_char(out, '\n');
}

static bool send(struct tool *tool, struct buffer *out)
{
    bool done = !out->failed && output_bytes(tool, out->bytes, out->size);
    buffer_free(out);
    return done;
}

bool write_comparison(struct tool *tool, const struct comparison *comparison)
{
    struct buffer out = {0};

    put_run(&out, comparison, 0);
    put_run(&out, comparison, 1);
    put_verdict(&out, comparison);
    put_omissions(&out, comparison);
    if (!comparison->diverged && results_agree(comparison))
        return send(tool, &out);

    tool->found_something = true;
    if (comparison->diverged)
        put_visits(&out, comparison);
    put_totals(&out, comparison);
    buffer_append_char(&out, '\n');
    for (size_t side = 0; comparison->states.count && side < SIDES; side++)
        put_own_states(&out, comparison, side);
    if (!comparison->states.count && !is_ignored(comparison, "state"))
        buffer_append_text(&out, "states: not compared; record them in both runs\n");
    const struct side *a = &comparison->sides[0], *b = &comparison->sides[1];
    if (run_has_depths(a->item.run) && run_has_depths(b->item.run))
        buffer_printf(&out, "spectral distance: %.6f\n",
                      spectral_distance(&a->spectrum, &b->spectrum));
    buffer_append_char(&out, '\n');
    return send(tool, &out);
}

bool write_unpaired(struct tool *tool, const struct comparison *comparison, size_t side)
{
    struct buffer out = {0};

    tool->found_something = true;
    put_run(&out, comparison, side);
    buffer_printf(&out, "%s has no more runs\n", side_name(!side));
    return send(tool, &out);
}
