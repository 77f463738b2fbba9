#include "convert/steps.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

bool steps_keep_state(struct steps *steps, struct step *step, const char *state)
{
    size_t length = state ? strlen(state) : 0;
    if (length > TSB_MAX_STATE)
        return fail("a state is longer than %u bytes; use --state none", TSB_MAX_STATE);
    step->state = length ? steps->states.size + 1 : 0;
    if (length)
        buffer_append(&steps->states, state, length + 1);
    return !steps->states.failed;
}

size_t steps_find(const struct steps *visits, uint64_t visit)
{
    if (visit < visits->count && visits->items[visit].visit == visit)
        return (size_t)visit;
    size_t low = 0, high = visits->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (visits->items[middle].visit < visit)
            low = middle + 1;
        else
            high = middle;
    }
    return low < visits->count && visits->items[low].visit == visit ? low : NO_STEP;
}

/* Turns the links round, so that the path can be walked from the root, which it returns. */
static size_t reverse_path(struct step *items, size_t tip)
{
    size_t below = NO_STEP;
    while (tip != NO_STEP) {
        size_t up = items[tip].up;
        items[tip].up = below;
        below = tip;
        tip = up;
    }
    return below;
}

size_t steps_keep_path(struct steps *visits, size_t tip)
{
    size_t next = reverse_path(visits->items, tip), kept = NO_STEP;
    visits->count = visits->states.size = 0;
    while (next != NO_STEP) {
        struct step step = visits->items[next];
        next = step.up;
        step.up = kept;
        if (step.state) {
            const char *state = steps_state(visits, &step);
            size_t size = strlen(state) + 1;
            memmove(visits->states.bytes + visits->states.size, state, size);
            step.state = visits->states.size + 1;
            visits->states.size += size;
        }
        kept = visits->count++;
        visits->items[kept] = step;
    }
    return kept;
}

bool steps_path(const struct steps *visits, size_t up, uint32_t depth, tsb_waypoint end,
                tsb_solution *solution)
{
    size_t length = 0;
    for (size_t at = up; at != NO_STEP; at = visits->items[at].up, length++)
        depth = visits->items[at].depth;
    if (depth > 0)
        return true;
    tsb_waypoint *path = allocate(length + 1, sizeof *path);
    if (!path)
        return false;
    solution->path = path;
    solution->count = length + 1;
    path[length] = end;
    for (size_t at = up; at != NO_STEP; at = visits->items[at].up) {
        const struct step *step = &visits->items[at];
        path[--length] = (tsb_waypoint){step->g, step->h, step->action, steps_state(visits, step)};
    }
    return true;
}

void steps_free(struct steps *steps)
{
    free(steps->items);
    buffer_free(&steps->states);
    *steps = (struct steps){0};
}
