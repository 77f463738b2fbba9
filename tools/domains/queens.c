/* N queens for local search. Each column has one queen, a move takes one to another row, and h
 * is the number of pairs that share a row or a diagonal. */
#include "base/memory.h"
#include "base/number.h"
#include "domains/fields.h"
#include "domains/generator.h"
#include "search/engines.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_QUEENS = 10000 };

/* A state is an array: each column's row, then the number of queens on each row, on each rising
 * diagonal and on each falling one. The counts make a move's effect a matter of six reads. */
typedef uint16_t queens_word;
enum { WORDS_PER_QUEEN = 6, LINE_KINDS = 3 };

struct queens {
    struct space space;
    uint32_t count;
    _Alignas(8) queens_word start[];
};

static uint32_t count_of(const struct space *space)
{
    return ((const struct queens *)space)->count;
}

struct lines {
    uint32_t at[LINE_KINDS];
};

static struct lines lines_through(uint32_t count, uint32_t column, uint32_t row)
{
    return (struct lines){{count + row, 2 * count + row + column, 5 * count + row - column}};
}

static void tally(queens_word *state, uint32_t count, uint32_t column, int change)
{
    struct lines lines = lines_through(count, column, state[column]);
    for (int i = 0; i < LINE_KINDS; i++)
        state[lines.at[i]] = (queens_word)(state[lines.at[i]] + change);
}

static void tally_all(queens_word *state, uint32_t count)
{
    memset(state + count, 0, (size_t)(WORDS_PER_QUEEN - 1) * count * sizeof *state);
    for (uint32_t column = 0; column < count; column++)
        tally(state, count, column, 1);
}

/* A move is the square that a queen goes to: its column times the count, plus its row. */
static uint64_t moves(const struct space *space, const void *state, uint32_t last)
{
    (void)state, (void)last;
    return move_range(0, space->move_slots);
}

static uint32_t move_in_slot(const struct space *space, const void *state, uint32_t square)
{
    const queens_word *rows = state;
    return rows[square / count_of(space)] == square % count_of(space) ? NO_MOVE : square;
}

static bool next_move(const struct space *space, const void *state, uint64_t *cursor,
                      uint32_t *move)
{
    while (next_move_in_range(space, state, cursor, move))
        if (move_in_slot(space, state, *move) != NO_MOVE)
            return true;
    return false;
}

static double apply(const struct space *space, const void *state, uint32_t move, void *child)
{
    uint32_t count = count_of(space), column = move / count;
    queens_word *next = memcpy(child, state, space->state_size);
    tally(next, count, column, -1);
    next[column] = (queens_word)(move % count);
    tally(next, count, column, 1);
    return 1;
}

static double estimate(const struct space *space, const void *state)
{
    const queens_word *words = state;
    int pairs = 0;
    for (uint32_t i = count_of(space); i < WORDS_PER_QUEEN * count_of(space); i++)
        pairs += words[i] * (words[i] - 1) / 2;
    return pairs;
}

static double estimate_move(const struct space *space, const void *state, double h, uint32_t move)
{
    const queens_word *words = state;
    uint32_t count = count_of(space), column = move / count;
    struct lines from = lines_through(count, column, words[column]);
    struct lines to = lines_through(count, column, move % count);
    int change = 0;
    for (int i = 0; i < LINE_KINDS; i++)
        change += words[to.at[i]] - (words[from.at[i]] - 1);
    return h + change;
}

static bool is_goal(const struct space *space, const void *state, double h)
{
    (void)space, (void)state;
    return h == 0;
}

static void describe(const struct space *space, const void *state, struct buffer *text)
{
    const queens_word *rows = state;
    for (uint32_t column = 0; column < count_of(space); column++)
        buffer_printf(text, column ? " %d" : "%d", rows[column] + 1);
}

static void randomise(const struct space *space, struct random *random, void *state)
{
    queens_word *rows = state;
    for (uint32_t column = 0; column < count_of(space); column++)
        rows[column] = (queens_word)random_below(random, count_of(space));
    tally_all(state, count_of(space));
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

static bool place_queens(struct queens *queens, const char *text)
{
    const char *at = text;
    uint32_t column = 0;
    for (char *end; column < queens->count; column++, at = end + strspn(end, ", ")) {
        unsigned long row = strtoul(at, &end, 10);
        if (row < 1 || row > queens->count)
            break;
        queens->start[column] = (queens_word)(row - 1);
    }
    if (column < queens->count || *at)
        return fail("expected a row from 1 to %u for each of %u columns, not '%.80s'",
                    queens->count, queens->count, text);
    tally_all(queens->start, queens->count);
    return true;
}

/* With `rows` NULL, the start is left to be filled. */
static struct queens *new_queens(uint64_t count, const char *rows)
{
    static const struct engines engines = {.rules = &rules};
    size_t size = WORDS_PER_QUEEN * count * sizeof(queens_word);
    struct queens *queens = allocate(1, sizeof *queens + size);
    if (!queens)
        return NULL;
    queens->count = (uint32_t)count;
    queens->space = (struct space){.engines = &engines,
                                   .start = queens->start,
                                   .state_size = size,
                                   .move_slots = (uint32_t)(count * count),
                                   .unsolvable = count == 2 || count == 3};
    if (!rows || place_queens(queens, rows))
        return queens;
    free(queens);
    return NULL;
}

static struct space *open_queens(const struct request *request, const void *shared)
{
    (void)shared;
    uint64_t count;
    if (!problem_count(request->problem, "queens", 1, MAX_QUEENS, &count))
        return NULL;
    return (struct space *)new_queens(count, problem_text(request->problem, "start"));
}

static const struct domain queens_domain = {
    .name = "queens",
    .heuristics = (const struct heuristic[]){{"attacks", "the pairs of queens in one line"}, {0}},
    .local_only = true,
    .open = open_queens,
};

/* With `random` NULL, the queens stay where they are. */
static bool emit_queens(struct generator *generator, struct random *random, void *context)
{
    struct queens *queens = context;
    if (random)
        randomise(&queens->space, random, queens->start);
    struct buffer start = {0};
    describe(&queens->space, queens->start, &start);
    char count[NUMBER_ROOM], name[2 * NUMBER_ROOM];
    *put_unsigned(count, queens->count) = '\0';
    snprintf(name, sizeof name, "queens%s", count);
    const tsb_field fields[] = {{"queens", count}, {"start", buffer_text(&start)}};
    bool emitted = !start.failed &&
                   generator_emit_numbered(
                       generator, name,
                       (tsb_problem){.domain = "queens", .fields = {fields, COUNT_OF(fields)}});
    buffer_free(&start);
    return emitted;
}

static bool generate(struct generator *generator)
{
    const char *start = NULL;
    const struct option_spec options[] = {
        {"start", "ROWS", "each column's row, from 1 (at random)", option_text, .target = &start},
        {0},
    };
    if (!generator_start(generator, options))
        return false;
    uint64_t count;
    if (generator->tool.operand_count != 1 ||
        !parse_unsigned(generator->tool.operands[0], &count) || count < 1 || count > MAX_QUEENS)
        return fail("expected one number of queens from 1 to %d, as in 'ts-gen queens 8'",
                    MAX_QUEENS);
    struct queens *queens = new_queens(count, start);
    bool emitted = queens && (start ? emit_queens(generator, NULL, queens)
                                    : generator_repeat(generator, emit_queens, queens));
    free(queens);
    return emitted;
}

const struct problem_kind queens_kind = {
    .name = "queens",
    .operands_help = "N",
    .summary = "N queens, placed at random, for hill climbing.",
    .example = "ts-gen queens 8 --count 100 | ts-solve --hill steepest --sideways 100 | ts-stat",
    .generate = generate,
    .domain = &queens_domain,
};
