/* Finds the first visit at which two runs differ. */
#include "analysis/divergence/matcher.h"

#include "base/memory.h"
#include "scan/history.h"
#include "table/row.h"
#include "tree/visits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static enum likeness compare_values(const struct matcher *matcher, double a, double b, double scale,
                                    const struct precision precision[SIDES])
{
    const struct match_settings *settings = &matcher->settings;
    double gap = fabs(a - b);
    if (!settings->tolerance_given || !isfinite(gap))
        return compare_reals(a, b, scale, precision[0], precision[1]);
    return gap <= settings->tolerance * fmax(fmax(fabs(a), fabs(b)), scale) ? ALIKE : UNLIKE;
}

static const struct field *field_of_g(const struct matcher *matcher)
{
    for (size_t k = 0; k < matcher->field_count; k++)
        if (matcher->fields[k].column == TSB_G)
            return &matcher->fields[k];
    return NULL;
}

enum likeness compare_costs(const struct matcher *matcher)
{
    const struct field *g = field_of_g(matcher);
    struct precision precision[SIDES];
    double costs[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        precision[side] = g ? g->precision[side] : matcher->sides[side].precision;
        costs[side] = matcher->sides[side].item.result->cost;
        precision_observe(&precision[side], &costs[side], 1);
    }
    return compare_values(matcher, costs[0], costs[1], 0, precision);
}

const char *action_text(const tsb_run *run, uint32_t action, char room[NUMBER_ROOM + 1])
{
    return action == TSB_NO_ACTION ? "" : action_name(run, action, room);
}

/* Parents are compared by how far back they lie, so that slices of runs can agree. */
static uint64_t reach(const tsb_batch *batch, size_t i)
{
    return batch->parent[i] == TSB_NO_VISIT ? 0 : batch->visit[i] - batch->parent[i];
}

static bool is_guess(const struct side *side, unsigned outcome)
{
    return side->infers_outcomes && is_expansion(outcome);
}

static const tsb_vector *vector_of(const struct side *sides, const struct field *field, size_t side)
{
    return &sides[side].item.batch->values[field->extra[side]];
}

/* A side's next values of a field, or NULL if it does not hold reals. */
static const double *next_reals(const struct side *sides, const struct field *field, size_t side)
{
    const tsb_batch *batch = sides[side].item.batch;
    const double *column = field->column == TSB_G   ? batch->g
                           : field->column == TSB_H ? batch->h
                                                    : NULL;
    if (field->column == TSB_EXTRAS && vector_of(sides, field, side)->type == TSB_REAL)
        column = vector_of(sides, field, side)->reals;
    return column ? column + sides[side].used : NULL;
}

/* Logs often give h as f - g, and then it has the rounding of both. */
static enum likeness compare_h(const struct matcher *matcher, const struct field *h, size_t offset)
{
    const struct side *sides = matcher->sides;
    const struct field *g = field_of_g(matcher);
    double h_a = next_reals(sides, h, 0)[offset], h_b = next_reals(sides, h, 1)[offset];
    double g_a = g ? next_reals(sides, g, 0)[offset] : NAN;
    double g_b = g ? next_reals(sides, g, 1)[offset] : NAN;
    double f = g_a + h_a;
    enum likeness alike =
        compare_values(matcher, h_a, h_b, isfinite(f) ? fabs(f) : 0, h->precision);
    if (alike || !g || !isfinite(f) || matcher->settings.tolerance_given)
        return alike;
    return compare_values(matcher, g_a, g_b, 0, g->precision) &&
                   compare_values(matcher, f, g_b + h_b, 0, g->precision)
               ? ALIKE_IF_ROUNDED
               : UNLIKE;
}

static enum likeness alike_if(bool same)
{
    return same ? ALIKE : UNLIKE;
}

const char *value_text(tsb_type type, tsb_value value, char room[NUMBER_ROOM + 1])
{
    if (value.missing || type == TSB_TEXT)
        return value.missing ? NULL : value.text;
    *(type == TSB_INTEGER ? put_integer(room, value.integer) : put_real(room, value.real)) = '\0';
    return room;
}

/* Only two reals can have been rounded. Any other pair must be spelt alike, which is exact, since a
 * whole real is written with all its digits. */
static enum likeness compare_extra(const struct matcher *matcher, const struct field *field,
                                   size_t offset)
{
    const struct side *sides = matcher->sides;
    const tsb_vector *of_a = vector_of(sides, field, 0), *of_b = vector_of(sides, field, 1);
    tsb_value a = tsb_vector_value(of_a, sides[0].used + offset);
    tsb_value b = tsb_vector_value(of_b, sides[1].used + offset);
    if (a.missing || b.missing)
        return alike_if(a.missing == b.missing);
    if (of_a->type == TSB_INTEGER && of_b->type == TSB_INTEGER)
        return alike_if(a.integer == b.integer);
    if (of_a->type == TSB_REAL && of_b->type == TSB_REAL)
        return compare_values(matcher, a.real, b.real, 0, field->precision);
    if (matcher->settings.tolerance > 0 && of_a->type != TSB_TEXT && of_b->type != TSB_TEXT)
        return compare_values(matcher, of_a->type == TSB_REAL ? a.real : (double)a.integer,
                              of_b->type == TSB_REAL ? b.real : (double)b.integer, 0,
                              field->precision);
    char rooms[SIDES][NUMBER_ROOM + 1];
    return alike_if(
        strcmp(value_text(of_a->type, a, rooms[0]), value_text(of_b->type, b, rooms[1])) == 0);
}

/* Compares the sides in one field, `offset` visits ahead. */
static enum likeness compare_field(const struct matcher *matcher, const struct field *field,
                                   size_t offset)
{
    const struct side *sides = matcher->sides;
    const tsb_batch *a = sides[0].item.batch, *b = sides[1].item.batch;
    size_t i = sides[0].used + offset, j = sides[1].used + offset;
    char rooms[SIDES][NUMBER_ROOM + 1];

    switch (field->column) {
    case TSB_PARENT:
        return alike_if(reach(a, i) == reach(b, j));
    case TSB_DEPTH:
        return alike_if(a->depth[i] == b->depth[j]);
    case TSB_OUTCOME:
        return alike_if(a->outcome[i] == b->outcome[j] || is_guess(&sides[0], a->outcome[i]) ||
                        is_guess(&sides[1], b->outcome[j]));
    case TSB_H:
        return compare_h(matcher, field, offset);
    case TSB_ACTION:
        return alike_if(strcmp(action_text(sides[0].item.run, a->action[i], rooms[0]),
                               action_text(sides[1].item.run, b->action[j], rooms[1])) == 0);
    case TSB_STATE:
        return alike_if(strcmp(a->state[i], b->state[j]) == 0);
    case TSB_EXTRAS:
        return compare_extra(matcher, field, offset);
    default:
        return compare_values(matcher, next_reals(sides, field, 0)[offset],
                              next_reals(sides, field, 1)[offset], 0, field->precision);
    }
}

/* Few names are quicker to compare than the visits that use them. */
static bool actions_named_alike(tsb_names a, tsb_names b, size_t most)
{
    if (a.count != b.count || a.count > most)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return true;
}

/* A quick yes for the next `count` visits: the field's bytes are the same. */
static bool identical(const struct side *sides, const struct field *field, size_t count)
{
    const tsb_batch *a = sides[0].item.batch, *b = sides[1].item.batch;

#define SAME(column) \
    (memcmp(a->column + sides[0].used, b->column + sides[1].used, count * sizeof *a->column) == 0)
    switch (field->column) {
    case TSB_PARENT:
        return SAME(parent) && SAME(visit);
    case TSB_DEPTH:
        return SAME(depth);
    case TSB_OUTCOME:
        return SAME(outcome);
    case TSB_G:
        return SAME(g);
    case TSB_H:
        return SAME(h);
    case TSB_ACTION:
        return SAME(action) &&
               actions_named_alike(sides[0].item.run->actions, sides[1].item.run->actions, count);
    case TSB_EXTRAS:
        return next_reals(sides, field, 0) && next_reals(sides, field, 1) &&
               memcmp(next_reals(sides, field, 0), next_reals(sides, field, 1),
                      count * sizeof(double)) == 0;
    default:
        return false;
    }
#undef SAME
}

/* The state comes first among the texts. They are pointed to once the buffer has stopped moving. */
static bool copy_values(struct visit_copy *copy, const struct side *side, size_t i)
{
    const tsb_batch *batch = side->item.batch;
    const size_t count = batch->values ? side->item.run->extras.count : 0;
    size_t starts[TSB_MAX_EXTRAS];
    copy->texts.size = 0;
    buffer_append_text(&copy->texts, batch->state ? batch->state[i] : "");
    for (size_t k = 0; k < count; k++) {
        copy->values[k] = tsb_vector_value(&batch->values[k], i);
        starts[k] = 0;
        if (batch->values[k].type == TSB_TEXT && !copy->values[k].missing) {
            buffer_append_char(&copy->texts, '\0');
            starts[k] = copy->texts.size;
            buffer_append_text(&copy->texts, copy->values[k].text);
        }
    }
    const char *texts = buffer_text(&copy->texts);
    for (size_t k = 0; k < count && !copy->texts.failed; k++)
        if (starts[k])
            copy->values[k].text = texts + starts[k];
    return !copy->texts.failed;
}

static bool copy_visit(struct visit_copy *visit_copy, const struct side *side, size_t offset)
{
    const tsb_batch *batch = side->item.batch;
    size_t i = side->used + offset;

    visit_copy->present = side->item.type == TSB_ITEM_EVENTS;
    if (!visit_copy->present)
        return true;
    if (!copy_values(visit_copy, side, i))
        return false;
    visit_copy->iteration = side->item.iteration->index;
    visit_copy->event =
        (tsb_event){.depth = batch->depth[i],
                    .outcome = batch->outcome[i],
                    .g = batch->g ? batch->g[i] : NAN,
                    .h = batch->h ? batch->h[i] : NAN,
                    .action = batch->action ? batch->action[i] : TSB_NO_ACTION,
                    .parent = batch->parent ? batch->parent[i] : TSB_NO_VISIT,
                    .state = buffer_text(&visit_copy->texts),
                    .values = visit_copy->values,
                    .visit = batch->visit ? batch->visit[i] : side->visits + offset};
    return true;
}

static bool diverge_at(struct matcher *matcher, size_t offset)
{
    matcher->diverged = true;
    return copy_visit(&matcher->divergence[0], &matcher->sides[0], offset) &&
           copy_visit(&matcher->divergence[1], &matcher->sides[1], offset);
}

static bool keep_recent(struct matcher *matcher, size_t count)
{
    size_t ring = matcher->settings.context;

    for (size_t i = count > ring ? count - ring : 0; ring && i < count; i++)
        if (!copy_visit(&matcher->recent[(matcher->matched + i) % ring], &matcher->sides[0], i))
            return false;
    matcher->matched += count;
    return true;
}

/* How many of the next `most` visits agree in the field. There are `count` at hand. */
static size_t match_field(struct matcher *matcher, struct field *field, size_t most, size_t count)
{
    bool is_identical = identical(matcher->sides, field, count);
    for (size_t side = 0; side < SIDES && (!is_identical || !matcher->matched); side++) {
        const double *values = next_reals(matcher->sides, field, side);
        precision_observe(&field->precision[side], values, values ? count : 0);
    }
    size_t i = is_identical ? most : 0;
    for (enum likeness alike; i < most && (alike = compare_field(matcher, field, i)); i++)
        matcher->rounded += alike == ALIKE_IF_ROUNDED;
    return i;
}

static bool match_visits(struct matcher *matcher, size_t count)
{
    size_t alike = count;

    for (size_t k = 0; k < matcher->field_count; k++)
        alike = match_field(matcher, &matcher->fields[k], alike, count);
    if (!keep_recent(matcher, alike))
        return false;
    if (alike == count)
        return true;
    for (size_t k = 0; k < matcher->field_count; k++)
        matcher->differs[k] = !compare_field(matcher, &matcher->fields[k], alike);
    return diverge_at(matcher, alike);
}

bool matcher_begin(struct matcher *matcher)
{
    for (struct side *side = matcher->sides; side < matcher->sides + SIDES; side++) {
        const char *commands = side->item.commands;
        side->precision =
            (struct precision){.may_be_float = !is_own_search(commands),
                               .was_printed = find_command(commands, "ts-import") != NULL};
        side->infers_outcomes = tsb_field_value(side->item.run->settings, "outcomes") != NULL;
        side->visits = side->used = 0;
    }
    matcher->matched = matcher->rounded = 0;
    matcher->diverged = false;
    choose_fields(matcher);
    if (!matcher->recent)
        matcher->recent = allocate(matcher->settings.context, sizeof *matcher->recent);
    return matcher->recent != NULL;
}

unsigned matcher_selection(const struct matcher *matcher, size_t side)
{
    bool numbered =
        (matcher->sides[side].item.run->columns & TSB_VISIT) || (matcher->columns & TSB_PARENT);
    return matcher->columns | TSB_DEPTH | TSB_OUTCOME | (numbered ? TSB_VISIT : 0);
}

static size_t visits_at_hand(const struct side *side)
{
    return side->item.type == TSB_ITEM_EVENTS ? side->item.batch->count - side->used : 0;
}

bool matcher_compare(struct matcher *matcher, size_t counts[SIDES])
{
    size_t a = visits_at_hand(&matcher->sides[0]), b = visits_at_hand(&matcher->sides[1]);
    if (a && b)
        a = b = a < b ? a : b;
    counts[0] = a;
    counts[1] = b;
    if (matcher->diverged || (!a && !b))
        return true;
    return a && b ? match_visits(matcher, a) : diverge_at(matcher, 0);
}

bool side_advance(struct side *side, size_t count)
{
    side->used += count;
    side->visits += count;
    if (!count || visits_at_hand(side))
        return false;
    side->used = 0;
    return true;
}

void matcher_free(struct matcher *matcher)
{
    for (size_t side = 0; side < SIDES; side++)
        buffer_free(&matcher->divergence[side].texts);
    for (size_t i = 0; matcher->recent && i < matcher->settings.context; i++)
        buffer_free(&matcher->recent[i].texts);
    free(matcher->recent);
}
