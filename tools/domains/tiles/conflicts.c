#include "domains/tiles/conflicts.h"

static uint8_t key_penalty(unsigned key)
{
    /* By digit: the longest increasing run so far that ends at or below it. */
    unsigned longest[KEY_BASE] = {0}, present = 0;
    for (; key; key /= KEY_BASE) {
        unsigned digit = key % KEY_BASE;
        if (digit == 0)
            continue;
        present++;
        unsigned run = longest[digit - 1] + 1;
        for (; digit < KEY_BASE && longest[digit] < run; digit++)
            longest[digit] = run;
    }
    return (uint8_t)(2 * (present - longest[KEY_BASE - 1]));
}

/* For a tile that is worth so much in this cell of its home line. */
static void add_crossings(struct conflicts *conflicts, const struct puzzle *puzzle, unsigned cell,
                          unsigned tile, unsigned across, struct crossing entering)
{
    const unsigned slides[] = {across, SLIDE_DOWN - across};
    for (size_t i = 0; i < 2; i++) {
        if (!(puzzle->slides[cell] >> slides[i] & 1))
            continue;
        conflicts->crossings[cell][slides[i]][tile] = entering;
        conflicts->crossings[slide_target(puzzle, cell, slides[i])][slides[1 - i]][tile] =
            (struct crossing){(int16_t)-entering.key_change, entering.line};
    }
}

static void add_line(struct conflicts *conflicts, const struct puzzle *puzzle, unsigned first,
                     unsigned along, unsigned across, unsigned length)
{
    uint8_t number = (uint8_t)conflicts->line_count++;
    struct conflict_line *line = &conflicts->lines[number];
    for (unsigned place = 0; place < length; place++)
        line->cell[place] = (uint8_t)(first + place * (unsigned)puzzle->step[along]);
    for (unsigned place = 0, weight = 1; place < length; place++, weight *= KEY_BASE)
        for (unsigned home = 0; home < length; home++) {
            unsigned tile = puzzle->goal.tiles[line->cell[home]];
            line->worth[place][tile] = (uint16_t)(tile ? (home + 1) * weight : 0);
            add_crossings(conflicts, puzzle, line->cell[place], tile, across,
                          (struct crossing){(int16_t)line->worth[place][tile], number});
        }
}

static void tabulate_for_vectors(struct line_tables *tables, const struct board *goal)
{
    const unsigned columns = goal->size.columns, lengths[] = {columns, goal->size.rows};
    tables->longest = lengths[0] > lengths[1] ? lengths[0] : lengths[1];
    for (unsigned cell = 0; cell < cell_count(goal->size); cell++) {
        const uint8_t tile = goal->tiles[cell],
                      at[] = {(uint8_t)(cell / columns), (uint8_t)(cell % columns)};
        for (unsigned way = 0; way < 2; way++) {
            uint8_t line = at[way], place = at[1 - way];
            tables->line[way][cell] = tables->home_line[way][tile] = line;
            tables->home_bit[way][tile] = (uint8_t)(tile ? 1 << place : 0);
            for (unsigned later = place; later < MAX_SIDE; later++)
                tables->cell[later][way][line] = (uint8_t)cell;
        }
    }
    for (unsigned bits = 0; bits < VECTOR_CELLS; bits++)
        tables->bit_count[bits] = (uint8_t)__builtin_popcount(bits);
}

void describe_conflicts(struct conflicts *conflicts, const struct puzzle *puzzle)
{
    struct size size = puzzle->goal.size;
    memset(conflicts, 0, sizeof *conflicts);
    for (unsigned row = 0; row < size.rows; row++)
        add_line(conflicts, puzzle, row * size.columns, SLIDE_RIGHT, SLIDE_DOWN, size.columns);
    for (unsigned column = 0; column < size.columns; column++)
        add_line(conflicts, puzzle, column, SLIDE_DOWN, SLIDE_RIGHT, size.rows);
    for (unsigned key = 0; key < KEY_COUNT; key++)
        conflicts->penalty[key] = key_penalty(key);
    tabulate_for_vectors(&conflicts->vectors, &puzzle->goal);
}
