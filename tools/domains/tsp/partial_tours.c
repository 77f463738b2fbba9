#include "domains/tsp/tours.h"

#include "base/memory.h"
#include "search/engines.h"

#include <stdlib.h>
#include <string.h>

enum { HOME = 0, WORD_BITS = 32, MEMO_BITS = 14, MEMO_CITIES = 64 };

/* The city that the path ends at, and those still to be entered, home among them. */
struct path {
    uint32_t city;
    uint32_t waiting[];
};

struct scratch {
    uint16_t waiting[MAX_TABULATED_CITIES];
    uint32_t link[MAX_TABULATED_CITIES];
    /* Many paths leave the same cities waiting, so the bound on those is worth keeping. */
    struct memo {
        uint64_t waiting, bound;
    } memos[1 << MEMO_BITS];
};

struct partial_tours {
    struct space space;
    uint32_t count;
    const uint32_t *distances;
    const uint16_t *nearest;
    bool bounded;
    struct scratch *scratch, own_scratch;
    _Alignas(8) uint32_t start[];
};

static inline const struct partial_tours *tours_of(const struct space *space)
{
    return (const struct partial_tours *)space;
}

static inline uint32_t distance(const struct partial_tours *tours, uint32_t from, uint32_t to)
{
    return tours->distances[from * tours->count + to];
}

static inline uint32_t lesser(uint32_t one, uint32_t other)
{
    return one < other ? one : other;
}

static inline uint32_t word_count(uint32_t cities)
{
    return (cities + WORD_BITS - 1) / WORD_BITS;
}

static inline bool is_waiting(const struct path *path, uint32_t city)
{
    return path->waiting[city / WORD_BITS] >> city % WORD_BITS & 1;
}

static inline bool only_home_waits(const struct partial_tours *tours, const struct path *path)
{
    for (uint32_t word = 1; word < word_count(tours->count); word++)
        if (path->waiting[word])
            return false;
    return path->waiting[0] == 1U << HOME;
}

/* A move is the number of a city, from 1; the cursor runs over a row of `nearest`. */
static inline uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    (void)last;
    uint32_t count = tours_of(space)->count, row = ((const struct path *)state)->city * count;
    return move_range(row, row + count);
}

static inline bool next_move(const struct space *space, const void *state, uint64_t *cursor,
                             uint32_t *move)
{
    const struct partial_tours *tours = tours_of(space);
    for (uint32_t at; next_move_in_range(space, state, cursor, &at);) {
        uint32_t city = tours->nearest[at];
        *move = city + 1;
        if (is_waiting(state, city) && (city != HOME || only_home_waits(tours, state)))
            return true;
    }
    return false;
}

static inline double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    const struct path *path = state;
    struct path *next = child;
    for (uint32_t word = 0; word < word_count(tours_of(space)->count); word++)
        next->waiting[word] = path->waiting[word];
    next->city = move - 1;
    next->waiting[next->city / WORD_BITS] &= ~(1U << next->city % WORD_BITS);
    return distance(tours_of(space), path->city, next->city);
}

/* Prim's spanning tree of the waiting cities, plus their nearest way home. An edge costs the
 * less of its two directions, so this is a bound for asymmetric distances too. */
static uint64_t span_waiting(const struct partial_tours *tours, const struct path *path)
{
    uint16_t *waiting = tours->scratch->waiting;
    uint32_t *link = tours->scratch->link, count = 0, homeward = UINT32_MAX;
    for (uint32_t city = HOME + 1; city < tours->count; city++)
        if (is_waiting(path, city)) {
            homeward = lesser(homeward, distance(tours, city, HOME));
            link[count] = UINT32_MAX;
            waiting[count++] = (uint16_t)city;
        }
    uint64_t total = homeward;
    for (uint32_t joined = waiting[--count]; count;) {
        uint32_t best = 0, shortest = UINT32_MAX;
        for (uint32_t i = 0; i < count; i++) {
            link[i] = lesser(link[i], lesser(distance(tours, joined, waiting[i]),
                                             distance(tours, waiting[i], joined)));
            best = link[i] < shortest ? i : best;
            shortest = lesser(shortest, link[i]);
        }
        total += shortest;
        joined = waiting[best];
        waiting[best] = waiting[--count];
        link[best] = link[count];
    }
    return total;
}

static inline uint64_t waiting_bound(const struct partial_tours *tours, const struct path *path)
{
    if (tours->count > MEMO_CITIES)
        return span_waiting(tours, path);
    uint64_t key =
        path->waiting[0] | (tours->count > WORD_BITS ? (uint64_t)path->waiting[1] << WORD_BITS : 0);
    struct memo *memo = &tours->scratch->memos[mix_bits(key) >> (64 - MEMO_BITS)];
    if (memo->waiting != key)
        *memo = (struct memo){key, span_waiting(tours, path)};
    return memo->bound;
}

static inline double estimate(const struct space *space, const void *state)
{
    const struct partial_tours *tours = tours_of(space);
    const struct path *path = state;
    uint64_t cursor = moves(space, state, NO_MOVE);
    uint32_t move;
    if (!tours->bounded || !next_move(space, state, &cursor, &move))
        return 0;
    uint64_t onward = distance(tours, path->city, move - 1);
    return (double)(int64_t)(move - 1 == HOME ? onward : onward + waiting_bound(tours, path));
}

static inline bool is_goal(const struct space *space, const void *state, double h)
{
    (void)space, (void)h;
    return !is_waiting(state, HOME);
}

/* The cities entered so far, in order of number, and where the path ends: "{2 5 7} 5". */
static void describe(const struct space *space, const void *state, struct buffer *text)
{
    const char *gap = "";
    buffer_append_char(text, '{');
    for (uint32_t city = 0; city < tours_of(space)->count; city++)
        if (!is_waiting(state, city)) {
            buffer_printf(text, "%s%u", gap, city + 1);
            gap = " ";
        }
    buffer_printf(text, "} %u", ((const struct path *)state)->city + 1);
}

static const struct rules rules = {
    .shape = SHAPE_ACYCLIC,
    .moves = moves,
    .next_move = next_move,
    .apply = apply,
    .estimate = estimate,
    .is_goal = is_goal,
    .describe = describe,
};

DEFINE_ENGINES(engines, rules);

struct space *open_partial_tours(const struct cities *cities, const uint16_t *nearest, bool bounded)
{
    size_t size = sizeof(struct path) + word_count(cities->count) * sizeof(uint32_t);
    struct partial_tours *tours = allocate(1, sizeof *tours + size);
    if (!tours)
        return NULL;
    tours->space = (struct space){
        .engines = &engines, .start = tours->start, .state_size = size, .exact_costs = true};
    tours->count = cities->count;
    tours->distances = cities->distances;
    tours->nearest = nearest;
    tours->bounded = bounded;
    tours->scratch = &tours->own_scratch;
    struct path *start = (struct path *)tours->start;
    for (uint32_t city = 0; city < cities->count; city++)
        start->waiting[city / WORD_BITS] |= 1U << city % WORD_BITS;
    return &tours->space;
}

static int compare_nearness(const void *one, const void *other, void *row)
{
    const uint32_t *distances = row;
    uint16_t first = *(const uint16_t *)one, second = *(const uint16_t *)other;
    if (distances[first] != distances[second])
        return distances[first] < distances[second] ? -1 : 1;
    return first - second;
}

uint16_t *order_by_nearness(const struct cities *cities)
{
    size_t count = cities->count;
    uint16_t *nearest = allocate(count * count, sizeof *nearest);
    for (size_t row = 0; nearest && row < count * count; row += count) {
        for (size_t city = 0; city < count; city++)
            nearest[row + city] = (uint16_t)city;
        qsort_r(nearest + row, count, sizeof *nearest, compare_nearness, cities->distances + row);
    }
    return nearest;
}
