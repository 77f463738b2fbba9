/* Finds the first visit at which two runs differ. */
#include "diff/comparison.h"

#include <math.h>
#include <string.h>

static enum likeness compare_values(const struct comparison *comparison, double a, double b,
                                    double scale, const struct precision precision[SIDES])
{
    const struct diff_settings *settings = &comparison->settings;
    double gap = fabs(a - b);
    if (!settings->tolerance_given || !isfinite(gap))
        return compare_reals(a, b, scale, precision[0], precision[1]);
    return gap <= settings->tolerance * fmax(fmax(fabs(a), fabs(b)), scale) ? ALIKE : UNLIKE;
}

static const struct field *field_of_g(const struct comparison *comparison)
{
    for (size_t k = 0; k < comparison->field_count; k++)
        if (comparison->fields[k].column == TSB_G)
            return &comparison->fields[k];
    return NULL;
}

enum likeness compare_costs(const struct comparison *comparison)
{
    const struct field *g = field_of_g(comparison);
    struct precision precision[SIDES];
    double costs[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        precision[side] = g ? g->precision[side] : comparison->sides[side].precision;
        costs[side] = comparison->sides[side].item.result->cost;
        precision_observe(&precision[side], &costs[side], 1);
    }
    return compare_values(comparison, costs[0], costs[1], 0, precision);
}

const char *action_text(const tsb_run *run, uint32_t action, char room[NUMBER_ROOM + 1])
{
    if (action < run->actions.count)
        return run->actions.items[action];
    *(action == TSB_NO_ACTION ? room : put_unsigned(room, action)) = '\0';
    return room;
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

/* A side's next values of a field, or NULL if it does not hold reals. */
static const double *next_reals(const struct side *sides, const struct field *field, size_t side)
{
    const tsb_batch *batch = sides[side].item.batch;
    const double *column = field->column == TSB_G        ? batch->g
                           : field->column == TSB_H      ? batch->h
                           : field->column == TSB_EXTRAS ? batch->extras[field->extra[side]]
                                                         : NULL;
    return column ? column + sides[side].used : NULL;
}

/* Logs often give h as f - g, and then it has the rounding of both. */
static enum likeness compare_h(const struct comparison *comparison, const struct field *h,
                               size_t offset)
{
    const struct side *sides = comparison->sides;
    const struct field *g = field_of_g(comparison);
    double h_a = next_reals(sides, h, 0)[offset], h_b = next_reals(sides, h, 1)[offset];
    double g_a = g ? next_reals(sides, g, 0)[offset] : NAN;
    double g_b = g ? next_reals(sides, g, 1)[offset] : NAN;
    double f = g_a + h_a;
    enum likeness alike =
        compare_values(comparison, h_a, h_b, isfinite(f) ? fabs(f) : 0, h->precision);
    if (alike || !g || !isfinite(f) || comparison->settings.tolerance_given)
        return alike;
    return compare_values(comparison, g_a, g_b, 0, g->precision) &&
                   compare_values(comparison, f, g_b + h_b, 0, g->precision)
               ? ALIKE_IF_ROUNDED
               : UNLIKE;
}

static enum likeness alike_if(bool same)
{
    return same ? ALIKE : UNLIKE;
}

/* Compares the sides in one field, `offset` visits ahead. */
static enum likeness compare_field(const struct comparison *comparison, const struct field *field,
                                   size_t offset)
{
    const struct side *sides = comparison->sides;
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
        return compare_h(comparison, field, offset);
    case TSB_ACTION:
        return alike_if(strcmp(action_text(sides[0].item.run, a->action[i], rooms[0]),
                               action_text(sides[1].item.run, b->action[j], rooms[1])) == 0);
    case TSB_STATE:
        return alike_if(strcmp(a->state[i], b->state[j]) == 0);
    default:
        return compare_values(comparison, next_reals(sides, field, 0)[offset],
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
        return memcmp(next_reals(sides, field, 0), next_reals(sides, field, 1),
                      count * sizeof(double)) == 0;
    default:
        return false;
    }
#undef SAME
}

static bool copy_visit(struct visit_copy *visit_copy, const struct side *side, size_t offset)
{
    const tsb_batch *batch = side->item.batch;
    size_t i = side->used + offset;

    visit_copy->present = side->item.type == TSB_ITEM_EVENTS;
    if (!visit_copy->present)
        return true;
    visit_copy->state.size = 0;
    buffer_append_text(&visit_copy->state, batch->state ? batch->state[i] : "");
    for (size_t k = 0; batch->extras && k < side->item.run->extras.count; k++)
        visit_copy->extras[k] = batch->extras[k][i];
    visit_copy->iteration = side->item.iteration->index;
    visit_copy->event =
        (tsb_event){.depth = batch->depth[i],
                    .outcome = batch->outcome[i],
                    .g = batch->g ? batch->g[i] : NAN,
                    .h = batch->h ? batch->h[i] : NAN,
                    .action = batch->action ? batch->action[i] : TSB_NO_ACTION,
                    .parent = batch->parent ? batch->parent[i] : TSB_NO_VISIT,
                    .state = buffer_text(&visit_copy->state),
                    .extras = visit_copy->extras,
                    .visit = batch->visit ? batch->visit[i] : side->visits + offset};
    return !visit_copy->state.failed;
}

static bool diverge_at(struct comparison *comparison, size_t offset)
{
    comparison->diverged = true;
    return copy_visit(&comparison->divergence[0], &comparison->sides[0], offset) &&
           copy_visit(&comparison->divergence[1], &comparison->sides[1], offset);
}

bool record_divergence(struct comparison *comparison)
{
    return diverge_at(comparison, 0);
}

static bool keep_recent(struct comparison *comparison, size_t count)
{
    size_t ring = comparison->settings.context;

    for (size_t i = count > ring ? count - ring : 0; ring && i < count; i++)
        if (!copy_visit(&comparison->recent[(comparison->matched + i) % ring],
                        &comparison->sides[0], i))
            return false;
    comparison->matched += count;
    return true;
}

/* How many of the next `most` visits agree in the field. There are `count` at hand. */
static size_t match_field(struct comparison *comparison, struct field *field, size_t most,
                          size_t count)
{
    bool is_identical = identical(comparison->sides, field, count);
    for (size_t side = 0; side < SIDES && (!is_identical || !comparison->matched); side++) {
        const double *values = next_reals(comparison->sides, field, side);
        precision_observe(&field->precision[side], values, values ? count : 0);
    }
    size_t i = is_identical ? most : 0;
    for (enum likeness alike; i < most && (alike = compare_field(comparison, field, i)); i++)
        comparison->rounded += alike == ALIKE_IF_ROUNDED;
    return i;
}

bool match_visits(struct comparison *comparison, size_t count)
{
    size_t alike = count;

    for (size_t k = 0; k < comparison->field_count; k++)
        alike = match_field(comparison, &comparison->fields[k], alike, count);
    if (!keep_recent(comparison, alike))
        return false;
    if (alike == count)
        return true;
    for (size_t k = 0; k < comparison->field_count; k++)
        comparison->differs[k] = !compare_field(comparison, &comparison->fields[k], alike);
    return diverge_at(comparison, alike);
}
