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

static void put_field(struct buffer *out, const char *before, const struct matcher *matcher,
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
        put_text(out, before, action_text(matcher->sides[side].item.run, event->action, room));
        break;
    case TSB_STATE:
        put_text(out, before, event->state);
        break;
    case TSB_EXTRAS:
        put_value(out, before, tsb_extra_type(matcher->sides[side].item.run, field->extra[side]),
                  event->values[field->extra[side]]);
        break;
    default:
        put_number(out, before, field->column == TSB_G ? event->g : event->h);
    }
}

static void put_visit(struct buffer *out, const struct matcher *matcher, const char *title,
                      size_t side, const struct visit_copy *visit_copy)
{
    if (!visit_copy->present)
        return;
    buffer_printf(out, "%s\t%" PRIu64 "\t%" PRIu64, title, visit_copy->iteration,
                  visit_copy->event.visit);
    for (size_t k = 0; k < matcher->field_count; k++)
        put_field(out, "\t", matcher, &matcher->fields[k], side, &visit_copy->event);
    buffer_append_char(out, '\n');
}

static void put_visits(struct buffer *out, const struct matcher *matcher)
{
    uint64_t ring = matcher->settings.context, end = matcher->matched;

    buffer_append_text(out, "\nrun\titer\tvisit");
    for (size_t k = 0; k < matcher->field_count; k++)
        put_text(out, "\t", matcher->fields[k].name);
    buffer_append_char(out, '\n');
    for (uint64_t i = end > ring ? end - ring : 0; i < end; i++)
        put_visit(out, matcher, "both", 0, &matcher->recent[i % ring]);
    for (size_t side = 0; side < SIDES; side++)
        put_visit(out, matcher, side_name(side), side, &matcher->divergence[side]);
}

static void put_divergence(struct buffer *out, const struct matcher *matcher)
{
    const struct visit_copy *a = &matcher->divergence[0], *b = &matcher->divergence[1];
    const char *before = ": ";

    buffer_printf(out, "first difference at visit %" PRIu64, (a->present ? a : b)->event.visit);
    if (!a->present || !b->present)
        buffer_printf(out, ": %s has ended", side_name(a->present));
    for (size_t k = 0; a->present && b->present && k < matcher->field_count; k++) {
        const struct field *field = &matcher->fields[k];
        if (!matcher->differs[k])
            continue;
        put_text(out, before, field->name);
        put_field(out, " is ", matcher, field, 0, &a->event);
        put_field(out, " in A, ", matcher, field, 1, &b->event);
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

static bool results_agree(const struct matcher *matcher)
{
    const struct side *a = &matcher->sides[0], *b = &matcher->sides[1];
    const tsb_result *of_a = a->item.result, *of_b = b->item.result;

    return is_ignored(matcher, "result") ||
           ((!tells_ending(a) || !tells_ending(b) || of_a->ending == of_b->ending) &&
            (!tells_cost(a) || !tells_cost(b) || compare_costs(matcher)) &&
            (!of_a->has_length || !of_b->has_length || of_a->length == of_b->length));
}

static void put_omissions_of(struct buffer *out, const struct matcher *matcher, size_t which)
{
    const struct side *side = &matcher->sides[which], *other = &matcher->sides[!which];
    const char *name = side_name(which);
    tsb_ending ending = side->item.result->ending;

    if (side->infers_outcomes && matcher->columns & TSB_OUTCOME)
        buffer_printf(out, "not compared: the outcomes that were inferred for %s\n", name);
    if (side->item.run->filtered)
        buffer_printf(out, "not compared: the visits that were filtered out of %s\n", name);
    if (ending == TSB_LIMIT || ending == TSB_INTERRUPTED)
        buffer_printf(out, "not compared: the rest of the search, since %s was cut short (%s)\n",
                      name, tsb_ending_name(ending));
    if (is_ignored(matcher, "result"))
        return;
    if (!tells_ending(side) && tells_ending(other))
        buffer_printf(out, "not compared: how the runs ended, which %s does not say\n", name);
    if (!tells_cost(side) && !isnan(other->item.result->cost))
        buffer_printf(out, "not compared: the cost, which only %s has\n", side_name(!which));
}

static void put_omissions(struct buffer *out, const struct matcher *matcher)
{
    bool ignores_result = is_ignored(matcher, "result");
    uint64_t rounded =
        matcher->rounded + (!ignores_result && compare_costs(matcher) == ALIKE_IF_ROUNDED);

    for (size_t i = 0; i < matcher->omitted_count; i++) {
        buffer_append_text(out, "not compared: ");
        buffer_append_visible(out, matcher->omitted[i].name);
        buffer_printf(out, ", which only %s has\n", side_name(matcher->omitted[i].side));
    }
    for (size_t side = 0; side < SIDES; side++)
        put_omissions_of(out, matcher, side);
    if (rounded && !matcher->diverged)
        buffer_printf(out,
                      "not compared: the last digits of %" PRIu64
                      " value%s, which one run may have rounded; see --tolerance\n",
                      rounded, plural(rounded));
}

static void put_verdict(struct buffer *out, const struct matcher *matcher)
{
    if (matcher->diverged) {
        put_divergence(out, matcher);
        return;
    }
    buffer_printf(out, "the same %" PRIu64 " visits", matcher->matched);
    for (size_t k = 0; k < matcher->field_count; k++)
        put_text(out, k ? ", " : ", in ", matcher->fields[k].name);
    buffer_append_text(out, results_agree(matcher) ? "\n" : "; but the results differ\n");
}

static void put_totals(struct buffer *out, const struct matcher *matcher)
{
    buffer_append_text(out, "\nrun\toutcome\tcost\tlength\titers\tvisits\texpanded\tmax_depth\n");
    for (size_t side = 0; side < SIDES; side++) {
        const tsb_result *result = matcher->sides[side].item.result;
        buffer_printf(out, "%s\t%s", side_name(side), tsb_ending_name(result->ending));
        put_number(out, "\t", result->cost);
        put_number(out, "\t", result->has_length ? (double)result->length : NAN);
        buffer_printf(out, "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, result->iterations,
                      result->visits, result->expanded);
        put_number(out, "\t",
                   run_has_depths(matcher->sides[side].item.run) ? (double)result->max_depth : NAN);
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
    put_text(out, ": ", comparison->matcher.sides[side].item.run->label);
    put_text(out, " in ", input_name(comparison->inputs[side]));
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
    const struct matcher *matcher = &comparison->matcher;
    struct buffer out = {0};

    put_run(&out, comparison, 0);
    put_run(&out, comparison, 1);
    put_verdict(&out, matcher);
    put_omissions(&out, matcher);
    if (!matcher->diverged && results_agree(matcher))
        return send(tool, &out);

    tool->found_something = true;
    if (matcher->diverged)
        put_visits(&out, matcher);
    put_totals(&out, matcher);
    buffer_append_char(&out, '\n');
    for (size_t side = 0; comparison->states.count && side < SIDES; side++)
        put_own_states(&out, comparison, side);
    if (!comparison->states.count && !is_ignored(matcher, "state"))
        buffer_append_text(&out, "states: not compared; record them in both runs\n");
    const struct side *a = &matcher->sides[0], *b = &matcher->sides[1];
    if (run_has_depths(a->item.run) && run_has_depths(b->item.run))
        buffer_printf(&out, "spectral distance: %.6f\n",
                      spectral_distance(&comparison->spectra[0], &comparison->spectra[1]));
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
