/* Finds the first visit at which two runs differ. What only one of them knows never differs. */
#include "analysis/diff/comparison.h"

#include <math.h>
#include <string.h>

/* Whether it is whole, and not merely because six digits, or a float, held no more of it. */
static bool is_exact(double value)
{
    double size = fabs(value);
    if (size != floor(size) || size < 1e6)
        return size == floor(size);
    return size < 0x1p53 && fmod(size, pow(10, floor(log10(size)) - 5)) != 0 &&
           (size < 0x1p23 || (float)size != size);
}

bool reals_agree(double a, double b, double scale, const struct diff_settings *settings)
{
    double gap = fabs(a - b);
    if (!(gap > 0))
        return true;
    if (!settings->tolerance_given && gap >= 1 && scale < 1e6 && is_exact(a) && is_exact(b))
        return false;
    return !isinf(gap) && gap <= settings->tolerance * fmax(fmax(fabs(a), fabs(b)), scale);
}

const char *action_text(const tsb_run *run, uint32_t action, char room[NUMBER_ROOM + 1])
{
    if (action < run->actions.count)
        return run->actions.items[action];
    *(action == TSB_NO_ACTION ? room : put_unsigned(room, action)) = '\0';
    return room;
}

static bool texts_agree(const char *a, const char *b)
{
    return !*a || !*b || strcmp(a, b) == 0;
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

/* Whether the sides agree in one field, `offset` visits ahead. */
static bool agree(const struct comparison *comparison, const struct field *field, size_t offset)
{
    const struct side *sides = comparison->sides;
    const tsb_batch *a = sides[0].item.batch, *b = sides[1].item.batch;
    size_t i = sides[0].used + offset, j = sides[1].used + offset;
    const struct diff_settings *settings = &comparison->settings;
    char rooms[SIDES][NUMBER_ROOM + 1];

    switch (field->column) {
    case TSB_PARENT:
        return reach(a, i) == reach(b, j) || !reach(a, i) || !reach(b, j);
    case TSB_DEPTH:
        return a->depth[i] == b->depth[j];
    case TSB_OUTCOME:
        return a->outcome[i] == b->outcome[j] || is_guess(&sides[0], a->outcome[i]) ||
               is_guess(&sides[1], b->outcome[j]);
    case TSB_G:
        return reals_agree(a->g[i], b->g[j], 0, settings);
    case TSB_H: /* Logs often give h as f - g, with the rounding of f. */
        return reals_agree(a->h[i], b->h[j], a->g ? fabs(a->g[i] + a->h[i]) : 0, settings);
    case TSB_ACTION:
        return texts_agree(action_text(sides[0].item.run, a->action[i], rooms[0]),
                           action_text(sides[1].item.run, b->action[j], rooms[1]));
    case TSB_STATE:
        return texts_agree(a->state[i], b->state[j]);
    default:
        return reals_agree(a->extras[field->extra[0]][i], b->extras[field->extra[1]][j], 0,
                           settings);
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
    default:
        return false;
    }
#undef SAME
}

static bool take_snapshot(struct snapshot *snapshot, const struct side *side, size_t offset)
{
    const tsb_batch *batch = side->item.batch;
    size_t i = side->used + offset;

    snapshot->present = side->item.type == TSB_ITEM_EVENTS;
    if (!snapshot->present)
        return true;
    snapshot->state.size = 0;
    buffer_append_text(&snapshot->state, batch->state ? batch->state[i] : "");
    for (size_t k = 0; batch->extras && k < side->item.run->extras.count; k++)
        snapshot->extras[k] = batch->extras[k][i];
    snapshot->iteration = side->item.iteration->index;
    snapshot->event = (tsb_event){.depth = batch->depth[i],
                                  .outcome = batch->outcome[i],
                                  .g = batch->g ? batch->g[i] : NAN,
                                  .h = batch->h ? batch->h[i] : NAN,
                                  .action = batch->action ? batch->action[i] : TSB_NO_ACTION,
                                  .parent = batch->parent ? batch->parent[i] : TSB_NO_VISIT,
                                  .state = buffer_text(&snapshot->state),
                                  .extras = snapshot->extras,
                                  .visit = batch->visit ? batch->visit[i] : side->visits + offset};
    return !snapshot->state.failed;
}

static bool part_at(struct comparison *comparison, size_t offset)
{
    comparison->parted = true;
    return take_snapshot(&comparison->departures[0], &comparison->sides[0], offset) &&
           take_snapshot(&comparison->departures[1], &comparison->sides[1], offset);
}

bool part_ways(struct comparison *comparison)
{
    return part_at(comparison, 0);
}

static bool keep_recent(struct comparison *comparison, size_t count)
{
    size_t ring = comparison->settings.context;

    for (size_t i = count > ring ? count - ring : 0; ring && i < count; i++)
        if (!take_snapshot(&comparison->recent[(comparison->matched + i) % ring],
                           &comparison->sides[0], i))
            return false;
    comparison->matched += count;
    return true;
}

bool match_visits(struct comparison *comparison, size_t count)
{
    size_t alike = count;

    for (size_t k = 0; k < comparison->field_count; k++) {
        const struct field *field = &comparison->fields[k];
        size_t i = identical(comparison->sides, field, alike) ? alike : 0;
        while (i < alike && agree(comparison, field, i))
            i++;
        alike = i;
    }
    if (!keep_recent(comparison, alike))
        return false;
    if (alike == count)
        return true;
    for (size_t k = 0; k < comparison->field_count; k++)
        comparison->differs[k] = !agree(comparison, &comparison->fields[k], alike);
    return part_at(comparison, alike);
}
