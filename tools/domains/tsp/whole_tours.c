#include "domains/tsp/tours.h"

#include "base/memory.h"

#include <string.h>

/* A state lists the cities from the first, which stays put, and ends with it again. Where
 * distances are asymmetric, a reversed stretch changes in length too; the state then goes on
 * with running totals of that change, so that any move is weighed at once. */
struct whole_tours {
    struct space space;
    const struct cities *cities;
    size_t totals_offset;
    _Alignas(8) uint16_t start[];
};

/* A move is the first position of the stretch times this, plus the last. */
enum { POSITIONS = 1 << 16 };

static const struct whole_tours *tours_of(const struct space *space)
{
    return (const struct whole_tours *)space;
}

static int64_t leg(const struct space *space, const uint16_t *tour, uint32_t from, uint32_t to)
{
    return city_distance(tours_of(space)->cities, tour[from], tour[to]);
}

static void total_reversals(const struct space *space, void *state)
{
    const struct whole_tours *tours = tours_of(space);
    if (!tours->cities->asymmetric)
        return;
    int64_t *totals = (int64_t *)((char *)state + tours->totals_offset);
    for (uint32_t i = 1; i < tours->cities->count; i++)
        totals[i] = totals[i - 1] + leg(space, state, i, i - 1) - leg(space, state, i - 1, i);
}

/* Reversing everything gives the same tour, unless direction matters. */
static bool is_idle(const struct cities *cities, uint32_t move)
{
    return move == 1 * POSITIONS + cities->count - 1 && !cities->asymmetric;
}

/* The cursor is the next move to try. */
static uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    (void)space, (void)state, (void)last;
    return 1 * POSITIONS + 2;
}

static bool next_move(const struct space *space, const void *state, uint64_t *cursor,
                      uint32_t *move)
{
    (void)state;
    const struct cities *cities = tours_of(space)->cities;
    do {
        *move = (uint32_t)*cursor;
        uint32_t first = *move / POSITIONS, last = *move % POSITIONS;
        if (last >= cities->count)
            return false;
        *cursor += last + 1 < cities->count ? 1 : POSITIONS + first + 2 - last;
    } while (is_idle(cities, *move));
    return true;
}

/* A slot is a position and how far on, round the positions that move, the other end lies. */
static uint32_t move_in_slot(const struct space *space, const void *state, uint32_t slot)
{
    (void)state;
    const struct cities *cities = tours_of(space)->cities;
    uint32_t movable = cities->count - 1, one = 1 + slot % movable;
    uint32_t other = one + 1 + slot / movable;
    uint32_t move =
        other <= movable ? one * POSITIONS + other : (other - movable) * POSITIONS + one;
    return is_idle(cities, move) ? NO_MOVE : move;
}

static double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    const uint16_t *tour = state;
    uint16_t *next = memcpy(child, state, space->state_size);
    uint32_t first = move / POSITIONS, last = move % POSITIONS;
    for (uint32_t i = first; i <= last; i++)
        next[i] = tour[first + last - i];
    total_reversals(space, child);
    return 1;
}

static double estimate(const struct space *space, const void *state)
{
    int64_t length = 0;
    for (uint32_t i = 0; i < tours_of(space)->cities->count; i++)
        length += leg(space, state, i, i + 1);
    return (double)length;
}

static double estimate_move(const struct space *space, const void *state, double h, uint32_t move)
{
    const struct whole_tours *tours = tours_of(space);
    uint32_t first = move / POSITIONS, last = move % POSITIONS;
    int64_t change = leg(space, state, first - 1, last) + leg(space, state, first, last + 1) -
                     leg(space, state, first - 1, first) - leg(space, state, last, last + 1);
    if (tours->cities->asymmetric) {
        const int64_t *totals = (const int64_t *)((const char *)state + tours->totals_offset);
        change += totals[last] - totals[first];
    }
    return h + (double)change;
}

static bool is_goal(const struct space *space, const void *state, double h)
{
    (void)space, (void)state, (void)h;
    return false;
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    const uint16_t *tour = state;
    for (uint32_t i = 0; i < tours_of(space)->cities->count; i++)
        buffer_printf(text, i ? " %d" : "%d", tour[i] + 1);
}

static void randomise(const struct space *space, struct random *random, void *state)
{
    uint16_t *tour = memset(state, 0, space->state_size);
    for (uint32_t city = 1; city < tours_of(space)->cities->count; city++) {
        uint64_t place = 1 + random_below(random, city);
        tour[city] = tour[place];
        tour[place] = (uint16_t)city;
    }
    total_reversals(space, state);
}

static const struct rules rules = {
    .shape = SHAPE_PUZZLE,
    .moves = moves,
    .next_move = next_move,
    .apply = apply,
    .estimate = estimate,
    .estimate_move = estimate_move,
    .is_goal = is_goal,
    .describe = describe,
    .randomise = randomise,
    .move_in_slot = move_in_slot,
};

struct space *open_whole_tours(const struct cities *cities)
{
    static const struct engines engines = {.rules = &rules};
    size_t offset = ((cities->count + 1) * sizeof(uint16_t) + 7) / 8 * 8;
    size_t size = offset + (cities->asymmetric ? cities->count * sizeof(int64_t) : 0);
    struct whole_tours *tours = allocate(1, sizeof *tours + size);
    if (!tours)
        return NULL;
    tours->space = (struct space){.engines = &engines,
                                  .start = tours->start,
                                  .state_size = size,
                                  .move_slots = (cities->count - 1) * (cities->count - 2) / 2,
                                  .exact_costs = true,
                                  .optimising = true};
    tours->cities = cities;
    tours->totals_offset = offset;
    for (uint32_t city = 0; city < cities->count; city++)
        tours->start[city] = (uint16_t)city;
    total_reversals(&tours->space, tours->start);
    return &tours->space;
}
